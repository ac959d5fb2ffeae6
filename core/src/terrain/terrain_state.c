#include "terrain/terrain_state.h"

#include "base/assert.h"

void gw_terrain_init(gw_terrain_state *terrain, const gw_scene_def *def)
{
    *terrain = (gw_terrain_state){
        .map = gw_map_retain(def->map),
        .allocator = gw_resolve_allocator(def->allocator),
        .overlay = {.map = def->map, .allocator = &terrain->allocator},
        .obstacles = {.limit = def->max_obstacles},
        .links = {.limit = def->max_links},
    };
}

static void free_derived_data(gw_terrain_state *terrain)
{
    while (terrain->portal_graphs) {
        gw_portal_graph *graph = terrain->portal_graphs;
        terrain->portal_graphs = graph->next;
        gw_portal_graph_clear(graph, &terrain->allocator);
        gw_free(&terrain->allocator, graph);
    }
    gw_release_layers(terrain);
}

void gw_scene_trim(gw_scene *scene)
{
    if (!gw_scene_is_read_only(scene))
        free_derived_data(gw_get_terrain(scene));
}

void gw_terrain_destroy(gw_terrain_state *terrain)
{
    free_derived_data(terrain);
    gw_obstacles_destroy(&terrain->obstacles, &terrain->allocator);
    gw_links_destroy(&terrain->links, &terrain->allocator);
    gw_overlay_destroy(&terrain->overlay);
    gw_map_release(terrain->map);
}

/// Points the members of a state that has moved at its own allocator again.
static void rebind_allocator(gw_terrain_state *terrain)
{
    terrain->overlay.allocator = &terrain->allocator;
    for (int i = 0; i < GW_LAYER_COUNT; i++)
        if (terrain->layers[i] && terrain->layers[i]->base)
            terrain->layers[i]->allocator = &terrain->allocator;
}

void gw_terrain_swap(gw_terrain_state *a, gw_terrain_state *b)
{
    GW_ASSERT(a->map == b->map && !a->read_only && !b->read_only);
    gw_terrain_state swapped = *a;
    *a = *b;
    *b = swapped;
    rebind_allocator(a);
    rebind_allocator(b);
}

gw_map *gw_scene_map(const gw_scene *scene)
{
    return gw_get_const_terrain(scene)->map;
}
