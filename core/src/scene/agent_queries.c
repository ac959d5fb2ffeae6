/// The public queries that read a scene's agents.
#include "agents/query/body_ray.h"
#include "agents/query/nearest_agents.h"
#include "agents/query/shape.h"
#include "query/ray.h"
#include "scene/scene.h"

/// Null if the scene has no agents.
static gw_agent_store *get_populated_store(const gw_scene *scene)
{
    gw_simulation *simulation = scene->simulation;
    return simulation && simulation->store.active.count ? &simulation->store : nullptr;
}

/// Completes `hit` for a ray that a body stops at `hit->distance`.
static gw_status stop_at_body(gw_search *search, gw_scene *scene, gw_segment ray,
                              const gw_ray_options *options, gw_hit *hit)
{
    // A second cast, to the contact, gives a stop that is passable, in clear line and landed.
    gw_hit shortened;
    gw_status status = gw_cast_terrain_ray(
        search, scene, (gw_segment){ray.from, gw_get_point_on_ray(ray, hit->distance)}, options,
        &shortened);
    hit->stop = shortened.stop;
    hit->cell = gw_fixed_to_cell(gw_point_to_fixed(&scene->terrain.map->transform, hit->stop));
    hit->normal = (gw_cell){};
    return status == GW_CLEAR ? GW_BLOCKED : status;
}

gw_status gw_ray_cast(gw_search *search, gw_scene *scene, gw_segment ray,
                      const gw_ray_options *options, gw_hit *hit)
{
    *hit = (gw_hit){};
    gw_status status = gw_check_non_negative(options->radius);
    if (status == GW_OK)
        status = gw_cast_terrain_ray(search, scene, ray, options, hit);
    gw_agent_store *store = options->groups ? get_populated_store(scene) : nullptr;
    if (!store || (status != GW_CLEAR && status != GW_BLOCKED))
        return status;
    gw_status body_status = gw_find_first_body(search, scene, store, ray, options, hit);
    if (body_status != GW_OK)
        return body_status;
    return hit->has_agent ? stop_at_body(search, scene, ray, options, hit) : status;
}

static void keep_agents_in_shape(const gw_agent_store *store, const gw_query_shape *shape,
                                 gw_slot_list *list)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const gw_spatial_entry *entry = &store->index.spatial.entries[list->slots[i]];
        list->slots[count] = list->slots[i];
        count += gw_shape_touches_disc(shape, entry->position, entry->radius);
    }
    list->count = count;
}

/// Lists the agents in `shape` and in sight that touch `disc`. False if it is out of memory.
static bool list_matching_agents(gw_search *search, gw_viewpoint *viewpoint,
                                 const gw_query_shape *shape, gw_disc_query disc,
                                 gw_slot_list *list)
{
    if (!gw_collect_agents(search, &viewpoint->store->index, disc, list))
        return false;
    viewpoint->work += list->work;
    if (shape->type != GW_QUERY_CIRCLE)
        keep_agents_in_shape(viewpoint->store, shape, list);
    if (viewpoint->sight)
        gw_keep_agents_in_sight(viewpoint, disc.radius, list);
    return true;
}

/// Counts the agents of `list` that sort before every agent outside `disc`, in float distances.
static uint32_t count_inner_agents(const gw_agent_store *store, gw_disc_query disc,
                                   const gw_slot_list *list)
{
    disc.radius *= 1 - 4 * FLT_EPSILON;
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        count += gw_touches_disc(disc, store->index.spatial.entries[list->slots[i]].position, 0);
    return count;
}

/// With a `count`, the search radius grows until it holds that many, so a wide shape costs little.
static gw_status find_in_shape(gw_search *search, gw_viewpoint *viewpoint,
                               const gw_query_shape *shape, const gw_find_options *options,
                               gw_found_agents *found)
{
    constexpr double FIRST_RADIUS_CELLS = 12;
    constexpr double RADIUS_GROWTH = 3;
    const gw_agent_store *store = viewpoint->store;
    double max_radius = gw_get_bounding_radius(shape);
    double radius = options->count ? FIRST_RADIUS_CELLS * store->transform.cell_size : INFINITY;
    gw_slot_list list;
    for (bool is_complete = false; !is_complete; radius *= RADIUS_GROWTH) {
        is_complete = 2 * radius > fmin(max_radius, GW_MAX_SIDE * store->transform.cell_size);
        gw_disc_query disc = {shape->centre, is_complete ? max_radius : radius, options->groups,
                              GW_NO_INDEX};
        if (!list_matching_agents(search, viewpoint, shape, disc, &list))
            return GW_OUT_OF_MEMORY;
        is_complete = is_complete || count_inner_agents(store, disc, &list) >= options->count;
    }
    if (!gw_list_nearest_ids(search, viewpoint, options->count ? options->count : UINT32_MAX,
                             &list))
        return GW_OUT_OF_MEMORY;
    if (!gw_consume_budget(search, GW_WORK_FIND_AGENTS + viewpoint->work))
        return GW_OVER_BUDGET;
    *found = (gw_found_agents){list.slots, list.count};
    return GW_OK;
}

gw_status gw_agents_find(gw_search *search, gw_scene *scene, gw_point centre,
                         const gw_find_options *options, gw_found_agents *found)
{
    *found = (gw_found_agents){};
    gw_query_shape shape;
    gw_mover_view sight;
    gw_status status = gw_init_query_shape(&shape, centre, options);
    if (status == GW_OK)
        status = options->need_sight ? gw_init_sight_view(&sight, search, scene, options->diagonals)
                                     : gw_check_mover((gw_mover){.diagonals = options->diagonals});
    if (status != GW_OK)
        return status;
    if (options->need_sight && !gw_locate_point(&sight.transform, centre, &(gw_fixed){}))
        return GW_OFF_MAP;
    gw_agent_store *store = get_populated_store(scene);
    if (!store)
        return GW_OK;
    gw_viewpoint viewpoint = {store, centre, options->need_sight ? &sight : nullptr, 0};
    status = gw_prepare_agent_index(search, store, shape.radius);
    return status == GW_OK ? find_in_shape(search, &viewpoint, &shape, options, found) : status;
}
