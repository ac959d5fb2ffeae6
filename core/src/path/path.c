#include "path/path.h"

#include "path/avoid.h"
#include "path/engine.h"
#include "path/group.h"
#include "path/path_output.h"
#include "path/planner.h"
#include "path/reachability.h"
#include "path/snap.h"

gw_status gw_check_path_options(const gw_path_options *options)
{
    gw_status status = gw_check_non_negative(options->stop_range);
    if (status == GW_OK)
        status = gw_check_non_negative(options->snap);
    if (status == GW_OK)
        status = gw_check_non_negative(options->max_cost);
    if (status != GW_OK)
        return status;
    return (unsigned)options->shape > GW_SHAPE_SMOOTH ? GW_BAD_ENUM : GW_OK;
}

bool gw_path_options_equal(const gw_path_options *a, const gw_path_options *b)
{
    return a->mover.size == b->mover.size && a->mover.flies == b->mover.flies &&
           a->mover.diagonals == b->mover.diagonals && a->shape == b->shape &&
           a->partial == b->partial && a->need_sight == b->need_sight &&
           a->stop_range == b->stop_range && a->snap == b->snap && a->max_cost == b->max_cost &&
           a->max_points == b->max_points && a->avoid_count == b->avoid_count &&
           (a->avoid == b->avoid || !a->avoid_count ||
            memcmp(a->avoid, b->avoid, a->avoid_count * sizeof *a->avoid) == 0);
}

/// A cost that we have reported as a float is within a `max_cost` of that float.
static gw_cost to_cost_limit(float max_cost, double cell_size)
{
    if (max_cost == 0)
        return GW_NO_COST;
    double limit = max_cost * (1 + 0x1p-23) / cell_size * GW_STRAIGHT_COST;
    return limit < 0x1p62 ? (gw_cost)limit : GW_NO_COST;
}

gw_status gw_query_init(gw_path_query *query, gw_search *search, gw_scene *scene,
                        const gw_path_options *options)
{
    gw_status status = gw_check_path_options(options);
    if (status == GW_OK)
        status = gw_view_init(&query->movement.view, search, scene, options->mover);
    if (status == GW_OK && options->need_sight)
        status = gw_view_init(&query->sight.view, search, scene,
                              (gw_mover){.flies = true, .diagonals = options->mover.diagonals});
    if (status != GW_OK)
        return status;
    query->search = search;
    query->options = options;
    query->movement.masked_tiles = nullptr;
    query->limit = to_cost_limit(options->max_cost, query->movement.view.transform.cell_size);
    query->terrain = gw_get_terrain(scene);
    query->group = nullptr;
    query->output_point_count = query->output_link_count = 0;
    query->is_leg = false;
    query->taken_link_count = 0;
    return GW_OK;
}

static void set_goal(gw_path_query *query, gw_point point, gw_cell cell)
{
    const gw_path_options *options = query->options;
    gw_goal_set_cell(&query->goal, cell);
    if (options->stop_range != 0 || options->need_sight)
        gw_goal_set_range(&query->goal, &query->movement.view, point,
                          options->stop_range != 0 ? options->stop_range : INFINITY,
                          options->need_sight ? &query->sight.view : nullptr);
}

static uint32_t find_closest_to_start(const gw_path_query *query, const gw_nearest_cells *nearest)
{
    gw_grid_point start = {query->start.x + 0.5, query->start.y + 0.5};
    uint32_t closest = 0;
    for (uint32_t i = 1; i < nearest->count; i++)
        if (gw_get_squared_distance(start, nearest->cells[i]) <
            gw_get_squared_distance(start, nearest->cells[closest]))
            closest = i;
    return closest;
}

/// Plans to the cheapest of the cells in `nearest`, which are all reachable. The closest goes
/// first, so that its cost bounds the searches for those on the far side of an obstacle.
static gw_status plan_to_cheapest(gw_path_query *query, const gw_nearest_cells *nearest,
                                  gw_cell_path *cell_path)
{
    gw_status status = GW_LIMIT;
    uint32_t first = find_closest_to_start(query, nearest);
    uint32_t cheapest = first;
    uint32_t index = first;
    for (uint32_t i = 0; i < nearest->count; i++) {
        index = (first + i) % nearest->count;
        gw_goal_set_cell(&query->goal, nearest->cells[index]);
        status = gw_plan_path(query, cell_path);
        if (gw_status_is_error(status))
            return status;
        if (status == GW_FOUND) {
            cheapest = index;
            query->limit = cell_path->cost;
        }
    }
    if (cheapest == index)
        return status;
    gw_goal_set_cell(&query->goal, nearest->cells[cheapest]); // Its path has been overwritten.
    return gw_plan_path(query, cell_path);
}

static gw_status plan_partial_path(gw_path_query *query, const gw_nearest_cells *nearest,
                                   gw_cell_path *cell_path)
{
    gw_path_query partial = *query;
    gw_goal_set_cell(&partial.goal, nearest->cells[0]);
    gw_status status = gw_plan_partial_by_shared_search(&partial, cell_path);
    partial.group = nullptr;
    if (status == GW_NEXT_ENGINE)
        status = plan_to_cheapest(&partial, nearest, cell_path);
    query->taken_link_count = partial.taken_link_count;
    return status == GW_FOUND ? GW_PARTIAL : status;
}

static gw_status get_start_region(gw_path_query *query, uint32_t *region)
{
    const gw_regions *regions;
    gw_status status = gw_query_get_regions(query, &regions);
    *region = status == GW_OK ? gw_get_region(regions, query->start) : GW_NO_INDEX;
    return status;
}

