/// Agents live in a scene. A tick gives them orders and then advances time.
#pragma once

#include <gridwalk/query.h>
#include <gridwalk/scene.h>

enum { GW_MAX_DURATION_US = 60 * 1000 * 1000 };

#define GW_MAX_BODY_RADIUS 16  ///< In cells. More is GW_BAD_RADIUS.
#define GW_MIN_BODY_MASS 1e-6F ///< A mass outside these two is GW_BAD_MASS.
#define GW_MAX_BODY_MASS 1e9F

/// Each names the fields of `gw_order` that it reads, beside `id` and `tag`.
typedef enum gw_order_type {
    GW_ORDER_NONE, ///< Rejected with GW_BAD_ENUM.
    /// Adds an agent at `point`, or moves it there at once and ends its order. It takes each field
    /// whose `has_` flag is set, and the mover of `options`; otherwise it keeps its own, or the
    /// defaults. Where it cannot stand it is placed all the same, with GW_START_BLOCKED.
    GW_ORDER_PLACE,
    GW_ORDER_MOVE, ///< Walks to `point`, by `options`. The status is that of the path.
    /// Chases the agent `target` at the offset `point`, by `options`, `through_walls`, `min_range`
    /// and `leash`.
    GW_ORDER_FOLLOW,
    GW_ORDER_WALK,  ///< Walks through `points`, for ever with `loop`; or fails with GW_BLOCKED.
    GW_ORDER_PUSH,  ///< Slides by the vector `point` over `duration_us`, then resumes its order.
    GW_ORDER_SPEED, ///< Takes `speed`.
    GW_ORDER_STOP,  ///< Ends its order, and a push.
    GW_ORDER_REMOVE,
    GW_ORDER_PUT_OBSTACLE,    ///< Covers `area` with `terrain`; `id` is the obstacle's.
    GW_ORDER_REMOVE_OBSTACLE, ///< `id` is the obstacle's.
    GW_ORDER_SET_CELLS,       ///< Sets `area` to `terrain`.
    GW_ORDER_FLEE,            ///< Walks until it is `distance` from the agent `target`.
    GW_ORDER_STEER,           ///< Moves at the velocity `point`, and slides along walls.
    GW_ORDER_PUT_LINK,        ///< Joins `point` to `exit`, with `cost` and `one_way`.
    GW_ORDER_REMOVE_LINK,     ///< `id` is the link's.
} gw_order_type;

typedef struct gw_order {
    gw_order_type type;
    uint32_t id;
    uint32_t tag; ///< The caller's own; the order's events echo it.
    gw_point point;
    float speed;   ///< World units a second. A new agent's is 1.
    float heading; ///< As in a result, until it next moves.
    bool has_speed, has_heading;
    uint8_t terrain;
    uint32_t target;
    uint32_t duration_us;
    uint32_t point_count;
    const gw_point *points;
    /// Null is the defaults. An agent always moves as the mover that it was placed as.
    const gw_path_options *options;
    const gw_area *area;

    // Place: the body and the view. See `gw_body` and `gw_watcher`.
    float radius, mass, view;
    uint32_t groups, collides, view_groups;
    bool fixed, view_sight;
    bool has_radius, has_mass, has_fixed, has_groups, has_collides;
    bool has_view, has_view_groups, has_view_sight;

    bool loop, one_way;
    bool through_walls; ///< The target can be in range without a clear flying line.
    float min_range;    ///< Back away from a target that is nearer than this.
    float leash;        ///< Give up at this distance from where the order began. Default: never.
    float distance, cost;
    gw_point exit;
} gw_order;

typedef struct gw_tick {
    /// Starts at 1 and goes up by one. The last tick sent again returns the same result and moves
    /// nothing. Zero is applied, and neither counted nor replayed; once a scene has had a numbered
    /// tick, what an unnumbered one reports is also in the next numbered result.
    uint64_t number;
    uint32_t duration_us; ///< With zero, orders apply and events wait for the next tick.
    bool routes;          ///< Return every route that is new or changed.
    const gw_order *orders;
    size_t order_count;
} gw_tick;

