/// Where a path may end: one cell, or any that is in range and in sight of a point.
#pragma once

#include "grid/cost.h"
#include "terrain/mover_view.h"

/// A point on a mover's grid, in cells, and not rounded.
typedef struct gw_grid_point {
    double x, y;
} gw_grid_point;

typedef struct gw_goal {
    gw_cell cell; ///< Always accepted.
    gw_box box;   ///< Holds every cell that is.
    bool ranged;  ///< Whether any other is. If not, the rest is unset.
    gw_grid_point point;
    double footprint_offset, range; ///< In cells.
    uint32_t max_grid_distance; ///< An upper bound on the grid distance from `cell` to any accepted
                                ///< cell.
    const gw_mover_view *sight; ///< Of a size-1 flyer, if sight is needed.
    bool is_clipped;            ///< `box` has been clipped to the cells in sight.
    gw_fixed sight_target;      ///< The goal's position in that view.
} gw_goal;

/// Far points are pulled in to where the distances to different cells can still be told apart.
gw_grid_point gw_to_grid_point(const gw_grid_transform *transform, gw_point point);

/// From the centre of `cell`, squared.
static inline double gw_get_squared_distance(gw_grid_point position, gw_cell cell)
{
    double dx = cell.x + 0.5 - position.x;
    double dy = cell.y + 0.5 - position.y;
    return dx * dx + dy * dy;
}

/// The cells of the map whose centres are within `radius` of `position` on each axis, or a few
/// more.
gw_box gw_get_bounding_box(const gw_grid_transform *transform, gw_grid_point position,
                           double radius);

static inline void gw_goal_set_cell(gw_goal *goal, gw_cell cell)
{
    goal->cell = cell;
    goal->box = (gw_box){cell, cell};
    goal->ranged = false;
}

/// Widens a goal at `point` to the cells within `range` world units, which may be infinite.
void gw_goal_set_range(gw_goal *goal, const gw_mover_view *view, gw_point point, double range,
                       const gw_mover_view *sight);

/// Returns the cell in range with the least grid distance from `start`.
gw_cell gw_goal_find_nearest_cell(const gw_goal *goal, gw_cell start, gw_diagonals diagonals);

bool gw_goal_is_in_range(const gw_goal *goal, gw_cell cell);

static inline bool gw_goal_accepts(const gw_goal *goal, gw_cell cell)
{
    return gw_cells_equal(cell, goal->cell) ||
           (goal->ranged && gw_box_contains(goal->box, cell) && gw_goal_is_in_range(goal, cell));
}

/// Returns a consistent lower bound on the length of a path from `cell` to the goal.
GW_INLINE uint32_t gw_goal_get_min_length(const gw_goal *goal, gw_cell cell,
                                          uint32_t diagonal_extra)
{
    uint32_t to_cell =
        gw_grid_distance(cell.x - goal->cell.x, cell.y - goal->cell.y, diagonal_extra);
    if (!goal->ranged)
        return to_cell;
    uint32_t to_box = gw_get_distance_to_box(cell, &goal->box, diagonal_extra);
    return to_cell > to_box + goal->max_grid_distance ? to_cell - goal->max_grid_distance : to_box;
}

/// Returns an upper bound on the work of `gw_goal_accepts`.
static inline int64_t gw_goal_get_test_work(const gw_goal *goal, gw_cell cell)
{
    return goal->ranged && goal->sight
               ? GW_WORK_TEST_GOAL_SIGHT + abs(cell.x - goal->cell.x) + abs(cell.y - goal->cell.y)
               : GW_WORK_TEST_GOAL;
}
