#include "settings.h"

#include "setting_syntax.h"

#include <float.h>
#include <string.h>
#include <strings.h>

static bool parse_number(const char *text, double *number)
{
    return text && parse_double(text, text + strlen(text), number);
}

static bool parse_bounded_integer(const char *text, int64_t min, int64_t max, int64_t *number)
{
    return parse_integer(text, text + strlen(text), number) && *number >= min && *number <= max;
}

/// Returns the index of `text` in the null-terminated `words`, ignoring case, or -1.
static int find_word(const char *text, const char *const *words)
{
    for (int index = 0; words[index]; index++) {
        if (strcasecmp(text, words[index]) == 0)
            return index;
    }
    return -1;
}

static bool parse_boolean(const char *text, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes",  "off",
                                        "on",    "0",    "1",  nullptr};
    int index = find_word(text, words);
    *value = index % 2 == 1;
    return index >= 0;
}

static bool parse_value_list(parse_context *context, value_set *set, char *list, uint8_t terrain)
{
    size_t initial_count = set->count;
    for (const char *item = nullptr; (item = setting_next_item(&list));) {
        value_range range = {.terrain = terrain};
        if (setting_parse_range(item, &range)) {
            value_set_add(context, set, range);
            continue;
        }
        if (!setting_is_character_run(item))
            return false;
        while (*item) {
            range.first = range.last = value_decode_character(&item);
            value_set_add(context, set, range);
        }
    }
    return set->count > initial_count;
}

/// A single value that is a valid weighted terrain byte maps to itself, so that a caller who edits
/// cells can use the file's numbers. Any other range gets the highest byte that is free or that has
/// the same cost.
static uint8_t assign_terrain_byte(parse_context *context, float *costs, value_range range,
                                   float cost)
{
    if (cost == 1)
        return GW_FLOOR;
    int terrain = range.first;
    bool is_byte =
        terrain == range.last && terrain >= GW_FIRST_COSTLY && terrain < GW_TERRAIN_COUNT;
    if (!is_byte || (costs[terrain] != 0 && costs[terrain] != cost)) {
        terrain = GW_TERRAIN_COUNT - 1;
        while (terrain >= GW_FIRST_COSTLY && costs[terrain] != 0 && costs[terrain] != cost)
            terrain--;
    }
    if (terrain < GW_FIRST_COSTLY)
        context_fail(context, nullptr, "cost has more than the limit of %d different costs",
                     GW_TERRAIN_COUNT - GW_FIRST_COSTLY);
    costs[terrain] = cost;
    return (uint8_t)terrain;
}

static bool parse_costs(parse_context *context, read_settings *settings, char *value)
{
    size_t initial_count = settings->override_values.count;
    for (char *item = nullptr; (item = setting_next_item(&value));) {
        char *colon = strrchr(item, ':');
        if (!colon)
            return false;
        *colon = '\0';
        value_range range = {};
        double cost = 0;
        if (!setting_parse_range(setting_unquote(item), &range) ||
            !parse_number(setting_unquote(colon + 1), &cost) || cost > GW_MAX_TERRAIN_COST ||
            cost < 0 || (float)cost < GW_MIN_TERRAIN_COST)
            return false;
        range.terrain = assign_terrain_byte(context, settings->map.costs, range, (float)cost);
        value_set_add(context, &settings->override_values, range);
    }
    return settings->override_values.count > initial_count;
}

static bool parse_origin(char *value, gw_map_settings *map)
{
    return parse_number(setting_next_item(&value), &map->origin_x) &&
           parse_number(setting_next_item(&value), &map->origin_y) && !setting_next_item(&value);
}

static bool parse_max_range(const char *value, float *max_range)
{
    double range = 0;
    if (!parse_number(value, &range) || range < FLT_MIN || range > FLT_MAX)
        return false;
    *max_range = (float)range;
    return true;
}

