#include "rasterize.h"

#include <math.h>
#include <stdlib.h>

/// In cells. Tiled saves six digits, so an edge on a cell boundary may be stored slightly past it.
static const double tolerance = 1e-4;

enum { WORK_PER_CROSSING = 16 }; // In cells filled.

typedef struct span {
    int32_t first, last;
} span;

/// Clips the cells from `first` to `last` to a grid of `side` cells.
static span clip_span(double first, double last, int32_t side)
{
    return (span){(int32_t)fmin(fmax(first, 0), side), (int32_t)fmax(fmin(last, side - 1), -1)};
}

/// Returns the cells that the interval from `a` to `b` overlaps. With `is_line`, an interval on a
/// cell boundary yields one cell.
static span get_overlapped_span(double a, double b, int32_t side, bool is_line)
{
    double first = floor(fmin(a, b) + tolerance), last = ceil(fmax(a, b) - tolerance) - 1;
    return clip_span(first, is_line ? fmax(first, last) : last, side);
}

static void fill_span(parse_context *context, raw_grid *grid, int32_t y, span columns)
{
    cell_value *row = grid->values + (ptrdiff_t)y * grid->width;
    for (int32_t x = columns.first; x <= columns.last; x++)
        row[x] = VALUE_BLOCKED;
    int32_t filled_count = columns.last < columns.first ? 0 : columns.last + 1 - columns.first;
    context_consume_work(context, nullptr, (uint64_t)filled_count + WORK_PER_CROSSING);
}

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

/// Returns the x of the point of a non-horizontal segment that is nearest to `y`.
static double get_x_at(grid_point a, grid_point b, double y)
{
    return a.x + (b.x - a.x) * clamp((y - a.y) / (b.y - a.y), 0, 1);
}

static void rasterize_segment(parse_context *context, raw_grid *grid, grid_point a, grid_point b,
                              bool is_line)
{
    span rows = get_overlapped_span(a.y, b.y, grid->height, is_line);
    bool is_horizontal = fabs(a.y - b.y) <= 2 * tolerance;
    for (int32_t y = rows.first; y <= rows.last; y++) {
        double from = is_horizontal ? a.x : get_x_at(a, b, y),
               to = is_horizontal ? b.x : get_x_at(a, b, y + 1);
        fill_span(context, grid, y, get_overlapped_span(from, to, grid->width, is_line));
    }
}

void rasterize_polyline(parse_context *context, raw_grid *grid, const grid_point *points,
                        size_t count)
{
    for (size_t i = count > 1; i < count; i++)
        rasterize_segment(context, grid, points[i ? i - 1 : 0], points[i], true);
}

static int compare_doubles(const void *left, const void *right)
{
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/// A cell overlaps a polygon if an edge enters it, or else if its centre is inside.
void rasterize_polygon(parse_context *context, raw_grid *grid, const grid_point *points,
                       size_t count)
{
    double top = INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        rasterize_segment(context, grid, points[i], points[(i + 1) % count], false);
        top = fmin(top, points[i].y);
        bottom = fmax(bottom, points[i].y);
    }
    double *crossings = context_allocate(context, count, sizeof *crossings);
    span rows = clip_span(floor(top), floor(bottom), grid->height);
    for (int32_t y = rows.first; y <= rows.last; y++) {
        context_consume_work(context, nullptr, count * WORK_PER_CROSSING);
        size_t crossing_count = 0;
        for (size_t i = 0; i < count; i++) {
            grid_point a = points[i], b = points[(i + 1) % count];
            if ((a.y <= y + 0.5) != (b.y <= y + 0.5))
                crossings[crossing_count++] = get_x_at(a, b, y + 0.5);
        }
        qsort(crossings, crossing_count, sizeof *crossings, compare_doubles);
        for (size_t i = 0; i + 1 < crossing_count; i += 2)
            fill_span(
                context, grid, y,
                clip_span(ceil(crossings[i] - 0.5), floor(crossings[i + 1] - 0.5), grid->width));
    }
    context_free(context, crossings);
}

void rasterize_ellipse(parse_context *context, raw_grid *grid, grid_point centre, grid_point a,
                       grid_point b)
{
    // At `dy` below the centre, the outline is at x = slope * dy +- half_chord * sqrt(1 - (dy /
    // half_height)^2).
    double half_height = hypot(a.y, b.y), skew = a.x * a.y + b.x * b.y;
    double slope = skew / (half_height * half_height),
           half_chord = fabs(a.x * b.y - a.y * b.x) / half_height;
    double rightmost_dy = skew / hypot(a.x, b.x);
    span rows =
        get_overlapped_span(centre.y - half_height, centre.y + half_height, grid->height, false);
    for (int32_t y = rows.first; y <= rows.last; y++) {
        double ends[2];
        for (int end = 0; end < 2; end++) {
            double side = end ? 1 : -1;
            double dy = clamp(side * rightmost_dy, y - centre.y, y + 1 - centre.y);
            double width = half_chord * sqrt(fmax(0, 1 - dy * dy / (half_height * half_height)));
            ends[end] = centre.x + slope * dy + side * width;
        }
        fill_span(context, grid, y, get_overlapped_span(ends[0], ends[1], grid->width, false));
    }
}
