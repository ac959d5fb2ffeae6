#include "agents/store_check.h"

#include "agents/agent_path.h"
#include "agents/bodies.h"
#include "path/path.h"

static bool is_amount(float value)
{
    return gw_check_non_negative(value) == GW_OK;
}

static bool is_on_map(const gw_agent_store *store, gw_point point)
{
    gw_fixed at;
    return gw_locate_point(&store->transform, point, &at);
}

static bool are_on_map(const gw_agent_store *store, const gw_point *points, size_t count)
{
    bool are_all = true;
    for (size_t i = 0; i < count; i++)
        are_all &= is_on_map(store, points[i]);
    return are_all;
}

static bool is_blocked_reason(gw_status status)
{
    return status == GW_UNREACHABLE || status == GW_LIMIT || status == GW_START_BLOCKED ||
           status == GW_GOAL_BLOCKED || status == GW_TOO_FAR;
}

static bool are_links_consistent(const gw_agent_state *agent)
{
    const gw_agent_path *path = &agent->path;
    if (!path->link_count)
        return !path->next_link && (gw_is_path_finished(agent) || path->stop == path->count - 1);
    const gw_agent_link *links = gw_get_links(agent);
    for (uint32_t i = 0; i < path->link_count; i++)
        if (links[i].index >= path->count - 1 || !is_amount(links[i].cost) ||
            (i && links[i].index <= links[i - 1].index))
            return false;
    if (path->next_link >= path->link_count)
        return path->next_link == path->link_count && path->stop == path->count - 1;
    return path->stop == links[path->next_link].index && path->next <= path->stop + 1;
}

static bool is_path_consistent(const gw_agent_store *store, const gw_agent_state *agent)
{
    const gw_agent_path *path = &agent->path;
    if (!path->count)
        return !path->next && !path->link_count && !path->next_link && path->max_speed == 0;
    if (path->next < 1 || path->next > path->count || !are_links_consistent(agent) ||
        !are_on_map(store, gw_get_points(agent), path->count) || !is_amount(path->cost) ||
        !is_amount(path->max_speed) || path->loop_start >= path->count)
        return false;
    bool loops = path->max_speed > 0;
    return !loops || (!path->link_count && path->max_speed == gw_get_max_loop_speed(path));
}

static bool is_tracking_consistent(const gw_agent_store *store, const gw_tracking *tracking)
{
    return tracking->target_slot < store->slot_count && tracking->target_generation &&
           tracking->stage < GW_STAGE_COUNT && is_amount(tracking->leash) &&
           is_amount(tracking->min_range) && gw_point_is_finite(tracking->seen_target) &&
           gw_point_is_finite(tracking->planned_target) &&
           is_on_map(store, tracking->leash_origin) &&
           (!tracking->seen_version || is_on_map(store, tracking->goal));
}

static bool is_order_consistent(const gw_agent_store *store, const gw_agent_state *agent)
{
    const gw_active_order *order = &agent->order;
    if (gw_has_target(agent) != gw_slot_set_contains(&store->trackers, agent->slot) ||
        (order->type == GW_ORDER_STEER) != gw_slot_set_contains(&store->steered, agent->slot) ||
        (order->blocked_reason && !is_blocked_reason(order->blocked_reason)) ||
        order->loop != (order->type == GW_ORDER_WALK && order->list) ||
        !gw_point_is_finite(order->point))
        return false;
    if (order->type == GW_ORDER_NONE || order->type == GW_ORDER_STEER)
        return !order->list &&
               (gw_is_path_finished(agent) || agent->replan_reason >= GW_REPLAN_RESUME);
    if (gw_check_path_options(&order->options) != GW_OK ||
        !(gw_is_arrival(agent->path.outcome) || is_blocked_reason(agent->path.outcome)))
        return false;
    if (order->loop)
        return agent->path.count && order->list->count &&
               are_on_map(store, (const gw_point *)order->list->items, order->list->count);
    if (gw_has_target(agent))
        return is_tracking_consistent(store, &order->tracking) &&
               order->tracking.target_slot != agent->slot;
    return agent->path.count && (order->type == GW_ORDER_MOVE || order->type == GW_ORDER_WALK);
}

