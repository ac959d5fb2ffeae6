#include "canvas.h"

#include <math.h>
#include <stdlib.h>

const palette_entry palette[PALETTE_SIZE] = {
    [PALETTE_WALL] = {'#', 236, {43, 47, 60}},
    [PALETTE_FLOOR] = {'.', 253, {236, 230, 214}},
    [PALETTE_LOW] = {'~', 74, {96, 165, 214}},
    [PALETTE_WEIGHTED] = {',', 151, {190, 209, 158}},
    [PALETTE_HIGH_COST] = {',', 101, {148, 142, 96}},
    [PALETTE_LOW_COST] = {',', 180, {222, 196, 150}},
    [PALETTE_PARTLY_WALL] = {'+', 246, {148, 148, 148}},
    [PALETTE_MOSTLY_WALL] = {'%', 240, {88, 88, 88}},
    [PALETTE_LINE] = {'*', 202, {240, 112, 24}},
    [PALETTE_BLOCKED_LINE] = {'x', 160, {214, 32, 48}},
    [PALETTE_START] = {'S', 34, {24, 160, 80}},
    [PALETTE_GOAL] = {'G', 129, {150, 56, 200}},
};

static const float high_cost_threshold = 3;

char maps_get_terrain_symbol(uint8_t terrain)
{
    return palette[terrain < GW_FIRST_COSTLY ? terrain : PALETTE_FLOOR].symbol;
}

static palette_index get_terrain_colour(const gw_map_def *grid, uint8_t terrain)
{
    static_assert(+PALETTE_WALL == GW_WALL && +PALETTE_FLOOR == GW_FLOOR && +PALETTE_LOW == GW_LOW,
                  "an unweighted terrain byte is its own palette index");
    if (terrain < GW_FIRST_COSTLY)
        return (palette_index)terrain;
    float cost = grid->settings.costs[terrain];
    if (cost < 1)
        return PALETTE_LOW_COST;
    return cost < high_cost_threshold ? PALETTE_WEIGHTED : PALETTE_HIGH_COST;
}

/// Returns the most frequent colour among a pixel's cells. A mix of wall and other terrain has its
/// own colours, so that downscaling hides no thin wall or passage.
static uint8_t get_pixel_colour(const gw_map_def *grid, canvas_scale scale, int32_t x, int32_t y)
{
    int32_t left = x / scale.zoom * scale.cells_x, top = y / scale.zoom * scale.cells_y;
    int32_t counts[PALETTE_SIZE] = {}, total = 0;
    palette_index dominant = PALETTE_WALL;
    for (ptrdiff_t row = top; row < top + scale.cells_y && row < grid->height; row++) {
        for (int32_t column = left; column < left + scale.cells_x && column < grid->width;
             column++) {
            palette_index colour =
                get_terrain_colour(grid, grid->cells[row * grid->width + column]);
            if (++counts[colour] > counts[dominant])
                dominant = colour;
            total++;
        }
    }
    if (counts[PALETTE_WALL] > 0 && counts[PALETTE_WALL] < total)
        return 2 * counts[PALETTE_WALL] > total ? PALETTE_MOSTLY_WALL : PALETTE_PARTLY_WALL;
    return (uint8_t)dominant;
}

/// A position in pixels.
typedef struct pixel_point {
    double x, y;
} pixel_point;

static pixel_point to_pixels(const gw_map_def *grid, canvas_scale scale, gw_point point)
{
    const gw_map_settings *settings = &grid->settings;
    double cell_size = settings->cell_size > 0 ? settings->cell_size : 1;
    return (pixel_point){(point.x - settings->origin_x) / cell_size * scale.zoom / scale.cells_x,
                         (point.y - settings->origin_y) / cell_size * scale.zoom / scale.cells_y};
}

static void draw_disc(canvas *target, pixel_point centre, int32_t radius, palette_index colour)
{
    for (int32_t dy = -radius; dy <= radius; dy++) {
        for (int32_t dx = -radius; dx <= radius; dx++) {
            double x = centre.x + dx, y = centre.y + dy;
            if (dx * dx + dy * dy <= radius * (radius + 1) && x >= 0 && x < target->width &&
                y >= 0 && y < target->height)
                target->pixels[(ptrdiff_t)y * target->width + (ptrdiff_t)x] = (uint8_t)colour;
        }
    }
}

/// Steps along the major axis, clipped to the canvas.
static void draw_segment(canvas *target, pixel_point a, pixel_point b, int32_t radius,
                         palette_index colour)
{
    bool is_steep = fabs(b.y - a.y) > fabs(b.x - a.x);
    double from = is_steep ? a.y : a.x, to = is_steep ? b.y : b.x;
    int32_t side = is_steep ? target->height : target->width;
    int32_t first = (int32_t)fmin(fmax(fmin(from, to), 0), side);
    int32_t last = (int32_t)fmax(fmin(fmax(from, to), side - 1), -1);
    for (int32_t step = first; step <= last; step++) {
        double fraction = from == to ? 0 : fmin(fmax((step + 0.5 - from) / (to - from), 0), 1);
        draw_disc(target, (pixel_point){a.x + (b.x - a.x) * fraction, a.y + (b.y - a.y) * fraction},
                  radius, colour);
    }
}

static void draw_polyline(canvas *target, const maps_picture *picture, canvas_scale scale)
{
    pixel_point start = to_pixels(picture->grid, scale, picture->points[0]), end = start;
    for (size_t i = 1; i < picture->point_count; i++) {
        pixel_point next = to_pixels(picture->grid, scale, picture->points[i]);
        draw_segment(target, end, next, scale.line_radius,
                     picture->blocked ? PALETTE_BLOCKED_LINE : PALETTE_LINE);
        end = next;
    }
    draw_disc(target, end, 4 * scale.line_radius, PALETTE_GOAL);
    draw_disc(target, start, 4 * scale.line_radius, PALETTE_START);
}

canvas canvas_render(const maps_picture *picture, canvas_scale scale)
{
    const gw_map_def *grid = picture->grid;
    canvas target = {.width = divide_rounding_up(grid->width, scale.cells_x) * scale.zoom,
                     .height = divide_rounding_up(grid->height, scale.cells_y) * scale.zoom};
    target.pixels = malloc((size_t)target.width * (size_t)target.height);
    if (!target.pixels)
        return target;
    uint8_t *next = target.pixels;
    for (int32_t y = 0; y < target.height; y++) {
        for (int32_t x = 0; x < target.width; x++)
            *next++ = get_pixel_colour(grid, scale, x, y);
    }
    if (picture->point_count)
        draw_polyline(&target, picture, scale);
    return target;
}
