#include "raw_grid.h"

#include <inttypes.h>
#include <string.h>

const default_rule any_tile_blocks = {"any tile blocks", UNLISTED_WALL, 1, {{0, 0, GW_FLOOR}}};

const default_rule one_tile_blocks = {
    "its one kind of tile blocks", UNLISTED_WALL_IF_UNIQUE, 1, {{0, 0, GW_FLOOR}}};

const default_rule zero_is_wall = {"0 is wall, 1 is floor, 2 is low",
                                   UNLISTED_REJECTED,
                                   3,
                                   {{0, 0, GW_WALL}, {1, 1, GW_FLOOR}, {2, 2, GW_LOW}}};

void raw_grid_check_size(parse_context *context, const char *location, int64_t width,
                         int64_t height)
{
    if (width < 1 || height < 1 || width > GW_MAX_SIDE || height > GW_MAX_SIDE)
        context_fail(context, location, "the grid is %" PRId64 " x %" PRId64 ", but %s", width,
                     height, gw_status_message(GW_BAD_MAP_SIZE));
}

void raw_grid_check_offset(parse_context *context, const read_settings *settings,
                           const char *location, const char *name, double x, double y)
{
    if ((x != 0 || y != 0) && !settings->ignore_offset)
        context_fail(context, location,
                     "\"%.100s\" has an offset of %g,%g pixels: clear it in the editor, or add "
                     "ignore_offset=true to read its tiles unshifted (origin= moves a whole map)",
                     name, x, y);
}

void raw_grid_create(parse_context *context, raw_grid *grid, const char *location, int64_t width,
                     int64_t height)
{
    raw_grid_check_size(context, location, width, height);
    grid->width = (int32_t)width;
    grid->height = (int32_t)height;
    grid->values = context_allocate(context, (size_t)(width * height), sizeof *grid->values);
}

void raw_grid_add_row(parse_context *context, raw_grid *grid, const char *location,
                      const cell_value *row, size_t count)
{
    bool may_follow_size_line = grid->height == 1 && grid->width <= 2 && count > 2;
    if (grid->height && count != (size_t)grid->width)
        context_fail(context, location, "this row has %zu cells, but the first has %d%s", count,
                     grid->width,
                     may_follow_size_line ? "; if that line gives the size, remove it" : "");
    raw_grid_check_size(context, location, (int64_t)count, grid->height + 1);
    size_t value_count = count * (size_t)grid->height;
    grid->values = context_grow_array(context, grid->values, &grid->capacity, value_count + count,
                                      sizeof *row);
    memcpy(grid->values + value_count, row, count * sizeof *row);
    grid->width = (int32_t)count;
    grid->height++;
}
