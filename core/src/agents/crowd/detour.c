/// Going around standing bodies that do not yield, and waiting when there is no way around.
///
/// A body takes the nearest free direction of its polar histogram, and keeps to one side. Once its
/// detour is too long it takes only directions that bring it closer, so a crowd comes to rest.
#include "agents/crowd/solver.h"

// The widest turns, in sectors.
constexpr int32_t MAX_DETOUR_TURN = 24;   ///< 135 degrees.
constexpr int32_t MAX_PROGRESS_TURN = 10; ///< About 60 degrees, once a detour is too long.
constexpr int32_t MAX_RESUME_TURN = 8;    ///< Less than that, for hysteresis.
// The first two again, beside the occupants of a goal, where the aim is a round cluster.
constexpr int32_t MAX_CLUSTER_TURN = 19;
constexpr int32_t MAX_SETTLING_TURN = 14;

constexpr float OPEN_SIDE_SECTORS = 16; ///< A neighbor one radius to the side counts as this many.

// Lengths in radii of the body.
constexpr float DETOUR_LOOKAHEAD = 1.5F;
constexpr float STOP_LOOKAHEAD = 0.4F;
constexpr float RESUME_LOOKAHEAD = 1.2F; ///< More than the last, for hysteresis.
constexpr float OCCUPANT_DRIFT = 2; ///< An idle body displaced by more no longer occupies its goal.

// What a step adds to the length of a detour, as multiples of its own length.
constexpr float OCCUPANT_DETOUR_RATE = 3.5F;
constexpr float QUEUE_DETOUR_RATE = 10;   ///< A body that waits has already found no way around.
constexpr float DETOUR_RECOVERY_RATE = 2; ///< Subtracted while it walks freely.
/// A body that steers by less than this fraction of its speed walks freely.
constexpr float FREE_STEERING_RATIO = 0.05F;
/// Bodies whose directions have a cosine below this are not in one queue.
constexpr float OPPOSING_COSINE = -0.5F;

/// Whether `other` stands on the goal of `body`, or in the cluster of those who came for it.
static bool occupies_goal(const gw_crowd_body *body, const gw_crowd_body *other)
{
    float radii = (body->radius + other->radius) * GW_OBSTACLE_SCALE;
    if (body->stop != GW_STOP_AT_GOAL || !gw_is_within(body->goal, other->goal, radii))
        return false;
    if (other->target_slot != GW_NO_INDEX)
        return true;
    return other->mode != GW_BODY_SEEKING &&
           gw_is_within(gw_round_position(other->position), other->goal,
                        other->rest_distance + OCCUPANT_DRIFT * other->radius);
}

bool gw_is_obstacle(const gw_crowd *crowd, const gw_particle *particle, const gw_particle *obstacle)
{
    const gw_crowd_body *body = &crowd->bodies[particle->row];
    const gw_crowd_body *other = &crowd->bodies[obstacle->row];
    if (obstacle->is_moving || body->target_slot == other->slot)
        return false;
    if (other->is_fixed || other->mode >= GW_BODY_TRAVERSING)
        return true;
    if (other->wait == GW_WAIT_NONE && occupies_goal(body, other))
        return true;
    if (body->is_fixed)
        return false;
    return other->is_holding ||
           (other->wait != GW_WAIT_NONE && body->release_time <= 0 &&
            gw_dot(particle->direction, obstacle->direction) > OPPOSING_COSINE);
}

static float get_lookahead(const gw_crowd *crowd, const gw_particle *particle)
{
    const gw_crowd_body *body = &crowd->bodies[particle->row];
    float radii = gw_is_detour_exhausted(body) ? STOP_LOOKAHEAD : DETOUR_LOOKAHEAD;
    radii = body->wait == GW_WAIT_NONE ? radii : RESUME_LOOKAHEAD;
    float lookahead = gw_max_float(radii * body->radius, particle->speed * crowd->solver->duration);
    return gw_max_float(gw_min_float(lookahead, particle->stop_distance), 0x1p-12F);
}

