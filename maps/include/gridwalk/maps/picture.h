/// Renders a grid, with a path or a line over it. Row 0 is at the top.
#pragma once

#include <gridwalk/maps/read.h>
#include <stdio.h>

typedef struct maps_picture {
    /// Its `cell_size` and origin convert `points` to cells.
    const gw_map_def *grid;
    const gw_point *points; ///< A polyline in world units, or null. It may leave the map.
    size_t point_count;
    bool blocked; ///< Draws the polyline as one that is blocked.
} maps_picture;

/// Returns '#' for wall, '~' for low and '.' for any floor.
char maps_get_terrain_symbol(uint8_t terrain);

/// The maximum size of a text picture. A larger grid is downscaled to fit.
typedef struct maps_terminal {
    int32_t columns, rows; ///< Default 100 by 50.
    bool colour;           ///< Coloured half blocks, by ANSI escapes and UTF-8. Otherwise ASCII.
} maps_terminal;

/// Prints the picture, followed by its scale if it was downscaled. In ASCII, terrain has its symbol
/// and weighted floor is ','; the polyline is '*' ('x' if blocked), from 'S' to 'G'. Returns false
/// if out of memory.
[[nodiscard]] bool maps_picture_print(const maps_picture *picture, maps_terminal terminal,
                                      FILE *stream);

/// Writes a PNG file, with a small grid enlarged to about a thousand pixels a side.
[[nodiscard]] bool maps_picture_save(const maps_picture *picture, const char *path,
                                     maps_error *error);