static bool parse_indexed_mover(const char *item, gw_map_settings *map)
{
    bool flies = strncasecmp(item, "fly", 3) == 0;
    int64_t size = 0;
    if ((!flies && strncasecmp(item, "walk", 4) != 0) ||
        !parse_bounded_integer(item + (flies ? 3 : 4), 1, GW_MAX_MOVER_SIZE, &size))
        return false;
    *(flies ? &map->index_flyers : &map->index_walkers) |= (uint16_t)(1U << (size - 1));
    return true;
}

static bool parse_indexed_diagonals(const char *item, gw_map_settings *map)
{
    static const char *const words[] = {[GW_DIAGONALS_STRICT] = "strict",
                                        [GW_DIAGONALS_NONE] = "none",
                                        [GW_DIAGONALS_ONE_SIDE] = "one_side",
                                        [GW_DIAGONALS_ALWAYS] = "always",
                                        nullptr};
    int diagonals = find_word(item, words);
    if (diagonals >= 0)
        map->index_diagonals |= (uint8_t)(1U << diagonals);
    return diagonals >= 0;
}

static bool parse_index(char *value, gw_map_settings *map)
{
    bool is_enabled = true;
    if (parse_boolean(value, &is_enabled)) {
        map->index_off = !is_enabled;
        return true;
    }
    size_t item_count = 0;
    for (const char *item = nullptr; (item = setting_next_item(&value)); item_count++) {
        if (!parse_indexed_diagonals(item, map) && !parse_indexed_mover(item, map))
            return false;
    }
    return item_count > 0;
}

static bool parse_layer(parse_context *context, read_settings *settings, const char *name)
{
    if (settings->layer_count == MAX_SELECTED_LAYERS)
        context_fail(context, nullptr, "layer is set more than the limit of %d times",
                     MAX_SELECTED_LAYERS);
    settings->layers[settings->layer_count++] = name;
    return *name;
}

static bool parse_mask(const char *value, png_mask *mask)
{
    *mask = strcasecmp(value, "alpha") == 0 ? MASK_ALPHA : MASK_BRIGHTNESS;
    return *mask == MASK_ALPHA || strcasecmp(value, "brightness") == 0;
}

typedef enum setting_id {
    CELL_SIZE,
    ORIGIN,
    MAX_RANGE,
    INDEX,
    WALKABLE,
    BLOCKED,
    LOW,
    COST,
    LAYER,
    PROPERTY,
    SHAPES,
    OBJECTS,
    LEVEL,
    MASK,
    WIDTH,
    HEIGHT,
    HEADER_BYTES,
    TRANSPOSE,
    FLIP_Y,
    IGNORE_OFFSET,
    SETTING_COUNT,
} setting_id;

typedef enum setting_kind {
    SETTING_SINGLE,
    SETTING_BOOLEAN, ///< Its name alone means true.
    SETTING_REPEATED,
    SETTING_VALUE_LIST, ///< Repeated, and maps values to terrain.
} setting_kind;

#define LIST_SYNTAX "a comma-separated list of numbers, characters or ranges"
#define BOOLEAN_SYNTAX "true or false"
#define SIDE_SYNTAX "an integer from 1 to 8192"
static_assert(GW_MAX_SIDE == 8192);