/// Each names its reasons. `other` is the target of a follow or flee order, unless it says
/// otherwise.
typedef enum gw_event_type {
    GW_EVENT_NONE,       ///< Never reported.
    GW_EVENT_ARRIVED,    ///< GW_FOUND or GW_PARTIAL. For a follower, each time it comes into range.
    GW_EVENT_LEFT_RANGE, ///< GW_OUT_OF_RANGE, or GW_BLOCKED if the target is out of sight.
    GW_EVENT_REROUTED,   ///< GW_FOUND or GW_PARTIAL. An edit cut its route or opened a better one.
    GW_EVENT_BLOCKED, ///< GW_UNREACHABLE, GW_LIMIT, GW_START_BLOCKED, GW_GOAL_BLOCKED, GW_TOO_FAR.
    GW_EVENT_TARGET_GONE,  ///< GW_NO_SUCH_TARGET.
    GW_EVENT_ENTERED_VIEW, ///< GW_OK. `other` is the agent that the watcher now sees.
    GW_EVENT_LEFT_VIEW,    ///< GW_OUT_OF_RANGE, GW_BLOCKED, or GW_NO_SUCH_AGENT if it was removed.
    GW_EVENT_TOOK_LINK,    ///< GW_OK. `other` is the link.
} gw_event_type;

/// Columns held by the scene, valid until its next tick.
typedef struct gw_tick_result {
    const uint8_t *statuses; ///< A `gw_status` for each order.
    struct {
        size_t count;
        const uint32_t *ids;
        const float *x, *y;
        const float *headings; ///< `atan2(dy, dx)` of the direction of travel.
    } moved;
    struct {
        size_t count;
        const uint32_t *ids, *tags;
        const uint8_t *types;   ///< Each a `gw_event_type`.
        const uint8_t *reasons; ///< Each a `gw_status`.
        const uint32_t *others; ///< The id of a second agent or a link; zero if there is neither.
    } events;
    struct {
        size_t count;
        const uint32_t *ids, *counts;
        const gw_point *points; ///< The routes end to end, each from where its agent then stood.
        size_t point_count;
    } routes;
} gw_tick_result;

/// Applies the orders in sequence, each whole or not at all, and then advances time.
/// GW_OVER_BUDGET: the tick is paused. Call again with the same tick, and any search, before any
/// other use of the scene but its destruction. After any other error, nothing has changed.
GW_API GW_NODISCARD gw_status gw_scene_tick(gw_search *search, gw_scene *scene, const gw_tick *tick,
                                            gw_tick_result *result);

/// The number that the next counted tick must have.
GW_API uint64_t gw_scene_next_tick(const gw_scene *scene);

typedef struct gw_body {
    float radius;      ///< Of the disc that other bodies avoid. Default 0: the agent has no body.
    float mass;        ///< The lighter body gives way more. Default 1.
    bool fixed;        ///< Other bodies never displace it.
    uint32_t groups;   ///< A bit mask, for collisions and queries. Default 1.
    uint32_t collides; ///< Two bodies interact if each has a group of the other here. Default: all.
} gw_body;

typedef struct gw_watcher {
    float view;           ///< The distance at which it sees agents. Default 0: it sees none.
    uint32_t view_groups; ///< The groups that it sees. Default: all.
    bool view_sight;      ///< It sees only along a clear flying line.
} gw_watcher;

typedef enum gw_activity {
    GW_ACTIVITY_IDLE,
    GW_ACTIVITY_MOVING,
    GW_ACTIVITY_IN_RANGE,
    GW_ACTIVITY_WAITING_TO_PLAN,
    GW_ACTIVITY_WAITING_FOR_OTHERS,
    GW_ACTIVITY_BLOCKED,
} gw_activity;

typedef struct gw_agent {
    uint32_t id;
    gw_point position;
    float heading, speed;
    gw_mover mover;
    /// Its standing order if it has one, which holds its goal or target, and then what is left of a
    /// push. Given after placing it in another scene, they make it carry on.
    gw_order orders[2];
    uint32_t order_count;
    gw_body body;
    gw_watcher watcher;
    gw_activity state;
    gw_status reason; ///< With GW_ACTIVITY_BLOCKED, that of its BLOCKED event; otherwise GW_OK.
} gw_agent;

GW_API uint32_t gw_scene_agent_count(const gw_scene *scene);

/// Agents have indexes from 0 up to their count, in no special order. What `agent` points to is
/// valid until the next tick.
GW_API void gw_scene_agent_at(const gw_scene *scene, uint32_t index, gw_agent *agent);

/// Writes the index of the agent `id`. GW_OK or GW_NO_SUCH_AGENT.
GW_API GW_NODISCARD gw_status gw_scene_agent_index(const gw_scene *scene, uint32_t id,
                                                   uint32_t *index);

/// Writes the first `capacity` points of the agent's route, from its position on, and returns how
/// many the route has. A route ends at the entry of the next link.
GW_API size_t gw_scene_agent_route(const gw_scene *scene, uint32_t index, gw_point *points,
                                   size_t capacity);
