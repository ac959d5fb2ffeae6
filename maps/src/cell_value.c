#include "cell_value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

int32_t decode_code_point(const char **cursor)
{
    enum { MAX_SEQUENCE_BYTES = 4 };
    int32_t code = 0;
    utf8proc_ssize_t length = utf8proc_iterate(
        (const uint8_t *)*cursor, (utf8proc_ssize_t)strnlen(*cursor, MAX_SEQUENCE_BYTES), &code);
    *cursor += length > 0 ? length : 1;
    return length > 0 ? code : REPLACEMENT_CHARACTER;
}

bool parse_double(const char *start, const char *end, double *number)
{
    char text[64];
    size_t length = (size_t)(end - start);
    if (length == 0 || length >= sizeof text)
        return false;
    memcpy(text, start, length);
    text[length] = '\0';
    if (strspn(text, "0123456789+-.eE") < length)
        return false;
    char *stop = nullptr;
    *number = strtod(text, &stop);
    return !*stop && isfinite(*number);
}

bool parse_integer(const char *start, const char *end, int64_t *number)
{
    // Nearly every cell is a few digits, for which strtod would take ten times as long.
    const char *digits = start + (start < end && *start == '-');
    const char *location = digits;
    int64_t sum = 0;
    while (location < end && is_digit(*location) && sum <= UINT32_MAX)
        sum = sum * 10 + (*location++ - '0');
    if (location == end && location > digits) {
        *number = digits == start ? sum : -sum;
        return *number >= INT32_MIN && *number <= UINT32_MAX;
    }
    double real = 0;
    if (!parse_double(start, end, &real) || real < INT32_MIN || real > UINT32_MAX)
        return false;
    *number = (int64_t)real;
    return (double)*number == real;
}

void value_describe(cell_value value, string_builder *builder)
{
    if (!value_is_character(value)) {
        string_append(builder, "%d", value);
        return;
    }
    int32_t code = value - VALUE_FIRST_CHARACTER;
    if (code == ' ' || code == ',')
        string_append(builder, "%s", code == ' ' ? "space" : "comma");
    else if (code > ' ' && code < 0x7F)
        string_append(builder, "'%c'", code);
    else
        string_append(builder, "U+%04X", (unsigned)code);
}

void value_set_add(parse_context *context, value_set *set, value_range range)
{
    set->ranges =
        context_grow_array(context, set->ranges, &set->capacity, set->count + 1, sizeof range);
    set->ranges[set->count++] = range;
}

static int compare_ranges(const void *left, const void *right)
{
    const value_range *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

void value_set_finalize(parse_context *context, value_set *set)
{
    if (!set->count)
        return;
    qsort(set->ranges, set->count, sizeof *set->ranges, compare_ranges);
    value_range *merged = set->ranges;
    for (const value_range *next = merged + 1; next < set->ranges + set->count; next++) {
        if (next->first > merged->last) {
            *++merged = *next;
        } else if (next->terrain != merged->terrain) {
            string_builder value = {};
            value_describe(next->first, &value);
            context_fail(context, nullptr, "the settings give the value %s two terrains",
                         value.text);
        } else if (next->last > merged->last) {
            merged->last = next->last;
        }
    }
    set->count = (size_t)(merged + 1 - set->ranges);
}

static int compare_value_with_range(const void *key, const void *item)
{
    const cell_value *value = key;
    const value_range *range = item;
    return (*value > range->last) - (*value < range->first);
}

const value_range *value_set_find(const value_set *set, cell_value value)
{
    if (!set->count)
        return nullptr;
    return bsearch(&value, set->ranges, set->count, sizeof *set->ranges, compare_value_with_range);
}
