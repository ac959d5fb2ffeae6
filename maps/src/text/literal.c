/// Array literals, as JSON, JavaScript, Java, C, Python and Lua write them.
#include "row.h"

#include <ctype.h>
#include <string.h>

static bool is_one_of(char c, const char *symbols)
{
    return c && strchr(symbols, c);
}

static bool is_opening_bracket(const char *cursor)
{
    return is_one_of(*cursor, "[{");
}

/// Returns the start of the next row, past any `new int[]` of Java or C#.
static const char *skip_to_row(const char *cursor)
{
    cursor = skip_blanks(cursor);
    if (strncmp(cursor, "new", 3) != 0)
        return cursor;
    const char *brackets = cursor;
    while (isalnum((unsigned char)*brackets) || *brackets == ' ')
        brackets++;
    return strncmp(brackets, "[]", 2) == 0 ? skip_blanks(brackets + 2) : cursor;
}

/// Matches `[[1`, `[['#'` or `["#.#"`, and so skips `int[][] map =`.
const char *find_literal(const char *cursor)
{
    while ((cursor = strpbrk(cursor, "[{/"))) {
        if (*cursor == '/') {
            const char *after = skip_blanks(cursor);
            cursor = after > cursor ? after : cursor + 1;
            continue;
        }
        const char *row = skip_to_row(cursor + 1);
        if (is_quote(row) && find_string_end(row) > row + 2 && *find_string_end(row) == *row)
            return cursor;
        if (is_opening_bracket(row) && is_one_of(*skip_blanks(row + 1), "0123456789-\"'tTfF[{"))
            return cursor;
        cursor = row;
    }
    return nullptr;
}

static text_row scan_string_row(parse_context *context, row_scanner *scanner)
{
    text_row row = {.start = scanner->cursor + 1, .end = find_string_end(scanner->cursor)};
    if (*row.end != *scanner->cursor)
        context_fail(context, row.start, "the string is not closed");
    if (memchr(row.start, '\\', (size_t)(row.end - row.start)))
        context_fail(context, row.start,
                     "a row contains a backslash: write each cell as one character");
    row_unpack(scanner, &row);
    scanner->cursor = row.end + 1;
    return row;
}

static text_row scan_array_row(parse_context *context, row_scanner *scanner)
{
    scanner->cursor++;
    text_row row = row_scan(scanner);
    if (row.error)
        row_fail(context, &row);
    if (row.indent)
        context_fail(context, row.start, "the row starts with an empty cell");
    if (is_opening_bracket(scanner->cursor))
        context_fail(context, scanner->cursor, "the arrays are nested more than two deep");
    if (!is_one_of(*scanner->cursor, "]}"))
        context_fail(context, row.start, "the row's bracket is not closed");
    scanner->cursor++;
    return row;
}

void read_literal(parse_context *context, row_scanner *scanner, const char *start, raw_grid *grid)
{
    const char *cursor = skip_to_row(start + 1);
    scanner->is_nested = true;
    scanner->allows_characters = true;
    while (is_opening_bracket(cursor) || is_quote(cursor)) {
        scanner->cursor = cursor;
        text_row row = is_opening_bracket(cursor) ? scan_array_row(context, scanner)
                                                  : scan_string_row(context, scanner);
        raw_grid_add_row(context, grid, cursor, scanner->cells, row.count);
        cursor = skip_blanks(scanner->cursor);
        if (*cursor == ',')
            cursor = skip_to_row(cursor + 1);
    }
    if (!is_one_of(*cursor, "]}"))
        context_fail(context, cursor, "expected another row, or the array's closing bracket");
    const char *second = find_literal(cursor);
    if (second)
        context_fail(context, second, "a second array starts here, but a file contains one map");
}
