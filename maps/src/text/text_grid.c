/// Distinguishes the kinds of text grid.
#include "formats.h"
#include "row.h"

#include <string.h>

/// Returns true if `count` cells, `stride` apart, are spreadsheet headings: A, B, C, or consecutive
/// integers from 0 or 1 that end above every other value.
static bool is_numbering(const raw_grid *grid, int32_t count, int32_t stride)
{
    const cell_value *values = grid->values;
    bool is_alphabetic = values[0] == value_from_character('A');
    if (count < 4 || grid->width < 2 || grid->height < 2 ||
        !(is_alphabetic || values[0] == 0 || values[0] == 1))
        return false;
    for (int32_t i = 0; i < count; i++) {
        if (values[(ptrdiff_t)i * stride] != values[0] + i)
            return false;
    }
    for (int32_t i = grid->width; !is_alphabetic && i < grid->width * grid->height; i++) {
        if (i % grid->width && values[i] >= values[0] + count - 1)
            return false;
    }
    return true;
}

/// Reads a grid with one row per line, of numbers if possible and otherwise of characters.
static void read_line_grid(parse_context *context, const map_input *input, row_scanner *scanner,
                           raw_grid *grid)
{
    text_row invalid_row = {};
    scanner->cursor = input->source->bytes;
    if (!input->settings->lists_characters && read_lines(context, scanner, grid, &invalid_row))
        return;
    bool has_only_numbers = invalid_row.field_count > 1 && !invalid_row.invalid_field_count;
    if (has_only_numbers)
        row_fail(context, &invalid_row);
    scanner->cursor = input->source->bytes;
    context->format_unconfirmed = true;
    read_characters(context, scanner, input->settings, invalid_row, grid);
    context->format_unconfirmed = grid->height == 1; // Any single line of prose parses as a grid.
}

static void check_headings(parse_context *context, const raw_grid *grid)
{
    if (is_numbering(grid, grid->width, 1))
        context_fail(context, nullptr,
                     "the first row numbers the columns: save the grid without it");
    if (is_numbering(grid, grid->height, grid->width))
        context_fail(context, nullptr,
                     "the first column numbers the rows: save the grid without it");
}

void read_text_grid(parse_context *context, const map_input *input, raw_grid *grid)
{
    const char *text = input->source->bytes, *road_data = strstr(text, "roadDataArr");
    if (road_data) // As a plain array, its walls and floors would be swapped.
        context_fail(context, road_data,
                     "roadDataArr must be in plain JSON, as its editor saves it");
    grid->rule = &zero_is_wall;
    row_scanner *scanner = context_allocate(context, 1, sizeof *scanner);
    const char *literal = find_literal(text);
    context->diagnose = diagnose_unsupported_text;
    if (literal) {
        read_literal(context, scanner, literal, grid);
    } else {
        read_line_grid(context, input, scanner, grid);
        check_headings(context, grid);
    }
    context->diagnose = nullptr;
}
