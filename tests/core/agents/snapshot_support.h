/// Helpers for the tests and the fuzzer of snapshots.
#pragma once

#include "order_generator.h"

typedef struct snapshot {
    uint8_t *bytes; ///< The caller frees it.
    size_t size;
} snapshot;

snapshot save_scene(const gw_scene *scene);

/// Recomputes the checksum of a modified snapshot, as the manual describes it.
void update_checksum(snapshot saved);

/// Returns a generator of every kind of order, which has run `tick_count` ticks on `random_world`.
/// The caller frees it.
order_generator *run_busy_scene(gw_search *search, test_world *random_world, bool bodies,
                                int tick_count);
