#include "agents/path_request.h"

#include "path/path.h"

static GW_DEFINE_SCRATCH(waypoint_scratch);

gw_path_options gw_get_plan_options(const gw_agent_state *agent, const gw_active_order *order)
{
    gw_path_options options = order->options;
    options.snap = agent->push.active ? 0 : options.snap;
    return options;
}

gw_status gw_get_blocked_reason(gw_status status)
{
    switch (status) {
    case GW_START_BLOCKED:
    case GW_GOAL_BLOCKED:
    case GW_LIMIT:
        return status;
    case GW_OFF_MAP:
        return GW_GOAL_BLOCKED;
    case GW_TOO_MANY_POINTS:
        return GW_LIMIT;
    default:
        return GW_UNREACHABLE;
    }
}

// Moves

gw_planned_path gw_convert_path(gw_point start, const gw_path *path, gw_status outcome)
{
    bool is_snapped = path->flags & GW_PATH_SNAPPED;
    return (gw_planned_path){.start = is_snapped ? path->points[0] : start,
                             .points = path->points,
                             .count = path->count,
                             .links = path->links,
                             .link_count = path->link_count,
                             .cost = path->cost,
                             .outcome = outcome,
                             .is_snapped = is_snapped};
}

void gw_skip_first_centre(const gw_mover_view *view, gw_planned_path *plan)
{
    bool is_link_entry = plan->link_count && plan->links[0].index == 0;
    if (plan->count > 1 && !is_link_entry && !gw_points_equal(plan->start, plan->points[0]) &&
        gw_is_line_clear(view, plan->start, plan->points[1]))
        plan->first = 1;
}

/// For an agent that is in the last cell already: it takes a step only if that brings it nearer.
static void keep_useful_step(gw_planned_path *plan, gw_point goal, float stop_range)
{
    double distance = gw_distance(plan->start, goal);
    bool is_useful =
        distance > stop_range && gw_distance(plan->points[plan->count - 1], goal) < distance;
    plan->first = plan->count - is_useful;
}

gw_status gw_plan_move(const gw_tick_context *context, const gw_agent_state *agent,
                       gw_active_order *order, gw_planned_path *plan)
{
    gw_segment ends = {gw_get_path_origin(context->store, agent), order->point};
    gw_path_options options = gw_get_plan_options(agent, order);
    gw_path path;
    gw_status found = gw_path_find(context->search, context->scene, ends, &options, &path);
    if (!gw_is_planned(found))
        return found;
    *plan = gw_convert_path(ends.from, &path, found);
    plan->is_unobstructed = found == GW_FOUND && context->search->last_path_is_unobstructed;
    if (path.count == 1 || (path.cost == 0 && !path.link_count)) {
        keep_useful_step(plan, ends.to, options.stop_range);
    } else if (!gw_points_equal(plan->start, path.points[0])) {
        gw_mover_view view;
        gw_status status = gw_view_init(&view, context->search, context->scene, options.mover);
        if (status != GW_OK)
            return status;
        gw_skip_first_centre(&view, plan);
    }
    if (path.flags & GW_PATH_CUT) {
        order->point = path.points[path.count - 1];
        order->options.max_points = 0;
        order->options.stop_range = 0;
        order->options.need_sight = false;
        order->is_truncated = true;
    }
    plan->outcome = order->is_truncated ? GW_PARTIAL : found;
    return plan->outcome;
}

// Walks

/// A walk whose points are being collected in the search's scratch.
typedef struct walk_builder {
    const gw_tick_context *context;
    gw_mover_view view;
    gw_planned_path *plan;
    gw_point end;
    bool repairs;
} walk_builder;

static gw_status append_points(walk_builder *builder, const gw_point *points, size_t count)
{
    gw_search *search = builder->context->search;
    gw_planned_path *plan = builder->plan;
    size_t total = plan->count + count;
    if (total >= search->max_points || total >= UINT32_MAX)
        return GW_TOO_MANY_POINTS;
    gw_point *buffer = gw_scratch_reserve(search, &waypoint_scratch, total * sizeof *buffer);
    if (!buffer)
        return GW_OUT_OF_MEMORY;
    memcpy(buffer + plan->count, points, count * sizeof *buffer);
    plan->points = buffer;
    plan->count = total;
    return GW_OK;
}

/// Appends a smooth path to `to`. Returns GW_BLOCKED if none is `max_length` or shorter.
static gw_status append_detour(walk_builder *builder, gw_point to, double max_length)
{
    const gw_tick_context *context = builder->context;
    gw_path_options options = {.mover = builder->view.mover, .shape = GW_SHAPE_SMOOTH};
    gw_path_query query;
    gw_path path = {};
    gw_status status = gw_query_init(&query, context->search, context->scene, &options);
    query.is_leg = true; // A walk is on foot, so its detours take no link.
    if (status == GW_OK)
        status = gw_query_run(&query, (gw_segment){builder->end, to}, &path);
    if (gw_status_is_error(status))
        return status;
    if (status != GW_FOUND || !path.points || path.length > max_length)
        return GW_BLOCKED;
    return append_points(builder, path.points + 1, path.count - 1);
}

/// The first segment may detour by `first_detour`.
static gw_status append_waypoints(walk_builder *builder, const gw_point *points, size_t count,
                                  double first_detour)
{
    if (!gw_consume_path_budget(builder->context->search, (int64_t)count * GW_WORK_CHECK_SEGMENT))
        return GW_OVER_BUDGET;
    gw_status status = GW_OK;
    for (size_t i = 0; i < count; i++) {
        gw_fixed to;
        if (!gw_locate_point(&builder->view.transform, points[i], &to))
            return GW_OFF_MAP;
        if (gw_is_line_clear(&builder->view, builder->end, points[i])) {
            status = append_points(builder, &points[i], 1);
        } else if (builder->repairs) {
            builder->plan->is_unobstructed = false;
            status = append_detour(builder, points[i], INFINITY);
        } else if (i == 0 && first_detour > 0) {
            status = append_detour(builder, points[i],
                                   gw_distance(builder->end, points[i]) + first_detour);
        } else {
            status = GW_BLOCKED;
        }
        if (status == GW_OK)
            builder->end = points[i];
        else if (status != GW_BLOCKED || !builder->repairs)
            break;
    }
    return status;
}

gw_status gw_plan_walk(const gw_tick_context *context, const gw_agent_state *agent,
                       const gw_active_order *order, const gw_point *points, size_t count,
                       bool repairs, gw_planned_path *plan)
{
    gw_point start = gw_get_path_origin(context->store, agent);
    *plan = (gw_planned_path){.start = start, .outcome = GW_FOUND, .is_unobstructed = true};
    walk_builder builder = {.context = context, .plan = plan, .end = start, .repairs = repairs};
    gw_mover_view *view = &builder.view;
    gw_status status = gw_view_init(view, context->search, context->scene, agent->mover);
    if (status != GW_OK)
        return status;
    if (!gw_view_is_passable(view, gw_fixed_to_cell(gw_point_to_fixed(&view->transform, start))))
        return GW_START_BLOCKED;
    // The caller knows only roughly where the agent is, so the first segment may clip a corner.
    status = append_waypoints(&builder, points, count, view->transform.cell_size);
    if (status != GW_OK || !order->loop)
        return status;
    size_t lap_start = plan->count;
    status =
        append_waypoints(&builder, (const gw_point *)order->list->items, order->list->count, 0);
    plan->lap_count = plan->count - lap_start;
    return status;
}
