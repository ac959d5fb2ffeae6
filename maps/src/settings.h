/// A map's settings, parsed from "name=value" text.
#pragma once

#include "cell_value.h"

enum { MAX_SETTING_BYTES = 1 << 16, MAX_SELECTED_LAYERS = 64 };

/// Bit flags for the groups of formats that accept the same settings.
typedef enum format_family {
    FAMILY_GRID = 1 << 0,
    FAMILY_TILED = 1 << 1,
    FAMILY_LDTK = 1 << 2,
    FAMILY_PNG = 1 << 3,
    FAMILY_MAP_CACHE = 1 << 4,
} format_family;

typedef enum png_mask { MASK_UNSET, MASK_BRIGHTNESS, MASK_ALPHA } png_mask;

/// Initialize it to zero.
typedef struct read_settings {
    gw_map_settings map;       ///< Has the costs of the terrain bytes in `override_values`.
    value_set base_values;     ///< From `walkable` and `blocked`.
    value_set override_values; ///< From `low` and `cost`, which take precedence.
    bool lists_walkable, lists_blocked, lists_characters;
    string_builder value_lists; ///< The text of those four settings, for the report.
    const char *layers[MAX_SELECTED_LAYERS];
    size_t layer_count;
    const char *property, *objects, *level;
    png_mask mask;
    bool is_raw; ///< `width` and `height` are set.
    int64_t width, height, header_bytes;
    bool shapes, transpose, flip_y, ignore_offset;
    uint32_t given_mask; ///< One bit per row of the settings table.
} read_settings;

/// Parses one "name=value". `location` is its position in a source file, or null.
void read_settings_add(parse_context *context, read_settings *settings, const char *setting,
                       const char *location);

/// Checks the settings against each other. Call it after the last `read_settings_add`.
void read_settings_finalize(parse_context *context, read_settings *settings);

/// Fails if a given setting does not apply to `family`.
void read_settings_check_format(parse_context *context, const read_settings *settings,
                                format_family family, const char *format_name);

/// Returns true if `walkable`, `blocked`, `low` or `cost` lists `value`.
bool read_settings_has_value(const read_settings *settings, cell_value value);
