/// A uniform grid over a set of points, built by counting sort.
///
/// The grid holds no points. It gives their order by bin, row by row, and its user stores columns
/// in that order. The points of adjacent bins in a row are then one contiguous run.
#pragma once

#include "base/layout.h"
#include "base/memory.h"
#include "base/numbers.h"

/// A column in grid order has this many readable elements past its end, for vector loads.
constexpr uint32_t GW_SPATIAL_PADDING = 16;

/// The indexes from `first` up to, but not including, `end`.
typedef struct gw_spatial_run {
    uint32_t first, end;
} gw_spatial_run;

/// The bins that a rectangle overlaps. Both bounds are inclusive.
typedef struct gw_spatial_window {
    int32_t first_column, last_column, first_row, last_row;
} gw_spatial_window;

typedef struct gw_spatial_grid {
    uint32_t count;
    gw_point min, max; ///< The bounding box of the points.
    float columns_per_unit, rows_per_unit;
    int32_t column_count, row_count;
    uint32_t *order;      ///< The input index of each point, by bin and then by input index.
    uint32_t *bin_starts; ///< By bin, and one more.
    uint32_t *bins;       ///< By input index.
} gw_spatial_grid;

/// Assigns the arrays of a grid for up to `capacity` points.
void gw_spatial_grid_lay_out(gw_spatial_grid *grid, gw_layout *layout, uint32_t capacity);

/// Sorts `count` finite points into rows of at least `row_height`, which must be positive. The bin
/// count is proportional to `count`: sparse points get wider bins, and then higher rows.
void gw_spatial_grid_build(gw_spatial_grid *grid, const gw_point *points, uint32_t count,
                           float row_height);

/// Monotonic in `offset`, so a window never misses a point to rounding.
static inline int32_t gw_spatial_get_bin(float offset, float bins_per_unit, int32_t bin_count)
{
    float bin = offset * bins_per_unit;
    float last = (float)(bin_count - 1);
    bin = bin > 0 ? bin : 0;
    return (int32_t)(bin < last ? bin : last);
}

static inline int32_t gw_spatial_get_column(const gw_spatial_grid *grid, float x)
{
    return gw_spatial_get_bin(x - grid->min.x, grid->columns_per_unit, grid->column_count);
}

static inline int32_t gw_spatial_get_row(const gw_spatial_grid *grid, float y)
{
    return gw_spatial_get_bin(y - grid->min.y, grid->rows_per_unit, grid->row_count);
}

/// Covers every point from `min` to `max`. It has no rows if the rectangle misses the bounding box.
static inline gw_spatial_window gw_spatial_get_window(const gw_spatial_grid *grid, gw_point min,
                                                      gw_point max)
{
    if (!grid->count || max.x < grid->min.x || max.y < grid->min.y || min.x > grid->max.x ||
        min.y > grid->max.y)
        return (gw_spatial_window){.last_row = -1};
    return (gw_spatial_window){gw_spatial_get_column(grid, min.x),
                               gw_spatial_get_column(grid, max.x), gw_spatial_get_row(grid, min.y),
                               gw_spatial_get_row(grid, max.y)};
}

/// Returns the points of one `row` of `window`.
static inline gw_spatial_run gw_spatial_get_run(const gw_spatial_grid *grid,
                                                gw_spatial_window window, int32_t row)
{
    const uint32_t *starts = grid->bin_starts + row * grid->column_count;
    return (gw_spatial_run){starts[window.first_column], starts[window.last_column + 1]};
}
