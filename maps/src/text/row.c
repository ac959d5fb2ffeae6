#include "row.h"

#include <string.h>
#include <strings.h>

typedef enum symbol_class { CONTENT, END, LINE_END, SPACE, TAB, SEPARATOR, BRACKET } symbol_class;

static const uint8_t classes[256] = {
    ['\0'] = END,      ['\n'] = LINE_END, ['\r'] = LINE_END, [' '] = SPACE,   ['\t'] = TAB,
    [','] = SEPARATOR, [';'] = SEPARATOR, ['|'] = SEPARATOR, ['['] = BRACKET, [']'] = BRACKET,
    ['{'] = BRACKET,   ['}'] = BRACKET,   ['('] = BRACKET,   [')'] = BRACKET,
};

static symbol_class classify_symbol(char c)
{
    return classes[(unsigned char)c];
}

/// Returns the end of the comment at `cursor`, or `cursor` if there is none. "#N/A" is a
/// spreadsheet cell, not a comment.
static const char *skip_comment(const char *cursor, bool allows_hash)
{
    if (cursor[0] == '/' && cursor[1] == '*') {
        for (cursor += 2; *cursor; cursor++) {
            if (cursor[0] == '*' && cursor[1] == '/')
                return cursor + 2;
        }
        return cursor;
    }
    bool is_hash_comment = allows_hash && cursor[0] == '#' && classify_symbol(cursor[1]) >= END &&
                           classify_symbol(cursor[1]) <= SPACE;
    if (is_hash_comment || (cursor[0] == '/' && cursor[1] == '/') || strncmp(cursor, "-- ", 3) == 0)
        return cursor + strcspn(cursor, "\r\n");
    return cursor;
}

const char *skip_blanks(const char *cursor)
{
    for (const char *previous = nullptr; cursor != previous;) {
        previous = cursor;
        cursor = skip_comment(cursor + strspn(cursor, " \t\r\n"), true);
    }
    return cursor;
}

/// The text between two fields.
typedef struct field_gap {
    char separator; ///< The last one, or a space if there is only white space.
    size_t separator_count, tab_count;
    bool has_bracket, has_empty_string;
    bool ends_row;
} field_gap;

/// A CSV writer that quotes every field writes an empty one as "".
static bool is_empty_string(const char *cursor)
{
    return is_quote(cursor) && cursor[1] == cursor[0] && classify_symbol(cursor[2]) != CONTENT;
}

static field_gap scan_gap(row_scanner *scanner)
{
    field_gap gap = {.separator = ' '};
    for (const char *cursor = scanner->cursor;; cursor++) {
        symbol_class class = classify_symbol(*cursor);
        if (class == SEPARATOR) {
            gap.separator = *cursor;
            gap.separator_count++;
        } else if (class == CONTENT && is_empty_string(cursor) && !scanner->is_nested) {
            gap.has_empty_string = true;
            cursor++;
        } else if (class == CONTENT) {
            scanner->cursor =
                is_digit(*cursor) ? cursor : skip_comment(cursor, !scanner->allows_characters);
            if (scanner->cursor == cursor)
                return gap;
            cursor = scanner->cursor - 1;
        } else if (class == END || class == (scanner->is_nested ? BRACKET : LINE_END)) {
            scanner->cursor = cursor;
            gap.ends_row = true;
            return gap;
        } else {
            gap.tab_count += class == TAB;
            gap.has_bracket |= class == BRACKET;
        }
    }
}

const char *find_string_end(const char *cursor)
{
    return cursor + 1 + strcspn(cursor + 1, *cursor == '"' ? "\"\r\n" : "'\r\n");
}

typedef struct text_field {
    const char *start, *end;
    bool is_quoted;
} text_field;

static text_field scan_field(row_scanner *scanner)
{
    const char *cursor = scanner->cursor;
    if (is_quote(cursor)) {
        const char *closing_quote = find_string_end(cursor);
        if (*closing_quote == *cursor) {
            scanner->cursor = closing_quote + 1;
            return (text_field){cursor + 1, closing_quote, true};
        }
    }
    text_field field = {cursor, cursor + 1, false};
    while (classify_symbol(*field.end) == CONTENT && !(field.end[0] == '/' && field.end[1] == '/'))
        field.end++;
    scanner->cursor = field.end;
    return field;
}

static bool is_word(text_field field, const char *word)
{
    return (size_t)(field.end - field.start) == strlen(word) &&
           !strncasecmp(field.start, word, strlen(word));
}

static bool parse_field(text_field field, bool allows_characters, cell_value *value)
{
    int64_t number = 0;
    if (parse_integer(field.start, field.end, &number)) {
        *value = (cell_value)number;
        return number >= -VALUE_LIMIT && number <= VALUE_LIMIT;
    }
    *value = is_word(field, "true");
    if (*value || is_word(field, "false"))
        return true;
    *value = value_decode_character(&field.start);
    return allows_characters && field.start == field.end;
}