void gw_mark_obstacle(const gw_crowd *crowd, gw_particle *particle, const gw_particle *neighbor)
{
    const gw_crowd_body *body = &crowd->bodies[particle->row];
    const gw_crowd_body *other = &crowd->bodies[neighbor->row];
    gw_vector offset = gw_subtract(neighbor->position, particle->position);
    bool is_obstacle = gw_is_obstacle(crowd, particle, neighbor);
    bool is_waiter = other->wait != GW_WAIT_NONE;
    if (is_obstacle || (is_waiter && body->release_time <= 0)) {
        uint16_t depth = is_waiter ? other->queue_depth : 0;
        particle->min_queue_depth = (uint16_t)gw_min(particle->min_queue_depth, depth);
    }
    if (!is_obstacle && body->wait != GW_WAIT_STALLED)
        return;
    particle->needs_detour = true;
    float radii = particle->radius + neighbor->radius;
    float shrunk_radii = radii * GW_OBSTACLE_SCALE;
    bool covers_waypoint =
        gw_is_within(neighbor->position, gw_round_position(body->waypoint), shrunk_radii);
    if (covers_waypoint && is_obstacle && !is_waiter && body->is_last_segment &&
        body->stop == GW_STOP_AT_GOAL) {
        // It walks up to this one, not around it.
        if (gw_is_within(neighbor->position, particle->position, 2 * radii - shrunk_radii))
            particle->flags |= GW_BODY_GOAL_OCCUPIED;
        return;
    }
    bool is_ahead = is_obstacle && gw_dot(offset, particle->direction) > 0;
    particle->is_waypoint_covered |= covers_waypoint;
    particle->is_behind_waiter |= is_ahead && is_waiter && other->has_given_up;
    particle->is_behind_occupant |= is_ahead && occupies_goal(body, other);
    particle->histogram |= gw_get_disc_sectors(particle->direction, offset, shrunk_radii,
                                               get_lookahead(crowd, particle));
}

static int32_t get_max_turn(const gw_particle *particle, const gw_crowd_body *body)
{
    if (body->wait != GW_WAIT_NONE)
        return body->wait == GW_WAIT_STALLED ? 0 : MAX_RESUME_TURN;
    if (particle->is_behind_occupant)
        return gw_is_detour_exhausted(body) ? MAX_SETTLING_TURN : MAX_CLUSTER_TURN;
    return gw_is_detour_exhausted(body) ? MAX_PROGRESS_TURN : MAX_DETOUR_TURN;
}

/// Sets `detour_side`, and returns the sectors to turn that way; or -1 if there is no way on.
static int32_t choose_turn(const gw_particle *particle, gw_crowd_body *body)
{
    int32_t left = gw_count_blocked_sectors(particle->histogram, 1);
    int32_t right = gw_count_blocked_sectors(particle->histogram, -1);
    int32_t max_turn = get_max_turn(particle, body);
    // The flanks of a pack go outward. Otherwise they would meet head-on at the obstacle.
    float preference = particle->open_side / particle->radius * OPEN_SIDE_SECTORS;
    if (!body->detour_side || body->wait != GW_WAIT_NONE)
        body->detour_side = (float)(left - right) < preference ? 1 : -1;
    int32_t turn = body->detour_side > 0 ? left : right;
    int32_t other_turn = body->detour_side > 0 ? right : left;
    if (turn <= max_turn)
        return turn;
    if (other_turn > max_turn || body->has_reversed)
        return -1;
    body->has_reversed = true;
    body->detour_side = (int8_t)-body->detour_side;
    return other_turn;
}

static void recover_detour_length(const gw_particle *particle, gw_crowd_body *body, float duration)
{
    if (particle->histogram)
        return;
    body->detour_side = 0;
    if (body->stall_time > 0 ||
        gw_get_norm(particle->steering) > FREE_STEERING_RATIO * particle->speed)
        return;
    body->detour_length -= particle->speed * duration * DETOUR_RECOVERY_RATE;
    if (body->detour_length <= 0)
        gw_reset_detour(body);
}

static void take_detour(gw_particle *particle, gw_crowd_body *body, int32_t turn, float duration)
{
    float rate = particle->is_behind_waiter ? QUEUE_DETOUR_RATE : 1;
    rate = particle->is_behind_occupant ? OCCUPANT_DETOUR_RATE : rate;
    if (!gw_is_detour_exhausted(body))
        body->detour_length += particle->speed * duration * rate;
    gw_vector direction = gw_turn_by_sectors(particle->direction, turn * body->detour_side);
    particle->avoidance = gw_scale(gw_subtract(direction, particle->direction), particle->speed);
    particle->is_detouring = true;
}

bool gw_steer_around_obstacles(gw_particle *particle, gw_crowd_body *body, const gw_crowd *crowd)
{
    if (particle->flags & GW_BODY_GOAL_OCCUPIED)
        return false;
    bool is_blocked = particle->histogram >> GW_SECTOR_AHEAD & 1;
    if (is_blocked && gw_has_nearby_wall(&particle->walls))
        particle->histogram |= gw_get_wall_sectors(particle->direction, &particle->walls,
                                                   get_lookahead(crowd, particle));
    int32_t turn = is_blocked ? choose_turn(particle, body) : 0;
    if (turn < 0 && particle->is_behind_occupant) {
        particle->flags |= GW_BODY_GOAL_OCCUPIED;
    } else if (body->wait != GW_WAIT_NONE) {
        gw_update_wait(particle, body, turn >= 0);
    } else if (turn < 0) {
        gw_start_waiting(particle, body, GW_WAIT_QUEUED);
    } else {
        if (is_blocked)
            take_detour(particle, body, turn, crowd->solver->duration);
        else
            recover_detour_length(particle, body, crowd->solver->duration);
        return true;
    }
    return false;
}
