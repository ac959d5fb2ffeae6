#include "agents/pursuit.h"

#include "agents/heading.h"
#include "agents/motion.h"

/// Within these distances a straight line is taken even though terrain costs or links might offer
/// a cheaper path, and even though the order asks for a grid-aligned shape.
constexpr double WEIGHTED_PURSUIT_CELLS = 2;
constexpr double ALIGNED_PURSUIT_CELLS = 1;

static bool is_same_mover(gw_mover a, gw_mover b)
{
    return a.size == b.size && a.flies == b.flies && a.diagonals == b.diagonals;
}

gw_status gw_select_pursuer(gw_pursuit *pursuit, gw_agent_state *agent)
{
    const gw_tick_context *context = pursuit->context;
    if (!pursuit->agent || !is_same_mover(pursuit->view.mover, agent->mover)) {
        pursuit->agent = nullptr;
        gw_mover flyer = {.flies = true, .diagonals = agent->mover.diagonals};
        gw_status status =
            gw_view_init(&pursuit->view, context->search, context->scene, agent->mover);
        if (status == GW_OK)
            status = gw_view_init(&pursuit->sight, context->search, context->scene, flyer);
        if (status != GW_OK)
            return status;
    }
    pursuit->agent = agent;
    pursuit->origin = gw_get_path_origin(context->store, agent);
    pursuit->range = gw_get_range(context->store, agent, gw_get_target(context->store, agent));
    return GW_OK;
}

gw_point gw_cut_segment(const gw_mover_view *view, gw_point from, gw_point to, double fraction)
{
    double increment = view->transform.cell_size / GW_FRACTIONS / gw_distance(from, to);
    while (fraction < 1) {
        gw_point cut = gw_interpolate(from, to, fraction);
        if (gw_is_line_clear(view, from, cut))
            return cut;
        fraction += increment;
        increment *= 2;
    }
    return to;
}

/// Returns the fraction of a segment at which it leaves a circle that `from` is in.
static double get_exit_fraction(gw_point from, gw_point to, gw_point centre, double radius)
{
    double x = (double)from.x - centre.x, dx = (double)to.x - from.x;
    double y = (double)from.y - centre.y, dy = (double)to.y - from.y;
    double a = dx * dx + dy * dy;
    double half_b = x * dx + y * dy;
    double c = x * x + y * y - radius * radius;
    return gw_clamp_double((sqrt(fmax(half_b * half_b - a * c, 0)) - half_b) / a, 0, 1);
}

static void cut_at_leash(const gw_pursuit *pursuit, gw_planned_path *plan, gw_point *points)
{
    const gw_tracking *tracking = &pursuit->agent->order.tracking;
    size_t end = plan->first;
    gw_point from = plan->start;
    bool starts_inside = gw_distance(from, tracking->leash_origin) <= tracking->leash;
    while (starts_inside && end < plan->count &&
           gw_distance(points[end], tracking->leash_origin) <= tracking->leash)
        from = points[end++];
    if (starts_inside && end == plan->count)
        return;
    bool is_link = false;
    while (plan->link_count && plan->links[plan->link_count - 1].index + 1 >= end)
        is_link = plan->links[--plan->link_count].index + 1 == end;
    plan->count = end;
    plan->outcome = GW_TOO_FAR;
    if (starts_inside && !is_link)
        points[plan->count++] = gw_cut_segment(
            &pursuit->view, from, points[end],
            get_exit_fraction(from, points[end], tracking->leash_origin, tracking->leash));
}

static void record_plan(const gw_pursuit *pursuit, bool leads_into_range)
{
    gw_agent_state *agent = pursuit->agent;
    gw_tracking *tracking = &agent->order.tracking;
    tracking->planned_target = tracking->seen_target;
    tracking->stage = GW_STAGE_EXACT;
    tracking->is_rendezvous = false;
    if (leads_into_range)
        agent->order.blocked_reason = 0;
    if (gw_is_path_finished(agent))
        gw_slot_queue_push(&pursuit->context->store->range_queue, agent->slot);
}

bool gw_set_pursuit_path(const gw_pursuit *pursuit, gw_planned_path *plan, gw_point *points)
{
    bool leads_into_range = plan->outcome == GW_FOUND;
    if (pursuit->agent->order.tracking.leash > 0)
        cut_at_leash(pursuit, plan, points);
    if (!gw_set_path(pursuit->context->store, pursuit->context->terrain, pursuit->agent, plan))
        return false;
    record_plan(pursuit, leads_into_range);
    return true;
}

void gw_clear_pursuit_path(const gw_pursuit *pursuit, gw_status outcome)
{
    gw_agent_state *agent = pursuit->agent;
    if (gw_is_path_finished(agent) && !agent->replan_reason) // This must not wake a body.
        agent->path.outcome = (uint8_t)outcome;
    else
        gw_clear_path(pursuit->context->store, agent, outcome);
    record_plan(pursuit, outcome == GW_FOUND);
}

/// Returns true if the order allows a straight line of `length`, and no path can be much cheaper.
static bool may_go_straight(const gw_pursuit *pursuit, double length)
{
    const gw_path_options *options = &pursuit->agent->order.options;
    double cell_size = pursuit->view.transform.cell_size;
    bool is_uniform = !pursuit->view.layer->weighted_tile_count &&
                      !pursuit->context->terrain->links.indexes.count;
    return !options->avoid_count && (options->max_cost == 0 || length <= options->max_cost) &&
           (options->shape == GW_SHAPE_SMOOTH || length <= ALIGNED_PURSUIT_CELLS * cell_size) &&
           (is_uniform || length <= WEIGHTED_PURSUIT_CELLS * cell_size || gw_must_retreat(pursuit));
}

