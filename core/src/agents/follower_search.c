#include "agents/follower_search.h"

#include "agents/active_order.h"
#include "agents/path_improvement.h"
#include "agents/path_request.h"
#include "agents/pursuit.h"
#include "path/path.h"

constexpr uint32_t MAX_GROUP_SIZE = 256;

/// A shared search may cover all the ground between its starts, and cannot stop halfway. So
/// followers that are farther than this from their goal search alone.
constexpr double MAX_GROUP_RADIUS_CELLS = 256;

constexpr double HALF_DIAGONAL = 0.7072;
constexpr int BISECTION_COUNT = 24;

static GW_DEFINE_SCRATCH(point_scratch);

// Ending a path at the exact range

/// Returns the position nearest to the goal in the cell of `point`.
static gw_point get_nearest_in_cell(const gw_pursuit *pursuit, gw_point point)
{
    const gw_grid_transform *transform = &pursuit->view.transform;
    gw_cell cell = gw_fixed_to_cell(gw_point_to_fixed(transform, point));
    gw_fixed goal = gw_point_to_fixed(transform, pursuit->range.goal);
    if (gw_cells_equal(gw_fixed_to_cell(goal), cell))
        return pursuit->range.goal;
    gw_fixed low = {cell.x * GW_FRACTIONS + 1, cell.y * GW_FRACTIONS + 1};
    return gw_fixed_to_point(transform,
                             (gw_fixed){gw_clamp(goal.x, low.x, low.x + GW_FRACTIONS - 2),
                                        gw_clamp(goal.y, low.y, low.y + GW_FRACTIONS - 2)});
}

/// Returns the point in range on the straight line from `from` to the goal if the agent can walk
/// there at little more cost than to `end`, which is in range. Otherwise returns `end`.
static gw_point aim_at_goal(const gw_pursuit *pursuit, gw_point from, gw_point end)
{
    const gw_mover_view *view = &pursuit->view;
    const gw_path_options *options = &pursuit->agent->order.options;
    if (options->shape != GW_SHAPE_SMOOTH || options->avoid_count)
        return end;
    gw_point stop = gw_get_point_at_gap(&pursuit->range, from, pursuit->range.max);
    bool is_usable = gw_can_walk_to(view, from, stop) &&
                     gw_has_sight_of_goal(&pursuit->range, &pursuit->sight, stop) &&
                     (!view->layer->weighted_tile_count ||
                      gw_measure_line(view, from, stop) <=
                          gw_measure_line(view, from, end) + view->transform.cell_size);
    return is_usable ? stop : end;
}

/// Returns the first point in range on the segment from `from`, which is too far, to `end`.
static gw_point find_range_entry(const gw_pursuit *pursuit, gw_point from, gw_point end)
{
    double outside = 0, inside = 1;
    double precision = pursuit->range.tolerance / 4 / gw_distance(from, end);
    for (int i = 0; i < BISECTION_COUNT && inside - outside > precision; i++) {
        double middle = (outside + inside) / 2;
        bool is_inside =
            gw_is_within_distance(&pursuit->range, gw_interpolate(from, end, middle), 0);
        *(is_inside ? &inside : &outside) = middle;
    }
    gw_point entry = gw_cut_segment(&pursuit->view, from, end, inside);
    return gw_is_in_range(&pursuit->range, &pursuit->sight, entry) ? entry : end;
}

/// Makes `plan` end where the agent comes into range. Returns false if it never does. `points` is
/// `plan->points`, with capacity for one more.
static bool end_in_range(const gw_pursuit *pursuit, gw_planned_path *plan, gw_point *points)
{
    const gw_range *range = &pursuit->range;
    if (!gw_is_in_range(range, &pursuit->sight, points[plan->count - 1])) {
        gw_point nearest = get_nearest_in_cell(pursuit, points[plan->count - 1]);
        if (!gw_is_in_range(range, &pursuit->sight, nearest))
            return false;
        points[plan->count++] = nearest;
    }
    gw_skip_first_centre(&pursuit->view, plan);
    size_t first_movable =
        plan->link_count ? plan->links[plan->link_count - 1].index + 2 : plan->first;
    size_t min_count = plan->link_count ? first_movable : plan->first + 1;
    while (plan->count > min_count &&
           gw_is_in_range(range, &pursuit->sight, points[plan->count - 2]))
        plan->count--;
    size_t last = plan->count - 1;
    gw_point from = last > plan->first ? points[last - 1] : plan->start;
    if (last < first_movable || gw_is_within_distance(range, from, 0))
        return true;
    gw_point stop = aim_at_goal(pursuit, from, points[last]);
    points[last] =
        gw_points_equal(stop, points[last]) ? find_range_entry(pursuit, from, stop) : stop;
    return true;
}

// Taking the result of a search

