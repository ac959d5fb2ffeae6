/// The grid of values that every reader produces, and its mapping to terrain.
#pragma once

#include "settings.h"

/// The terrain of a value that is in no list.
typedef enum unlisted_rule {
    UNLISTED_REJECTED,
    UNLISTED_FLOOR,
    UNLISTED_WALL,
    UNLISTED_WALL_IF_UNIQUE, ///< Rejected if there are two such values: one may not be a wall.
} unlisted_rule;

/// The terrains of a format's values if the settings have neither `walkable` nor `blocked`.
typedef struct default_rule {
    const char *summary;
    unlisted_rule unlisted;
    size_t range_count;
    value_range ranges[8];
} default_rule;

/// For layers, where 0 is an empty cell.
extern const default_rule any_tile_blocks, one_tile_blocks;

/// For plain grids.
extern const default_rule zero_is_wall;

/// Initialize it to zero.
typedef struct raw_grid {
    int32_t width, height;
    cell_value *values;
    size_t capacity;
    const default_rule *rule;
    string_builder selection; ///< For the report: which part of the file was read.
    const char *location;     ///< The start of that part, or null.
    bool is_infinite;         ///< Its first cell is `first`, not 0,0.
    gw_cell first;
    uint8_t *merged_terrain; ///< The terrain of the layers merged so far, or null.
} raw_grid;

static inline size_t raw_grid_count_cells(const raw_grid *grid)
{
    return (size_t)grid->width * (size_t)grid->height;
}

/// Fails unless `width` and `height` are from 1 to GW_MAX_SIDE.
void raw_grid_check_size(parse_context *context, const char *location, int64_t width,
                         int64_t height);

/// Fails if the layer or tileset `name` has a pixel offset `x`,`y` and `ignore_offset` is not set.
/// Some games apply the offset to collision, and others only to rendering.
void raw_grid_check_offset(parse_context *context, const read_settings *settings,
                           const char *location, const char *name, double x, double y);

/// Checks the size, and allocates zeroed values.
void raw_grid_create(parse_context *context, raw_grid *grid, const char *location, int64_t width,
                     int64_t height);

/// Appends a row. Fails if `count` differs from the length of the first row.
void raw_grid_add_row(parse_context *context, raw_grid *grid, const char *location,
                      const cell_value *row, size_t count);

/// Maps `grid->values` to terrain and merges it into `grid->merged_terrain`, so that the reader can
/// replace the values with the next layer's. Each cell keeps its most restrictive terrain.
void raw_grid_merge_layer(parse_context *context, raw_grid *grid, const read_settings *settings);

/// Merges the last layer, applies the settings, and fills in all of `result` but the format's name.
void raw_grid_map_terrain(parse_context *context, raw_grid *grid, const read_settings *settings,
                          maps_grid *result);
