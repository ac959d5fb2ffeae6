/// Searches one row of a bit plane for the next passable or blocked cell, a word at a time.
#pragma once

#include "grid/bitgrid.h"

/// The lowest column from `x` to `last` whose passability equals `passable`, or `last + 1`.
static inline int32_t gw_plane_scan_right(const gw_plane *plane, int32_t x, int32_t last, int32_t y,
                                          bool passable)
{
    for (; x <= last; x += GW_TILE) {
        uint32_t cells = (uint32_t)gw_plane_get_window(plane, x, y) ^ (passable ? 0 : UINT32_MAX);
        if (cells)
            return gw_min(x + __builtin_ctz(cells), last + 1);
    }
    return last + 1;
}

/// The highest column from `x` down to `last` whose passability equals `passable`, or `last - 1`.
/// `last` must be at least -1.
static inline int32_t gw_plane_scan_left(const gw_plane *plane, int32_t x, int32_t last, int32_t y,
                                         bool passable)
{
    for (; x >= last; x -= GW_TILE) {
        uint32_t cells = (uint32_t)gw_plane_get_window(plane, x - (GW_TILE - 1), y) ^
                         (passable ? 0 : UINT32_MAX);
        if (cells)
            return gw_max(x - __builtin_clz(cells), last - 1);
    }
    return last - 1;
}
