/// Sets the cells that a shape overlaps to VALUE_BLOCKED. A shape that only touches a cell's
/// boundary does not overlap it.
#pragma once

#include "raw_grid.h"

/// In cells, from the grid's corner.
typedef struct grid_point {
    double x, y;
} grid_point;

/// An open polyline, or one point. On a cell boundary it blocks the cells to the right or below.
void rasterize_polyline(parse_context *context, raw_grid *grid, const grid_point *points,
                        size_t count);

void rasterize_polygon(parse_context *context, raw_grid *grid, const grid_point *points,
                       size_t count);

/// The ellipse `centre + a cos t + b sin t` and its interior. Its area must not be zero.
void rasterize_ellipse(parse_context *context, raw_grid *grid, grid_point centre, grid_point a,
                       grid_point b);
