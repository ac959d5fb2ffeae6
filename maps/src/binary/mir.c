/// Legend of Mir's `.map` files, stored column by column. Types 0 and 1 are read, and the other
/// types are recognized so that the error can name them.
#include "fixed_layout.h"
#include "little_endian.h"
#include "source_file.h"

#include <string.h>

/// A cell's value says which of its images has the blocking flag.
enum { CELL_FREE, CELL_BACK_BLOCKED, CELL_FRONT_BLOCKED };

static const default_rule flag_rule = {
    "cells with a blocking flag are wall", UNLISTED_WALL, 1, {{CELL_FREE, CELL_FREE, GW_FLOOR}}};

constexpr uint16_t BLOCKING_FLAG = 0x8000;

/// Types 0, 2 and 3 start with i16 width and i16 height, and differ in the size of a cell.
enum { UNTITLED_HEADER_BYTES = 52, TYPE_0_CELL_BYTES = 12 };

static bool has_untitled_layout(const source_file *source, int64_t cell_bytes)
{
    if (source->size <= UNTITLED_HEADER_BYTES)
        return false;
    int64_t width = load_i16(source->bytes), height = load_i16(source->bytes + 2);
    return width > 0 &&
           (int64_t)source->size == UNTITLED_HEADER_BYTES + width * height * cell_bytes;
}

/// Type 5 has i16 width and height at offset 22, three bytes per 2 x 2 block, and 14 per cell.
static bool has_type_5_layout(const source_file *source)
{
    if (source->size <= 28 || source->bytes[0] != 0)
        return false;
    int64_t width = load_i16(source->bytes + 22), height = load_i16(source->bytes + 24);
    return (int64_t)source->size == 28 + 3 * ((width + 1) / 2) * (height / 2) + 14 * width * height;
}

static bool starts_with(const source_file *source, const char *prefix, size_t length)
{
    return source->size >= length && memcmp(source->bytes, prefix, length) == 0;
}

#define STARTS_WITH(source, literal) starts_with(source, literal, sizeof(literal) - 1)

enum { UNKNOWN_TYPE = -1 };

/// Returns the number by which the Crystal server knows the layout of `source`, or UNKNOWN_TYPE.
static int detect_type(const source_file *source)
{
    if (STARTS_WITH(source, "\x10Map 2010 Ver 1.0"))
        return 1;
    if (STARTS_WITH(source, "\x15Mir2 AntiHack"))
        return 4;
    if (STARTS_WITH(source, "\x0F(C) SNDA, MIR3"))
        return 6;
    if (STARTS_WITH(source, "\x0DLegend of m") && source_has_nul(source))
        return 7;
    if (STARTS_WITH(source, "\x01\0C#"))
        return 100;
    if (has_untitled_layout(source, TYPE_0_CELL_BYTES))
        return 0;
    if (has_untitled_layout(source, 14))
        return 2;
    if (has_untitled_layout(source, 36))
        return 3;
    return has_type_5_layout(source) ? 5 : UNKNOWN_TYPE;
}

bool is_mir(const map_input *input)
{
    return detect_type(input->source) != UNKNOWN_TYPE && source_has_nul(input->source);
}

/// A cell starts with the u16 indexes of its back, middle and front images.
static cell_value decode_type_0_cell(const char *cell, uint16_t)
{
    if (load_u16(cell) & BLOCKING_FLAG)
        return CELL_BACK_BLOCKED;
    bool is_blocked = (load_u16(cell + 2) | load_u16(cell + 4)) & BLOCKING_FLAG;
    return is_blocked ? CELL_FRONT_BLOCKED : CELL_FREE;
}

/// The u32 back image is masked with a constant, and the u16 front image with the file's key.
static cell_value decode_type_1_cell(const char *cell, uint16_t key)
{
    if ((load_u32(cell) ^ 0xAA38AA38) & 0x20000000)
        return CELL_BACK_BLOCKED;
    return (load_u16(cell + 6) ^ key) & BLOCKING_FLAG ? CELL_FRONT_BLOCKED : CELL_FREE;
}

static void read_columns(parse_context *context, const source_file *source, fixed_layout layout,
                         cell_value (*decode_cell)(const char *cell, uint16_t key), uint16_t key,
                         raw_grid *grid)
{
    const char *cell = fixed_layout_create_grid(context, source, layout, grid);
    for (ptrdiff_t x = 0; x < grid->width; x++) {
        for (ptrdiff_t y = 0; y < grid->height; y++, cell += layout.cell_bytes)
            grid->values[y * grid->width + x] = decode_cell(cell, key);
    }
}

static void read_type_0(parse_context *context, const source_file *source, raw_grid *grid)
{
    fixed_layout layout = {load_i16(source->bytes), load_i16(source->bytes + 2),
                           UNTITLED_HEADER_BYTES, TYPE_0_CELL_BYTES};
    read_columns(context, source, layout, decode_type_0_cell, 0, grid);
}

static void read_type_1(parse_context *context, const source_file *source, raw_grid *grid)
{
    enum { WIDTH = 21, KEY = 23, HEIGHT = 25, HEADER_BYTES = 54, CELL_BYTES = 15 };
    if (source->size < HEADER_BYTES)
        context_fail(context, nullptr, "the file ends within its %d-byte header", HEADER_BYTES);
    uint16_t key = load_u16(source->bytes + KEY);
    fixed_layout layout = {(int16_t)(load_u16(source->bytes + WIDTH) ^ key),
                           (int16_t)(load_u16(source->bytes + HEIGHT) ^ key), HEADER_BYTES,
                           CELL_BYTES};
    read_columns(context, source, layout, decode_type_1_cell, key, grid);
}

static const char *get_type_name(int type)
{
    static const char *const names[] = {
        [2] = "Shanda",       [3] = "Shanda 2012",  [4] = "WeMade AntiHack",
        [5] = "WeMade Mir 3", [6] = "Shanda Mir 3", [7] = "3/4 Heroes",
    };
    return type == 100 ? "Crystal C#" : names[type];
}

void read_mir(parse_context *context, const map_input *input, raw_grid *grid)
{
    int type = detect_type(input->source);
    if (type > 1) {
        context->format_unconfirmed = true;
        context_fail(
            context, nullptr,
            "this is a Legend of Mir map of type %d (%s): only types 0 and 1 are supported", type,
            get_type_name(type));
    }
    (type == 0 ? read_type_0 : read_type_1)(context, input->source, grid);
    string_append(&grid->selection, "type %d", type);
    grid->rule = &flag_rule;
}
