/// From world positions to the integers in which all geometry is done, and back.
#pragma once

#include "base/numbers.h"

#include <stdlib.h>

constexpr int GW_FRACTION_BITS = 8;
constexpr int GW_FRACTIONS = 1 << GW_FRACTION_BITS; ///< In a cell.
constexpr int GW_TILE_BITS = 5;
/// Grids are stored, copied and updated in squares of this side.
constexpr int GW_TILE = 1 << GW_TILE_BITS;
constexpr int GW_TILE_CELLS = GW_TILE * GW_TILE;

/// A position on a mover's grid, in 1/256 of a cell. It never lies on a cell's edge.
typedef struct gw_fixed {
    int32_t x, y;
} gw_fixed;

/// A cell in four bytes.
typedef struct gw_packed_cell {
    uint16_t x, y;
} gw_packed_cell;

/// The cells from `low` to `high`, both included.
typedef struct gw_box {
    gw_cell low, high;
} gw_box;

/// The transform between world coordinates and one mover's grid.
typedef struct gw_grid_transform {
    double cell_size, origin_x, origin_y;
    double footprint_offset; ///< (size - 1) / 2: a large mover is a point on an eroded grid.
    double
        cells_per_unit; ///< 1 / cell_size if that is exact, as multiplying is quicker; else zero.
    int32_t width, height;
} gw_grid_transform;

static inline gw_packed_cell gw_pack_cell(gw_cell cell)
{
    return (gw_packed_cell){(uint16_t)cell.x, (uint16_t)cell.y};
}

static inline gw_cell gw_unpack_cell(gw_packed_cell cell)
{
    return (gw_cell){cell.x, cell.y};
}

/// A key for a cell on the map.
static inline uint32_t gw_cell_to_id(gw_cell cell)
{
    return (uint32_t)cell.y << 16 | (uint32_t)cell.x;
}

static inline gw_cell gw_id_to_cell(uint32_t id)
{
    return (gw_cell){(int32_t)(id & UINT16_MAX), (int32_t)(id >> 16)};
}

static inline bool gw_cells_equal(gw_cell a, gw_cell b)
{
    return (a.x == b.x) & (a.y == b.y);
}

static inline bool gw_box_contains(gw_box box, gw_cell cell)
{
    return (cell.x >= box.low.x) & (cell.x <= box.high.x) & (cell.y >= box.low.y) &
           (cell.y <= box.high.y);
}

static inline gw_cell gw_transpose_cell(gw_cell cell)
{
    return (gw_cell){cell.y, cell.x};
}

static inline gw_box gw_transpose_box(gw_box box)
{
    return (gw_box){gw_transpose_cell(box.low), gw_transpose_cell(box.high)};
}

/// The smallest box that holds both.
static inline gw_box gw_box_extend(gw_box box, gw_cell cell)
{
    return (gw_box){{gw_min(box.low.x, cell.x), gw_min(box.low.y, cell.y)},
                    {gw_max(box.high.x, cell.x), gw_max(box.high.y, cell.y)}};
}

static inline int32_t gw_count_tiles(int32_t cells)
{
    return (cells + GW_TILE - 1) >> GW_TILE_BITS;
}

/// The number of the tile that holds `cell`, on a grid `tiles_x` tiles wide.
static inline int32_t gw_get_tile_index(gw_cell cell, int32_t tiles_x)
{
    return (cell.y >> GW_TILE_BITS) * tiles_x + (cell.x >> GW_TILE_BITS);
}

static inline int32_t gw_get_offset_in_tile(gw_cell cell)
{
    return (cell.y & (GW_TILE - 1)) * GW_TILE + (cell.x & (GW_TILE - 1));
}

static inline gw_cell gw_get_tile_origin(int32_t tile, int32_t tiles_x)
{
    return (gw_cell){tile % tiles_x * GW_TILE, tile / tiles_x * GW_TILE};
}

static inline gw_cell gw_fixed_to_cell(gw_fixed position)
{
    return (gw_cell){position.x >> GW_FRACTION_BITS, position.y >> GW_FRACTION_BITS};
}

static inline gw_fixed gw_cell_to_fixed(gw_cell cell)
{
    return (gw_fixed){cell.x * GW_FRACTIONS + GW_FRACTIONS / 2,
                      cell.y * GW_FRACTIONS + GW_FRACTIONS / 2};
}

/// Rounds a coordinate in whole half fractions to a fraction, halves up, without leaving its cell.
static inline int32_t gw_round_half_fractions(int32_t half_fractions)
{
    int32_t cell_start = (half_fractions >> 1) & -GW_FRACTIONS;
    return gw_clamp((half_fractions + 1) >> 1, cell_start + 1, cell_start + GW_FRACTIONS - 1);
}

