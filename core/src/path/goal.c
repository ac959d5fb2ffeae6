#include "path/goal.h"

static const double epsilon = 0x1p-20; ///< More than any rounding here.

gw_grid_point gw_to_grid_point(const gw_grid_transform *transform, gw_point point)
{
    const double max_cells = 1 << 22;
    return (gw_grid_point){
        gw_clamp_double(gw_to_grid_x(transform, point.x) - transform->footprint_offset, -max_cells,
                        max_cells),
        gw_clamp_double(gw_to_grid_y(transform, point.y) - transform->footprint_offset, -max_cells,
                        max_cells)};
}

gw_box gw_get_bounding_box(const gw_grid_transform *transform, gw_grid_point position,
                           double radius)
{
    return (gw_box){
        {(int32_t)gw_clamp_double(position.x + 0.5 - radius - epsilon, 0, transform->width - 1),
         (int32_t)gw_clamp_double(position.y + 0.5 - radius - epsilon, 0, transform->height - 1)},
        {(int32_t)gw_clamp_double(position.x - 0.5 + radius + epsilon, 0, transform->width - 1),
         (int32_t)gw_clamp_double(position.y - 0.5 + radius + epsilon, 0, transform->height - 1)}};
}

void gw_goal_set_range(gw_goal *goal, const gw_mover_view *view, gw_point point, double range,
                       const gw_mover_view *sight)
{
    const gw_grid_transform *transform = &view->transform;
    goal->ranged = true;
    goal->point = gw_to_grid_point(transform, point);
    goal->footprint_offset = transform->footprint_offset;
    goal->range = gw_clamp_double(range / transform->cell_size, 0, 2 * GW_MAX_SIDE);
    goal->box = gw_box_extend(
        gw_get_bounding_box(transform, goal->point, goal->range + goal->footprint_offset),
        goal->cell);

    // The maximum ratio of grid distance to Euclidean distance, without and with diagonal steps.
    double stretch = view->mover.diagonals == GW_DIAGONALS_NONE ? 1.4143 : 1.0824;
    double off_centre =
        gw_length(fabs(goal->cell.x + 0.5 - goal->point.x) + goal->footprint_offset,
                  fabs(goal->cell.y + 0.5 - goal->point.y) + goal->footprint_offset);
    goal->max_grid_distance =
        (uint32_t)((goal->range + off_centre) * stretch * GW_STRAIGHT_LENGTH) + 1;

    goal->sight = sight;
    goal->is_clipped = false;
    if (sight)
        gw_locate_point(&sight->transform, point, &goal->sight_target);
}

/// Returns the distance on one axis from `position` to the mover's square in `cell`.
static double get_axis_gap(const gw_goal *goal, int32_t cell, double position)
{
    return gw_clamp_double(fabs(cell + 0.5 - position) - goal->footprint_offset, 0, INFINITY);
}

gw_cell gw_goal_find_nearest_cell(const gw_goal *goal, gw_cell start, gw_diagonals diagonals)
{
    uint32_t diagonal_extra = gw_get_diagonal_extra(diagonals);
    gw_cell nearest = goal->cell;
    uint32_t min_length =
        gw_grid_distance(nearest.x - start.x, nearest.y - start.y, diagonal_extra);
    for (int32_t y = goal->box.low.y; y <= goal->box.high.y; y++) {
        double dy = get_axis_gap(goal, y, goal->point.y);
        double half_width_squared = goal->range * goal->range - dy * dy;
        double half_width = sqrt(gw_clamp_double(half_width_squared, 0, INFINITY)) +
                            goal->footprint_offset + epsilon;
        int32_t first = gw_max((int32_t)(goal->point.x + 0.5 - half_width), goal->box.low.x);
        int32_t last = gw_min((int32_t)(goal->point.x - 0.5 + half_width), goal->box.high.x);
        gw_cell cell = {gw_clamp(start.x, first, last), y};
        uint32_t length = gw_grid_distance(cell.x - start.x, y - start.y, diagonal_extra);
        bool nearer = (half_width_squared >= 0) & (first <= last) & (length < min_length);
        nearest = (gw_cell){gw_select(nearer, cell.x, nearest.x), gw_select(nearer, y, nearest.y)};
        min_length = nearer ? length : min_length;
    }
    return nearest;
}

bool gw_goal_is_in_range(const gw_goal *goal, gw_cell cell)
{
    double dx = get_axis_gap(goal, cell.x, goal->point.x);
    double dy = get_axis_gap(goal, cell.y, goal->point.y);
    if (dx * dx + dy * dy > goal->range * goal->range)
        return false;
    if (!goal->sight)
        return true;
    gw_fixed eye = {gw_to_fixed_point(cell.x + 0.5 + goal->footprint_offset),
                    gw_to_fixed_point(cell.y + 0.5 + goal->footprint_offset)};
    return gw_view_has_sight(goal->sight, eye, goal->sight_target);
}
