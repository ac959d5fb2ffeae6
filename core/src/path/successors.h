/// The steps that a search can take from a cell.
#pragma once

#include "grid/steps.h"
#include "terrain/mover_view.h"

/// A cell's column, its row, and the direction in which it is reached, from the lowest bits.
typedef uint32_t gw_successor;

enum { GW_SUCCESSOR_BITS = 14 };

static inline gw_successor gw_make_successor(gw_cell cell, uint32_t direction)
{
    return (uint32_t)cell.x | (uint32_t)cell.y << GW_SUCCESSOR_BITS |
           direction << 2 * GW_SUCCESSOR_BITS;
}

static inline gw_cell gw_get_successor_cell(gw_successor successor)
{
    const uint32_t mask = (1U << GW_SUCCESSOR_BITS) - 1;
    return (gw_cell){(int32_t)(successor & mask), (int32_t)(successor >> GW_SUCCESSOR_BITS & mask)};
}

static inline uint32_t gw_get_successor_direction(gw_successor successor)
{
    return successor >> 2 * GW_SUCCESSOR_BITS;
}

/// Writes the neighbours of `cell` that `steps` names, and returns the end of the list.
static inline gw_successor *gw_list_neighbors(gw_cell cell, uint32_t steps, gw_successor *list)
{
    for (; steps; steps &= steps - 1) {
        uint32_t direction = (uint32_t)__builtin_ctz(steps);
        gw_cell step = gw_direction_to_step(direction);
        *list++ = gw_make_successor((gw_cell){cell.x + step.x, cell.y + step.y}, direction);
    }
    return list;
}

/// Lists the neighbors that a search must try after reaching `cell` in `direction`.
GW_INLINE gw_successor *gw_list_canonical_neighbors(const gw_mover_view *view, gw_cell cell,
                                                    uint32_t direction, gw_successor *list)
{
    uint32_t neighbor_mask = gw_bitgrid_get_neighbor_mask(view->passable, cell);
    uint32_t steps = gw_get_passable_steps(neighbor_mask, view->mover.diagonals);
    if (gw_layer_is_locally_uniform(view->layer, cell))
        steps &= gw_get_canonical_steps(neighbor_mask, direction, view->mover.diagonals);
    return gw_list_neighbors(cell, steps, list);
}
