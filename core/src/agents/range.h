/// The exact range between an agent and the target that it follows or flees.
///
/// Distance is measured between the two movers' squares, each of half-side `(size - 1) / 2` cells.
#pragma once

#include "agents/agent_store.h"
#include "agents/lines.h"

/// Positions are rounded to 1/256 of a cell, so a range is met within this many cells.
constexpr double GW_RANGE_TOLERANCE_CELLS = 1.0 / 128;

typedef struct gw_range {
    gw_point goal;
    double half_side;        ///< Of both squares together.
    double min, max;         ///< `max` is infinite for an agent that only needs sight, or flees.
    double contact_distance; ///< Between the centres of two bodies that touch; otherwise zero.
    double tolerance;
    bool needs_sight;
} gw_range;

/// Returns the distance from its goal at which an agent's order may end.
static inline double gw_get_max_range(const gw_agent_state *agent)
{
    const gw_path_options *options = &agent->order.options;
    if (options->stop_range > 0)
        return options->stop_range;
    return options->need_sight || agent->order.type == GW_ORDER_FLEE
               ? INFINITY
               : agent->order.tracking.min_range;
}

static inline bool gw_has_offset(const gw_agent_state *agent)
{
    return agent->order.point.x != 0 || agent->order.point.y != 0;
}

/// Returns the range of `agent` around `order.tracking.goal`.
static inline gw_range gw_get_range(const gw_agent_store *store, const gw_agent_state *agent,
                                    const gw_agent_state *target)
{
    const gw_active_order *order = &agent->order;
    bool is_at_target = !gw_has_offset(agent);
    uint32_t extent = agent->mover.size - 1 + (is_at_target ? target->mover.size - 1 : 0);
    bool can_touch = is_at_target && agent->body.radius > 0 && target->body.radius > 0;
    return (gw_range){
        .goal = order->tracking.goal,
        .half_side = extent * store->transform.cell_size / 2,
        .min = order->tracking.min_range,
        .max = gw_get_max_range(agent),
        .contact_distance = can_touch ? (double)agent->body.radius + target->body.radius : 0,
        .tolerance = GW_RANGE_TOLERANCE_CELLS * store->transform.cell_size,
        .needs_sight = order->options.need_sight || !order->tracking.through_walls,
    };
}

/// Returns the distance between the squares, with the agent at `position`.
static inline double gw_get_gap(const gw_range *range, gw_point position)
{
    double dx = fabs((double)position.x - range->goal.x) - range->half_side;
    double dy = fabs((double)position.y - range->goal.y) - range->half_side;
    return gw_length(dx > 0 ? dx : 0, dy > 0 ? dy : 0);
}

/// Returns true if `position` is at most `slack` too far for `range`, whatever lies between.
static inline bool gw_is_within_distance(const gw_range *range, gw_point position, double slack)
{
    return gw_get_gap(range, position) <= range->max + slack ||
           (range->contact_distance > 0 &&
            gw_distance(position, range->goal) <= range->contact_distance + slack);
}

static inline bool gw_is_too_near(const gw_range *range, gw_point position)
{
    return range->min > 0 && gw_get_gap(range, position) < range->min - range->tolerance;
}

/// Returns true if `range` needs no sight, or a size-1 flyer's view has it from `position`.
bool gw_has_sight_of_goal(const gw_range *range, const gw_mover_view *sight, gw_point position);

static inline bool gw_is_in_range(const gw_range *range, const gw_mover_view *sight,
                                  gw_point position)
{
    return gw_is_within_distance(range, position, range->tolerance) &&
           gw_has_sight_of_goal(range, sight, position);
}

/// Returns the point on the ray from the goal through `position` whose gap is `gap`, or else where
/// the bodies touch if that is farther.
gw_point gw_get_point_at_gap(const gw_range *range, gw_point position, double gap);
