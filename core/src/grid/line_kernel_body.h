/// The body of the line kernels. The file that includes it defines, for its own instructions:
///
/// - KERNEL, the attributes of a function that may use them;
/// - `bool band_intersects_wall(const uint64_t *rows, gw_band band)`, given the band's rows of its
/// strip.
///   It may read 32 of them.
#pragma once

#include "grid/line_band.h"
#include "grid/line_kernels.h"

KERNEL GW_INLINE bool band_is_blocked(const gw_plane *plane, gw_band band)
{
    return band_intersects_wall(&plane->strips[band.strip][band.first_row], band);
}

KERNEL GW_INLINE bool line_is_blocked(const gw_bitgrid *grid, gw_line line)
{
    bool blocked = band_is_blocked(&grid->planes[line.plane], gw_get_band(&line, 0));
    for (int32_t skipped = GW_BAND_ROWS; skipped < line.row_count && !blocked;
         skipped += GW_BAND_ROWS)
        blocked = band_is_blocked(&grid->planes[line.plane], gw_get_band(&line, skipped));
    return blocked;
}

KERNEL static bool line_is_passable(const gw_bitgrid *grid, gw_fixed from, gw_fixed to)
{
    return !line_is_blocked(grid, gw_make_line(from, to));
}

KERNEL static bool segment_is_passable(const gw_bitgrid *grid, gw_cell from, gw_cell to)
{
    gw_cell turn = gw_get_turning_cell(from, to);
    bool is_horizontal = turn.y == to.y;
    int32_t first = gw_select(is_horizontal, turn.x, turn.y);
    int32_t last = gw_select(is_horizontal, to.x, to.y);
    bool straight_is_passable = gw_plane_span_is_passable(
        &grid->planes[gw_select(is_horizontal, GW_BY_ROWS, GW_BY_COLUMNS)], gw_min(first, last),
        gw_max(first, last), to.x + to.y - last);
    return straight_is_passable > line_is_blocked(grid, gw_make_diagonal_line(from, turn));
}

/// The first band of each line, in columns so that the compiler can prepare many at once.
typedef struct first_bands {
    uint64_t low[GW_BATCH_LINES], high[GW_BATCH_LINES];
    int64_t slope[GW_BATCH_LINES];
    int32_t plane[GW_BATCH_LINES], strip[GW_BATCH_LINES];
    int32_t first_row[GW_BATCH_LINES], row_count[GW_BATCH_LINES];
    int32_t before[GW_BATCH_LINES], after[GW_BATCH_LINES];
    int32_t status[GW_BATCH_LINES], continues[GW_BATCH_LINES];
} first_bands;

KERNEL GW_INLINE void prepare_bands(const gw_line_batch *block, first_bands *restrict bands)
{
    const gw_grid_transform transform = block->transform;
    const double max_range = block->max_range;
    const gw_segment *segments = block->segments;
    for (size_t i = 0, count = block->count; i < count; i++) {
        gw_segment segment = {{segments[i].from.x, segments[i].from.y},
                              {segments[i].to.x, segments[i].to.y}};
        gw_fixed from;
        gw_fixed to;
        int32_t status = gw_classify_trivial_line(&transform, max_range, segment, &from, &to);
        gw_line line = gw_make_line(from, to);
        gw_band band = gw_get_band(&line, 0);
        bands->low[i] = band.low;
        bands->high[i] = band.high;
        bands->slope[i] = band.slope;
        bands->before[i] = band.before;
        bands->after[i] = band.after;
        bands->plane[i] = line.plane;
        bands->strip[i] = band.strip;
        bands->first_row[i] = band.first_row;
        bands->row_count[i] = gw_select(status, 0, band.row_count);
        bands->status[i] = gw_select(status, status, GW_CLEAR);
        bands->continues[i] = (status == 0) & (line.row_count > GW_BAND_ROWS);
    }
}

KERNEL static uint64_t test_line_batch(const gw_line_batch *block, uint8_t *restrict statuses)
{
    static_assert(GW_BLOCKED == GW_CLEAR + 1, "a touch is added to the status");
    first_bands bands;
    prepare_bands(block, &bands);
    const gw_plane *planes = block->grid->planes;
    uint64_t unfinished = 0;
    for (size_t i = block->count; i--;) {
        gw_band band = {bands.strip[i], bands.first_row[i], bands.row_count[i], bands.before[i],
                        bands.after[i], bands.low[i],       bands.high[i],      bands.slope[i]};
        bool blocked = band_is_blocked(&planes[bands.plane[i]], band);
        statuses[i] = (uint8_t)(bands.status[i] + blocked);
        unfinished = unfinished * 2 + (bands.continues[i] > blocked);
    }
    return unfinished;
}
