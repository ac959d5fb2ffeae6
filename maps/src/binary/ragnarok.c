/// Ragnarok Online's `.gat` files, and rAthena's `map_cache.dat`, which archives their cell types.
#include "compression.h"
#include "fixed_layout.h"
#include "little_endian.h"
#include "name_selector.h"
#include "source_file.h"

#include <string.h>

static const default_rule cell_type_rule = {
    "type 1 is wall, 5 is low, and 0, 2, 3, 4 and 6 are floor",
    UNLISTED_REJECTED,
    5,
    {{0, 0, GW_FLOOR}, {1, 1, GW_WALL}, {2, 4, GW_FLOOR}, {5, 5, GW_LOW}, {6, 6, GW_FLOOR}},
};

/// "GRAT", two version bytes, u32 width, u32 height; then per cell four f32 heights and a u32 type.
enum { GAT_WIDTH = 6, GAT_HEIGHT = 10, GAT_HEADER_BYTES = 14, GAT_TYPE = 16, GAT_CELL_BYTES = 20 };

bool is_gat(const map_input *input)
{
    return strncmp(input->source->bytes, "GRAT", 4) == 0 && source_has_nul(input->source);
}

void read_gat(parse_context *context, const map_input *input, raw_grid *grid)
{
    const source_file *source = input->source;
    if (source->size < GAT_HEADER_BYTES)
        context_fail(context, nullptr, "the file ends within its %d-byte header", GAT_HEADER_BYTES);
    fixed_layout layout = {load_u32(source->bytes + GAT_WIDTH),
                           load_u32(source->bytes + GAT_HEIGHT), GAT_HEADER_BYTES, GAT_CELL_BYTES};
    const char *cell = fixed_layout_create_grid(context, source, layout, grid);
    for (size_t i = 0; i < raw_grid_count_cells(grid); i++, cell += GAT_CELL_BYTES) {
        uint32_t type = load_u32(cell + GAT_TYPE);
        if (type > VALUE_LIMIT)
            context_fail(context, nullptr, "cell %zu has the unknown type 0x%08X", i, type);
        grid->values[i] = (cell_value)type;
    }
    grid->rule = &cell_type_rule;
}

/// u32 file size, u16 map count and two bytes of padding; then the entries.
enum { CACHE_MAP_COUNT = 4, CACHE_HEADER_BYTES = 8 };

/// A NUL-padded name, i16 width, i16 height, i32 length; then a zlib stream of one type per cell.
enum {
    ENTRY_NAME_BYTES = 12,
    ENTRY_WIDTH = 12,
    ENTRY_HEIGHT = 14,
    ENTRY_LENGTH = 16,
    ENTRY_HEADER_BYTES = 20,
};

/// The format has no signature. The size field is not used as one, so that a truncated file is
/// reported as such: the first entry must have a name and be followed by a zlib header.
bool is_map_cache(const map_input *input)
{
    const source_file *source = input->source;
    if (source->size < CACHE_HEADER_BYTES + ENTRY_HEADER_BYTES + 2 || !source_has_nul(source))
        return false;
    const uint8_t *entry = (const uint8_t *)source->bytes + CACHE_HEADER_BYTES;
    const uint8_t *zlib_header = entry + ENTRY_HEADER_BYTES;
    bool has_name = entry[0] > ' ' && entry[0] < 0x7F;
    return has_name && zlib_header[0] == 0x78 && (zlib_header[0] << 8 | zlib_header[1]) % 31 == 0;
}

static const char *select_entry(parse_context *context, const map_input *input)
{
    const source_file *source = input->source;
    name_selector selector = {.setting = "level", .requested_name = input->settings->level};
    unsigned map_count = load_u16(source->bytes + CACHE_MAP_COUNT);
    size_t offset = CACHE_HEADER_BYTES;
    for (unsigned index = 0; index < map_count; index++) {
        const char *entry = source->bytes + offset;
        size_t remaining_bytes = source->size - offset;
        if (remaining_bytes < ENTRY_HEADER_BYTES ||
            remaining_bytes - ENTRY_HEADER_BYTES < load_u32(entry + ENTRY_LENGTH))
            context_fail(context, nullptr, "the file ends within map %u of %u", index + 1,
                         map_count);
        char name[ENTRY_NAME_BYTES + 1] = "";
        memcpy(name, entry, ENTRY_NAME_BYTES);
        selector_add_candidate(&selector, entry, name, name);
        offset += ENTRY_HEADER_BYTES + load_u32(entry + ENTRY_LENGTH);
    }
    return selector_get_match(context, &selector, "map");
}

void read_map_cache(parse_context *context, const map_input *input, raw_grid *grid)
{
    const char *entry = select_entry(context, input);
    string_append(&grid->selection, "level \"%.*s\"", ENTRY_NAME_BYTES, entry);
    raw_grid_create(context, grid, nullptr, load_i16(entry + ENTRY_WIDTH),
                    load_i16(entry + ENTRY_HEIGHT));
    size_t cell_count = raw_grid_count_cells(grid);
    byte_span types = {context_resize(context, nullptr, cell_count), cell_count};
    byte_span stream = {(uint8_t *)entry + ENTRY_HEADER_BYTES, load_u32(entry + ENTRY_LENGTH)};
    const char *cause = decompress_zlib(context, stream, types);
    if (cause)
        context_fail(context, nullptr, "%s does not decompress to exactly %d x %d cells: %s",
                     grid->selection.text, grid->width, grid->height, cause);
    for (size_t i = 0; i < cell_count; i++)
        grid->values[i] = types.start[i];
    context_free(context, types.start);
    grid->rule = &cell_type_rule;
}
