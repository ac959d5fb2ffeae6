/// The bodies of a scene, and the step that moves them without overlap.
///
/// The crowd knows nothing of orders. Its user gives each awake body a preferred velocity, and a
/// step decides the real displacement. Lengths are in cells from the map's corner, and times are in
/// seconds. Later steps depend only on `bodies` (in order), `awake_count`, `last_ticket` and
/// `time_to_scan`.
#pragma once

#include "agents/crowd/vector.h"
#include "agents/spatial/index.h"
#include "base/id_table.h"
#include "terrain/mover_view.h"

/// Bounds the work of a step. In cells a second.
constexpr float GW_MAX_BODY_SPEED = 400;
/// The longest `duration` of a step, and the one that the solver is tuned for.
constexpr float GW_NOMINAL_STEP = 0.05F;

typedef enum gw_body_mode : uint8_t {
    GW_BODY_IDLE,       ///< Has nowhere to go, and makes way for others.
    GW_BODY_SEEKING,    ///< Heads for `waypoint`, and steers around others.
    GW_BODY_DRIVEN,     ///< Moves at its preferred velocity with no steering: a joystick or a push.
    GW_BODY_TRAVERSING, ///< Stands at the entry of a link, and stays awake.
    GW_BODY_PINNED,     ///< May not move at all.
} gw_body_mode;

/// How near a body must come to the end of its route.
typedef enum gw_body_stop : uint8_t {
    GW_STOP_EXACTLY, ///< The edge of a follower's range.
    GW_STOP_AT_GOAL, ///< The end of a move: at `goal`, or against bodies that occupy it.
    GW_STOP_NEARBY,  ///< The entry of a link, or the end of a lap.
} gw_body_stop;

typedef enum gw_body_wait : uint8_t {
    GW_WAIT_NONE,
    GW_WAIT_QUEUED,  ///< Bodies that do not yield are in its way.
    GW_WAIT_STALLED, ///< Going on has failed, so it resumes only if no body at all is ahead.
} gw_body_wait;

/// A position, precise enough to accumulate the steps of very short ticks.
typedef struct gw_position {
    double x, y;
} gw_position;

typedef struct gw_crowd_body {
    gw_position position;
    uint32_t slot, id;
    float radius, inverse_mass;
    uint32_t groups, collides;
    uint8_t size;      ///< Of its mover.
    uint8_t diagonals; ///< A `gw_diagonals`.
    bool flies, is_fixed;

    // The command, which the user writes.
    gw_body_mode mode;
    bool is_holding;      ///< A follower in range: only fixed bodies displace it.
    bool is_last_segment; ///< `waypoint` is where it stops.
    gw_body_stop stop;
    bool is_arriving;      ///< Its preferred velocity takes it to its stop in this step.
    bool is_near_waypoint; ///< Near enough to reach or skip it in this step.
    bool is_stale;         ///< The command must be derived from the order again.
    float speed;           ///< Its top speed, which also bounds how fast others displace it.
    gw_vector direction;   ///< Of its preferred velocity: a unit vector, or zero.
    float preferred_speed;
    float stop_distance; ///< To `waypoint` on the last segment, and otherwise infinity.
    gw_position waypoint;
    gw_point goal;        ///< The end of its route, its target's position, or where it went idle.
    uint32_t target_slot; ///< The agent that it follows, or GW_NO_INDEX.

    // What steps remember.
    gw_vector avoidance;   ///< What its threats asked for at the last scan.
    gw_vector steering;    ///< The low-pass filtered difference from the preferred velocity.
    gw_vector facing;      ///< The low-pass filtered direction of travel.
    gw_point stall_origin; ///< Where it was when `stall_time` was zero.
    float stall_time;
    float detour_length; ///< Walked along bodies that do not yield.
    float release_time;  ///< While it is positive, the body pushes those who wait.
    uint32_t ticket;     ///< Gives a stalled body right of way, earliest first; zero for none.
    gw_body_wait wait;
    bool is_deflected;        ///< Other bodies have moved it off the line to `waypoint`.
    bool is_waypoint_covered; ///< A body that does not yield stands on `waypoint`.
    bool is_unstepped;        ///< No step has seen it at this position.
    bool has_reversed;        ///< The detour has changed sides once.
    bool has_given_up;    ///< It waits after a whole detour, or beside a wall, so there is no way
                          ///< around.
    int8_t detour_side;   ///< 1 or -1 while it goes around bodies; else 0.
    uint16_t queue_depth; ///< While it waits: the bodies from it to an anchor.
    uint16_t first_queue_depth; ///< When it began to wait.
    gw_point wait_origin;       ///< Where it last began to wait.
    gw_point detour_goal;       ///< `goal` when `detour_length` was last reset.
    float rest_distance;        ///< From `goal`, when it went idle.
} gw_crowd_body;

