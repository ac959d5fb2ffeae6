/// Maps raw values to terrain bytes, and applies `transpose` and `flip_y`.
#include "raw_grid.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { CACHE_SLOTS = 1024, MAX_COUNTED_VALUES = 16, TRANSPOSE_BAND = 32 };

typedef struct terrain_mapper {
    parse_context *context;
    const raw_grid *grid;
    const read_settings *settings;
    const default_rule *fallback; ///< Null if the settings replace it.
    unlisted_rule unlisted;
    bool has_unlisted;
    cell_value first_unlisted;
} terrain_mapper;

/// Appends the first MAX_COUNTED_VALUES distinct values of `grid`, each with its cell count.
static void count_values(const raw_grid *grid, string_builder *histogram)
{
    cell_value values[MAX_COUNTED_VALUES];
    size_t counts[MAX_COUNTED_VALUES + 1] = {};
    size_t value_count = 0;
    for (size_t i = 0; i < raw_grid_count_cells(grid); i++) {
        if (grid->values[i] == VALUE_BLOCKED)
            continue;
        size_t slot = 0;
        while (slot < value_count && values[slot] != grid->values[i])
            slot++;
        if (slot == value_count && value_count < MAX_COUNTED_VALUES)
            values[value_count++] = grid->values[i];
        counts[slot]++;
    }
    for (size_t slot = 0; slot < value_count; slot++) {
        string_append(histogram, "%s", slot ? ", " : "");
        value_describe(values[slot], histogram);
        string_append(histogram, " (%zu)", counts[slot]);
    }
    if (counts[MAX_COUNTED_VALUES])
        string_append(histogram, ", others (%zu)", counts[MAX_COUNTED_VALUES]);
}

[[noreturn]] static void reject_value(const terrain_mapper *mapper, cell_value value)
{
    string_builder cause = {};
    if (mapper->grid->selection.length)
        string_append(&cause, "%s: ", mapper->grid->selection.text);
    string_append(&cause, "no setting gives the value ");
    value_describe(value, &cause);
    string_append(&cause,
                  " a terrain: list every floor in walkable= or every wall in blocked=, or add it "
                  "to low= or cost=. Values (cells): ");
    count_values(mapper->grid, &cause);
    context_fail(mapper->context, mapper->grid->location, "%s", cause.text);
}

static uint8_t get_terrain(terrain_mapper *mapper, cell_value value)
{
    if (value == VALUE_BLOCKED)
        return GW_WALL;
    const value_range *range = value_set_find(&mapper->settings->override_values, value);
    if (range || (range = value_set_find(&mapper->settings->base_values, value)))
        return range->terrain;
    for (size_t i = 0; mapper->fallback && i < mapper->fallback->range_count; i++) {
        range = &mapper->fallback->ranges[i];
        if (value >= range->first && value <= range->last)
            return range->terrain;
    }
    if (!mapper->has_unlisted)
        mapper->first_unlisted = value;
    mapper->has_unlisted = true;
    // If the lists contain only numbers, a character is a typing error, not an unlisted value.
    if (mapper->unlisted == UNLISTED_REJECTED ||
        (value_is_character(value) && !mapper->settings->lists_characters) ||
        (mapper->unlisted == UNLISTED_WALL_IF_UNIQUE && value != mapper->first_unlisted))
        reject_value(mapper, value);
    return mapper->unlisted == UNLISTED_FLOOR ? GW_FLOOR : GW_WALL;
}

static void map_values(terrain_mapper *mapper, uint8_t *cells)
{
    // A grid has few distinct values, so each is looked up about once.
    cell_value cached_values[CACHE_SLOTS];
    uint8_t cached_terrains[CACHE_SLOTS] = {};
    for (int32_t slot = 0; slot < CACHE_SLOTS; slot++)
        cached_values[slot] = slot + 1; // Hashes to another slot, so it never matches.

    const cell_value *values = mapper->grid->values;
    for (size_t i = 0, count = raw_grid_count_cells(mapper->grid); i < count; i++) {
        uint32_t slot = (uint32_t)values[i] % CACHE_SLOTS;
        if (cached_values[slot] != values[i]) {
            cached_terrains[slot] = get_terrain(mapper, values[i]);
            cached_values[slot] = values[i];
        }
        cells[i] = cached_terrains[slot];
    }
}

/// Orders terrains for merging: wall, low, weighted floor by cost, and then plain floor.
static float get_restriction(const gw_map_settings *map, uint8_t terrain)
{
    if (terrain == GW_WALL || terrain == GW_LOW)
        return terrain == GW_WALL ? INFINITY : FLT_MAX;
    return terrain == GW_FLOOR ? 0 : map->costs[terrain];
}

