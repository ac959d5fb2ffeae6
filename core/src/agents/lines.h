/// Tests of lines between world positions, for the geometry of agents.
#pragma once

#include "terrain/mover_view.h"

/// Both ends must be on the map.
static inline bool gw_is_line_clear(const gw_mover_view *view, gw_point from, gw_point to)
{
    return gw_view_line_is_clear(view, gw_point_to_fixed(&view->transform, from),
                                 gw_point_to_fixed(&view->transform, to));
}

/// As `gw_is_line_clear`, where `to` may be anywhere.
static inline bool gw_can_walk_to(const gw_mover_view *view, gw_point from, gw_point to)
{
    gw_fixed end;
    return gw_locate_point(&view->transform, to, &end) &&
           gw_view_line_is_clear(view, gw_point_to_fixed(&view->transform, from), end);
}

/// Returns true only if every cell in the bounding box of `a` and `b` is passable, so that any line
/// within it is clear. For points a few cells apart, this is much cheaper than testing a line.
static inline bool gw_is_open_between(const gw_mover_view *view, gw_point a, gw_point b)
{
    constexpr int32_t MAX_SIDE = 8;
    gw_cell first, second;
    if (!gw_locate_cell(&view->transform, a, &first) ||
        !gw_locate_cell(&view->transform, b, &second))
        return false;
    gw_box box = gw_box_extend((gw_box){first, first}, second);
    if (box.high.x - box.low.x >= MAX_SIDE || box.high.y - box.low.y >= MAX_SIDE)
        return false;
    uint64_t blocked = 0;
    for (int32_t y = box.low.y; y <= box.high.y; y++)
        blocked |= ~gw_plane_get_window(&view->passable->planes[GW_BY_ROWS], box.low.x, y);
    return !(blocked & gw_low_bits(box.high.x - box.low.x + 1));
}

/// Returns the terrain cost of a clear line, in world units.
static inline double gw_measure_line(const gw_mover_view *view, gw_point from, gw_point to)
{
    const gw_grid_transform *transform = &view->transform;
    return gw_view_measure_segment(view, gw_point_to_fixed(transform, from),
                                   gw_point_to_fixed(transform, to))
               .cost *
           transform->cell_size;
}

static inline gw_point gw_interpolate(gw_point from, gw_point to, double fraction)
{
    return (gw_point){(float)(from.x + ((double)to.x - from.x) * fraction),
                      (float)(from.y + ((double)to.y - from.y) * fraction)};
}
