/// The scratch of a step, and its stages in the order that they run.
///
/// A step works on particles: copies of the awake bodies and of the sleeping ones near them, in the
/// order of a grid. That order depends only on the bodies, so float sums over pairs are repeatable.
#pragma once

#include "agents/crowd/histogram.h"
#include "agents/crowd/pairs.h"

/// A displaced body moves at most this many times as fast as it, or the body that pushes it, walks.
constexpr float GW_MAX_SPEED_RATIO = 1.5F;
/// However slow it is, a body can be displaced by this many radii in a nominal step.
constexpr float GW_MIN_TRAVEL_IN_RADII = 0.75F;

constexpr float GW_MAX_DETOUR_IN_RADII = 24;
/// A body that moves by fewer radii than this...
constexpr float GW_STALL_DISTANCE = 0.5F;
/// ...in this many seconds has stalled.
constexpr float GW_MIN_STALL_TIMEOUT = 0.4F;
constexpr uint16_t GW_NO_QUEUE = UINT16_MAX;

/// In a contact between different ranks, the higher rank takes the whole correction.
typedef enum gw_rank : uint8_t {
    GW_RANK_IMMOVABLE, ///< Pinned, fixed and still, or asleep with neighbors outside the step.
    GW_RANK_FIXED,
    GW_RANK_HOLDING,
    GW_RANK_YIELDING,
} gw_rank;

/// Each group of four floats is read and written as a quad; see lanes.h.
typedef struct gw_particle {
    gw_point position;
    gw_vector direction; ///< Of the preferred velocity, as a unit vector or zero.

    float speed;         ///< Of the preferred velocity; zero while it waits.
    float max_avoidance; ///< Bounds the norm of `avoidance`.
    float stop_distance; ///< To where it stops, or infinity before its last segment.
    float fade_distance; ///< The `stop_distance` at which steering starts to fade.

    gw_vector displacement;
    gw_vector intended; ///< `displacement` before the projection.

    float radius, reach;
    float travel_limit; ///< Bounds `max_travel`. Contacts are complete up to this travel.
    float max_travel;   ///< Bounds `displacement`. It rises when a faster body pushes this one.

    gw_vector steering;
    gw_vector avoidance; ///< The sum of the velocities that its threats ask for.

    gw_vector facing;
    float heading, inverse_mass;

    gw_histogram histogram;
    float open_side;   ///< Of a follower: positive if more of its pack is on side -1 than side 1.
    uint32_t priority; ///< From its ticket, or a body that pushes it. The higher has right of way.
    uint16_t min_queue_depth; ///< Of its obstacles and waiting neighbors, or GW_NO_QUEUE.
    uint8_t flags;            ///< Those of its outcome.
    uint8_t rollback;         ///< The rounds of rollbacks before this one must test its contacts.
    gw_rank rank;
    bool is_moving;   ///< It has a velocity, and is not waiting.
    bool is_steered;  ///< It is moving, and steers around others.
    bool is_seeking;  ///< It is steered, or waits for a way to open.
    bool is_special;  ///< It follows, is fixed or is not steered, so its pairs need more checks.
    bool is_hindered; ///< Another body has changed its displacement.
    bool may_touch_walls; ///< Otherwise `walls` has only its `neighbor_mask`.
    bool needs_detour;    ///< `gw_steer_around_obstacles` has something to decide.
    bool veers;           ///< It turns aside when it is pushed back.
    bool is_detouring, is_waypoint_covered;
    bool is_behind_mover, is_behind_waiter, is_behind_occupant;
    bool has_changed; ///< Its neighbors must look at it in the next step.

    uint32_t row;
    gw_walls walls;
} gw_particle;

/// Two particles that may touch in this step.
typedef struct gw_contact {
    gw_particle *first, *second;
    gw_vector offset;   ///< From the first to the second, at the start of the step.
    float radii;        ///< Their sum.
    float min_diameter; ///< Tolerances are fractions of this.
} gw_contact;

typedef struct gw_solver {
    float duration;
    uint32_t count;
    uint32_t movable_count; ///< The entries of `rows` past this are immovable in this step.
    uint32_t *rows;         ///< The bodies of the step.
    bool *is_selected;      ///< By row. All false between steps.
    gw_point *points;       ///< By entry of `rows`.
    float *reaches;         ///< By entry of `rows`.
    uint32_t *indexes;      ///< By entry of `rows`: its particle.
    gw_particle *particles; ///< Padded to a whole number of lanes.
    gw_broad_phase broad_phase;
    gw_contact *contacts;
    uint32_t contact_count;
    uint32_t *active_contacts; ///< Indexes of the contacts that an iteration tests.
    int64_t work;
} gw_solver;

/// Fills `rows` with the awake bodies and two rings of sleeping neighbors.
void gw_select_bodies(gw_crowd *crowd);

