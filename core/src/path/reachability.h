/// What can be said about a query from connectivity, with no search.
#pragma once

#include "path/path_query.h"

/// Whether the goal can be seen to be cut off at next to no cost.
bool gw_is_trivially_unreachable(const gw_path_query *query);

/// GW_OK if some cell that the goal accepts is connected to the start, or else GW_UNREACHABLE.
[[nodiscard]] gw_status gw_check_reachable(gw_path_query *query);

/// The cells that tie for nearest to a position.
typedef struct gw_nearest_cells {
    gw_cell *cells; ///< In the search's scratch.
    uint32_t count;
    double distance; ///< Squared, in cells.
} gw_nearest_cells;

/// Among the cells that are connected to the start.
[[nodiscard]] gw_status gw_find_nearest_reachable(gw_path_query *query, gw_grid_point position,
                                                  gw_nearest_cells *nearest);

/// Among the passable cells within `range` cells. There may be none.
[[nodiscard]] gw_status gw_find_nearest_passable(gw_path_query *query, gw_grid_point position,
                                                 double range, gw_nearest_cells *nearest);
