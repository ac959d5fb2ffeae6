/// The scans for movers that cut corners, which turn one cell sooner: beside a wall's last cell.
#include "grid/grid_traversal.h"
#include "path/jps_scan.h"

gw_successor *gw_jump_straight_corner_cutting(const gw_bitgrid *grid, gw_cell cell, gw_cell step,
                                              gw_successor *list)
{
    gw_cell end = {cell.x + step.x, cell.y + step.y};
    if (!gw_bitgrid_is_passable(grid, end))
        return list;
    bool is_jump_point = gw_scan_straight(grid, &end, step);
    cell = (gw_cell){end.x - step.x, end.y - step.y};
    *list = gw_make_successor(cell, gw_step_to_direction(step));
    // Even where a wall is ahead, there may be a gap between it and the one alongside.
    return list + (is_jump_point ||
                   gw_get_forced_diagonals(gw_bitgrid_get_neighbor_mask(grid, cell), step));
}

gw_successor *gw_scan_diagonal_corner_cutting(const gw_bitgrid *grid, gw_diagonal_scan *scan,
                                              gw_successor *list)
{
    gw_cell cell = scan->cell;
    gw_cell step = scan->step;
    int32_t max_steps = scan->steps;
    for (scan->steps = 1;; scan->steps++) {
        cell = (gw_cell){cell.x + step.x, cell.y + step.y};
        list = gw_jump_straight_corner_cutting(grid, cell, (gw_cell){step.x, 0}, list);
        list = gw_jump_straight_corner_cutting(grid, cell, (gw_cell){0, step.y}, list);
        uint32_t neighbor_mask = gw_bitgrid_get_neighbor_mask(grid, cell);
        if (gw_get_forced_diagonals(neighbor_mask, step)) {
            *list++ = gw_make_successor(cell, gw_step_to_direction(step));
            return list;
        }
        if (scan->steps == max_steps || !gw_step_is_passable(neighbor_mask, step, scan->diagonals))
            return list;
    }
}
