#include "agents/range.h"

bool gw_has_sight_of_goal(const gw_range *range, const gw_mover_view *sight, gw_point position)
{
    gw_fixed goal;
    if (!range->needs_sight || gw_is_open_between(sight, position, range->goal))
        return true;
    return gw_locate_point(&sight->transform, range->goal, &goal) &&
           gw_view_has_sight(sight, gw_point_to_fixed(&sight->transform, position), goal);
}

gw_point gw_get_point_at_gap(const gw_range *range, gw_point position, double gap)
{
    double dx = (double)position.x - range->goal.x;
    double dy = (double)position.y - range->goal.y;
    dx += dx == 0 && dy == 0; // Any direction leads away from the goal itself.
    double length = gw_length(dx, dy);
    double distance = gap;
    if (range->half_side > 0) {
        // The points at one gap form a square with rounded corners. Try its side, then its corner.
        double half = range->half_side;
        double major = fmax(fabs(dx), fabs(dy)) / length;
        double minor = fmin(fabs(dx), fabs(dy)) / length;
        distance = (half + gap) / major;
        if (distance * minor > half) {
            double projection = half * (major + minor);
            distance =
                projection + sqrt(fmax(projection * projection - 2 * half * half + gap * gap, 0));
        }
    }
    double scale =
        (distance > range->contact_distance ? distance : range->contact_distance) / length;
    return (gw_point){(float)gw_clamp_double(range->goal.x + dx * scale, -FLT_MAX, FLT_MAX),
                      (float)gw_clamp_double(range->goal.y + dy * scale, -FLT_MAX, FLT_MAX)};
}