static const struct {
    maps_setting help;
    const char *syntax;
    setting_kind kind;
    unsigned families; ///< The format families that it applies to. 0 means all.
} setting_table[SETTING_COUNT] = {
    [CELL_SIZE] = {{"cell_size", "0.5", "world units along a cell's side"},
                   .syntax = "a number above 0"},
    [ORIGIN] = {{"origin", "-0.5,-0.5", "where cell 0,0 has its lowest corner"},
                .syntax = "two numbers"},
    [MAX_RANGE] = {{"max_range", "100", "the default range of barrier checks"},
                   .syntax = "a number above 0"},
    [INDEX] = {{"index", "walk2,fly1", "further movers and diagonal rules to index, or off"},
               .syntax = "on, off, or a list of movers (walk1 to walk16, fly1 to fly16) and "
                         "diagonal rules (none, one_side, always)"},
    [WALKABLE] = {{"walkable", "0,10-20", "the values that are floor"},
                  .syntax = LIST_SYNTAX,
                  .kind = SETTING_VALUE_LIST},
    [BLOCKED] = {{"blocked", "1,3", "the values that are wall"},
                 .syntax = LIST_SYNTAX,
                 .kind = SETTING_VALUE_LIST},
    [LOW] = {{"low", "2,4", "the values that stop walkers, not flyers"},
             .syntax = LIST_SYNTAX,
             .kind = SETTING_VALUE_LIST},
    [COST] = {{"cost", "3:1.5,4:3", "the values that are weighted floor"},
              .syntax = "VALUE:COST pairs with costs from 0.1 to 1000",
              .kind = SETTING_VALUE_LIST},
    [LAYER] = {{"layer", "Collision", "a Tiled or LDtk layer, by name or group/path; repeatable"},
               .syntax = "a name",
               .kind = SETTING_REPEATED,
               .families = FAMILY_TILED | FAMILY_LDTK},
    [PROPERTY] = {{"property", "collides", "Tiled tiles with NAME true, or NAME=VALUE, are wall"},
                  .syntax = "NAME or NAME=VALUE",
                  .families = FAMILY_TILED},
    [SHAPES] = {{"shapes", "true", "Tiled tiles with a collision shape are wall"},
                .syntax = BOOLEAN_SYNTAX,
                .kind = SETTING_BOOLEAN,
                .families = FAMILY_TILED},
    [OBJECTS] = {{"objects", "wall", "Tiled objects that are wall, by layer, class or name"},
                 .syntax = "names",
                 .families = FAMILY_TILED},
    [LEVEL] = {{"level", "Level_0", "an LDtk level, or a map of an rAthena map cache"},
               .syntax = "a name",
               .families = FAMILY_LDTK | FAMILY_MAP_CACHE},
    [MASK] = {{"mask", "alpha", "brightness or alpha: light or transparent pixels are floor"},
              .syntax = "brightness or alpha",
              .families = FAMILY_PNG},
    [WIDTH] = {{"width", "256", "cells per row of a raw file with one byte per cell"},
               .syntax = SIDE_SYNTAX},
    [HEIGHT] = {{"height", "256", "rows of a raw file"}, .syntax = SIDE_SYNTAX},
    [HEADER_BYTES] = {{"header_bytes", "8", "bytes before the first cell of a raw file"},
                      .syntax = "an integer from 0 to the size of the file"},
    [TRANSPOSE] = {{"transpose", "true", "the file's rows are columns"},
                   .syntax = BOOLEAN_SYNTAX,
                   .kind = SETTING_BOOLEAN},
    [FLIP_Y] = {{"flip_y", "true", "the file's last row is row 0"},
                .syntax = BOOLEAN_SYNTAX,
                .kind = SETTING_BOOLEAN},
    [IGNORE_OFFSET] = {{"ignore_offset", "true", "ignore the pixel offsets of layers and tilesets"},
                       .syntax = BOOLEAN_SYNTAX,
                       .kind = SETTING_BOOLEAN,
                       .families = FAMILY_TILED | FAMILY_LDTK},
};

static bool parse_setting_value(parse_context *context, read_settings *settings, setting_id id,
                                char *value)
{
    switch (id) {
    case CELL_SIZE:
        return parse_number(value, &settings->map.cell_size) && settings->map.cell_size > 0;
    case ORIGIN:
        return parse_origin(value, &settings->map);
    case MAX_RANGE:
        return parse_max_range(value, &settings->map.max_range);
    case INDEX:
        return parse_index(value, &settings->map);
    case WALKABLE:
        return parse_value_list(context, &settings->base_values, value, GW_FLOOR);
    case BLOCKED:
        return parse_value_list(context, &settings->base_values, value, GW_WALL);
    case LOW:
        return parse_value_list(context, &settings->override_values, value, GW_LOW);
    case COST:
        return parse_costs(context, settings, value);
    case LAYER:
        return parse_layer(context, settings, value);
    case PROPERTY:
        return *(settings->property = value);
    case SHAPES:
        return parse_boolean(value, &settings->shapes);
    case OBJECTS:
        return *(settings->objects = value);
    case LEVEL:
        return *(settings->level = value);
    case MASK:
        return parse_mask(value, &settings->mask);
    case WIDTH:
        return parse_bounded_integer(value, 1, GW_MAX_SIDE, &settings->width);
    case HEIGHT:
        return parse_bounded_integer(value, 1, GW_MAX_SIDE, &settings->height);
    case HEADER_BYTES:
        return parse_bounded_integer(value, 0, MAPS_MAX_FILE_BYTES, &settings->header_bytes);
    case TRANSPOSE:
        return parse_boolean(value, &settings->transpose);
    case FLIP_Y:
        return parse_boolean(value, &settings->flip_y);
    default:
        return parse_boolean(value, &settings->ignore_offset);
    }
}

