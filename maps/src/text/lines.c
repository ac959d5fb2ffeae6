/// Grids with a row on each line, as editors and spreadsheets save them.
#include "row.h"

#include <ctype.h>
#include <string.h>

enum { MAX_NON_DATA_LINES = 16 };

/// Lines that are not rows: a title, column headings, a footer.
typedef struct non_data_lines {
    text_row lines[MAX_NON_DATA_LINES];
    size_t count;
} non_data_lines;

static size_t get_longest_digit_run(const text_row *line)
{
    size_t longest = 0, run = 0;
    for (const char *cursor = line->start; cursor < line->end; cursor++) {
        run = is_digit(*cursor) ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static bool has_letters(const text_row *line)
{
    for (const char *cursor = line->start; cursor < line->end; cursor++) {
        if (isalpha((unsigned char)*cursor) || (unsigned char)*cursor >= 0x80)
            return true;
    }
    return false;
}

/// Ignoring a mistyped row would shift the whole map, so any resemblance to `first_row` counts.
static bool may_be_row(const text_row *line, const text_row *first_row)
{
    size_t width = first_row->count, value_count = line->field_count - line->invalid_field_count;
    if (!line->invalid_field_count) // Only its separators are invalid.
        return true;
    bool has_equal_length = line->end - line->start == first_row->end - first_row->start;
    if (!has_letters(line) &&
        (get_longest_digit_run(line) || line->field_count == width || has_equal_length))
        return true;
    if (first_row->field_count == 1)
        return has_equal_length || get_longest_digit_run(line) == width;
    if (line->field_count == width && value_count && line->invalid_field_count <= value_count + 1)
        return true;
    return value_count > 1 && 2 * value_count >= width;
}

static void ignore_non_data_lines(parse_context *context, const non_data_lines *lines,
                                  const text_row *first_row, raw_grid *grid)
{
    for (size_t i = 0; i < lines->count; i++) {
        if (may_be_row(&lines->lines[i], first_row))
            row_fail(context, &lines->lines[i]);
    }
    if (lines->count)
        string_append(&grid->selection, "%zu line%s of other text ignored", lines->count,
                      lines->count > 1 ? "s" : "");
}

static void add_row(parse_context *context, const row_scanner *scanner, const text_row *row,
                    const text_row *first_row, raw_grid *grid)
{
    if (row->indent != first_row->indent)
        context_fail(context, row->start,
                     "this row starts with %zu empty cells, but the first with %zu", row->indent,
                     first_row->indent);
    raw_grid_add_row(context, grid, row->start, scanner->cells, row->count);
    if ((row->field_count == 1) != (first_row->field_count == 1))
        context_fail(context, row->start, "only one of this row and the first has separators");
}

bool read_lines(parse_context *context, row_scanner *scanner, raw_grid *grid, text_row *invalid_row)
{
    non_data_lines non_data = {};
    size_t title_count = 0;
    text_row first_row = {};
    for (; *scanner->cursor; scanner->cursor += strspn(scanner->cursor, "\r\n")) {
        text_row row = row_scan(scanner);
        if (row.error) {
            *invalid_row = row;
            if (non_data.count == MAX_NON_DATA_LINES && !grid->height)
                return false;
            if (non_data.count == MAX_NON_DATA_LINES)
                row_fail(context,
                         &non_data.lines[title_count < MAX_NON_DATA_LINES ? title_count : 0]);
            non_data.lines[non_data.count++] = row;
        } else if (row.field_count) {
            if (!grid->height) {
                first_row = row;
                title_count = non_data.count;
            }
            if (non_data.count > title_count) // A non-data line lies between two rows.
                row_fail(context, &non_data.lines[title_count]);
            add_row(context, scanner, &row, &first_row, grid);
        }
    }
    if (!grid->height)
        return false;
    if (grid->height == 1 && first_row.is_bracketed)
        context_fail(context, first_row.start,
                     "a flat array has no width: put each row on its own line");
    ignore_non_data_lines(context, &non_data, &first_row, grid);
    return true;
}
