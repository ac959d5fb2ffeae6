#include "grid/cell_path.h"

GW_DEFINE_SCRATCH(gw_cell_path_scratch);

/// A reversed segment goes straight first, so its turning cell must become a waypoint.
gw_status gw_reverse_cell_path(gw_search *search, gw_cell_path *path)
{
    uint32_t count = 2 * path->count - 1;
    gw_cell *cells = gw_scratch_reserve(search, &gw_cell_path_scratch, count * sizeof *cells);
    if (!cells)
        return GW_OUT_OF_MEMORY;
    for (size_t i = path->count - 1; i; i--) {
        cells[2 * i] = cells[i];
        cells[2 * i - 1] = gw_get_turning_cell(cells[i - 1], cells[i]);
    }
    gw_reverse_cells(cells, count);
    *path = (gw_cell_path){cells, count, path->cost, false};
    return GW_FOUND;
}