const maps_setting *maps_get_setting(size_t index)
{
    return index < SETTING_COUNT ? &setting_table[index].help : nullptr;
}

static setting_id find_setting(parse_context *context, const char *name, const char *location)
{
    string_builder names = {};
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        if (strcasecmp(name, setting_table[id].help.name) == 0)
            return id;
        string_append(&names, "%s%s", id ? ", " : "", setting_table[id].help.name);
    }
    context_fail(context, location, "there is no setting \"%.100s\"; the settings are %s", name,
                 names.text);
}

static bool is_given(const read_settings *settings, setting_id id)
{
    return settings->given_mask >> id & 1;
}

void read_settings_add(parse_context *context, read_settings *settings, const char *setting,
                       const char *location)
{
    if (strlen(setting) > MAX_SETTING_BYTES)
        context_fail(context, location, "a setting is longer than the limit of %d bytes",
                     MAX_SETTING_BYTES);
    char *value = context_format_string(context, "%s", setting);
    setting_id id = find_setting(context, setting_unquote(strsep(&value, "=")), location);
    const maps_setting *help = &setting_table[id].help;
    setting_kind kind = setting_table[id].kind;
    if (is_given(settings, id) && (kind == SETTING_SINGLE || kind == SETTING_BOOLEAN))
        context_fail(context, location, "%s is set twice", help->name);
    settings->given_mask |= 1U << id;

    value = value ? setting_unquote(value)
                  : context_format_string(context, "%s", kind == SETTING_BOOLEAN ? "true" : "");
    if (kind == SETTING_VALUE_LIST)
        string_append(&settings->value_lists, "%s%s=%s", settings->value_lists.length ? " " : "",
                      help->name, value);
    if (!parse_setting_value(context, settings, id, value))
        context_fail(context, location, "cannot use \"%.200s\": %s takes %s, as in %s=%s", setting,
                     help->name, setting_table[id].syntax, help->name, help->example);
}

static bool has_characters(const value_set *sorted_set)
{
    return sorted_set->count && value_is_character(sorted_set->ranges[0].first);
}

void read_settings_finalize(parse_context *context, read_settings *settings)
{
    value_set_finalize(context, &settings->base_values);
    value_set_finalize(context, &settings->override_values);
    settings->lists_walkable = is_given(settings, WALKABLE);
    settings->lists_blocked = is_given(settings, BLOCKED);
    settings->lists_characters =
        has_characters(&settings->base_values) || has_characters(&settings->override_values);
    if (settings->map.cell_size == 0)
        settings->map.cell_size = 1;
    settings->is_raw = settings->width || settings->height || is_given(settings, HEADER_BYTES);
    if (settings->is_raw && !(settings->width && settings->height))
        context_fail(context, nullptr, "a raw file needs both width= and height=");
}

void read_settings_check_format(parse_context *context, const read_settings *settings,
                                format_family family, const char *format_name)
{
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        unsigned families = setting_table[id].families;
        if (is_given(settings, id) && families && !(families & family))
            context_fail(context, nullptr, "the setting %s does not apply to this format (%s)",
                         setting_table[id].help.name, format_name);
    }
}

bool read_settings_has_value(const read_settings *settings, cell_value value)
{
    return value_set_find(&settings->base_values, value) ||
           value_set_find(&settings->override_values, value);
}