static void take_failure(const gw_pursuit *pursuit, gw_status status)
{
    gw_agent_state *agent = pursuit->agent;
    const gw_range *range = &pursuit->range;
    bool has_extent = range->max + range->half_side > 0 && range->max < INFINITY;
    if (status == GW_UNREACHABLE && agent->order.tracking.stage == GW_STAGE_EXACT && has_extent)
        agent->order.tracking.stage = GW_STAGE_RELAXED;
    else
        gw_clear_pursuit_path(pursuit, gw_get_blocked_reason(status));
}

/// `is_rendezvous` says that `path` leads to a meeting point instead of into range.
static void take_path(const gw_pursuit *pursuit, gw_status status, const gw_path *path,
                      bool is_rendezvous)
{
    const gw_tick_context *context = pursuit->context;
    gw_agent_state *agent = pursuit->agent;
    if (!gw_is_planned(status)) {
        take_failure(pursuit, status);
        return;
    }
    if (agent->order.tracking.stage == GW_STAGE_RELAXED) {
        agent->order.tracking.stage = GW_STAGE_NEAREST;
        return;
    }
    gw_point *points =
        gw_scratch_reserve(context->search, &point_scratch, (path->count + 1) * sizeof *points);
    if (!points)
        return;
    gw_planned_path plan = gw_convert_path(pursuit->origin, path, GW_FOUND);
    plan.points = memcpy(points, path->points, path->count * sizeof *points);
    if (is_rendezvous) {
        gw_skip_first_centre(&pursuit->view, &plan);
    } else if (!end_in_range(pursuit, &plan, points)) {
        if (!agent->order.options.partial) {
            take_failure(pursuit, GW_UNREACHABLE);
            return;
        }
        plan.outcome = GW_UNREACHABLE;
        gw_skip_first_centre(&pursuit->view, &plan);
        if (path->cost == 0 && !path->link_count) // It is in the nearest cell already.
            plan.first = plan.count;
    }
    bool is_rerouted = agent->replan_reason == GW_REPLAN_REPAIR ||
                       (agent->replan_reason == GW_REPLAN_IMPROVE &&
                        gw_is_clearly_better(context, &pursuit->view, agent, &plan));
    gw_status reason = plan.outcome == GW_FOUND ? GW_FOUND : GW_PARTIAL;
    if (gw_set_pursuit_path(pursuit, &plan, points) && is_rerouted && gw_has_path(agent))
        gw_report_event(context->store, agent, GW_EVENT_REROUTED, reason);
}

// Searching

/// A path query measures from the mover's square to a point. The target's square is approximated
/// from within by a disc, or, in the relaxed stage, from without.
static gw_path_options get_search_options(const gw_pursuit *pursuit)
{
    const gw_agent_state *agent = pursuit->agent;
    const gw_range *range = &pursuit->range;
    const gw_grid_transform *transform = &pursuit->view.transform;
    gw_path_options options = gw_get_plan_options(agent, &agent->order);
    double stop_range =
        range->max + range->half_side - transform->footprint_offset * transform->cell_size;
    if (agent->order.tracking.stage == GW_STAGE_RELAXED)
        stop_range = range->max + (stop_range - range->max) * 2 * HALF_DIAGONAL +
                     HALF_DIAGONAL * transform->cell_size;
    bool is_ranged = range->max + range->half_side > 0;
    options.stop_range = is_ranged && stop_range < INFINITY
                             ? (float)gw_clamp_double(stop_range, FLT_MIN, FLT_MAX)
                             : 0;
    options.need_sight = is_ranged && range->needs_sight;
    options.partial |= agent->order.tracking.stage == GW_STAGE_NEAREST;
    options.max_points = 0;
    return options;
}

/// Two agents that follow each other around an obstacle could take opposite sides for ever. So if
/// the target is on its way to the agent around a corner, returns the middle of the target's path.
static bool find_rendezvous(const gw_pursuit *pursuit, gw_point *middle)
{
    const gw_agent_store *store = pursuit->context->store;
    const gw_agent_state *partner = gw_get_target(store, pursuit->agent);
    if (partner->order.type != GW_ORDER_FOLLOW || gw_get_target(store, partner) != pursuit->agent ||
        !gw_has_path(partner) || partner->speed == 0 || partner->path.link_count ||
        partner->path.outcome != GW_FOUND || partner->order.tracking.is_rendezvous)
        return false;
    uint32_t next = gw_get_next_index(store, partner);
    if (next + 1 >= partner->path.count)
        return false;
    const gw_point *points = gw_get_points(partner);
    gw_point from = gw_get_path_origin(store, partner);
    double distance = gw_distance(from, points[next]);
    for (uint32_t i = next + 1; i < partner->path.count; i++)
        distance += gw_distance(points[i - 1], points[i]);
    distance /= 2;
    for (; next < partner->path.stop && gw_distance(from, points[next]) < distance; next++) {
        distance -= gw_distance(from, points[next]);
        from = points[next];
    }
    *middle = gw_interpolate(from, points[next],
                             gw_clamp_double(distance / gw_distance(from, points[next]), 0, 1));
    return gw_distance(*middle, pursuit->origin) > store->transform.cell_size;
}

