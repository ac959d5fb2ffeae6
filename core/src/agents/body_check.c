/// The invariants of a body, for snapshots and for test builds.
#include "agents/bodies.h"
#include "agents/body_command.h"

/// Far above any value that a step produces, and low enough that no arithmetic on it overflows.
constexpr float MAX_MAGNITUDE = 1e15F;

static bool is_bounded(float value, float max)
{
    return fabsf(value) <= max; // False for a NaN.
}

static bool is_vector_bounded(gw_vector vector, float max)
{
    return is_bounded(vector.x, max) && is_bounded(vector.y, max);
}

static bool is_on_map(const gw_agent_store *store, gw_position position)
{
    return position.x >= 0 && position.x < store->transform.width && position.y >= 0 &&
           position.y < store->transform.height;
}

static bool is_at_agent(const gw_agent_store *store, const gw_crowd_body *body)
{
    return gw_distance(gw_to_world_point(store, body->position),
                       store->agents[body->slot].position) <=
           store->transform.cell_size / GW_FRACTIONS;
}

static bool is_memory_bounded(const gw_crowd_body *body)
{
    const gw_vector vectors[] = {body->goal,       body->steering,     body->avoidance,
                                 body->facing,     body->stall_origin, body->wait_origin,
                                 body->detour_goal};
    const float values[] = {body->stall_time, body->detour_length, body->release_time,
                            body->rest_distance};
    bool are_bounded = abs(body->detour_side) <= 1;
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++)
        are_bounded &= is_vector_bounded(vectors[i], MAX_MAGNITUDE);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        are_bounded &= is_bounded(values[i], MAX_MAGNITUDE);
    return are_bounded;
}

/// A step trusts a command that is not stale to match its agent's path.
static bool is_command_consistent(const gw_agent_store *store, const gw_crowd_body *body)
{
    const gw_agent_state *agent = &store->agents[body->slot];
    bool has_points = !gw_is_path_finished(agent) && agent->speed > 0;
    switch (body->mode) {
    case GW_BODY_SEEKING:
        return has_points && !gw_is_on_link(agent) && is_on_map(store, body->waypoint) &&
               body->is_last_segment == (agent->path.next == agent->path.stop);
    case GW_BODY_DRIVEN:
        return body->preferred_speed <= body->speed && !body->wait;
    case GW_BODY_TRAVERSING:
        return has_points && gw_is_on_link(agent) && body->preferred_speed == 0 && !body->wait;
    default:
        return body->preferred_speed == 0 && !body->wait;
    }
}

bool gw_is_body_consistent(const gw_agent_store *store, const gw_crowd_body *body, bool is_awake)
{
    constexpr float MAX_UNIT_SQUARE = 1.001F;
    bool may_sleep = !body->is_stale &&
                     (body->wait || body->mode == GW_BODY_IDLE || body->mode == GW_BODY_PINNED);
    return (is_awake || may_sleep) && is_on_map(store, body->position) &&
           is_at_agent(store, body) && body->speed >= 0 && body->speed <= GW_MAX_BODY_SPEED &&
           body->preferred_speed >= 0 && body->preferred_speed <= 2 * GW_MAX_BODY_SPEED &&
           body->stop_distance >= 0 &&
           gw_dot(body->direction, body->direction) <= MAX_UNIT_SQUARE && is_memory_bounded(body) &&
           (body->is_stale || is_command_consistent(store, body));
}

gw_status gw_check_body_settings(const gw_agent_store *store, float radius, float mass)
{
    if (!(radius >= 0 && radius <= GW_MAX_BODY_RADIUS * store->transform.cell_size))
        return GW_BAD_RADIUS;
    return mass >= GW_MIN_BODY_MASS && mass <= GW_MAX_BODY_MASS ? GW_OK : GW_BAD_MASS;
}

bool gw_is_crowd_consistent(const gw_agent_store *store)
{
    const gw_crowd *crowd = &store->crowd;
    uint32_t body_count = 0;
    for (uint32_t i = 0; i < store->active.count; i++) {
        const gw_agent_state *agent = &store->agents[store->active.slots[i]];
        const gw_crowd_body *body = gw_crowd_find_body(crowd, agent->slot);
        if ((agent->body.radius > 0) != (body != nullptr))
            return false;
        if (body && (body->slot != agent->slot ||
                     !gw_is_body_consistent(store, body, gw_is_body_awake(store, agent))))
            return false;
        body_count += body != nullptr;
    }
    return body_count == crowd->count && !crowd->vacated_count;
}
