/// Path costs, as integers so that they add up and compare exactly.
#pragma once

#include "grid/geometry.h"

#include <stdlib.h>

/// 8119 / 5741 is so near to the square root of two that it orders paths as the root does, until
/// they differ by thousands of diagonal steps; and then it is wrong by a ten-thousandth of a cell.
constexpr int GW_STRAIGHT_LENGTH = 5741;
constexpr int GW_DIAGONAL_LENGTH = 8119;

/// A length times a terrain's cost times GW_COST_SCALE.
typedef uint64_t gw_cost;

/// Decimal costs such as 0.1, 1.3 and 2.25 are exact multiples of 1 / GW_COST_SCALE.
constexpr gw_cost GW_COST_SCALE = 4000;

constexpr gw_cost GW_STRAIGHT_COST = GW_STRAIGHT_LENGTH * GW_COST_SCALE;
constexpr gw_cost GW_DIAGONAL_COST = GW_DIAGONAL_LENGTH * GW_COST_SCALE;
constexpr gw_cost GW_NO_COST = UINT64_MAX;

/// Returns the octile or Manhattan distance, by the result of `gw_get_diagonal_extra`.
static inline uint32_t gw_grid_distance(int32_t dx, int32_t dy, uint32_t diagonal_extra)
{
    dx = abs(dx);
    dy = abs(dy);
    return (uint32_t)gw_max(dx, dy) * GW_STRAIGHT_LENGTH +
           (uint32_t)gw_min(dx, dy) * diagonal_extra;
}

static inline uint32_t gw_get_distance_to_box(gw_cell cell, const gw_box *box,
                                              uint32_t diagonal_extra)
{
    return gw_grid_distance(cell.x - gw_clamp(cell.x, box->low.x, box->high.x),
                            cell.y - gw_clamp(cell.y, box->low.y, box->high.y), diagonal_extra);
}

/// As `gw_grid_distance`, with diagonal steps.
static inline uint32_t gw_octile_distance(int32_t dx, int32_t dy)
{
    return gw_grid_distance(dx, dy, GW_DIAGONAL_LENGTH - GW_STRAIGHT_LENGTH);
}

static inline uint32_t gw_octile_between(gw_cell a, gw_cell b)
{
    return gw_octile_distance(b.x - a.x, b.y - a.y);
}

static inline gw_cost gw_length_to_cost(uint32_t length)
{
    return length * GW_COST_SCALE;
}

/// Saturates at GW_NO_COST.
static inline gw_cost gw_add_costs(gw_cost a, gw_cost b)
{
    return a + b < a ? GW_NO_COST : a + b;
}

static inline gw_cost gw_min_cost(gw_cost a, gw_cost b)
{
    return a < b ? a : b;
}

/// What a diagonal offset adds to the length of a straight one.
static inline uint32_t gw_get_diagonal_extra(gw_diagonals diagonals)
{
    return diagonals == GW_DIAGONALS_NONE ? GW_STRAIGHT_LENGTH
                                          : GW_DIAGONAL_LENGTH - GW_STRAIGHT_LENGTH;
}

/// Returns the length of the shortest path from `a` to `b` on a grid without walls.
static inline uint32_t gw_get_open_length(gw_cell a, gw_cell b, gw_diagonals diagonals)
{
    return gw_grid_distance(b.x - a.x, b.y - a.y, gw_get_diagonal_extra(diagonals));
}