/// Turns `direction` along a wall that is ahead, so that a body rounds corners at full speed.
void gw_steer_around_walls(gw_particle *particle, float waypoint_distance);

/// Adds to `avoidance` of both particles of each pair.
void gw_avoid_threats(const gw_crowd *crowd, const gw_pair_list *threats);

/// Whether `obstacle` is a standing body that `particle` must go around, because it will not yield.
bool gw_is_obstacle(const gw_crowd *crowd, const gw_particle *particle,
                    const gw_particle *obstacle);

/// Records the directions in which `neighbor` blocks `particle`, if it does.
void gw_mark_obstacle(const gw_crowd *crowd, gw_particle *particle, const gw_particle *neighbor);

/// Decides whether `body` goes on, goes around its obstacles, waits or resumes. Returns true if it
/// walks in this step.
bool gw_steer_around_obstacles(gw_particle *particle, gw_crowd_body *body, const gw_crowd *crowd);

void gw_start_waiting(const gw_particle *particle, gw_crowd_body *body, gw_body_wait wait);

/// Ends the wait of `body`, from the next step on, if it `has_way_on` or its queue has no anchor.
void gw_update_wait(gw_particle *particle, gw_crowd_body *body, bool has_way_on);

/// For a body that has not moved by GW_STALL_DISTANCE for GW_MIN_STALL_TIMEOUT: gives it a ticket,
/// or makes it wait or arrive, once that is due.
void gw_handle_stall(gw_crowd *crowd, gw_particle *particle, gw_crowd_body *body);

/// Sets the displacement of each particle from its preferred velocity, its threats and obstacles.
void gw_steer_particles(const gw_crowd *crowd);

/// Appends the contacts of `pairs`, and marks obstacles.
void gw_add_contacts(const gw_crowd *crowd, const gw_pair_list *pairs);

/// Returns the fraction of a correction that `first` takes. `normal` points from it to `second`.
float gw_get_first_share(const gw_crowd *crowd, const gw_particle *first, const gw_particle *second,
                         gw_vector normal);

/// Changes the displacements until no contact ends with too much overlap.
void gw_project_contacts(const gw_crowd *crowd);

/// Updates the steering, facing and heading of each particle from its final displacement.
void gw_finish_particles(const gw_solver *solver);

/// Times how long a steered body has been hindered without moving. It has no unpredictable branch.
static inline void gw_detect_stall(gw_crowd *crowd, gw_particle *particle, gw_crowd_body *body,
                                   float duration)
{
    float distance =
        gw_min_float(GW_STALL_DISTANCE * body->radius, body->speed * (GW_MIN_STALL_TIMEOUT / 2));
    bool is_stalled = (particle->is_hindered | !!(particle->flags & GW_BODY_HIT_WALL)) &
                      gw_is_within(particle->position, body->stall_origin, distance);
    const gw_point *origins[] = {&particle->position, &body->stall_origin};
    body->stall_origin = *origins[is_stalled];
    body->stall_time = (body->stall_time + duration) * (float)is_stalled;
    body->ticket *= is_stalled | particle->is_hindered;
    if (body->release_time > 0)
        body->release_time -= duration;
    if (body->stall_time >= GW_MIN_STALL_TIMEOUT)
        gw_handle_stall(crowd, particle, body);
}

static inline bool gw_is_detour_exhausted(const gw_crowd_body *body)
{
    return body->detour_length >= GW_MAX_DETOUR_IN_RADII * body->radius;
}

/// Returns how far `body` can move in a step of `duration`.
static inline float gw_get_travel_limit(const gw_crowd_body *body, float duration)
{
    float displaced_speed = body->radius * (GW_MIN_TRAVEL_IN_RADII / GW_NOMINAL_STEP);
    float speed = gw_max_float(body->speed * GW_MAX_SPEED_RATIO, displaced_speed);
    return speed * duration;
}

/// Returns the radius within which `body` can touch another in a step of `duration`.
static inline float gw_get_extent(const gw_crowd_body *body, float duration)
{
    return body->radius +
           gw_max_float(gw_get_travel_limit(body, duration), body->radius * GW_MIN_TRAVEL_IN_RADII);
}

/// Returns the radius within which `body` reacts to others. It is at least the extent.
static inline float gw_get_reach(const gw_crowd_body *body, float duration)
{
    constexpr float LOOKAHEAD_TIME = 0.2F;
    constexpr float MAX_LOOKAHEAD_IN_RADII = 3;
    float lookahead =
        gw_min_float(body->speed * LOOKAHEAD_TIME, body->radius * MAX_LOOKAHEAD_IN_RADII);
    return gw_max_float(gw_get_extent(body, duration), body->radius + lookahead);
}
