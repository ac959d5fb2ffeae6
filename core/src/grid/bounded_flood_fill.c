#include "grid/bounded_flood_fill.h"

enum { SIDE = GW_TILE, MIDDLE = SIDE / 2 };

bool gw_is_enclosed(const gw_bitgrid *grid, gw_connectivity connectivity, gw_cell inside,
                    gw_cell outside)
{
    const uint32_t side_columns = 1U | 1U << (SIDE - 1);
    gw_cell origin = {inside.x - MIDDLE, inside.y - MIDDLE};
    uint32_t flooded[SIDE] = {};
    uint32_t seeds[SIDE] = {[MIDDLE] = 1U << MIDDLE};
    for (uint32_t pending_rows = 1U << MIDDLE; pending_rows;) {
        int y = __builtin_ctz(pending_rows);
        pending_rows &= pending_rows - 1;
        uint32_t passable =
            (uint32_t)gw_plane_get_window(&grid->planes[GW_BY_ROWS], origin.x, origin.y + y);
        uint32_t new_cells = gw_fill_runs(seeds[y], passable) & ~flooded[y];
        if (!new_cells)
            continue;
        if (new_cells & side_columns || y == 0 || y == SIDE - 1)
            return false;
        flooded[y] |= new_cells;
        new_cells |= connectivity == GW_CONNECTIVITY_8 ? new_cells << 1 | new_cells >> 1 : 0;
        seeds[y - 1] |= new_cells;
        seeds[y + 1] |= new_cells;
        pending_rows |= 5U << (y - 1);
    }
    gw_cell offset = {outside.x - origin.x, outside.y - origin.y};
    return !gw_box_contains((gw_box){{0, 0}, {SIDE - 1, SIDE - 1}}, offset) ||
           !(flooded[offset.y] >> offset.x & 1);
}
