/// The path segments being walked, as a struct of arrays with a row for each moving agent.
///
/// Along a segment, position is a function of the scene's clock alone, so it does not matter how
/// time is divided into ticks.
#pragma once

#include "grid/geometry.h"

#include <gridwalk/search.h>

/// Progress along a segment is counted in this many parts.
constexpr double GW_SEGMENT_PROGRESS = 2147483648.0;

/// A segment that ends this soon is finished: the rounding of a float must not delay an arrival.
constexpr double GW_SEGMENT_TOLERANCE_US = 10.0;

/// What a row needs to start its next segment without reading its agent.
typedef struct gw_segment_cursor {
    const gw_point *to;      ///< In the agent's path. Null in a push or at a link.
    double us_per_unit;      ///< Of distance in the world.
    uint32_t segments_after; ///< Up to the path's `stop`.
    uint32_t slot;
} gw_segment_cursor;

typedef struct gw_segments {
    uint32_t count;
    uint32_t finished_count;  ///< Rows to remove at the end of the step in progress.
    int32_t *to_x, *to_y;     ///< The end, as a `gw_fixed`.
    int32_t *back_x, *back_y; ///< From the end to the start.
    double *ends_us;
    double *progress_per_us;
    uint8_t *footprint_offsets; ///< In half cells.
    gw_segment_cursor *cursors;
    // A tick's result points at these, and appends the other agents that have moved.
    uint32_t *ids;
    float *x, *y, *headings;
} gw_segments;

/// Writes the positions at `now_us` of the rows from `first` up to `end`. Lists in `ended` the rows
/// whose segments are finished, and returns their number.
typedef uint32_t gw_segments_kernel(const gw_segments *segments, const gw_grid_transform *transform,
                                    double now_us, uint32_t first, uint32_t end, uint32_t *ended);

gw_segments_kernel gw_segments_advance_portable, gw_segments_advance_avx2,
    gw_segments_advance_avx512;

gw_segments_kernel *gw_segments_select_kernel(gw_vectors vectors);

/// Moves the last row to `row`, and returns the slot of its agent.
uint32_t gw_segments_remove(gw_segments *segments, uint32_t row);

static inline bool gw_segment_is_finished(const gw_segments *segments, uint32_t row, double now_us)
{
    return segments->ends_us[row] - now_us < GW_SEGMENT_TOLERANCE_US;
}

/// Keeps the coordinate far enough inside its cell that no float rounds it out.
static inline float gw_to_world_coordinate(double fractions, double footprint_offset,
                                           double cell_size, double origin)
{
    double low = ((int32_t)fractions & -GW_FRACTIONS) + 1;
    double high = low + (GW_FRACTIONS - 2);
    fractions = gw_clamp_double(fractions, low, high);
    return (float)((fractions + footprint_offset) * (cell_size * (1.0 / GW_FRACTIONS)) + origin);
}

/// Returns the position of one row at `now_us`. Every kernel does exactly this arithmetic.
///
/// The products and sums are exact, so the point is on the segment, and an odd progress is never on
/// a cell's edge. So its cell is one that the segment enters, with no need to read the map.
static inline gw_point gw_segment_get_position(const gw_segments *segments,
                                               const gw_grid_transform *transform, double now_us,
                                               uint32_t row)
{
    double progress = (segments->ends_us[row] - now_us) * segments->progress_per_us[row];
    progress = gw_clamp_double(progress, 0, GW_SEGMENT_PROGRESS - 1);
    double remaining = ((int32_t)progress | 1) * (1 / GW_SEGMENT_PROGRESS);
    double offset = segments->footprint_offsets[row] << (GW_FRACTION_BITS - 1);
    return (gw_point){
        gw_to_world_coordinate(segments->to_x[row] + segments->back_x[row] * remaining, offset,
                               transform->cell_size, transform->origin_x),
        gw_to_world_coordinate(segments->to_y[row] + segments->back_y[row] * remaining, offset,
                               transform->cell_size, transform->origin_y)};
}

static inline void gw_segment_write_position(const gw_segments *segments,
                                             const gw_grid_transform *transform, double now_us,
                                             uint32_t row)
{
    gw_point position = gw_segment_get_position(segments, transform, now_us, row);
    segments->x[row] = position.x;
    segments->y[row] = position.y;
}
