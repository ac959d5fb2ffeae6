#include "agents/spatial/grid.h"

constexpr uint32_t BINS_PER_POINT = 4;
constexpr uint32_t MIN_BIN_COUNT = 64;
/// Narrow bins make a run end close to the edge of the queried rectangle.
constexpr double COLUMNS_PER_ROW_HEIGHT = 2;
/// Keeps bin indexes exact as floats.
constexpr double MAX_BINS_PER_AXIS = 1 << 16;

static size_t get_max_bin_count(uint32_t point_count)
{
    return (size_t)point_count * BINS_PER_POINT + MIN_BIN_COUNT;
}

void gw_spatial_grid_lay_out(gw_spatial_grid *grid, gw_layout *layout, uint32_t capacity)
{
    GW_LAY_OUT(layout, grid->order, capacity);
    GW_LAY_OUT(layout, grid->bins, capacity);
    GW_LAY_OUT(layout, grid->bin_starts, get_max_bin_count(capacity) + 2);
}

static void compute_bounding_box(gw_spatial_grid *grid, const gw_point *points)
{
    gw_point min = grid->count ? points[0] : (gw_point){};
    gw_point max = min;
    for (uint32_t i = 1; i < grid->count; i++) {
        min.x = min.x < points[i].x ? min.x : points[i].x;
        min.y = min.y < points[i].y ? min.y : points[i].y;
        max.x = max.x > points[i].x ? max.x : points[i].x;
        max.y = max.y > points[i].y ? max.y : points[i].y;
    }
    grid->min = min;
    grid->max = max;
}

/// Cuts `extent` into at most `max_count` bins of at least `min_size`, and returns their count.
static int32_t divide_axis(double extent, double min_size, double max_count, float *bins_per_unit)
{
    double count = gw_clamp_double(extent / min_size + 1, 1, MAX_BINS_PER_AXIS);
    int32_t bin_count = (int32_t)(count < max_count ? count : max_count);
    double size = extent / bin_count > min_size ? extent / bin_count : min_size;
    *bins_per_unit = (float)gw_clamp_double(1 / size, 0, FLT_MAX);
    return bin_count;
}

static void choose_bins(gw_spatial_grid *grid, float row_height)
{
    double max_bin_count = (double)get_max_bin_count(grid->count);
    grid->row_count = divide_axis((double)grid->max.y - grid->min.y, row_height,
                                  max_bin_count / BINS_PER_POINT, &grid->rows_per_unit);
    grid->column_count =
        divide_axis((double)grid->max.x - grid->min.x, row_height / COLUMNS_PER_ROW_HEIGHT,
                    max_bin_count / grid->row_count, &grid->columns_per_unit);
}

void gw_spatial_grid_build(gw_spatial_grid *grid, const gw_point *points, uint32_t count,
                           float row_height)
{
    grid->count = count;
    compute_bounding_box(grid, points);
    choose_bins(grid, row_height);

    const gw_spatial_grid copy = *grid; // The stores below cannot alias a copy.
    uint32_t bin_count = (uint32_t)(copy.column_count * copy.row_count);
    memset(copy.bin_starts, 0, (bin_count + 2) * sizeof *copy.bin_starts);
    for (uint32_t i = 0; i < count; i++) {
        copy.bins[i] = (uint32_t)(gw_spatial_get_row(&copy, points[i].y) * copy.column_count +
                                  gw_spatial_get_column(&copy, points[i].x));
        copy.bin_starts[copy.bins[i] + 2]++;
    }
    // Offset by one bin, each cursor ends at the start of the next bin.
    uint32_t *cursors = copy.bin_starts + 1;
    for (uint32_t bin = 1, total = 0; bin < bin_count; bin++)
        cursors[bin] = total += cursors[bin];
    for (uint32_t i = 0; i < count; i++)
        copy.order[cursors[copy.bins[i]]++] = i;
}