static void record_error(text_row *row, text_field field, const char *error)
{
    if (row->error)
        return;
    row->error = error;
    row->error_field = field.start;
    row->error_field_bytes = field.end - field.start < 40 ? (int)(field.end - field.start) : 40;
}

void row_fail(parse_context *context, const text_row *row)
{
    context_fail(context, row->error_field, "\"%.*s\" %s", row->error_field_bytes, row->error_field,
                 row->error);
}

/// Mixed separators are rejected because "1,0;0,0" may be two cells with decimal commas.
static void check_gap(text_row *row, field_gap gap, char separator, text_field next)
{
    if (gap.separator_count > 1 || gap.has_empty_string ||
        (!gap.separator_count && gap.tab_count > 1))
        record_error(row, next, "follows an empty cell: every cell needs a value");
    else if (gap.has_bracket)
        record_error(row, next, "follows a bracket: put each row on its own line, or in an array");
    else if (gap.separator != separator)
        record_error(row, next, "follows another separator than the row's first");
}

void row_unpack(row_scanner *scanner, text_row *row)
{
    size_t count = 0;
    for (const char *cursor = row->start; cursor < row->end; count++) {
        cell_value value = value_decode_character(&cursor);
        if (count < GW_MAX_SIDE)
            scanner->cells[count] = value;
    }
    row->count = count;
}

/// A row of one field, such as 0110 or "#..#", has one cell per character.
static void unpack_single_field(row_scanner *scanner, text_row *row, text_field field)
{
    const char *cursor = field.start;
    while (is_digit(*cursor))
        cursor++;
    if (scanner->is_nested ||
        (cursor != field.end && !(scanner->allows_characters && field.is_quoted)))
        return;
    *row = (text_row){field.start, field.end, .field_count = 1, .is_bracketed = row->is_bracketed};
    row_unpack(scanner, row);
}

/// Parses an integer of up to nine digits and returns its end, or null if there is none.
static const char *scan_short_integer(const char *cursor, cell_value *value)
{
    const char *digits = cursor + (*cursor == '-'), *end = digits;
    uint32_t sum = 0;
    while (is_digit(*end))
        sum = sum * 10 + (uint32_t)(*end++ - '0');
    if (end == digits || end - digits > 9)
        return nullptr;
    *value = digits == cursor ? (cell_value)sum : -(cell_value)sum;
    return end;
}

/// A fast path for rows of integers with a constant gap. Once the gap from `previous` to `last` has
/// been validated, it scans each further integer that follows the same bytes. Returns the end of
/// the last one.
static const char *scan_repeated_fields(row_scanner *scanner, text_row *row, text_field previous,
                                        text_field last)
{
    const char *gap_text = previous.end, *cursor = last.end;
    ptrdiff_t gap_bytes = last.start - previous.end;
    if (previous.is_quoted != last.is_quoted || !gap_bytes || *gap_text == '/')
        return cursor;
    size_t count = row->count;
    for (; count < GW_MAX_SIDE; count++) {
        ptrdiff_t matched_bytes = 0;
        while (matched_bytes < gap_bytes && cursor[matched_bytes] == gap_text[matched_bytes])
            matched_bytes++;
        const char *end = matched_bytes == gap_bytes
                              ? scan_short_integer(cursor + matched_bytes, &scanner->cells[count])
                              : nullptr;
        if (!end || *end != *gap_text)
            break;
        cursor = end;
    }
    scanner->cursor = cursor + last.is_quoted;
    row->count = count;
    return cursor;
}

text_row row_scan(row_scanner *scanner)
{
    field_gap gap = scan_gap(scanner);
    text_row row = {.start = scanner->cursor,
                    .indent = gap.separator_count ? gap.separator_count : gap.has_empty_string,
                    .is_bracketed = gap.has_bracket};
    text_field field = {};
    for (char separator = '\0'; !gap.ends_row; gap = scan_gap(scanner)) {
        text_field previous = field;
        field = scan_field(scanner);
        if (row.count == 1)
            separator = gap.separator;
        if (row.count)
            check_gap(&row, gap, separator, field);
        cell_value value = 0;
        if (!parse_field(field, scanner->allows_characters, &value)) {
            record_error(&row, field,
                         scanner->allows_characters
                             ? "is neither an integer nor one character; in a "
                               "drawing, list any comma among the values"
                             : "is not an integer of up to 9 digits");
            row.invalid_field_count++;
        }
        if (row.count < GW_MAX_SIDE)
            scanner->cells[row.count] = value;
        row.count++;
        if (row.count > 1 && !row.error)
            field.end = scan_repeated_fields(scanner, &row, previous, field);
        row.end = scanner->cursor;
    }
    row.field_count = row.count;
    if (row.field_count == 1)
        unpack_single_field(scanner, &row, field);
    return row;
}
