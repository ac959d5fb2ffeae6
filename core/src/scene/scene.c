#include "scene/scene.h"

gw_status gw_scene_create(const gw_scene_def *def, gw_scene **scene)
{
    gw_allocator allocator = gw_resolve_allocator(def->allocator);
    *scene = gw_allocate(&allocator, sizeof **scene);
    if (!*scene)
        return GW_OUT_OF_MEMORY;
    **scene = (gw_scene){.def = *def};
    gw_terrain_init(&(*scene)->terrain, def);
    return GW_OK;
}

bool gw_ensure_simulation(gw_scene *scene)
{
    if (scene->simulation)
        return true;
    scene->simulation = gw_allocate_zeroed(&scene->terrain.allocator, sizeof *scene->simulation);
    if (!scene->simulation)
        return false;
    gw_agent_store *store = &scene->simulation->store;
    store->allocator = &scene->terrain.allocator;
    store->transform = scene->terrain.map->transform;
    store->max_agents = scene->def.max_agents;
    store->watchers.max_in_view = scene->def.max_in_view;
    store->dirty_cells.version = 1;
    return true;
}

void gw_swap_scenes(gw_scene *a, gw_scene *b)
{
    gw_terrain_swap(&a->terrain, &b->terrain);
    gw_simulation *simulation = a->simulation;
    a->simulation = b->simulation;
    b->simulation = simulation;
    a->simulation->store.allocator = &a->terrain.allocator;
    b->simulation->store.allocator = &b->terrain.allocator;
}

static void destroy_simulation(gw_simulation *simulation, const gw_allocator *allocator)
{
    gw_store_destroy(&simulation->store);
    gw_buffer_free(&simulation->output.statuses, allocator);
    gw_buffer_free(&simulation->output.route_points, allocator);
    gw_buffer_free(&simulation->cache.copy, allocator);
    gw_free(allocator, simulation);
}

void gw_scene_destroy(gw_scene *scene)
{
    if (!scene)
        return;
    gw_allocator allocator = scene->terrain.allocator;
    if (scene->simulation)
        destroy_simulation(scene->simulation, &allocator);
    gw_terrain_destroy(&scene->terrain);
    gw_free(&allocator, scene);
}
