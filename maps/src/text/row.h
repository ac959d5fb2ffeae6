/// Splits text into rows of cells, for the readers of each kind of text grid.
#pragma once

#include "raw_grid.h"

/// One line, or one inner array of a literal.
typedef struct text_row {
    const char *start, *end;
    size_t count;       ///< Of cells. Those past GW_MAX_SIDE are counted but not stored.
    size_t field_count; ///< A row with a single field has one cell per character.
    size_t invalid_field_count;
    size_t indent; ///< The number of empty fields before the first value.
    bool is_bracketed;
    /// The first reason that it is not a valid row, or null, and the field that it refers to.
    const char *error, *error_field;
    int error_field_bytes;
} text_row;

typedef struct row_scanner {
    const char *cursor;
    bool allows_characters; ///< A cell may be any character, not only a number.
    bool is_nested;         ///< A row ends at its closing bracket, not at the end of its line.
    cell_value cells[GW_MAX_SIDE];
} row_scanner;

/// Scans a row into `scanner->cells`, and stops at the line end or bracket that terminates it.
text_row row_scan(row_scanner *scanner);

/// Scans the text of `row` into `scanner->cells`, one cell per character.
void row_unpack(row_scanner *scanner, text_row *row);

/// Reports `row->error`.
[[noreturn]] void row_fail(parse_context *context, const text_row *row);

static inline bool is_quote(const char *cursor)
{
    return *cursor == '"' || *cursor == '\'';
}

/// Returns the closing quote of the string that starts at `cursor`, or else the end of its line.
const char *find_string_end(const char *cursor);

/// Returns the first character that is not white space, a line end or part of a comment.
const char *skip_blanks(const char *cursor);

/// Returns the outer bracket of the first array of arrays or of strings after `cursor`, or null.
const char *find_literal(const char *cursor);

/// Reads the literal whose outer bracket is at `start`.
void read_literal(parse_context *context, row_scanner *scanner, const char *start, raw_grid *grid);

/// Reads one row per line, ignoring a title and a footer. Returns false if no line is a row;
/// `invalid_row` is then the last line that was tried.
[[nodiscard]] bool read_lines(parse_context *context, row_scanner *scanner, raw_grid *grid,
                              text_row *invalid_row);

/// Reads a grid of characters. `invalid_row` is the result of `read_lines`, if it was called.
void read_characters(parse_context *context, row_scanner *scanner, const read_settings *settings,
                     text_row invalid_row, raw_grid *grid);

/// Fails if the text being read is in a known format that is not supported, or defines several
/// tables. It runs only after another error, because such a file may also be a valid grid.
void diagnose_unsupported_text(parse_context *context);