/// The same for a coordinate in cells.
static inline int32_t gw_to_fixed_point(double cells)
{
    double half_fractions = cells * (2 * GW_FRACTIONS);
    return gw_round_half_fractions((int32_t)half_fractions -
                                   (half_fractions < (int32_t)half_fractions));
}

/// Converts to cells from the map's origin, without the footprint offset.
static inline double gw_to_grid_x(const gw_grid_transform *transform, float x)
{
    return (x - transform->origin_x) / transform->cell_size;
}

static inline double gw_to_grid_y(const gw_grid_transform *transform, float y)
{
    return (y - transform->origin_y) / transform->cell_size;
}

/// Whether `point` is on the map; a NaN is not. If it is not, `position` is some position that is.
static inline bool gw_locate_point(const gw_grid_transform *transform, gw_point point,
                                   gw_fixed *position)
{
    double x = gw_to_grid_x(transform, point.x);
    double y = gw_to_grid_y(transform, point.y);
    // Zero and the last double below the far edge. Neither is a constant, which compilers would
    // make a branch for, and so could not vectorise a batch.
    double clamped_x =
        gw_clamp_double(x, transform->footprint_offset * 0, transform->width * (1 - 0x1p-53));
    double clamped_y =
        gw_clamp_double(y, transform->footprint_offset * 0, transform->height * (1 - 0x1p-53));
    int32_t footprint_offset = (int32_t)(transform->footprint_offset * (2 * GW_FRACTIONS));
    position->x =
        gw_round_half_fractions((int32_t)(clamped_x * (2 * GW_FRACTIONS)) - footprint_offset);
    position->y =
        gw_round_half_fractions((int32_t)(clamped_y * (2 * GW_FRACTIONS)) - footprint_offset);
    return (clamped_x == x) & (clamped_y == y);
}

/// As `gw_locate_point`, for a point that is known to be on the map.
static inline gw_fixed gw_point_to_fixed(const gw_grid_transform *transform, gw_point point)
{
    return (gw_fixed){
        gw_to_fixed_point(gw_to_grid_x(transform, point.x) - transform->footprint_offset),
        gw_to_fixed_point(gw_to_grid_y(transform, point.y) - transform->footprint_offset)};
}

/// As `gw_locate_point`, but computes only the cell, with lower latency.
static inline bool gw_locate_cell(const gw_grid_transform *transform, gw_point point, gw_cell *cell)
{
    bool exact = transform->cells_per_unit > 0;
    double x = exact ? (point.x - transform->origin_x) * transform->cells_per_unit
                     : gw_to_grid_x(transform, point.x);
    double y = exact ? (point.y - transform->origin_y) * transform->cells_per_unit
                     : gw_to_grid_y(transform, point.y);
    if (!(x >= 0 && x < transform->width && y >= 0 && y < transform->height))
        return false;
    int32_t footprint_offset = (int32_t)(2 * transform->footprint_offset);
    *cell = (gw_cell){((int32_t)(x + x) - footprint_offset) >> 1,
                      ((int32_t)(y + y) - footprint_offset) >> 1};
    return true;
}

/// The world position that `gw_locate_point` turns back into `position`.
static inline gw_point gw_fixed_to_point(const gw_grid_transform *transform, gw_fixed position)
{
    double x = position.x * (1.0 / GW_FRACTIONS) + transform->footprint_offset;
    double y = position.y * (1.0 / GW_FRACTIONS) + transform->footprint_offset;
    return (gw_point){(float)(x * transform->cell_size + transform->origin_x),
                      (float)(y * transform->cell_size + transform->origin_y)};
}

static inline gw_point gw_cell_to_point(const gw_grid_transform *transform, gw_cell cell)
{
    return gw_fixed_to_point(transform, gw_cell_to_fixed(cell));
}

/// Whether the rule lets anything pass a corner that has a blocked cell beside it.
static inline bool gw_cuts_corners(gw_diagonals diagonals)
{
    return diagonals == GW_DIAGONALS_ONE_SIDE || diagonals == GW_DIAGONALS_ALWAYS;
}

static inline void gw_reverse_cells(gw_cell *cells, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        gw_cell swapped = cells[i];
        cells[i] = cells[count - 1 - i];
        cells[count - 1 - i] = swapped;
    }
}

/// The step that leads from `from` toward `to`, diagonally while it can.
static inline gw_cell gw_get_step_toward(gw_cell from, gw_cell to)
{
    return (gw_cell){gw_sign(to.x - from.x), gw_sign(to.y - from.y)};
}

/// Returns the cell where a diagonal-first path from `from` to `to` turns straight.
static inline gw_cell gw_get_turning_cell(gw_cell from, gw_cell to)
{
    int32_t dx = to.x - from.x;
    int32_t dy = to.y - from.y;
    int32_t steps = gw_min(abs(dx), abs(dy));
    return (gw_cell){from.x + gw_clamp(dx, -steps, steps), from.y + gw_clamp(dy, -steps, steps)};
}
