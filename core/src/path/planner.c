#include "path/planner.h"

#include "base/assert.h"
#include "path/astar.h"
#include "path/avoid.h"
#include "path/engine.h"
#include "path/portals.h"
#include "path/reachability.h"
#include "path/shadowcast.h"

const gw_oracle_storage gw_engine_oracle_storage = {};
GW_DEFINE_SCRATCH(gw_taken_link_scratch);

gw_path_index gw_query_get_index(const gw_path_query *query)
{
    const gw_layer *base = gw_layer_get_base(query->movement.view.layer);
    gw_diagonals diagonals = query->movement.view.mover.diagonals;
    return (gw_path_index){base->subgoal_indexes[diagonals], base->separator_trees[diagonals]};
}

static gw_status report_unreachable(gw_path_query *, gw_cell_path *)
{
    return GW_UNREACHABLE;
}

static gw_status clip_goal(gw_path_query *query, gw_cell_path *)
{
    gw_status status = gw_goal_clip_to_visible(&query->goal, query->search);
    return status == GW_OK ? GW_NEXT_ENGINE : status;
}

static bool is_mostly_uniform(const gw_path_query *query)
{
    const gw_layer *layer = query->movement.view.layer;
    return !layer->cheap_tile_count &&
           layer->weighted_tile_count <= layer->passable.tiles_x * layer->passable.tiles_y / 4;
}

/// Jump point search ignores costs. They only raise a path's cost, so one that avoids them stands.
static gw_status plan_by_jps(gw_path_query *query, gw_cell_path *path)
{
    const gw_layer *layer = query->movement.view.layer;
    gw_status status = gw_astar_find(query, GW_ASTAR_JPS, nullptr, path);
    bool is_weighted =
        status == GW_FOUND && layer->weighted_tile_count && !gw_cell_path_is_uniform(layer, path);
    return is_weighted ? GW_NEXT_ENGINE : status;
}

static gw_status plan_by_astar(gw_path_query *query, gw_cell_path *path)
{
    return gw_astar_find(query, GW_ASTAR_NEIGHBORS, nullptr, path);
}

static gw_status check_connectivity(gw_path_query *query, gw_cell_path *)
{
    gw_status status = gw_check_reachable(query);
    return status == GW_OK ? GW_NEXT_ENGINE : status;
}

static gw_engine_function plan_if_links_are_far;

typedef struct engine {
    gw_engine_test *applies;  ///< Null for always.
    gw_engine_function *plan; ///< The last of a table never passes a query on.
} engine;

/// The engines that take no link, in the order that they are tried after the direct path.
static const engine walking_engines[] = {
    {gw_is_trivially_unreachable, report_unreachable},
    {gw_can_share_search, gw_plan_by_shared_search},
    {nullptr, clip_goal},
    {gw_can_use_subgoals, gw_plan_by_subgoals},
    {gw_can_use_subgoals_for_range, gw_plan_range_by_subgoals},
    {gw_can_use_tree, gw_plan_by_tree},
    {gw_can_use_shortcuts, gw_plan_by_indexed_portals},
    {gw_can_use_landmarks, gw_plan_by_landmarks},
    {is_mostly_uniform, plan_by_jps},
    {nullptr, plan_by_astar},
};

/// The engines of a scene with links.
static const engine linked_engines[] = {
    {nullptr, plan_if_links_are_far},        {nullptr, clip_goal},
    {nullptr, check_connectivity},           {nullptr, gw_plan_by_indexed_portals},
    {nullptr, gw_plan_by_unindexed_portals}, {nullptr, gw_plan_by_linked_astar},
};

GW_INLINE gw_status run_engines(const engine *engines, size_t count, gw_path_query *query,
                                gw_cell_path *path)
{
    gw_status status = GW_NEXT_ENGINE;
#pragma GCC unroll 16 // Then every call is direct.
    for (size_t i = 0; i < count; i++)
        if (status == GW_NEXT_ENGINE && (!engines[i].applies || engines[i].applies(query)))
            status = engines[i].plan(query, path);
    return status;
}

