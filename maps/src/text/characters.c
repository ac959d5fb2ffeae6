/// Grids whose cells are characters, with or without separators.
#include "row.h"

#include <ctype.h>
#include <string.h>

/// Advances `cursor` past the next non-blank line. Returns false at the end of the text.
static bool next_line(const char **cursor, bool keeps_spaces, text_row *line)
{
    while (*(*cursor += strspn(*cursor, "\r\n"))) {
        *line = (text_row){.start = *cursor, .end = *cursor + strcspn(*cursor, "\r\n")};
        *cursor = line->end;
        while (!keeps_spaces && line->end > line->start && isblank((unsigned char)line->end[-1]))
            line->end--;
        if (line->end > line->start)
            return true;
    }
    return false;
}

/// Returns true if `text` has a comma, semicolon or tab that `settings` does not list as a value.
static bool has_separator(const char *text, const read_settings *settings)
{
    char separators[4] = "", *end = separators;
    for (const char *c = ",;\t"; *c; c++) {
        if (!read_settings_has_value(settings, value_from_character(*c)))
            *end++ = *c;
    }
    return strpbrk(text, separators);
}

/// Returns true if `line` looks like `"#.#"` or `# . #`.
static bool is_quoted_or_spaced(text_row line, bool keeps_spaces)
{
    if (line.end - line.start < 3)
        return false;
    if (line.start[0] == '"' && line.end[-1] == '"')
        return true;
    for (const char *cursor = line.start; cursor + 1 < line.end; cursor += 2) {
        if (cursor[0] == ' ' || cursor[1] != ' ')
            return false;
    }
    return !keeps_spaces;
}

/// At least half of a title is letters that occur in no later line, three or more of them distinct.
static bool is_title(text_row line)
{
    bool occurs_later[256] = {false}, is_counted[256] = {false};
    for (const char *cursor = line.end; *cursor; cursor++)
        occurs_later[(unsigned char)*cursor] = true;
    ptrdiff_t distinct_count = 0, unique_letter_count = 0;
    for (const char *cursor = line.start; cursor < line.end; cursor++) {
        unsigned char c = (unsigned char)*cursor;
        if ((isalpha(c) || c >= 0x80) && !occurs_later[c]) {
            unique_letter_count++;
            distinct_count += !is_counted[c];
            is_counted[c] = true;
        }
    }
    return distinct_count >= 3 && 2 * unique_letter_count >= line.end - line.start;
}

static void read_drawing(parse_context *context, row_scanner *scanner, bool keeps_spaces,
                         raw_grid *grid)
{
    const char *cursor = scanner->cursor;
    text_row line = {}, title = {};
    if (next_line(&cursor, keeps_spaces, &title) && is_title(title) &&
        next_line(&cursor, keeps_spaces, &line)) {
        row_unpack(scanner, &title);
        row_unpack(scanner, &line);
        if (title.count == line.count)
            context_fail(context, title.start, "this line may be a title or a row: remove a title");
        string_append(&grid->selection, "title ignored");
        scanner->cursor = line.start;
    }
    while (next_line(&scanner->cursor, keeps_spaces, &line)) {
        row_unpack(scanner, &line);
        raw_grid_add_row(context, grid, line.start, scanner->cells, line.count);
    }
}

void read_characters(parse_context *context, row_scanner *scanner, const read_settings *settings,
                     text_row invalid_row, raw_grid *grid)
{
    bool keeps_spaces = read_settings_has_value(settings, value_from_character(' '));
    const char *cursor = scanner->cursor, *below_title = cursor;
    text_row last = {};
    next_line(&cursor, keeps_spaces, &last);
    const char *first_end = cursor;
    bool has_equal_last_rows = true;
    for (text_row line = {}; next_line(&cursor, keeps_spaces, &line); last = line) {
        has_equal_last_rows = line.end - line.start == last.end - last.start;
        below_title = first_end;
    }
    if (invalid_row.error && !has_equal_last_rows) // Not a drawing either: report the first error.
        row_fail(context, &invalid_row);

    scanner->allows_characters = true;
    if (!has_separator(below_title, settings) && !is_quoted_or_spaced(last, keeps_spaces))
        read_drawing(context, scanner, keeps_spaces, grid);
    else if (!read_lines(context, scanner, grid, &invalid_row) && invalid_row.error)
        row_fail(context, &invalid_row);
    if (!grid->height)
        context_fail(context, nullptr, "the file contains no rows");
}
