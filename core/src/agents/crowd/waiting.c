/// Stalls, and the queues of bodies that wait for each other.
///
/// A queue is rooted at an anchor: a body that is fixed, holds its position, or is in a dead end.
/// Each waiting body keeps its depth from the root, as in distance-vector routing. When the anchor
/// has gone, bodies that only wait for each other count to infinity, which releases them. A jam
/// with no anchor never waits: its bodies take tickets, and the earliest pushes through.
#include "agents/crowd/solver.h"

/// A rise of the depth by this much means that the anchor has gone.
constexpr int32_t MAX_DEPTH_RISE = 6;
/// A released body pushes those who still wait for this many seconds.
constexpr float RELEASE_TIME = 0.5F;

/// A body that stalls within this many radii of its goal has arrived.
constexpr float STALLED_ARRIVAL_DISTANCE = 4;
/// A stalled body beside a queue joins it at once. Any other takes a ticket after this many
/// seconds...
constexpr float TICKET_TIMEOUT = 1;
/// ...and becomes an anchor after this many, if no mover is ahead of it.
constexpr float DEAD_END_TIMEOUT = 2;

void gw_reset_detour(gw_crowd_body *body)
{
    body->wait = GW_WAIT_NONE;
    body->detour_goal = body->goal;
    body->detour_length = body->stall_time = 0;
    body->detour_side = 0;
    body->has_reversed = body->has_given_up = false;
    body->ticket = 0;
}

static uint16_t get_queue_depth(const gw_particle *particle)
{
    return (uint16_t)gw_min(particle->min_queue_depth + 1, GW_NO_QUEUE);
}

void gw_start_waiting(const gw_particle *particle, gw_crowd_body *body, gw_body_wait wait)
{
    bool is_repeated = gw_is_within(particle->position, body->wait_origin, body->radius / 2);
    body->wait = is_repeated ? GW_WAIT_STALLED : wait;
    body->has_given_up = (gw_is_detour_exhausted(body) && (body->has_given_up || !is_repeated)) ||
                         gw_has_nearby_wall(&particle->walls);
    body->wait_origin = particle->position;
    body->queue_depth = particle->min_queue_depth == GW_NO_QUEUE ? 0 : get_queue_depth(particle);
    body->first_queue_depth = body->queue_depth;
    body->detour_length = GW_MAX_DETOUR_IN_RADII * body->radius;
    body->stall_time = body->release_time = 0;
    body->steering = (gw_vector){};
    body->ticket = 0;
}

void gw_update_wait(gw_particle *particle, gw_crowd_body *body, bool has_way_on)
{
    uint16_t depth = body->queue_depth ? get_queue_depth(particle) : 0;
    bool is_released = depth > body->first_queue_depth + MAX_DEPTH_RISE;
    particle->has_changed = depth != body->queue_depth;
    body->queue_depth = depth;
    if (!has_way_on && !is_released)
        return;
    body->wait = GW_WAIT_NONE;
    body->has_reversed = false;
    body->release_time = has_way_on ? 0 : RELEASE_TIME;
}

void gw_handle_stall(gw_crowd *crowd, gw_particle *particle, gw_crowd_body *body)
{
    bool is_beside_queue = particle->min_queue_depth != GW_NO_QUEUE;
    bool is_queueing = is_beside_queue && (gw_is_detour_exhausted(body) || body->ticket);
    bool is_near_goal = body->stop == GW_STOP_AT_GOAL &&
                        particle->stop_distance < STALLED_ARRIVAL_DISTANCE * body->radius;
    if (!is_queueing && body->stall_time < TICKET_TIMEOUT)
        return;
    if (particle->is_behind_occupant || is_near_goal)
        particle->flags |= GW_BODY_GOAL_OCCUPIED;
    else if (is_queueing || (body->stall_time > DEAD_END_TIMEOUT && !particle->is_behind_mover))
        gw_start_waiting(particle, body, GW_WAIT_STALLED);
    else
        while (!body->ticket)
            body->ticket = ++crowd->last_ticket;
}
