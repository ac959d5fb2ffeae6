/// An indexed-colour image of a grid, shared by the text and PNG renderers.
#pragma once

#include <gridwalk/maps/picture.h>

typedef enum palette_index {
    PALETTE_WALL,
    PALETTE_FLOOR,
    PALETTE_LOW,
    PALETTE_WEIGHTED,
    PALETTE_HIGH_COST,
    PALETTE_LOW_COST,
    PALETTE_PARTLY_WALL,
    PALETTE_MOSTLY_WALL,
    PALETTE_LINE,
    PALETTE_BLOCKED_LINE,
    PALETTE_START,
    PALETTE_GOAL,
    PALETTE_SIZE,
} palette_index;

typedef struct palette_entry {
    char symbol;
    uint8_t terminal_colour; ///< An index into xterm's 256 colours.
    uint8_t rgb[3];
} palette_entry;

extern const palette_entry palette[PALETTE_SIZE];

/// Either a cell is `zoom` pixels per side, or a pixel covers `cells_x` by `cells_y` cells. The
/// unused factors are 1.
typedef struct canvas_scale {
    int32_t zoom, cells_x, cells_y;
    int32_t line_radius; ///< In pixels. 0 draws the polyline one pixel wide.
} canvas_scale;

typedef struct canvas {
    int32_t width, height;
    uint8_t *pixels; ///< Palette indexes, which the caller frees. Null if out of memory.
} canvas;

[[nodiscard]] canvas canvas_render(const maps_picture *picture, canvas_scale scale);

static inline int32_t divide_rounding_up(int32_t dividend, int32_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}
