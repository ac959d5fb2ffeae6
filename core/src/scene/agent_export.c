/// Lists the agents of a scene.
#include "agents/bodies.h"
#include "agents/route_output.h"
#include "scene/scene.h"

uint32_t gw_scene_agent_count(const gw_scene *scene)
{
    return scene->simulation ? scene->simulation->store.active.count : 0;
}

static void describe_walk(const gw_agent_store *store, const gw_agent_state *agent, gw_order *order)
{
    order->loop = agent->order.loop;
    if (order->loop) {
        order->points = (const gw_point *)agent->order.list->items;
        order->point_count = (uint32_t)agent->order.list->count;
        return;
    }
    // The order is given before the push, so it must lead by way of the push's end. A walk that has
    // yet to report its arrival keeps its last point.
    uint32_t next = gw_get_next_index(store, agent);
    next -= (agent->push.active && !agent->replan_reason) || next == agent->path.count;
    order->points = gw_get_points(agent) + next;
    order->point_count = agent->path.count - next;
}

/// Returns false if the agent has no order to carry on with.
static bool describe_order(const gw_agent_store *store, const gw_agent_state *agent,
                           gw_order *order)
{
    const gw_active_order *active = &agent->order;
    const gw_tracking *tracking = &active->tracking;
    *order = (gw_order){
        .type = active->type, .id = agent->id, .tag = active->tag, .point = active->point};
    if (active->type == GW_ORDER_WALK)
        describe_walk(store, agent, order);
    if (active->type == GW_ORDER_MOVE || active->type == GW_ORDER_FOLLOW)
        order->options = &active->options;
    if (!gw_has_target(agent))
        return active->type != GW_ORDER_NONE;
    order->target = tracking->target_id;
    if (active->type == GW_ORDER_FLEE) {
        order->distance = tracking->min_range;
    } else {
        order->through_walls = tracking->through_walls;
        order->min_range = tracking->min_range;
        order->leash = tracking->leash;
    }
    return gw_get_target(store, agent);
}

static gw_order describe_push(const gw_agent_store *store, const gw_agent_state *agent)
{
    gw_point position = gw_get_position(store, agent);
    double remaining_us = agent->row == GW_NO_INDEX
                              ? agent->segment_remaining * agent->push.duration_us
                              : store->segments.ends_us[agent->row] - store->now_us;
    return (gw_order){
        .type = GW_ORDER_PUSH,
        .id = agent->id,
        .tag = agent->order.tag,
        .point = {agent->push.to.x - position.x, agent->push.to.y - position.y},
        .duration_us = (uint32_t)gw_clamp_double(remaining_us + 0.5, 0, (double)GW_MAX_DURATION_US),
    };
}

static gw_activity get_activity(const gw_agent_store *store, const gw_agent_state *agent)
{
    bool is_steering =
        agent->order.type == GW_ORDER_STEER && !gw_points_equal(agent->order.point, (gw_point){});
    if (gw_is_trapped(store, agent))
        return GW_ACTIVITY_BLOCKED;
    if (agent->order.in_range)
        return GW_ACTIVITY_IN_RANGE;
    if (gw_is_waiting_for_others(store, agent))
        return GW_ACTIVITY_WAITING_FOR_OTHERS;
    if (agent->push.active || gw_has_path(agent) || is_steering)
        return GW_ACTIVITY_MOVING;
    if (agent->order.blocked_reason)
        return GW_ACTIVITY_BLOCKED;
    return agent->replan_reason ? GW_ACTIVITY_WAITING_TO_PLAN : GW_ACTIVITY_IDLE;
}

static const gw_agent_state *get_agent_at(const gw_scene *scene, uint32_t index)
{
    const gw_agent_store *store = &scene->simulation->store;
    return &store->agents[store->active.slots[index]];
}

void gw_scene_agent_at(const gw_scene *scene, uint32_t index, gw_agent *agent)
{
    const gw_agent_store *store = &scene->simulation->store;
    const gw_agent_state *state = get_agent_at(scene, index);
    *agent = (gw_agent){
        .id = state->id,
        .position = gw_get_position(store, state),
        .heading =
            state->row == GW_NO_INDEX ? state->heading : store->segments.headings[state->row],
        .speed = state->speed,
        .mover = state->mover,
        .body = state->body,
        .watcher = state->watcher,
        .state = get_activity(store, state),
        .reason = GW_OK,
    };
    if (agent->state == GW_ACTIVITY_BLOCKED)
        agent->reason =
            gw_is_trapped(store, state) ? GW_START_BLOCKED : state->order.blocked_reason;
    if (describe_order(store, state, &agent->orders[0]))
        agent->order_count++;
    else
        agent->orders[0] = (gw_order){};
    if (state->push.active && !gw_points_equal(state->push.from, state->push.to))
        agent->orders[agent->order_count++] = describe_push(store, state);
}

gw_status gw_scene_agent_index(const gw_scene *scene, uint32_t id, uint32_t *index)
{
    const gw_agent_store *store = scene->simulation ? &scene->simulation->store : nullptr;
    const gw_agent_state *agent = store ? gw_find_agent(store, id) : nullptr;
    *index = agent ? store->active.indexes[agent->slot] : 0;
    return agent ? GW_OK : GW_NO_SUCH_AGENT;
}

size_t gw_scene_agent_route(const gw_scene *scene, uint32_t index, gw_point *points,
                            size_t capacity)
{
    return gw_write_route(&scene->simulation->store, get_agent_at(scene, index), points, capacity);
}