/// How soon a single cell is found to be unreachable depends on whether the regions are cached,
/// which must not show in `path_work`. So it has a fixed charge; and if it took much longer than
/// that, the regions are derived now, and until the next edit the charge is the true cost.
static gw_status charge_unreachable(gw_path_query *query, int64_t work_before)
{
    gw_search *search = query->search;
    bool was_slow = search->path_work - work_before > GW_WORK_SLOW_UNREACHABLE;
    const gw_regions *regions;
    gw_status status = was_slow ? gw_query_get_regions(query, &regions) : GW_OK;
    search->path_work = work_before + GW_WORK_UNREACHABLE;
    return status == GW_OK ? GW_UNREACHABLE : status;
}

GW_NOINLINE gw_status run_walking_engines(gw_path_query *query, gw_cell_path *path)
{
    GW_ASSERT(gw_view_is_passable(&query->movement.view, query->start));
    int64_t work_before = query->search->path_work;
    gw_status status =
        run_engines(walking_engines, sizeof walking_engines / sizeof *walking_engines, query, path);
    bool may_use_cache = !query->goal.ranged && !query->movement.masked_tiles;
    return status == GW_UNREACHABLE && may_use_cache ? charge_unreachable(query, work_before)
                                                     : status;
}

GW_NOINLINE gw_status run_linked_engines(gw_path_query *query, gw_cell_path *path)
{
    return run_engines(linked_engines, sizeof linked_engines / sizeof *linked_engines, query, path);
}

/// Where no cell is cheaper than floor, nothing beats a direct path to the nearest goal cell.
static bool find_direct_path(const gw_path_query *query, gw_cell_path *path)
{
    const gw_mover_view *view = &query->movement.view;
    const gw_goal *goal = &query->goal;
    if (view->layer->cheap_tile_count)
        return false;
    if (!goal->ranged)
        return gw_find_direct_path(view, query->start, goal->cell, path);
    gw_cell end = gw_goal_accepts(goal, query->start)
                      ? query->start
                      : gw_goal_find_nearest_cell(goal, query->start, view->mover.diagonals);
    return gw_view_is_passable(view, end) && gw_find_direct_path(view, query->start, end, path) &&
           gw_goal_accepts(goal, end);
}

gw_status gw_plan_path(gw_path_query *query, gw_cell_path *path)
{
    int32_t row_count = query->goal.box.high.y - query->goal.box.low.y;
    if (!gw_consume_path_budget(query->search,
                                GW_WORK_PLAN_PATH + (int64_t)row_count * GW_WORK_GOAL_ROW))
        return GW_OVER_BUDGET;
    path->waypoints = gw_scratch_reserve(query->search, &gw_cell_path_scratch, 3 * sizeof(gw_cell));
    if (!path->waypoints)
        return GW_OUT_OF_MEMORY;
    gw_status status = GW_FOUND;
    if (gw_query_has_links(query))
        status = run_linked_engines(query, path);
    else if (find_direct_path(query, path))
        query->ignores_obstacles = query->terrain->map->min_cost_scale == GW_COST_SCALE;
    else
        status = run_walking_engines(query, path);
    return status == GW_FOUND && path->cost > query->limit ? GW_LIMIT : status;
}

gw_status gw_plan_leg(gw_path_query *query, gw_cell start, const gw_goal *goal, gw_cost limit,
                      gw_cell_path *path)
{
    gw_path_query leg = *query;
    leg.is_leg = true;
    leg.group = nullptr;
    leg.start = start;
    leg.goal = *goal;
    leg.limit = limit;
    return gw_plan_path(&leg, path);
}

/// Most chases are over before a link could be reached, and need no search over links.
static gw_status plan_if_links_are_far(gw_path_query *query, gw_cell_path *path)
{
    query->taken_link_count = 0;
    gw_cost min_linked_cost;
    gw_status status = gw_get_min_linked_cost(query, &min_linked_cost);
    if (status != GW_OK)
        return status;
    if (gw_query_get_min_cost(query, query->start) > min_linked_cost)
        return GW_NEXT_ENGINE;
    status = gw_plan_leg(query, query->start, &query->goal, query->limit, path);
    bool is_final = status == GW_FOUND ? path->cost <= min_linked_cost : gw_status_is_error(status);
    return is_final ? status : GW_NEXT_ENGINE;
}
