/// A scene in which monsters chase players, each of whom follows a random walk.
///
/// In a game the agents have bodies and are watchers, a door closes and opens behind each player,
/// the players attack areas, and the scene is dropped and created again at the end of its lifetime.
#pragma once

#include "map_copy.h"
#include "options.h"

/// Players have the ids from 0, and monsters those that follow.
typedef struct scene_workload {
    char name[48];
    const load_options *options;
    const map_copy *map;
    uint64_t rng;

    // As of the requests that have been sent.
    bool was_created;
    uint32_t first_walk_index;
    uint64_t tick_count, last_tick; ///< Since the scene was last created.
    uint64_t door_phase;

    // As of the responses that have been received.
    gw_point *positions; ///< By monster; NaN until it has moved.
} scene_workload;

constexpr int SPEED_CELLS_PER_SECOND = 5;

/// `run_id` distinguishes this load test's scenes from another's. The caller frees `scene`, also
/// after a failure.
[[nodiscard]] bool scene_workload_init(scene_workload *scene, const load_options *options,
                                       const map_copy *map, uint64_t run_id, uint32_t index);

void scene_workload_free(scene_workload *scene);

/// Returns true if the scene is due to be dropped and created again.
bool scene_workload_has_expired(const scene_workload *scene);

static inline float scene_workload_to_units(const scene_workload *scene, float cells)
{
    return (float)(cells * scene->map->grid.settings.cell_size);
}

/// Queues a request of KIND_CREATE, KIND_TICK, KIND_FIND or KIND_DROP.
[[nodiscard]] bool scene_workload_send(scene_workload *scene, request_kind kind, gw_client *client);

/// Verifies the next response, which must have the body that answers `kind`.
[[nodiscard]] bool scene_workload_verify(scene_workload *scene, request_kind kind,
                                         const Gridwalk__V1__Response *response, cli_error *error);