static bool can_stop_at(const gw_pursuit *pursuit, gw_point stop)
{
    return gw_can_walk_to(&pursuit->view, pursuit->origin, stop) &&
           gw_has_sight_of_goal(&pursuit->range, &pursuit->sight, stop);
}

/// Finds where a straight line toward the goal comes into range. Returns false if it is unusable.
static bool find_approach(const gw_pursuit *pursuit, gw_point *stop)
{
    const gw_range *range = &pursuit->range;
    *stop = gw_get_point_at_gap(range, pursuit->origin, range->max);
    if (!may_go_straight(pursuit, gw_distance(pursuit->origin, *stop)))
        return false;
    // Where a size-1 mover can go, a flyer can see.
    return (pursuit->view.mover.size == 1 &&
            gw_is_open_between(&pursuit->view, pursuit->origin, range->goal)) ||
           can_stop_at(pursuit, *stop);
}

/// Returns the coordinate, beyond `own`, at which the gap is `range->min` if the offset from the
/// goal on the other axis stays `other_offset`.
static float get_slide_coordinate(const gw_range *range, float own, float goal, double other_offset)
{
    double other_gap = fmax(fabs(other_offset) - range->half_side, 0);
    double offset =
        range->half_side + sqrt(fmax(range->min * range->min - other_gap * other_gap, 0));
    return (float)gw_clamp_double(own < goal ? goal - offset : goal + offset, -FLT_MAX, FLT_MAX);
}

/// Finds where a straight line away from the goal is far enough. Against a wall it slides along a
/// row or a column, since a search would head for a cell's centre and make the agent zigzag.
static bool find_retreat(const gw_pursuit *pursuit, gw_point *stop)
{
    const gw_range *range = &pursuit->range;
    gw_point from = pursuit->origin;
    double dx = (double)from.x - range->goal.x, dy = (double)from.y - range->goal.y;
    gw_point along_row = {get_slide_coordinate(range, from.x, range->goal.x, dy), from.y};
    gw_point along_column = {from.x, get_slide_coordinate(range, from.y, range->goal.y, dx)};
    bool is_row_shorter = fabs(dx) >= fabs(dy);
    const gw_point candidates[] = {gw_get_point_at_gap(range, from, range->min),
                                   is_row_shorter ? along_row : along_column,
                                   is_row_shorter ? along_column : along_row};
    // With more than a cell to go, a search finds a straighter way than a slide.
    bool may_slide = range->min - gw_get_gap(range, from) <= pursuit->view.transform.cell_size;
    for (size_t i = 0; i < (may_slide ? sizeof candidates / sizeof *candidates : 1); i++) {
        *stop = candidates[i];
        if (may_go_straight(pursuit, gw_distance(from, *stop)) && can_stop_at(pursuit, *stop))
            return true;
    }
    return false;
}

/// Returns true if the agent would walk all of a segment in this step, and nothing would observe it
/// on the way. That is every step of a follower that keeps pace.
static bool can_skip_segment(const gw_pursuit *pursuit, double length)
{
    const gw_tick_context *context = pursuit->context;
    const gw_agent_state *agent = pursuit->agent;
    return length > 0 &&
           length * GW_US_PER_SECOND <= (double)agent->speed * context->cursor->step_us &&
           !context->tick->routes && agent->body.radius == 0 && !agent->push.active &&
           !agent->validation_pending && agent->order.tracking.leash == 0;
}

static void skip_segment(const gw_pursuit *pursuit, gw_point end)
{
    gw_agent_state *agent = pursuit->agent;
    gw_clear_pursuit_path(pursuit, GW_FOUND);
    agent->position = end;
    agent->rounding_error = (gw_point){};
    agent->heading =
        gw_get_heading((double)end.x - pursuit->origin.x, (double)end.y - pursuit->origin.y);
    gw_mark_moved(pursuit->context->store, agent);
}

gw_status gw_pursue_directly(const gw_pursuit *pursuit)
{
    const gw_range *range = &pursuit->range;
    bool retreats = gw_must_retreat(pursuit);
    if (!retreats && gw_is_within_distance(range, pursuit->origin, range->tolerance)) {
        if (!gw_has_sight_of_goal(range, &pursuit->sight, pursuit->origin))
            return GW_BLOCKED;
        gw_clear_pursuit_path(pursuit, GW_FOUND);
        return GW_OK;
    }
    gw_point stop;
    if (!(retreats ? find_retreat(pursuit, &stop) : find_approach(pursuit, &stop)))
        return GW_BLOCKED;
    double length = gw_distance(pursuit->origin, stop);
    if (can_skip_segment(pursuit, length)) {
        skip_segment(pursuit, stop);
        return GW_OK;
    }
    gw_planned_path plan = {.start = pursuit->origin,
                            .points = &stop,
                            .count = 1,
                            .cost = (float)length,
                            .outcome = GW_FOUND,
                            .is_unobstructed = true};
    return gw_set_pursuit_path(pursuit, &plan, &stop) ? GW_OK : GW_OUT_OF_MEMORY;
}
