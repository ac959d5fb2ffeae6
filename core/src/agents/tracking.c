/// Keeps the agents that follow or flee up to date with their targets, and raises their events.
#include "agents/active_order.h"
#include "agents/bodies.h"
#include "agents/motion.h"
#include "agents/pursuit.h"
#include "query/ray.h"

/// A path is stale once its target has strayed by this fraction of the distance that is left. A new
/// search also needs it to have strayed by MIN_STRAY_CELLS.
constexpr double MAX_STRAY_FRACTION = 1.0 / 8;
constexpr double MIN_STRAY_CELLS = 0.5;

/// LEFT_RANGE needs this much more than the range.
constexpr double RANGE_HYSTERESIS_CELLS = 0.5;

/// Orders the trackers so that each comes after its target, except within a cycle. An agent then
/// aims at where its target's newest path leads, and a chain of followers keeps pace as one.
static void sort_trackers(gw_agent_store *store)
{
    gw_slot_set *trackers = &store->trackers;
    uint32_t *sorted = store->scratch_slots;
    uint32_t count = 0;
    for (uint32_t i = 0; i < trackers->count; i++) {
        uint32_t first = count;
        for (const gw_agent_state *agent = &store->agents[trackers->slots[i]];
             agent && gw_slot_set_contains(trackers, agent->slot);
             agent = gw_get_target(store, agent)) {
            trackers->indexes[agent->slot] = GW_NO_INDEX;
            sorted[count++] = agent->slot;
        }
        for (uint32_t end = count; first + 1 < end; first++, end--) {
            uint32_t slot = sorted[first];
            sorted[first] = sorted[end - 1];
            sorted[end - 1] = slot;
        }
    }
    trackers->count = 0;
    for (uint32_t i = 0; i < count; i++)
        gw_slot_set_add(trackers, sorted[i]);
    store->are_trackers_sorted = true;
}

/// The state of one pass over the trackers.
typedef struct tracking_pass {
    gw_pursuit pursuit;
    const gw_agent_state *target; ///< The last one, which a group shares.
    gw_point target_position;     ///< At the end of this step.
} tracking_pass;

static gw_status predict_target(tracking_pass *pass, const gw_agent_state *target)
{
    if (target == pass->target)
        return GW_OK;
    const gw_tick_context *context = pass->pursuit.context;
    gw_point current = gw_get_position(context->store, target);
    gw_point predicted = gw_predict_position(context->store, target, context->cursor->step_us);
    // Only a point on a segment is known to be one where the target can stand.
    if (!gw_points_equal(predicted, current) &&
        (target->row == GW_NO_INDEX ||
         gw_segment_is_finished(&context->store->segments, target->row,
                                context->store->now_us + context->cursor->step_us))) {
        gw_mover_view view;
        gw_status status = gw_view_init(&view, context->search, context->scene, target->mover);
        if (status != GW_OK)
            return status;
        gw_fixed at;
        if (!gw_locate_point(&view.transform, predicted, &at) ||
            !gw_view_is_passable(&view, gw_fixed_to_cell(at)))
            predicted = current;
    }
    pass->target = target;
    pass->target_position = predicted;
    return GW_OK;
}

/// An offset stops short at a wall, so that a group stays on its target's side.
static gw_status find_goal(const gw_tick_context *context, const gw_agent_state *agent,
                           gw_point target, gw_point *goal)
{
    *goal = target;
    if (!gw_has_offset(agent))
        return GW_OK;
    gw_segment ray = {target, {target.x + agent->order.point.x, target.y + agent->order.point.y}};
    gw_hit hit;
    gw_status status = gw_cast_terrain_ray(context->search, context->scene, ray,
                                           &(gw_ray_options){.mover = agent->mover}, &hit);
    if (status == GW_START_BLOCKED) // The follower does not fit there, so use the line of sight.
        status = gw_cast_terrain_ray(context->search, context->scene, ray,
                                     &(gw_ray_options){.mover.flies = true}, &hit);
    if (status == GW_CLEAR || status == GW_BLOCKED)
        *goal = status == GW_CLEAR ? ray.to : hit.stop;
    return gw_is_transient_error(status) ? status : GW_OK;
}

static double get_step_length(const gw_tick_context *context, const gw_agent_state *agent)
{
    return agent->speed * ((context->cursor->step_us + GW_SEGMENT_TOLERANCE_US) / GW_US_PER_SECOND);
}

