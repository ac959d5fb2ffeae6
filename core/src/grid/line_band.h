/// A line as bands of rows, each of which can be tested against one strip with no branch.
///
/// Rows are taken along the line's longer axis, so it moves at most one column a row. The columns
/// that it touches in each row then follow by addition. They are exact: a line between positions in
/// 1/256 of a cell either meets a corner or misses it by 2^-29 or more. Rounding stays under 2^-36,
/// and the line is widened by 2^-32, so it takes in a corner's cells only if it meets the corner.
#pragma once

#include "grid/bitgrid.h"

#include <stdlib.h>

constexpr int GW_BAND_ROWS = 31;   ///< They touch at most 33 columns, which one strip always holds.
constexpr int GW_COLUMN_BITS = 50; ///< Fractional bits of a column.
constexpr int GW_COLUMN_BIAS = 2 * GW_TILE; ///< Keeps columns positive.

typedef struct gw_line {
    int32_t plane;
    int32_t first_row, row_count;
    int32_t first_column, last_column;
    uint64_t low, high; ///< The columns that it spans in the first row, if it went on past its end.
    int64_t slope;
} gw_line;

typedef struct gw_band {
    int32_t strip, first_row, row_count;
    int32_t before, after; ///< How many of the strip's columns lie outside the line's ends.
    uint64_t low, high;    ///< As the line's, from the strip's first column.
    int64_t slope;
} gw_band;

/// Adding a power of two lines the bits up as an integer's, which is a conversion that AVX2 has.
GW_INLINE uint64_t gw_column_to_fixed(double column)
{
    return gw_double_bits(column + (0x1p14 + GW_COLUMN_BIAS)) << 12;
}

GW_INLINE int64_t gw_slope_to_fixed(double slope)
{
    return (int64_t)gw_double_bits(slope + 6) - (int64_t)gw_double_bits(6);
}

GW_INLINE gw_line gw_make_line(gw_fixed a, gw_fixed b)
{
    bool is_horizontal = abs(b.x - a.x) > abs(b.y - a.y);
    int32_t a_row = gw_select(is_horizontal, a.x, a.y);
    int32_t b_row = gw_select(is_horizontal, b.x, b.y);
    int32_t a_column = a.x + a.y - a_row;
    int32_t b_column = b.x + b.y - b_row;
    int32_t top = gw_min(a_row, b_row);
    double slope = (double)(b_column - a_column) / (b_row - a_row + (b_row == a_row));
    double at_top_edge = (a_column + ((top & -GW_FRACTIONS) - a_row) * slope) / GW_FRACTIONS;
    double leftward = (slope - fabs(slope)) / 2;
    return (gw_line){
        .plane = gw_select(is_horizontal, GW_BY_COLUMNS, GW_BY_ROWS),
        .first_row = top >> GW_FRACTION_BITS,
        .row_count = (gw_max(a_row, b_row) >> GW_FRACTION_BITS) - (top >> GW_FRACTION_BITS) + 1,
        .first_column = gw_min(a_column, b_column) >> GW_FRACTION_BITS,
        .last_column = gw_max(a_column, b_column) >> GW_FRACTION_BITS,
        .low = gw_column_to_fixed(at_top_edge + leftward - 0x1p-32),
        .high = gw_column_to_fixed(at_top_edge + (slope - leftward) + 0x1p-32),
        .slope = gw_slope_to_fixed(slope),
    };
}

/// The line between the centres of two cells on one diagonal, which needs no division.
GW_INLINE gw_line gw_make_diagonal_line(gw_cell a, gw_cell b)
{
    int32_t top_column = gw_select(a.y < b.y, a.x, b.x);
    uint64_t centre = (uint64_t)(top_column + GW_COLUMN_BIAS) << GW_COLUMN_BITS;
    const uint64_t column = UINT64_C(1) << GW_COLUMN_BITS;
    return (gw_line){
        .plane = GW_BY_ROWS,
        .first_row = gw_min(a.y, b.y),
        .row_count = abs(b.y - a.y) + 1,
        .first_column = gw_min(a.x, b.x),
        .last_column = gw_max(a.x, b.x),
        .low = centre - column,
        .high = centre + column,
        .slope = (int64_t)column * gw_select(top_column > gw_min(a.x, b.x), -1, 1),
    };
}

/// The band that starts `skipped` rows down the line.
GW_INLINE gw_band gw_get_band(const gw_line *line, int32_t skipped)
{
    int32_t row_count = gw_min(line->row_count - skipped, GW_BAND_ROWS);
    uint64_t offset = (uint64_t)(skipped * line->slope);
    uint64_t first_low = line->low + offset;
    uint64_t last_low = first_low + (uint64_t)((row_count - 1) * line->slope);
    int32_t biased_left =
        gw_min((int32_t)(first_low >> GW_COLUMN_BITS), (int32_t)(last_low >> GW_COLUMN_BITS)) &
        -GW_TILE;
    int32_t left = biased_left - GW_COLUMN_BIAS;
    uint64_t origin = (uint64_t)biased_left << GW_COLUMN_BITS;
    return (gw_band){
        .strip = left >> GW_TILE_BITS,
        .first_row = line->first_row + skipped,
        .row_count = row_count,
        .before = gw_max(line->first_column - left, 0),
        .after = gw_max(left + 63 - line->last_column, 0),
        .low = first_low - origin,
        .high = line->high + offset - origin,
        .slope = line->slope,
    };
}

/// The columns of its strip that lie between the line's ends.
GW_INLINE uint64_t gw_get_band_columns(gw_band band)
{
    return UINT64_MAX << band.before & UINT64_MAX >> band.after;
}
