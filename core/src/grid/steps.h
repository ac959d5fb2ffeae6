/// The steps from a cell to its eight neighbors, as directions and as masks of GW_NEIGHBOR_BIT.
#pragma once

#include "grid/bitgrid.h"

/// Directions are bit numbers of GW_NEIGHBOR_BIT, so the middle one is "none".
enum { GW_NO_DIRECTION = 4 };

static inline uint32_t gw_step_to_direction(gw_cell step)
{
    return (uint32_t)(GW_NO_DIRECTION + step.x + 3 * step.y);
}

static inline gw_cell gw_direction_to_step(uint32_t heading)
{
    // Two bits for each direction, from the lowest.
    return (gw_cell){(0x24924 >> 2 * heading & 3) - 1, (0x2A540 >> 2 * heading & 3) - 1};
}

/// The steps that can be taken, given the cells `neighbor_mask` this one: both as bits of
/// GW_NEIGHBOR_BIT.
static inline uint32_t gw_get_passable_steps(uint32_t neighbor_mask, gw_diagonals diagonals)
{
    const uint32_t horizontal = GW_NEIGHBOR_BIT(-1, 0) | GW_NEIGHBOR_BIT(1, 0);
    const uint32_t vertical = GW_NEIGHBOR_BIT(0, -1) | GW_NEIGHBOR_BIT(0, 1);
    uint32_t beside_x = (neighbor_mask & horizontal) << 3 | (neighbor_mask & horizontal) >> 3;
    uint32_t beside_y = (neighbor_mask & vertical) << 1 | (neighbor_mask & vertical) >> 1;
    uint32_t corners = diagonals == GW_DIAGONALS_STRICT     ? beside_x & beside_y
                       : diagonals == GW_DIAGONALS_ONE_SIDE ? beside_x | beside_y
                       : diagonals == GW_DIAGONALS_ALWAYS   ? ~GW_NEIGHBOR_BIT(0, 0)
                                                            : 0;
    return neighbor_mask & (horizontal | vertical | corners);
}

/// Returns the forced diagonal neighbors of a mover that cuts corners and arrived by `step`: the
/// passable cells past the end of a wall, which no other path reaches as cheaply.
GW_INLINE uint32_t gw_get_forced_diagonals(uint32_t neighbor_mask, gw_cell step)
{
    uint32_t walls = ~neighbor_mask;
    if (step.x && step.y)
        return neighbor_mask &
               ((walls & GW_NEIGHBOR_BIT(-step.x, 0) ? GW_NEIGHBOR_BIT(-step.x, step.y) : 0) |
                (walls & GW_NEIGHBOR_BIT(0, -step.y) ? GW_NEIGHBOR_BIT(step.x, -step.y) : 0));
    uint32_t sides = GW_NEIGHBOR_BIT(step.y, step.x) | GW_NEIGHBOR_BIT(-step.y, -step.x);
    return neighbor_mask & (walls & sides) << gw_step_to_direction(step) >> GW_NO_DIRECTION;
}

/// Returns the natural and forced neighbors after a step in `direction`: those that no path with an
/// earlier diagonal reaches as cheaply, if all cells of `neighbor_mask` cost the same. Without
/// diagonals, vertical steps take that role.
GW_INLINE uint32_t gw_get_canonical_steps(uint32_t neighbor_mask, uint32_t heading,
                                          gw_diagonals diagonals)
{
    gw_cell step = gw_direction_to_step(heading);
    if (heading == GW_NO_DIRECTION)
        return UINT32_MAX;
    uint32_t forced = gw_cuts_corners(diagonals) ? gw_get_forced_diagonals(neighbor_mask, step) : 0;
    if (step.x && step.y)
        return GW_NEIGHBOR_BIT(step.x, step.y) | GW_NEIGHBOR_BIT(step.x, 0) |
               GW_NEIGHBOR_BIT(0, step.y) | forced;
    if (gw_cuts_corners(diagonals))
        return 1U << heading | forced;
    uint32_t sides = GW_NEIGHBOR_BIT(step.y, step.x) | GW_NEIGHBOR_BIT(-step.y, -step.x);
    if (diagonals == GW_DIAGONALS_NONE && step.y)
        return 1U << heading | sides;
    // The natural neighbor, and those forced by a wall beside the previous cell.
    uint32_t turns = sides & ~(neighbor_mask << heading >> GW_NO_DIRECTION);
    return 1U << heading | turns | turns << heading >> GW_NO_DIRECTION;
}
