/// The value of a cell in a file, before it is mapped to terrain: a number or a character.
#pragma once

#include "parse_context.h"

typedef int32_t cell_value;

/// Numbers are from -VALUE_LIMIT to VALUE_LIMIT. Characters are below them, in code point order.
enum {
    VALUE_LIMIT = 1000000000,
    VALUE_BLOCKED = INT32_MIN, ///< Always wall: blocked by a Tiled object, property or shape.
    VALUE_FIRST_CHARACTER = INT32_MIN + 1,
    REPLACEMENT_CHARACTER = 0xFFFD,
};

/// Decodes one UTF-8 character of a NUL-terminated string, and advances `cursor` past it.
/// An invalid byte decodes as REPLACEMENT_CHARACTER.
int32_t decode_code_point(const char **cursor);

static inline bool is_digit(int32_t code)
{
    return code >= '0' && code <= '9';
}

/// A digit is converted to its number.
static inline cell_value value_from_character(int32_t code)
{
    return is_digit(code) ? code - '0' : VALUE_FIRST_CHARACTER + code;
}

/// Equivalent to `value_from_character(decode_code_point(cursor))`, with a fast path for ASCII.
static inline cell_value value_decode_character(const char **cursor)
{
    bool is_ascii = (unsigned char)**cursor < 0x80;
    return value_from_character(is_ascii ? *(*cursor)++ : decode_code_point(cursor));
}

static inline bool value_is_character(cell_value value)
{
    return value < -VALUE_LIMIT;
}

/// Parses all of the text from `start` to `end` as one finite decimal number.
[[nodiscard]] bool parse_double(const char *start, const char *end, double *number);

/// Parses an integer from INT32_MIN to UINT32_MAX. "1.0" and "1e2" are integers.
[[nodiscard]] bool parse_integer(const char *start, const char *end, int64_t *number);

/// Appends `value` in the syntax of a setting.
void value_describe(cell_value value, string_builder *builder);

/// The values from `first` to `last`, and their terrain byte.
typedef struct value_range {
    cell_value first, last;
    uint8_t terrain;
} value_range;

/// Initialize it to zero.
typedef struct value_set {
    value_range *ranges;
    size_t count, capacity;
} value_set;

void value_set_add(parse_context *context, value_set *set, value_range range);

/// Sorts and merges the ranges for `value_set_find`. Fails if a value has two terrains.
void value_set_finalize(parse_context *context, value_set *set);

/// Returns the range that contains `value`, or null.
const value_range *value_set_find(const value_set *set, cell_value value);