static inline void gw_set_preferred_velocity(gw_crowd_body *body, gw_vector velocity)
{
    body->preferred_speed = gw_get_norm(velocity);
    body->direction = gw_normalize(velocity);
}

/// The body has stopped for good: others that come for `goal` stop against it.
static inline void gw_set_rest_position(gw_crowd_body *body, gw_point goal)
{
    gw_point position = {(float)body->position.x, (float)body->position.y};
    body->goal = goal;
    body->rest_distance = gw_get_norm(gw_subtract(position, goal));
}

/// What a step did to one body, as a bit mask.
enum : uint32_t {
    GW_BODY_MOVED = 1,
    GW_BODY_UNHINDERED = 2,    ///< It moved by exactly its preferred velocity.
    GW_BODY_GOAL_OCCUPIED = 4, ///< It has stopped against bodies that occupy `goal`.
    GW_BODY_HIT_WALL = 8,      ///< A wall is between it and the next cell toward `waypoint`.
    GW_BODY_TURNED = 16,       ///< It has walked, so the outcome has its heading.
    GW_BODY_WOKE_OR_SLEPT = 32,
};

typedef struct gw_body_outcome {
    uint32_t slot, flags;
    float heading;
} gw_body_outcome;

/// All zeros is an empty crowd.
typedef struct gw_crowd {
    gw_crowd_body *bodies; ///< The awake ones first. Waking, sleeping and removal reorder them.
    uint32_t count, awake_count;
    uint32_t last_ticket;
    float time_to_scan; ///< Until the next step that looks for threats.

    uint32_t capacity, slot_capacity;
    uint32_t *rows;                        ///< By slot: the index in `bodies`, or GW_NO_INDEX.
    uint32_t layer_counts[GW_LAYER_COUNT]; ///< Bodies by `gw_get_body_layer`.
    gw_spatial_index sleepers;
    gw_spatial_entry *vacated; ///< Discs that bodies have left since the last step.
    uint32_t vacated_count;
    gw_body_outcome *outcomes; ///< Of the last step: each body that was awake, or has moved.
    uint32_t outcome_count;
    struct gw_solver *solver;
    void *block;
} gw_crowd;

/// The grids of the movers in use, by `gw_get_body_layer`.
typedef struct gw_crowd_terrain {
    gw_mover_view views[GW_LAYER_COUNT];
} gw_crowd_terrain;

/// Makes room for `body_count` bodies with slots below `slot_count`. No other function allocates.
[[nodiscard]] bool gw_crowd_reserve(gw_crowd *crowd, const gw_allocator *allocator,
                                    uint32_t body_count, uint32_t slot_count);

void gw_crowd_free(gw_crowd *crowd, const gw_allocator *allocator);

/// Appends a copy of `body`, whose slot must have none. Adding the bodies of another crowd in
/// order, each awake or not as it was there, reproduces that crowd.
void gw_crowd_add(gw_crowd *crowd, const gw_crowd_body *body, bool is_awake);

void gw_crowd_remove(gw_crowd *crowd, uint32_t slot);

/// Returns the body of `slot` at its new address. Wake a body before changing it.
gw_crowd_body *gw_crowd_wake(gw_crowd *crowd, uint32_t slot);

/// The body must be awake.
void gw_crowd_put_to_sleep(gw_crowd *crowd, uint32_t slot);

/// Ends the wait of `body`, and gives it the full length of a detour again.
void gw_reset_detour(gw_crowd_body *body);

/// Wakes the bodies that wait beside the positions that removals have vacated. Call it after
/// removals, before the next step or snapshot. Returns the work done.
int64_t gw_crowd_wake_waiters(gw_crowd *crowd);

/// Moves the bodies for `duration`, writes `outcomes`, and puts bodies at rest to sleep. Returns
/// the work done.
int64_t gw_crowd_step(gw_crowd *crowd, const gw_crowd_terrain *terrain, gw_vectors vectors,
                      float duration);

/// Returns null if `slot` has no body.
static inline gw_crowd_body *gw_crowd_find_body(const gw_crowd *crowd, uint32_t slot)
{
    bool has_body = slot < crowd->slot_capacity && crowd->rows[slot] != GW_NO_INDEX;
    return has_body ? &crowd->bodies[crowd->rows[slot]] : nullptr;
}

static inline uint32_t gw_get_body_layer(const gw_crowd_body *body)
{
    return 2 * (body->size - 1U) + body->flies;
}

static inline const gw_mover_view *gw_get_body_view(const gw_crowd_terrain *terrain,
                                                    const gw_crowd_body *body)
{
    return &terrain->views[gw_get_body_layer(body)];
}

static inline gw_point gw_round_position(gw_position position)
{
    return (gw_point){(float)position.x, (float)position.y};
}

static inline gw_vector gw_get_offset(gw_position from, gw_position to)
{
    return (gw_vector){(float)(to.x - from.x), (float)(to.y - from.y)};
}
