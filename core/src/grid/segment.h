/// Whether a segment of a cell path, diagonal first and then straight, is passable by a rule.
#pragma once

#include "grid/line_kernels.h"

/// For the rules that cut corners.
bool gw_cutting_segment_is_passable(const gw_line_kernels *kernels, const gw_bitgrid *grid,
                                    gw_cell from, gw_cell to, gw_diagonals diagonals);

/// With GW_DIAGONALS_NONE, the ends must be in one row or column.
GW_INLINE bool gw_segment_is_passable(const gw_line_kernels *kernels, const gw_bitgrid *grid,
                                      gw_cell from, gw_cell to, gw_diagonals diagonals)
{
    return gw_cuts_corners(diagonals)
               ? gw_cutting_segment_is_passable(kernels, grid, from, to, diagonals)
               : kernels->segment_is_passable(grid, from, to);
}

/// Tries the two shortest paths with at most one turn. If one is passable, writes its `turn`.
GW_INLINE bool gw_find_passable_turn(const gw_line_kernels *kernels, const gw_bitgrid *grid,
                                     gw_cell from, gw_cell to, gw_diagonals diagonals,
                                     gw_cell *turn)
{
    if (diagonals != GW_DIAGONALS_NONE) {
        bool is_diagonal_first = gw_segment_is_passable(kernels, grid, from, to, diagonals);
        *turn = is_diagonal_first ? gw_get_turning_cell(from, to) : gw_get_turning_cell(to, from);
        return is_diagonal_first || gw_segment_is_passable(kernels, grid, to, from, diagonals);
    }
    for (int is_vertical_first = 0; is_vertical_first < 2; is_vertical_first++) {
        *turn = is_vertical_first ? (gw_cell){from.x, to.y} : (gw_cell){to.x, from.y};
        if (kernels->segment_is_passable(grid, from, *turn) &&
            kernels->segment_is_passable(grid, *turn, to))
            return true;
    }
    return false;
}