static bool is_motion_consistent(const gw_agent_store *store, const gw_agent_state *agent)
{
    constexpr double MAX_ROUNDING_ERROR = 2;
    const gw_push *push = &agent->push;
    return is_on_map(store, gw_get_position(store, agent)) && isfinite(agent->heading) &&
           is_amount(agent->speed) && fabsf(agent->rounding_error.x) <= MAX_ROUNDING_ERROR &&
           fabsf(agent->rounding_error.y) <= MAX_ROUNDING_ERROR && agent->segment_remaining >= 0 &&
           agent->segment_remaining <= GW_MAX_SEGMENT_REMAINING &&
           (!push->active ||
            (is_on_map(store, push->from) && is_on_map(store, push->to) && push->duration_us >= 0 &&
             push->duration_us <= 2 * (double)GW_MAX_DURATION_US));
}

static bool is_watcher_consistent(const gw_agent_store *store, const gw_agent_state *agent)
{
    const uint32_t *ids = agent->watcher_state.visible_ids.data;
    uint32_t count = agent->watcher_state.visible_count;
    for (uint32_t i = 1; i < count; i++)
        if (ids[i - 1] >= ids[i])
            return false;
    return is_amount(agent->watcher.view) &&
           (gw_slot_set_contains(&store->watchers.set, agent->slot) ||
            (!count && agent->watcher.view == 0));
}

bool gw_is_agent_consistent(const gw_agent_store *store, const gw_agent_state *agent)
{
    if (!gw_slot_set_contains(&store->active, agent->slot))
        return !agent->generation && !agent->order.type && !agent->replan_reason &&
               !gw_is_trapped(store, agent) &&
               !gw_slot_set_contains(&store->watchers.set, agent->slot) &&
               is_order_consistent(store, agent) &&
               !gw_slot_set_contains(&store->unreported_moves, agent->slot);
    bool is_queued = store->replan_queue.next[agent->slot] != GW_NO_INDEX;
    return agent->generation && agent->generation <= store->last_generation &&
           gw_find_agent(store, agent->id) == agent && agent->mover.size &&
           gw_check_mover(agent->mover) == GW_OK &&
           gw_check_body_settings(store, agent->body.radius, agent->body.mass) == GW_OK &&
           agent->replan_reason <= GW_REPLAN_REPAIR && (!agent->replan_reason || is_queued) &&
           is_path_consistent(store, agent) && is_order_consistent(store, agent) &&
           is_motion_consistent(store, agent) && is_watcher_consistent(store, agent);
}

static bool is_row_consistent(const gw_agent_store *store, const gw_agent_state *agent)
{
    const gw_segments *segments = &store->segments;
    if (agent->row == GW_NO_INDEX)
        return true;
    return agent->row < segments->count && segments->cursors[agent->row].slot == agent->slot &&
           segments->ids[agent->row] == agent->id && isfinite(segments->ends_us[agent->row]) &&
           segments->ends_us[agent->row] >= store->now_us &&
           isfinite(segments->headings[agent->row]) && is_on_map(store, agent->position) &&
           (agent->push.active || gw_has_path(agent));
}

bool gw_is_store_consistent(const gw_agent_store *store)
{
    size_t row_count = 0, link_count = 0;
    for (uint32_t slot = 0; slot < store->slot_count; slot++) {
        const gw_agent_state *agent = &store->agents[slot];
        if (agent->slot != slot || !is_row_consistent(store, agent) ||
            !gw_is_agent_consistent(store, agent))
            return false;
        row_count += agent->row != GW_NO_INDEX;
        link_count += agent->path.link_count - agent->path.next_link;
    }
    const gw_event_queue *events = &store->events;
    return row_count == store->segments.count && link_count == store->pending_link_count &&
           store->slots.count == store->active.count && gw_is_crowd_consistent(store) &&
           !store->moved.count && events->backlog_count <= events->count &&
           events->count + link_count + store->capacity * GW_EVENTS_PER_TICK <= events->capacity;
}
