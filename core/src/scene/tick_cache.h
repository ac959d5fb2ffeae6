/// The result of the last numbered tick, for a caller that sends it again.
#pragma once

#include "base/memory.h"

#include <gridwalk/tick.h>

typedef struct gw_tick_cache {
    uint64_t number; ///< Zero if there has been none.
    uint64_t fingerprint;
    size_t order_count;
    gw_tick_result result;
    /// GW_CACHE_EMPTY after a restore: the number is known, but the tick cannot be repeated.
    enum { GW_CACHE_EMPTY, GW_CACHE_BORROWED, GW_CACHE_COPIED } state;
    gw_buffer copy;
} gw_tick_cache;

/// Copies the result out of the columns that an unnumbered tick is about to overwrite. Returns
/// false if allocation fails.
[[nodiscard]] bool gw_tick_cache_detach(gw_tick_cache *cache, const gw_allocator *allocator);