/// Returns GW_OK if the agent was served, GW_UNREACHABLE if it must search for its target instead,
/// or an error.
static gw_status plan_rendezvous(const gw_pursuit *pursuit)
{
    gw_agent_state *agent = pursuit->agent;
    gw_segment ends = {.from = pursuit->origin};
    if (agent->order.tracking.stage != GW_STAGE_EXACT || !find_rendezvous(pursuit, &ends.to))
        return GW_UNREACHABLE;
    gw_path_options options = get_search_options(pursuit);
    options.stop_range = 0;
    options.need_sight = options.partial = false;
    gw_path path;
    gw_status status =
        gw_path_find(pursuit->context->search, pursuit->context->scene, ends, &options, &path);
    if (status != GW_FOUND)
        return gw_is_transient_error(status) ? status : GW_UNREACHABLE;
    take_path(pursuit, status, &path, true);
    agent->order.tracking.is_rendezvous = !agent->replan_reason;
    return GW_OK;
}

static bool can_share_search(const gw_pursuit *leader, const gw_agent_state *agent)
{
    const gw_agent_store *store = leader->context->store;
    const gw_active_order *a = &leader->agent->order, *b = &agent->order;
    return agent->replan_reason && b->type == GW_ORDER_FOLLOW && b->tracking.seen_version &&
           a->tracking.target_generation == b->tracking.target_generation &&
           agent != gw_get_target(store, leader->agent) &&
           gw_points_equal(a->tracking.goal, b->tracking.goal) &&
           gw_has_offset(leader->agent) == gw_has_offset(agent) &&
           a->tracking.stage == b->tracking.stage &&
           a->tracking.min_range == b->tracking.min_range &&
           a->tracking.through_walls == b->tracking.through_walls &&
           leader->agent->push.active == agent->push.active &&
           gw_path_options_equal(&a->options, &b->options) &&
           !gw_is_too_near(&leader->range, gw_get_path_origin(store, agent));
}

/// Writes the ends of up to `max_count` searches from the head of the queue, and returns how many.
static uint32_t collect_group(const gw_pursuit *leader, uint32_t max_count, gw_segment *ends)
{
    const gw_agent_store *store = leader->context->store;
    double max_radius = MAX_GROUP_RADIUS_CELLS * store->transform.cell_size;
    ends[0] = (gw_segment){leader->origin, leader->range.goal};
    uint32_t count = 1;
    for (uint32_t slot = leader->agent->slot; count < max_count && count < MAX_GROUP_SIZE;
         count++) {
        slot = store->replan_queue.next[slot];
        const gw_agent_state *agent = &store->agents[slot];
        if (!can_share_search(leader, agent))
            break;
        ends[count] = (gw_segment){gw_get_path_origin(store, agent), leader->range.goal};
        if (gw_distance(ends[count].from, ends[count].to) > max_radius ||
            gw_distance(ends[0].from, ends[0].to) > max_radius)
            break;
    }
    return count;
}

static void distribute_paths(gw_pursuit *pursuit, const gw_paths *paths, uint32_t count)
{
    gw_agent_store *store = pursuit->context->store;
    gw_path path = {.points = paths->points, .links = paths->links};
    for (uint32_t i = 0, slot = pursuit->agent->slot; i < count;
         i++, slot = store->replan_queue.next[slot]) {
        path.count = paths->counts[i];
        path.flags = paths->flags[i];
        path.cost = paths->costs[i];
        path.link_count = paths->link_counts ? paths->link_counts[i] : 0;
        // The group has one mover, whose views are ready.
        if (gw_select_pursuer(pursuit, &store->agents[slot]) == GW_OK)
            take_path(pursuit, paths->statuses[i], &path, false);
        path.points = path.count ? path.points + path.count : path.points;
        path.links = path.link_count ? path.links + path.link_count : path.links;
    }
}

gw_status gw_plan_followers(gw_pursuit *leader, int64_t max_work, uint32_t *count)
{
    const gw_tick_context *context = leader->context;
    uint32_t max_count = *count;
    *count = 1;
    gw_status status = plan_rendezvous(leader);
    if (status != GW_UNREACHABLE)
        return status;
    gw_segment ends[MAX_GROUP_SIZE];
    *count = collect_group(leader, max_count, ends);
    gw_path_options options = get_search_options(leader);
    gw_paths paths;
    size_t answered_count;
    status = gw_path_find_many_capped(context->search, context->scene, ends, *count, &options,
                                      max_work, &paths, &answered_count);
    if (status != GW_OK)
        return status;
    *count = (uint32_t)answered_count;
    distribute_paths(leader, &paths, *count);
    return GW_OK;
}
