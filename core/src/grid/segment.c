#include "grid/segment.h"

bool gw_cutting_segment_is_passable(const gw_line_kernels *kernels, const gw_bitgrid *grid,
                                    gw_cell from, gw_cell to, gw_diagonals diagonals)
{
    gw_cell turn = gw_get_turning_cell(from, to);
    if (!kernels->segment_is_passable(grid, turn, to))
        return false;
    gw_cell step = gw_get_step_toward(from, turn);
    for (gw_cell cell = from; cell.x != turn.x;
         cell = (gw_cell){cell.x + step.x, cell.y + step.y}) {
        if (!gw_bitgrid_is_passable(grid, cell))
            return false;
        if (diagonals == GW_DIAGONALS_ONE_SIDE &&
            !gw_bitgrid_is_passable(grid, (gw_cell){cell.x + step.x, cell.y}) &&
            !gw_bitgrid_is_passable(grid, (gw_cell){cell.x, cell.y + step.y}))
            return false;
    }
    return true;
}
