#include "agents/body_command.h"

#include "agents/agent_path.h"
#include "agents/motion.h"

/// A body forgets its detour and its wait once its goal has moved by this many radii.
constexpr float NEW_GOAL_DISTANCE = 2;

static gw_point to_cells(const gw_agent_store *store, gw_point point)
{
    return gw_round_position(gw_to_position(&store->transform, point));
}

static gw_body_route get_route(gw_agent_state *agent)
{
    return (gw_body_route){gw_get_points(agent), &agent->path.next, agent->path.stop,
                           .allows_shortcuts = agent->order.type != GW_ORDER_WALK};
}

static gw_body_stop get_stop_rule(const gw_agent_state *agent)
{
    if (agent->path.stop + 1 < agent->path.count || agent->path.max_speed > 0)
        return GW_STOP_NEARBY;
    return gw_has_target(agent) ? GW_STOP_EXACTLY : GW_STOP_AT_GOAL;
}

static void load_route(const gw_agent_store *store, const gw_crowd_terrain *terrain,
                       gw_agent_state *agent, gw_crowd_body *body)
{
    body->mode = GW_BODY_SEEKING;
    body->stop = get_stop_rule(agent);
    body->speed = gw_to_body_speed(store, gw_get_path_speed(agent));
    if (body->target_slot == GW_NO_INDEX)
        body->goal = to_cells(store, gw_get_points(agent)[agent->path.stop]);
    if (!gw_is_within(body->goal, body->detour_goal, NEW_GOAL_DISTANCE * body->radius))
        gw_reset_detour(body);
    gw_load_waypoint(body, terrain, get_route(agent));
}

/// `x` and `y` are in world units a second.
static void drive_body(const gw_agent_store *store, gw_crowd_body *body, double x, double y)
{
    double length = gw_length(x, y);
    float speed = gw_to_body_speed(store, length);
    body->mode = GW_BODY_DRIVEN;
    body->speed = gw_max_float(body->speed, speed);
    if (length > 0)
        body->direction = (gw_vector){(float)(x / length), (float)(y / length)};
    body->preferred_speed = speed;
}

static void load_stationary_command(const gw_agent_store *store, const gw_agent_state *agent,
                                    gw_crowd_body *body)
{
    gw_reset_detour(body);
    body->avoidance = body->steering = body->direction = (gw_vector){};
    body->preferred_speed = 0;
    body->mode = GW_BODY_IDLE;
    bool is_steered =
        agent->order.type == GW_ORDER_STEER && agent->speed > 0 && !gw_is_zero(agent->order.point);
    if (agent->validation_pending)
        body->mode = GW_BODY_PINNED;
    else if (agent->push.active)
        body->mode = GW_BODY_DRIVEN;
    else if (gw_has_path(agent) && gw_is_on_link(agent) && agent->speed > 0)
        body->mode = GW_BODY_TRAVERSING;
    else if (is_steered)
        drive_body(store, body, agent->order.point.x, agent->order.point.y);
}

void gw_load_body_command(gw_agent_store *store, const gw_crowd_terrain *terrain,
                          gw_crowd_body *body)
{
    gw_agent_state *agent = &store->agents[body->slot];
    bool was_moving = body->mode != GW_BODY_IDLE || body->target_slot != GW_NO_INDEX;
    bool follows = agent->order.type == GW_ORDER_FOLLOW;
    bool has_caught_up = gw_is_path_finished(agent) && agent->path.outcome == GW_FOUND &&
                         agent->replan_reason == GW_REPLAN_NONE;
    body->is_stale = false;
    if (store->mask_versions[body->slot] != UINT64_MAX) // It has just woken, and can go anywhere.
        gw_update_path_mask(store, agent);
    body->is_holding = follows && !agent->push.active && (agent->order.in_range || has_caught_up);
    body->speed = gw_to_body_speed(store, agent->speed);
    body->target_slot = follows ? agent->order.tracking.target_slot : GW_NO_INDEX;
    if (follows)
        body->goal = to_cells(store, agent->order.tracking.goal);
    if (gw_has_path(agent) && agent->speed > 0 && !agent->push.active && !gw_is_on_link(agent) &&
        !agent->validation_pending) {
        load_route(store, terrain, agent, body);
        return;
    }
    load_stationary_command(store, agent, body);
    if (was_moving && !follows)
        gw_set_rest_position(body, gw_round_position(body->position));
}

static void aim_along_push(gw_agent_store *store, gw_agent_state *agent, gw_crowd_body *body,
                           float duration)
{
    const gw_push *push = &agent->push;
    double length = gw_distance(push->from, push->to);
    double fraction = agent->segment_remaining;
    if (push->duration_us * fraction > duration * GW_US_PER_SECOND + GW_SEGMENT_TOLERANCE_US)
        fraction = duration * GW_US_PER_SECOND / push->duration_us;
    double max_length = GW_MAX_BODY_SPEED * duration * store->transform.cell_size;
    fraction = length * fraction > max_length ? max_length / length : fraction;
    agent->segment_remaining -= fraction;
    drive_body(store, body, ((double)push->to.x - push->from.x) * fraction / duration,
               ((double)push->to.y - push->from.y) * fraction / duration);
}

void gw_aim_body(gw_agent_store *store, const gw_crowd_terrain *terrain, gw_crowd_body *body,
                 float duration)
{
    gw_agent_state *agent = &store->agents[body->slot];
    if (body->mode == GW_BODY_SEEKING) {
        gw_follow_route(body, terrain, get_route(agent), duration);
    } else if (body->mode == GW_BODY_TRAVERSING) {
        double link_us = gw_get_link_duration_us(agent);
        double step_us = duration * GW_US_PER_SECOND;
        bool is_over = link_us * agent->segment_remaining <= step_us + GW_SEGMENT_TOLERANCE_US;
        agent->segment_remaining = is_over ? 0 : agent->segment_remaining - step_us / link_us;
    } else if (body->mode == GW_BODY_DRIVEN && agent->push.active) {
        aim_along_push(store, agent, body, duration);
    }
}
