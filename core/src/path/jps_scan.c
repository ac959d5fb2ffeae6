#include "path/jps_scan.h"

GW_INLINE gw_successor *scan_in_direction(const gw_bitgrid *grid, gw_diagonal_scan *scan,
                                          gw_cell step, gw_successor *list)
{
    const gw_plane *rows = &grid->planes[GW_BY_ROWS];
    gw_cell cell = scan->cell;
    int32_t last_x = cell.x + step.x * scan->steps;
    uint64_t square;
    do {
        cell = (gw_cell){cell.x + step.x, cell.y + step.y};
        list = gw_jump_straight(grid, cell, (gw_cell){step.x, 0}, list);
        list = gw_jump_straight(grid, cell, (gw_cell){0, step.y}, list);
        int32_t left = cell.x - (step.x < 0);
        square = gw_plane_get_window(rows, left, cell.y) &
                 gw_plane_get_window(rows, left, cell.y + step.y);
    } while ((square & 3) == 3 && cell.x != last_x);
    scan->steps = (cell.x - scan->cell.x) * step.x;
    return list;
}

gw_successor *gw_scan_diagonal_portable(const gw_bitgrid *grid, gw_diagonal_scan *scan,
                                        gw_successor *list)
{
    // Each direction gets a specialized copy.
    if (scan->step.x > 0)
        return scan->step.y > 0 ? scan_in_direction(grid, scan, (gw_cell){1, 1}, list)
                                : scan_in_direction(grid, scan, (gw_cell){1, -1}, list);
    return scan->step.y > 0 ? scan_in_direction(grid, scan, (gw_cell){-1, 1}, list)
                            : scan_in_direction(grid, scan, (gw_cell){-1, -1}, list);
}
