/// The state of one agent.
#pragma once

#include "agents/query/watchers.h"
#include "base/memory.h"

#include <gridwalk/tick.h>

/// Why an agent is in the replan queue, by rising priority. From GW_REPLAN_RESUME up, it may not
/// walk its path until it has replanned.
typedef enum gw_replan_reason : uint8_t {
    GW_REPLAN_NONE,
    GW_REPLAN_IMPROVE, ///< An edit may have opened a cheaper path.
    GW_REPLAN_REFRESH, ///< The path is clear, but may no longer lead to the goal.
    GW_REPLAN_RESUME,  ///< It has no path from its position, or from the end of its push.
    GW_REPLAN_REPAIR,  ///< An edit has blocked its path or its cell.
} gw_replan_reason;

/// A follower's search runs in up to three stages, because paths end at cell centres and a range
/// can be met by a position off the centre alone.
typedef enum gw_search_stage : uint8_t {
    GW_STAGE_EXACT,   ///< To a cell whose centre is in range.
    GW_STAGE_RELAXED, ///< Is any reachable cell near enough that part of it might be in range?
    GW_STAGE_NEAREST, ///< To the reachable cell that is nearest to the goal.
    GW_STAGE_COUNT,
} gw_search_stage;

/// A copy of an order's `avoid` cells or of a loop's points. Consecutive equal lists share one.
typedef struct gw_shared_list {
    size_t ref_count, count;
    uint64_t items[]; ///< Each holds a `gw_cell` or a `gw_point`.
} gw_shared_list;

/// What an agent that follows or flees knows of its target.
typedef struct gw_tracking {
    uint64_t target_generation;
    uint32_t target_slot, target_id;
    uint64_t seen_version;   ///< `gw_dirty_cells.version` at the last update; 0 before the first.
    gw_point seen_position;  ///< The agent's own position then.
    gw_point seen_target;    ///< Where the target was then predicted to end the step.
    gw_point planned_target; ///< `seen_target` when the path was set.
    gw_point goal;           ///< `seen_target` plus the offset, which stops at a wall.
    gw_point leash_origin;
    float leash;
    float min_range; ///< Also the distance of a flee order.
    bool through_walls;
    bool is_rendezvous; ///< The path leads to a meeting point, not to the target.
    gw_search_stage stage;
} gw_tracking;

/// The standing order of an agent.
typedef struct gw_active_order {
    gw_order_type type; ///< GW_ORDER_NONE if the agent is idle.
    uint32_t tag;       ///< Outlives the order, for the BLOCKED event of an idle agent.
    gw_point point;     ///< The goal, a follower's offset, or the velocity of a steer.
    bool in_range;      ///< ARRIVED has been reported, and no LEFT_RANGE since.
    bool loop;
    bool is_truncated; ///< `max_points` has moved the goal of a move to the head of its path.
    /// The reason of the last BLOCKED event while it holds, or else zero. Outlives the order.
    uint8_t blocked_reason;
    gw_tracking tracking;
    gw_path_options options;
    gw_shared_list *list;
} gw_active_order;

/// The segment of a path from the point `index` to the next, if it is a link.
typedef struct gw_agent_link {
    uint32_t id, index;
    float cost;
} gw_agent_link;

typedef struct gw_agent_path {
    gw_buffer buffer; ///< `count` points, and then `link_count` of `gw_agent_link`.
    uint32_t count;
    uint32_t next; ///< The point that the agent is walking to; `count` if none is left.
    uint32_t stop; ///< The entry of the next link, or else the last point.
    uint32_t link_count, next_link;
    uint32_t loop_start; ///< In a loop: the earlier point that equals the last one.
    float max_speed;     ///< In a loop: bounds the segments of one tick. Otherwise zero.
    float cost;          ///< Of the whole path when it was planned.
    /// A `gw_status`. At the end of the path, GW_FOUND and GW_PARTIAL mean arrival, and any other
    /// is the reason for BLOCKED.
    uint8_t outcome;
    bool changed; ///< Since it was last in a result.
} gw_agent_path;

/// Precedes the path, which then starts at `to`.
typedef struct gw_push {
    bool active;
    gw_point from, to;
    double duration_us;
} gw_push;

/// Above 1, because a segment may be as short as the rounding error that it makes up for.
constexpr double GW_MAX_SEGMENT_REMAINING = 4;

typedef struct gw_agent_state {
    uint32_t id, slot;
    uint64_t generation; ///< Unique among all agents that the scene has had. Zero once removed.
    gw_mover mover;
    float speed;
    gw_replan_reason replan_reason;
    bool validation_pending; ///< Checking it against an edit ran out of memory: it may not move.

    /// Its row of the segments, or GW_NO_INDEX. While it has one, the row holds its position, its
    /// heading and its progress, and the members here are stale.
    uint32_t row;
    gw_point position;
    float heading;
    gw_point rounding_error;  ///< Of `position`, in fractions of a cell.
    double segment_remaining; ///< From 1 at the start of a segment, push or link to 0 at its end.
    double resumed_at_us;

    gw_agent_path path;
    gw_push push;
    gw_active_order order;
    gw_body body;
    gw_watcher watcher;
    gw_watcher_state watcher_state;
} gw_agent_state;

static inline const gw_point *gw_get_points(const gw_agent_state *agent)
{
    return agent->path.buffer.data;
}

static inline const gw_agent_link *gw_get_links(const gw_agent_state *agent)
{
    return (const gw_agent_link *)(gw_get_points(agent) + agent->path.count);
}

static inline bool gw_is_path_finished(const gw_agent_state *agent)
{
    return agent->path.next == agent->path.count;
}

/// Returns true if some of the path is left, and may be walked.
static inline bool gw_has_path(const gw_agent_state *agent)
{
    return !gw_is_path_finished(agent) && agent->replan_reason < GW_REPLAN_RESUME;
}

/// Returns true while the agent waits at the entry of a link.
static inline bool gw_is_on_link(const gw_agent_state *agent)
{
    return agent->path.next > agent->path.stop && !gw_is_path_finished(agent);
}

/// Returns the speed at which the agent walks its path.
static inline float gw_get_path_speed(const gw_agent_state *agent)
{
    float limit = agent->path.max_speed;
    return limit > 0 && limit < agent->speed ? limit : agent->speed;
}

static inline bool gw_has_target(const gw_agent_state *agent)
{
    return agent->order.type == GW_ORDER_FOLLOW || agent->order.type == GW_ORDER_FLEE;
}

static inline bool gw_is_arrival(gw_status outcome)
{
    return outcome == GW_FOUND || outcome == GW_PARTIAL;
}