/// Handles a goal that is out of reach with `failure`, and records that for the rest of the group.
GW_NOINLINE gw_status plan_after_failure(gw_path_query *query, gw_point point, gw_status failure,
                                         gw_cell_path *cell_path)
{
    bool is_partial = query->options->partial;
    gw_nearest_cells nearest = {};
    gw_status status =
        is_partial ? gw_find_nearest_reachable(
                         query, gw_to_grid_point(&query->movement.view.transform, point), &nearest)
                   : GW_OK;
    gw_path_group *group = query->group;
    if (status == GW_OK && group && (is_partial || query->goal.ranged)) { // Others fail quickly.
        group->nearest = nearest;
        status = get_start_region(query, &group->failed_region);
    }
    if (gw_status_is_error(status))
        return status;
    return is_partial ? plan_partial_path(query, &nearest, cell_path) : failure;
}

/// GW_NEXT_ENGINE unless the goal is known to be out of reach from the start's region.
GW_NOINLINE gw_status reuse_failure(gw_path_query *query, gw_cell_path *cell_path)
{
    const gw_path_group *group = query->group;
    uint32_t region;
    gw_status status = get_start_region(query, &region);
    if (gw_status_is_error(status))
        return status;
    if (region != group->failed_region)
        return GW_NEXT_ENGINE;
    return query->options->partial ? plan_partial_path(query, &group->nearest, cell_path)
                                   : GW_UNREACHABLE;
}

/// `cell` is that of `point`, or null if that is outside the map.
static gw_status plan_to(gw_path_query *query, gw_point point, const gw_cell *cell,
                         gw_cell_path *cell_path)
{
    if (cell)
        set_goal(query, point, *cell);
    bool has_failed = query->group && query->group->failed_region != GW_NO_INDEX;
    gw_status status = has_failed ? reuse_failure(query, cell_path) : GW_NEXT_ENGINE;
    if (status != GW_NEXT_ENGINE)
        return status;
    if (!cell)
        return plan_after_failure(query, point, GW_OFF_MAP, cell_path);
    bool possible = query->goal.ranged || gw_view_is_passable(&query->movement.view, *cell);
    status = possible ? gw_plan_path(query, cell_path) : GW_GOAL_BLOCKED;
    bool out_of_reach = status == GW_GOAL_BLOCKED || status == GW_UNREACHABLE;
    return out_of_reach ? plan_after_failure(query, point, status, cell_path) : status;
}

/// Returns the requested ends, but a cell's centre for a snapped start and for a path that stops
/// short.
static gw_segment get_smooth_ends(const gw_path_query *query, const gw_cell_path *cell_path,
                                  gw_segment requested, bool snapped, const gw_cell *goal)
{
    const gw_grid_transform *transform = &query->movement.view.transform;
    gw_cell last = cell_path->waypoints[cell_path->count - 1];
    bool stops_short = !goal || !gw_cells_equal(last, *goal) ||
                       (query->goal.ranged && gw_goal_is_in_range(&query->goal, last));
    return (gw_segment){snapped ? gw_cell_to_point(transform, query->start) : requested.from,
                        stops_short ? gw_cell_to_point(transform, last) : requested.to};
}

gw_status gw_query_run(gw_path_query *query, gw_segment ends, gw_path *path)
{
    const gw_mover_view *view = &query->movement.view;
    *path = (gw_path){};
    query->ignores_obstacles = query->search->last_path_is_unobstructed = false;
    gw_cell goal = {};
    bool from_on_map = gw_locate_cell(&view->transform, ends.from, &query->start);
    bool to_on_map = gw_locate_cell(&view->transform, ends.to, &goal);
    if (!from_on_map || !to_on_map) {
        if (!gw_point_is_finite(ends.from) || !gw_point_is_finite(ends.to))
            return GW_NOT_FINITE;
        if (!from_on_map || !query->options->partial)
            return GW_OFF_MAP;
    }

    gw_status status = query->options->avoid_count ? gw_avoid_apply(query) : GW_OK;
    bool snapped = status == GW_OK && !gw_bitgrid_is_passable(view->passable, query->start);
    if (snapped)
        status = gw_snap_start(query, ends.from);
    if (status != GW_OK)
        return status;
    gw_cell_path cell_path;
    status = plan_to(query, ends.to, to_on_map ? &goal : nullptr, &cell_path);
    if (status != GW_FOUND && status != GW_PARTIAL)
        return status;

    if (query->options->shape == GW_SHAPE_SMOOTH)
        ends = get_smooth_ends(query, &cell_path, ends, snapped, to_on_map ? &goal : nullptr);
    query->search->last_path_is_unobstructed =
        query->ignores_obstacles && status == GW_FOUND && !snapped && !query->options->need_sight;
    path->flags = snapped ? GW_PATH_SNAPPED : 0;
    gw_status output_status = gw_write_path(query, &cell_path, ends, path);
    if (output_status != GW_OK)
        *path = (gw_path){};
    return output_status == GW_OK ? status : output_status;
}

// Inlining the whole call makes a short query measurably faster.
[[gnu::flatten]] gw_status gw_path_find(gw_search *search, gw_scene *scene, gw_segment ends,
                                        const gw_path_options *options, gw_path *path)
{
    gw_path_query query;
    gw_status status = gw_query_init(&query, search, scene, options);
    if (status == GW_OK)
        return gw_query_run(&query, ends, path);
    *path = (gw_path){};
    return status;
}
