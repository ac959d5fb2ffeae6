/// The terrain of one scene: its map, and the edits and derived layers on top of that.
#pragma once

#include "terrain/links.h"
#include "terrain/map.h"
#include "terrain/obstacles.h"
#include "terrain/portal_graph.h"
#include "terrain/terrain_overlay.h"

typedef struct gw_terrain_state {
    gw_map *map;
    gw_allocator allocator;
    bool read_only; ///< The scene of `gw_map_scene`, which threads share.
    gw_terrain_overlay overlay;
    gw_obstacles obstacles;
    gw_links links;
    gw_layer *layers[GW_LAYER_COUNT]; ///< The map's layers in use, or after an edit their forks.
    gw_portal_graph *portal_graphs;   ///< A list, with one for each mover that has needed one.
} gw_terrain_state;

/// Retains `def->map`. `terrain` must not move afterward.
void gw_terrain_init(gw_terrain_state *terrain, const gw_scene_def *def);

void gw_terrain_destroy(gw_terrain_state *terrain);

/// Exchanges the contents of two writable states of one map and one allocator. Cannot fail.
void gw_terrain_swap(gw_terrain_state *a, gw_terrain_state *b);

/// The terrain state is the first member of a scene, so this needs no definition of `gw_scene`.
static inline gw_terrain_state *gw_get_terrain(gw_scene *scene)
{
    return (gw_terrain_state *)scene;
}

static inline const gw_terrain_state *gw_get_const_terrain(const gw_scene *scene)
{
    return (const gw_terrain_state *)scene;
}

static inline bool gw_scene_is_read_only(const gw_scene *scene)
{
    return gw_get_const_terrain(scene)->read_only;
}
