#include "agents/crowd/navigation.h"

#include "agents/crowd/walls.h"

// Distances in radii of the body.
constexpr float DEFLECTED_VISIT_DISTANCE = 2;
constexpr float DEFLECTED_STOP_DISTANCES[] = {
    [GW_STOP_EXACTLY] = 0, [GW_STOP_AT_GOAL] = 0.25F, [GW_STOP_NEARBY] = DEFLECTED_VISIT_DISTANCE};
/// Covers the rounding of a step, in cells.
constexpr float ARRIVAL_TOLERANCE = 0x1p-12F;
/// Bounds the work of a step along a route of very short segments.
constexpr int MAX_WAYPOINTS_PER_STEP = 64;

static gw_fixed to_fixed(const gw_mover_view *view, gw_position position)
{
    return (gw_fixed){gw_to_fixed_point(position.x - view->transform.footprint_offset),
                      gw_to_fixed_point(position.y - view->transform.footprint_offset)};
}

bool gw_has_clear_line(const gw_crowd_body *body, const gw_crowd_terrain *terrain,
                       gw_position target)
{
    gw_mover_view view = *gw_get_body_view(terrain, body);
    view.mover.diagonals = body->diagonals;
    return gw_view_line_is_clear(&view, to_fixed(&view, body->position), to_fixed(&view, target));
}

static gw_position get_route_position(const gw_crowd_body *body, const gw_crowd_terrain *terrain,
                                      gw_point point)
{
    return gw_to_position(&gw_get_body_view(terrain, body)->transform, point);
}

void gw_load_waypoint(gw_crowd_body *body, const gw_crowd_terrain *terrain, gw_body_route route)
{
    body->waypoint = get_route_position(body, terrain, route.points[*route.next]);
    body->is_last_segment = *route.next == route.stop;
    gw_walls walls = gw_get_walls(gw_get_body_view(terrain, body), body, body->waypoint);
    if (gw_is_wall(&walls, 0, 0))
        return;
    gw_vector correction = gw_slide_along_walls(&walls, (gw_vector){});
    body->waypoint.x += correction.x;
    body->waypoint.y += correction.y;
}

static void advance_route(gw_crowd_body *body, const gw_crowd_terrain *terrain, gw_body_route route)
{
    ++*route.next;
    gw_load_waypoint(body, terrain, route);
}

/// In a crowd a body cannot count on reaching a waypoint exactly.
static bool can_skip_waypoint(const gw_crowd_body *body, const gw_crowd_terrain *terrain,
                              gw_body_route route)
{
    if (!body->is_deflected || body->is_last_segment)
        return false;
    float max_distance = route.allows_shortcuts ? GW_SHORTCUT_DISTANCE + body->radius
                                                : DEFLECTED_VISIT_DISTANCE * body->radius;
    return (body->is_waypoint_covered ||
            gw_get_norm(gw_get_offset(body->position, body->waypoint)) < max_distance) &&
           gw_has_clear_line(body, terrain,
                             get_route_position(body, terrain, route.points[*route.next + 1]));
}

void gw_follow_route(gw_crowd_body *body, const gw_crowd_terrain *terrain, gw_body_route route,
                     float duration)
{
    for (int i = 0; i < MAX_WAYPOINTS_PER_STEP && can_skip_waypoint(body, terrain, route); i++) {
        advance_route(body, terrain, route);
        body->is_waypoint_covered = false;
    }
    gw_position end = body->position;
    float length_left = body->speed * duration;
    body->is_arriving = false;
    body->is_near_waypoint = true;
    for (int i = 0; i < MAX_WAYPOINTS_PER_STEP; i++) {
        gw_vector offset = gw_get_offset(end, body->waypoint);
        float distance = gw_get_norm(offset);
        if (distance > length_left + ARRIVAL_TOLERANCE) {
            end.x += offset.x * (length_left / distance);
            end.y += offset.y * (length_left / distance);
            break;
        }
        end = body->waypoint;
        length_left = gw_max_float(length_left - distance, 0);
        body->is_arriving = body->is_last_segment;
        if (body->is_arriving)
            break;
        advance_route(body, terrain, route);
        body->is_deflected = false;
        // A long step is a chord of the route, which must not cut through a wall.
        if (length_left > GW_MAX_WALL_STEP && !gw_has_clear_line(body, terrain, body->waypoint))
            break;
    }
    gw_set_preferred_velocity(body, gw_scale(gw_get_offset(body->position, end), 1 / duration));
    body->stop_distance = body->is_last_segment
                              ? gw_get_norm(gw_get_offset(body->position, body->waypoint))
                              : INFINITY;
}

bool gw_check_arrival(gw_crowd_body *body, uint32_t flags)
{
    if (flags & GW_BODY_GOAL_OCCUPIED)
        return true;
    if (!body->is_last_segment)
        return false;
    gw_vector offset = gw_get_offset(body->position, body->waypoint);
    float square = gw_dot(offset, offset);
    if (body->is_arriving && square <= ARRIVAL_TOLERANCE * ARRIVAL_TOLERANCE) {
        body->position = body->waypoint;
        body->is_deflected = false;
        return true;
    }
    if (body->stop == GW_STOP_NEARBY && body->is_waypoint_covered)
        return true;
    float distance = DEFLECTED_STOP_DISTANCES[body->stop] * body->radius;
    return square < distance * distance && !(flags & GW_BODY_UNHINDERED);
}