static terrain_mapper create_mapper(parse_context *context, const raw_grid *grid,
                                    const read_settings *settings)
{
    terrain_mapper mapper = {
        .context = context, .grid = grid, .settings = settings, .unlisted = UNLISTED_REJECTED};
    if (settings->lists_walkable != settings->lists_blocked) {
        mapper.unlisted = settings->lists_walkable ? UNLISTED_WALL : UNLISTED_FLOOR;
    } else if (!settings->lists_walkable) {
        mapper.fallback = grid->rule;
        mapper.unlisted = grid->rule->unlisted;
    }
    return mapper;
}

void raw_grid_merge_layer(parse_context *context, raw_grid *grid, const read_settings *settings)
{
    terrain_mapper mapper = create_mapper(context, grid, settings);
    size_t cell_count = raw_grid_count_cells(grid);
    uint8_t *cells = context_resize(context, nullptr, cell_count), *previous = grid->merged_terrain;
    map_values(&mapper, cells);
    for (size_t i = 0; previous && i < cell_count; i++) {
        if (get_restriction(&settings->map, previous[i]) >
            get_restriction(&settings->map, cells[i]))
            cells[i] = previous[i];
    }
    context_free(context, previous);
    grid->merged_terrain = cells;
}

static uint64_t count_walkable(const uint8_t *cells, size_t cell_count)
{
    uint64_t walkable_count = 0;
    for (size_t i = 0; i < cell_count; i++)
        walkable_count += cells[i] != GW_WALL && cells[i] != GW_LOW;
    return walkable_count;
}

static uint8_t *transpose_cells(parse_context *context, uint8_t *cells, size_t width, size_t height)
{
    uint8_t *transposed = context_resize(context, nullptr, width * height);
    // Each band of rows fits in the CPU cache.
    for (size_t top = 0; top < height; top += TRANSPOSE_BAND) {
        for (size_t x = 0; x < width; x++) {
            for (size_t y = top; y < height && y < top + TRANSPOSE_BAND; y++)
                transposed[x * height + y] = cells[y * width + x];
        }
    }
    context_free(context, cells);
    return transposed;
}

static void flip_rows(uint8_t *cells, size_t width, size_t height)
{
    uint8_t row_buffer[GW_MAX_SIDE];
    for (size_t y = 0; y < height / 2; y++) {
        uint8_t *top = cells + y * width, *bottom = cells + (height - 1 - y) * width;
        memcpy(row_buffer, top, width);
        memcpy(top, bottom, width);
        memcpy(bottom, row_buffer, width);
    }
}

static void describe_rule(const terrain_mapper *mapper, maps_report *report)
{
    const read_settings *settings = mapper->settings;
    string_builder text = {};
    if (mapper->grid->selection.length)
        string_append(&text, "%s: ", mapper->grid->selection.text);
    if (mapper->fallback)
        string_append(&text, "%s%s", mapper->fallback->summary,
                      settings->value_lists.length ? ", but " : "");
    string_append(&text, "%s", settings->value_lists.text);
    if (!mapper->fallback && mapper->unlisted != UNLISTED_REJECTED)
        string_append(&text, ", the rest is %s",
                      mapper->unlisted == UNLISTED_WALL ? "wall" : "floor");
    string_append(&text, "%s%s", settings->transpose ? "; transposed" : "",
                  settings->flip_y ? "; y flipped" : "");
    string_copy_sanitized(&text, report->rule, sizeof report->rule);
}

/// Keeps tile 0,0 of an infinite map at the origin, wherever its chunks lie.
static void shift_origin(const raw_grid *grid, const read_settings *settings, gw_map_def *def)
{
    gw_cell first = settings->transpose ? (gw_cell){grid->first.y, grid->first.x} : grid->first;
    if (settings->flip_y)
        first.y = -first.y - def->height;
    def->settings.origin_x += first.x * def->settings.cell_size;
    def->settings.origin_y += first.y * def->settings.cell_size;
}

void raw_grid_map_terrain(parse_context *context, raw_grid *grid, const read_settings *settings,
                          maps_grid *result)
{
    raw_grid_merge_layer(context, grid, settings);
    uint8_t *cells = grid->merged_terrain;
    result->report.walkable = count_walkable(cells, raw_grid_count_cells(grid));
    result->report.walkable_fraction =
        (double)result->report.walkable / (double)raw_grid_count_cells(grid);
    terrain_mapper mapper = create_mapper(context, grid, settings);
    describe_rule(&mapper, &result->report);

    gw_map_def def = {grid->width, grid->height, nullptr, settings->map, context->allocator};
    if (settings->transpose) {
        cells = transpose_cells(context, cells, (size_t)grid->width, (size_t)grid->height);
        def.width = grid->height;
        def.height = grid->width;
    }
    if (settings->flip_y)
        flip_rows(cells, (size_t)def.width, (size_t)def.height);
    if (grid->is_infinite)
        shift_origin(grid, settings, &def);
    context_detach_block(cells);
    def.cells = cells;
    result->def = def;
}
