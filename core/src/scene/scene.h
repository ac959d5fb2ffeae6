/// A scene is a terrain state, its agents, and the state of its ticks.
#pragma once

#include "agents/tick_context.h"
#include "scene/tick_cache.h"

/// Allocated by the first tick, so that a scene without agents stays small.
typedef struct gw_simulation {
    gw_agent_store store;
    gw_tick_cursor cursor;
    gw_tick_output output;
    gw_tick_cache cache;
} gw_simulation;

struct gw_scene {
    gw_terrain_state terrain;
    gw_scene_def def;
    gw_simulation *simulation; ///< Null until the first tick.
};

static_assert(offsetof(gw_scene, terrain) == 0, "gw_get_terrain casts a scene to its terrain");

/// Creates `scene->simulation` if it is null. Returns false if allocation fails.
[[nodiscard]] bool gw_ensure_simulation(gw_scene *scene);

/// Exchanges the contents of two scenes that have simulations and one `def`.
void gw_swap_scenes(gw_scene *a, gw_scene *b);