/// Returns true if the agent is far enough from its range to keep its path for this step.
static bool can_keep_path(const gw_tick_context *context, const gw_agent_state *agent,
                          const gw_agent_state *target, gw_point position)
{
    if (!gw_has_path(agent) || agent->order.in_range)
        return false;
    const gw_tracking *tracking = &agent->order.tracking;
    gw_range range = gw_get_range(context->store, agent, target);
    double gap = gw_get_gap(&range, position);
    double distance_left = (gap < range.min ? range.min - gap : gap - range.max) -
                           range.contact_distance - 2 * range.tolerance -
                           get_step_length(context, agent);
    return distance_left > 0 && gw_distance(tracking->seen_target, tracking->planned_target) <=
                                    distance_left * MAX_STRAY_FRACTION;
}

/// For an agent that cannot pursue directly.
static bool needs_search(const gw_pursuit *pursuit, uint64_t previous_version)
{
    const gw_agent_store *store = pursuit->context->store;
    const gw_agent_state *agent = pursuit->agent;
    const gw_tracking *tracking = &agent->order.tracking;
    double stray = gw_distance(tracking->seen_target, tracking->planned_target);
    if (gw_is_path_finished(agent))
        return agent->path.outcome == GW_FOUND || stray > 0 ||
               previous_version < store->dirty_cells.improved_version;
    double distance_left =
        gw_distance(pursuit->origin, gw_get_points(agent)[agent->path.count - 1]) -
        get_step_length(pursuit->context, agent);
    if (distance_left <= 0)
        return stray > 0;
    return stray > distance_left * MAX_STRAY_FRACTION &&
           stray > store->transform.cell_size * MIN_STRAY_CELLS;
}

/// Returns true if the agent's path is not for this phase to change.
static bool is_path_locked(const gw_agent_state *agent)
{
    bool is_at_leash = gw_is_path_finished(agent) && agent->path.outcome == GW_TOO_FAR;
    // Those two reasons end in REROUTED, which only replanning raises.
    return is_at_leash || agent->replan_reason == GW_REPLAN_IMPROVE ||
           agent->replan_reason == GW_REPLAN_REPAIR || (gw_has_path(agent) && gw_is_on_link(agent));
}

static gw_status update_path(gw_pursuit *pursuit, gw_agent_state *agent, uint64_t previous_version)
{
    gw_agent_store *store = pursuit->context->store;
    gw_slot_queue_push(&store->range_queue, agent->slot);
    if (is_path_locked(agent))
        return GW_OK;
    gw_status status = gw_select_pursuer(pursuit, agent);
    if (status == GW_OK)
        status = gw_is_trapped(store, agent) ? GW_BLOCKED : gw_pursue_directly(pursuit);
    if (status == GW_BLOCKED && !agent->replan_reason && needs_search(pursuit, previous_version))
        gw_request_replan(store, agent, GW_REPLAN_REFRESH);
    return gw_status_is_error(status) ? status : GW_OK;
}

static gw_status track_target(tracking_pass *pass, gw_agent_state *agent, int64_t *work)
{
    const gw_tick_context *context = pass->pursuit.context;
    gw_agent_store *store = context->store;
    const gw_agent_state *target = gw_get_target(store, agent);
    if (!target) { // Replanning raises TARGET_GONE.
        gw_suspend_path(store, agent, GW_REPLAN_RESUME);
        return GW_OK;
    }
    gw_status status = predict_target(pass, target);
    if (status != GW_OK)
        return status;
    gw_tracking *tracking = &agent->order.tracking;
    gw_point position = gw_get_position(store, agent);
    uint64_t previous_version = tracking->seen_version;
    bool has_goal_changed = previous_version != store->dirty_cells.version ||
                            !gw_points_equal(pass->target_position, tracking->seen_target);
    if (!has_goal_changed && gw_points_equal(position, tracking->seen_position) &&
        !(gw_is_path_finished(agent) && agent->path.outcome == GW_FOUND && !agent->order.in_range))
        return GW_OK;
    if (has_goal_changed)
        status = find_goal(context, agent, pass->target_position, &tracking->goal);
    gw_point previous_target = tracking->seen_target;
    tracking->seen_target = pass->target_position;
    if (status == GW_OK && !can_keep_path(context, agent, target, position)) {
        *work += GW_WORK_PURSUE_TARGET;
        status = update_path(&pass->pursuit, agent, previous_version);
    }
    if (status == GW_OK) {
        tracking->seen_position = position;
        tracking->seen_version = store->dirty_cells.version;
    } else {
        tracking->seen_target = previous_target;
    }
    return status;
}

