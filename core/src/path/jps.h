/// Jump point search, for uniform terrain.
#pragma once

#include "path/jps_scan.h"

typedef struct gw_jps {
    const gw_bitgrid *grid;
    gw_box goal;
    gw_diagonals diagonals;
    gw_diagonal_scanner *scan_diagonal;
    int32_t
        max_diagonal_steps; ///< Before a diagonal ends in a node; at most GW_MAX_DIAGONAL_STEPS.
    int64_t work;           ///< Grows with each jump.
} gw_jps;

enum {
    GW_MAX_DIAGONAL_STEPS = 129,
    GW_MAX_SUCCESSORS =
        GW_MAX_DIAGONAL_STEPS * 16 + 32, ///< The capacity that a list of successors needs.
};

/// Writes the jump points of `cell`, which was reached in `direction`, and the cells where its
/// scans enter the goal. Within the goal the successors are the neighbors. Returns the end of the
/// list.
gw_successor *gw_jps_list_successors(gw_jps *self, gw_cell cell, uint32_t direction,
                                     gw_successor *list);
