/// Finds the convex wall corners that are visible from a point, in exact arithmetic: the successors
/// of a node in a visibility graph.
#pragma once

#include "terrain/mover_view.h"

/// Binary digits of a cell in a `gw_exact_point`. Finer than the float coordinates that it holds.
constexpr int GW_EXACT_BITS = 30;
constexpr int64_t GW_EXACT_CELL = INT64_C(1) << GW_EXACT_BITS;

/// A position or a vector on a mover's grid. A position is a grid vertex or strictly inside a cell.
typedef struct gw_exact_point {
    int64_t x, y;
} gw_exact_point;

/// A range of directions in one quadrant, mirrored so that no component is negative. `low` is the
/// direction nearer to the y axis.
typedef struct gw_angle_range {
    gw_exact_point low, high;
} gw_angle_range;

constexpr gw_angle_range GW_FULL_QUADRANT = {{0, 1}, {1, 0}};

/// The directions in which a taut route can leave `apex`.
typedef struct gw_wedge {
    gw_exact_point apex;
    gw_cell signs; ///< The quadrant: 1 or -1 on each axis.
    gw_angle_range range;
} gw_wedge;

typedef struct gw_corner_scan {
    gw_search *search;
    const gw_mover_view *view;
    gw_exact_point goal;
    /// Receives the wedge of each visible corner. Returns false if it is out of memory.
    bool (*visit)(void *context, const gw_wedge *corner);
    void *context;
} gw_corner_scan;

/// In cells.
static inline double gw_get_exact_distance(gw_exact_point a, gw_exact_point b)
{
    return gw_length((double)(b.x - a.x), (double)(b.y - a.y)) / (double)GW_EXACT_CELL;
}

/// Visits the corners in `wedge`, and may skip those through which the goal is more than
/// `max_length` cells from the apex. GW_FOUND as soon as the goal is visible; GW_OK; or an error.
gw_status gw_scan_wedge(const gw_corner_scan *scan, const gw_wedge *wedge, double max_length);