bool gw_track_targets(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    if (!store->are_trackers_sorted)
        sort_trackers(store);
    tracking_pass pass;
    pass.pursuit.context = context;
    pass.pursuit.agent = nullptr;
    pass.target = nullptr;
    while (context->cursor->item < store->trackers.count) {
        gw_agent_state *agent = &store->agents[store->trackers.slots[context->cursor->item]];
        int64_t work = GW_WORK_CHECK_TARGET;
        if (track_target(&pass, agent, &work) == GW_OVER_BUDGET)
            return false;
        if (agent == pass.target) // Its path may have changed.
            pass.target = nullptr;
        context->cursor->item++;
        if (!gw_consume_budget(context->search, work))
            return false;
    }
    return true;
}

// Events

static void report_follower_range(const gw_pursuit *pursuit, gw_point position)
{
    gw_agent_store *store = pursuit->context->store;
    gw_agent_state *agent = pursuit->agent;
    const gw_range *range = &pursuit->range;
    bool was_in_range = agent->order.in_range;
    double slack =
        was_in_range ? RANGE_HYSTERESIS_CELLS * store->transform.cell_size : range->tolerance;
    bool is_near = gw_is_within_distance(range, position, slack);
    agent->order.in_range = is_near && gw_has_sight_of_goal(range, &pursuit->sight, position);
    if (agent->order.in_range != was_in_range)
        gw_wake_body(store, agent);
    if (agent->order.in_range && !was_in_range)
        gw_report_event(store, agent, GW_EVENT_ARRIVED, GW_FOUND);
    else if (!agent->order.in_range && was_in_range)
        gw_report_event(store, agent, GW_EVENT_LEFT_RANGE, is_near ? GW_BLOCKED : GW_OUT_OF_RANGE);
}

static void end_pursuit(gw_agent_store *store, gw_agent_state *agent)
{
    gw_end_order(store, agent);
    gw_clear_path(store, agent, GW_FOUND);
}

static void report_range(gw_pursuit *pursuit)
{
    gw_agent_store *store = pursuit->context->store;
    gw_agent_state *agent = pursuit->agent;
    const gw_tracking *tracking = &agent->order.tracking;
    gw_point position = gw_get_position(store, agent);
    gw_point target = gw_get_position(store, gw_get_target(store, agent));
    gw_point *goal = &pursuit->range.goal; // The prediction of the target may have been off.
    *goal = gw_has_offset(agent) ? (gw_point){goal->x + (target.x - tracking->seen_target.x),
                                              goal->y + (target.y - tracking->seen_target.y)}
                                 : target;
    bool flees = agent->order.type == GW_ORDER_FLEE;
    if (!flees) {
        report_follower_range(pursuit, position);
    } else if (!gw_is_too_near(&pursuit->range, position)) {
        gw_report_event(store, agent, GW_EVENT_ARRIVED, GW_FOUND);
        end_pursuit(store, agent);
        return;
    }
    gw_status outcome = agent->path.outcome;
    if (!gw_is_path_finished(agent) || agent->push.active || outcome == GW_FOUND ||
        agent->replan_reason >= GW_REPLAN_RESUME)
        return;
    if (flees || outcome == GW_TOO_FAR) {
        agent->order.blocked_reason = 0;
        gw_report_blocked(store, agent, outcome);
        end_pursuit(store, agent);
    } else if (!agent->order.in_range || outcome == GW_START_BLOCKED) {
        gw_report_blocked(store, agent, outcome);
    }
}

/// Returns true for a follower that was in range, and stands where it planned to for a target that
/// is where it was predicted to be.
static bool is_still_in_range(const gw_agent_store *store, const gw_agent_state *agent,
                              const gw_agent_state *target)
{
    const gw_tracking *tracking = &agent->order.tracking;
    return agent->order.in_range && gw_is_path_finished(agent) && agent->path.outcome == GW_FOUND &&
           !agent->replan_reason && !agent->push.active && agent->body.radius == 0 &&
           !tracking->is_rendezvous && tracking->min_range == 0 &&
           gw_points_equal(tracking->planned_target, gw_get_position(store, target));
}

bool gw_report_ranges(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_pursuit pursuit;
    pursuit.context = context;
    pursuit.agent = nullptr;
    while (context->tick->duration_us && store->range_queue.count) {
        gw_agent_state *agent = &store->agents[store->range_queue.first];
        const gw_agent_state *target = gw_has_target(agent) ? gw_get_target(store, agent) : nullptr;
        if (target && agent->order.tracking.seen_version &&
            !is_still_in_range(store, agent, target)) {
            gw_status status = gw_select_pursuer(&pursuit, agent);
            if (status != GW_OK) // Without memory, the rest wait for the next tick.
                return status != GW_OVER_BUDGET;
            report_range(&pursuit);
        }
        gw_slot_queue_pop(&store->range_queue);
        if (!gw_consume_budget(context->search, GW_WORK_CHECK_RANGE))
            return false;
    }
    return true;
}
