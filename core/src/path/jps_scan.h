/// The scans of jump point search, along a row and from each cell of a diagonal.
#pragma once

#include "path/successors.h"

#include <gridwalk/search.h>

/// In an open area a scan could cross the whole map for a short query. So after this many cells it
/// ends in a node, and continues only if the search expands that node.
enum { GW_MAX_SCAN_CELLS = 256 };

/// Scans row `y` from just past `x`, toward higher columns if `sign` is 1, to a wall or to where a
/// wall beside the row has just ended. Writes that column to `end`, and returns whether it is
/// passable.
GW_INLINE bool gw_scan_row(const gw_plane *plane, int32_t x, int32_t y, int sign, int32_t *end)
{
    int32_t strip = (x >> GW_TILE_BITS) - (sign < 0);
    int32_t offset = x & (GW_TILE - 1);
    uint64_t ahead = sign > 0 ? (UINT64_MAX - 1) << offset : UINT64_MAX >> (GW_TILE - offset);
    for (bool first = true;; first = false) {
        const uint64_t *row = &plane->strips[strip][y];
        uint64_t wall_ends = sign > 0 ? (row[-1] & ~(row[-1] << 1)) | (row[1] & ~(row[1] << 1))
                                      : (row[-1] & ~(row[-1] >> 1)) | (row[1] & ~(row[1] >> 1));
        uint64_t stops = (wall_ends | ~row[0]) & ahead;
        int bit =
            sign > 0 ? __builtin_ctzll(stops | UINT64_C(1) << 63) : 63 - __builtin_clzll(stops | 1);
        *end = strip * GW_TILE + bit;
        if (!first && (*end - x) * sign > GW_MAX_SCAN_CELLS) {
            *end = x + sign * GW_MAX_SCAN_CELLS;
            return true;
        }
        if (stops)
            return row[0] >> bit & 1;
        strip += sign;
        ahead = sign > 0 ? UINT64_MAX << GW_TILE : UINT32_MAX;
    }
}

/// The same along a row or a column, by `step`. Moves `cell` to the end, which may be off the map.
GW_INLINE bool gw_scan_straight(const gw_bitgrid *grid, gw_cell *cell, gw_cell step)
{
    return step.x ? gw_scan_row(&grid->planes[GW_BY_ROWS], cell->x, cell->y, step.x, &cell->x)
                  : gw_scan_row(&grid->planes[GW_BY_COLUMNS], cell->y, cell->x, step.y, &cell->y);
}

/// Adds to `list` the cell where a straight jump by `step` must turn, if it does not end at a wall.
GW_INLINE gw_successor *gw_jump_straight(const gw_bitgrid *grid, gw_cell cell, gw_cell step,
                                         gw_successor *list)
{
    bool is_jump_point = gw_scan_straight(grid, &cell, step);
    *list = gw_make_successor(cell, gw_step_to_direction(step)); // A branch could not be predicted.
    return list + is_jump_point;
}

/// A diagonal from `cell`, whose first step is open.
typedef struct gw_diagonal_scan {
    gw_cell cell, step;
    int32_t steps; ///< The maximum, at least 1; afterward, the number taken.
    gw_diagonals diagonals;
} gw_diagonal_scan;

/// From each cell of the diagonal in turn, jumps straight across and then straight down or up.
/// May write 16 entries past the end of the list that it returns.
typedef gw_successor *gw_diagonal_scanner(const gw_bitgrid *grid, gw_diagonal_scan *scan,
                                          gw_successor *list);

gw_diagonal_scanner gw_scan_diagonal_portable, gw_scan_diagonal_avx2, gw_scan_diagonal_avx512;

/// For movers that cut corners. The scan also ends at a cell with a forced neighbor, and lists it.
gw_diagonal_scanner gw_scan_diagonal_corner_cutting;
gw_successor *gw_jump_straight_corner_cutting(const gw_bitgrid *grid, gw_cell cell, gw_cell step,
                                              gw_successor *list);

static inline gw_diagonal_scanner *gw_get_diagonal_scanner([[maybe_unused]] gw_vectors vectors,
                                                           gw_diagonals diagonals)
{
    if (gw_cuts_corners(diagonals))
        return gw_scan_diagonal_corner_cutting;
#ifdef __x86_64__
    if (vectors != GW_VECTORS_PORTABLE)
        return vectors == GW_VECTORS_AVX512 ? gw_scan_diagonal_avx512 : gw_scan_diagonal_avx2;
#endif
    return gw_scan_diagonal_portable;
}
