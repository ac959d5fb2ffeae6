/// Turns a route into a body's preferred velocity, and tells when the body has come to its end.
#pragma once

#include "agents/crowd/crowd.h"

typedef struct gw_body_route {
    const gw_point *points; ///< In world units.
    uint32_t *next;         ///< The index of the point being walked to.
    uint32_t stop;          ///< The index of the point where the body stops.
    bool allows_shortcuts;  ///< A planner chose the points, so they need not be visited.
} gw_body_route;

static inline gw_position gw_to_position(const gw_grid_transform *transform, gw_point point)
{
    return (gw_position){gw_to_grid_x(transform, point.x), gw_to_grid_y(transform, point.y)};
}

/// Sets `waypoint` to the next point of `route`, moved clear of walls.
void gw_load_waypoint(gw_crowd_body *body, const gw_crowd_terrain *terrain, gw_body_route route);

/// Sets the preferred velocity for a step of `duration`, and advances `route` past the points that
/// the step reaches or that the body can skip.
void gw_follow_route(gw_crowd_body *body, const gw_crowd_terrain *terrain, gw_body_route route,
                     float duration);

/// A deflected body tries to skip its waypoint from this distance, in cells.
constexpr float GW_SHORTCUT_DISTANCE = 3;

/// The common case of `gw_follow_route`, which needs no route. Returns false if it does not apply.
static inline bool gw_head_for_waypoint(gw_crowd_body *body, float duration)
{
    gw_vector offset = gw_get_offset(body->position, body->waypoint);
    float distance = gw_get_norm(offset);
    float min_distance = body->speed * duration + 2 * body->radius + GW_SHORTCUT_DISTANCE;
    if (distance <= min_distance)
        return false;
    body->direction = gw_scale(offset, 1 / distance);
    body->preferred_speed = body->speed;
    body->stop_distance = body->is_last_segment ? distance : INFINITY;
    body->is_arriving = body->is_near_waypoint = false;
    return true;
}

/// Returns false only if `gw_check_arrival` would. A stop is never farther off than a shortcut.
static inline bool gw_may_have_arrived(const gw_crowd_body *body, uint32_t flags)
{
    return body->is_near_waypoint | body->is_waypoint_covered | !!(flags & GW_BODY_GOAL_OCCUPIED);
}

/// Whether the step with the outcome `flags` has brought the body to its stop. If so and nothing
/// was in its way, its position becomes exact.
bool gw_check_arrival(gw_crowd_body *body, uint32_t flags);

/// Whether a straight line leads from the body to `target`.
bool gw_has_clear_line(const gw_crowd_body *body, const gw_crowd_terrain *terrain,
                       gw_position target);
