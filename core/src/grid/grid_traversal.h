/// Grid traversal (DDA): visits the cells that a segment enters, in order.
#pragma once

#include "grid/bitgrid.h"

#include <stdlib.h>

typedef struct gw_grid_traversal {
    gw_cell cell, last;
    gw_cell sign;
    int64_t error; ///< Negative if the next edge crossed is vertical; zero at a corner.
    int64_t per_column, per_row; ///< What a step does to `error`.
} gw_grid_traversal;

static inline gw_grid_traversal gw_traversal_start(gw_fixed from, gw_fixed to)
{
    int64_t dx = abs(to.x - from.x);
    int64_t dy = abs(to.y - from.y);
    int64_t to_edge_x = (to.x > from.x ? -from.x : from.x) & (GW_FRACTIONS - 1);
    int64_t to_edge_y = (to.y > from.y ? -from.y : from.y) & (GW_FRACTIONS - 1);
    return (gw_grid_traversal){
        .cell = gw_fixed_to_cell(from),
        .last = gw_fixed_to_cell(to),
        .sign = {gw_sign(to.x - from.x), gw_sign(to.y - from.y)},
        .error = to_edge_x * dy - to_edge_y * dx,
        .per_column = dy * GW_FRACTIONS,
        .per_row = dx * GW_FRACTIONS,
    };
}

static inline bool gw_traversal_is_done(const gw_grid_traversal *traversal)
{
    return gw_cells_equal(traversal->cell, traversal->last);
}

/// Enters the next cell and returns the step, which is diagonal exactly through a corner.
static inline gw_cell gw_traversal_step(gw_grid_traversal *traversal)
{
    bool steps_x = traversal->error <= 0;
    bool steps_y = traversal->error >= 0;
    gw_cell step = {steps_x ? traversal->sign.x : 0, steps_y ? traversal->sign.y : 0};
    traversal->error += (steps_x ? traversal->per_column : 0) - (steps_y ? traversal->per_row : 0);
    traversal->cell.x += step.x;
    traversal->cell.y += step.y;
    return step;
}

/// Whether the cells beside `step` let it pass, given those `neighbor_mask` the cell that it
/// leaves.
static inline bool gw_corner_is_passable(uint32_t neighbor_mask, gw_cell step,
                                         gw_diagonals diagonals)
{
    if (!step.x || !step.y || diagonals == GW_DIAGONALS_ALWAYS)
        return true;
    uint32_t sides = GW_NEIGHBOR_BIT(step.x, 0) | GW_NEIGHBOR_BIT(0, step.y);
    return diagonals == GW_DIAGONALS_ONE_SIDE ? neighbor_mask & sides
                                              : (neighbor_mask & sides) == sides;
}

/// Whether a segment or a path may take `step`, given the cells `neighbor_mask` the one that it
/// leaves.
static inline bool gw_step_is_passable(uint32_t neighbor_mask, gw_cell step, gw_diagonals diagonals)
{
    return neighbor_mask & GW_NEIGHBOR_BIT(step.x, step.y) &&
           gw_corner_is_passable(neighbor_mask, step, diagonals);
}
