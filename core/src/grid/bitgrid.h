/// One bit for each cell, set where it is passable, stored both by rows and by columns.
///
/// A plane is cut into strips 64 cells wide that overlap by 32, and a strip holds one word a row.
/// So any 33 cells of a row are in one word, and the rows about it are its neighbours in memory. A
/// fork shares each strip with its parent until it writes there.
#pragma once

#include "base/memory.h"
#include "grid/geometry.h"

/// Cells of wall around the grid, which can be read without a bounds check.
enum { GW_MARGIN = GW_TILE };

/// `strips[strip][y]` holds the cells of row `y` from column `32 * strip` on, lowest bit first.
typedef struct gw_plane {
    uint64_t **strips;
    int32_t strip_count, row_count; ///< Without the margin.
} gw_plane;

enum { GW_BY_ROWS, GW_BY_COLUMNS };

typedef struct gw_bitgrid {
    gw_plane planes[2]; ///< The plane by columns is the transpose.
    int32_t tiles_x, tiles_y;
    const struct gw_bitgrid *parent;
} gw_bitgrid;

/// Starts as all wall. After a failure here or in `gw_bitgrid_fork`, still call
/// `gw_bitgrid_destroy`.
[[nodiscard]] bool gw_bitgrid_create(gw_bitgrid *grid, const gw_allocator *allocator,
                                     int32_t tiles_x, int32_t tiles_y);

/// `parent` must outlive `grid`, unchanged.
[[nodiscard]] bool gw_bitgrid_fork(gw_bitgrid *grid, const gw_allocator *allocator,
                                   const gw_bitgrid *parent);

void gw_bitgrid_destroy(gw_bitgrid *grid, const gw_allocator *allocator);

void gw_bitgrid_read_tile(const gw_bitgrid *grid, gw_cell origin, uint32_t rows[GW_TILE]);

/// These two return false, with nothing changed, if allocation fails.
[[nodiscard]] bool gw_bitgrid_write_tile(gw_bitgrid *grid, const gw_allocator *allocator,
                                         gw_cell origin, const uint32_t rows[GW_TILE]);
[[nodiscard]] bool gw_bitgrid_block(gw_bitgrid *grid, const gw_allocator *allocator, gw_cell cell);

/// At least 33 cells of row `y`, with `x` as the lowest bit, and then zeros.
static inline uint64_t gw_plane_get_window(const gw_plane *plane, int32_t x, int32_t y)
{
    return plane->strips[x >> GW_TILE_BITS][y] >> (x & (GW_TILE - 1));
}

/// `cell` must be within the margin.
static inline bool gw_bitgrid_is_passable(const gw_bitgrid *grid, gw_cell cell)
{
    return gw_plane_get_window(&grid->planes[GW_BY_ROWS], cell.x, cell.y) & 1;
}

/// Whether every cell of row `y` from `first` to `last` is passable.
static inline bool gw_plane_span_is_passable(const gw_plane *plane, int32_t first, int32_t last,
                                             int32_t y)
{
    for (; last - first > GW_TILE; first += GW_TILE)
        if ((uint32_t)~gw_plane_get_window(plane, first, y))
            return false;
    return !(~gw_plane_get_window(plane, first, y) & gw_low_bits(last - first + 1));
}

/// Spreads `seeds` along the runs of `passable` that they lie in.
static inline uint32_t gw_fill_runs(uint32_t seeds, uint32_t passable)
{
    uint32_t leftward = passable;
    uint32_t rightward = passable;
    seeds &= passable;
    for (int distance = 1; distance < GW_TILE; distance *= 2) {
        seeds |= (seeds << distance & rightward) | (seeds >> distance & leftward);
        rightward &= rightward << distance;
        leftward &= leftward >> distance;
    }
    return seeds;
}

/// The 3 x 3 cells about `cell`, row by row from the lowest bit.
static inline uint32_t gw_bitgrid_get_neighbor_mask(const gw_bitgrid *grid, gw_cell cell)
{
    const uint64_t *row = &grid->planes[GW_BY_ROWS].strips[(cell.x - 1) >> GW_TILE_BITS][cell.y];
    int32_t shift = (cell.x - 1) & (GW_TILE - 1);
    return (uint32_t)((row[-1] >> shift & 7) | (row[0] >> shift & 7) << 3 |
                      (row[1] >> shift & 7) << 6);
}

/// The bit of `gw_bitgrid_get_neighbor_mask` for the neighbour at (dx, dy).
#define GW_NEIGHBOR_BIT(dx, dy) (1U << (4 + 3 * (dy) + (dx)))
constexpr uint32_t GW_ALL_NEIGHBORS = 0x1FF;
