#include "values.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/// Returns the index of `text` in `choices`, which are separated by '|', or -1.
static int find_choice(const char *choices, const char *text)
{
    for (int index = 0;; index++) {
        size_t length = strcspn(choices, "|");
        if (length > 0 && length == strlen(text) && strncasecmp(choices, text, length) == 0)
            return index;
        if (!choices[length])
            return -1;
        choices += length + 1;
    }
}

static bool parse_flag(const char *text, int *flag)
{
    int index = find_choice("false|true|no|yes|off|on|0|1", text);
    *flag = index % 2;
    return index >= 0;
}

static bool parse_uint64(const char *text, int base, uint64_t *value)
{
    char *end = nullptr;
    errno = 0;
    *value = strtoull(text, &end, base);
    // strtoull accepts a minus sign, and wraps.
    return isxdigit((unsigned char)*text) && !*end && errno == 0;
}

static bool parse_uint32(const char *text, int base, uint32_t min, uint32_t max, uint32_t *value)
{
    uint64_t wide_value = 0;
    bool is_valid = parse_uint64(text, base, &wide_value);
    *value = (uint32_t)wide_value;
    return is_valid && wide_value >= min && wide_value <= max;
}

/// Parses a 4-byte number at the start of `text`. Returns its end, or null if it is invalid.
typedef const char *number_scanner(const char *text, void *value);

static const char *scan_int32(const char *text, void *value)
{
    char *end = nullptr;
    long long wide_value = strtoll(text, &end, 10);
    *(int32_t *)value = (int32_t)wide_value;
    return end != text && wide_value >= INT32_MIN && wide_value <= INT32_MAX ? end : nullptr;
}

static const char *scan_float(const char *text, void *value)
{
    char *end = nullptr;
    float number = strtof(text, &end);
    *(float *)value = number;
    return end != text && isfinite(number) ? end : nullptr;
}

static bool is_separator(char character)
{
    return character == ',' || character == ';';
}

static bool parse_numbers(const char *text, number_scanner *scan, size_t count, uint32_t *values)
{
    for (size_t i = 0; i < count; i++) {
        const char *end = scan(text, &values[i]);
        if (!end || (i + 1 < count ? !is_separator(*end) : *end != '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static bool parse_milliseconds(const char *text, uint32_t *microseconds)
{
    char *end = nullptr;
    double value = strtod(text, &end) * 1000;
    if (end == text || *end || !(value >= 0 && value <= UINT32_MAX))
        return false;
    *microseconds = (uint32_t)llround(value);
    return true;
}

size_t gw_value_get_count(gw_value_kind kind, const char *text)
{
    size_t count = kind == GW_VALUE_VECTOR ? 2 : 1;
    for (; kind == GW_VALUE_CELLS && *text; text++)
        count += is_separator(*text);
    return count;
}

size_t gw_value_get_size(gw_value_kind kind)
{
    if (kind == GW_VALUE_TEXT)
        return sizeof(char *);
    return kind == GW_VALUE_UINT64 || kind == GW_VALUE_HASH ? sizeof(uint64_t) : sizeof(uint32_t);
}

bool gw_value_parse(const gw_parameter *parameter, char *text, void *values)
{
    size_t count = gw_value_get_count(parameter->kind, text);
    switch (parameter->kind) {
    case GW_VALUE_TEXT:
        *(char **)values = text;
        return *text != '\0';
    case GW_VALUE_FLAG:
        return parse_flag(text, values);
    case GW_VALUE_CHOICE:
        *(int *)values = find_choice(parameter->value_syntax, text);
        return *(int *)values >= 0;
    case GW_VALUE_BYTE:
        return parse_uint32(text, 10, 0, UINT8_MAX, values);
    case GW_VALUE_UINT32:
        return parse_uint32(text, 10, 0, UINT32_MAX, values);
    case GW_VALUE_COUNT:
        return parse_uint32(text, 10, 1, UINT32_MAX, values);
    case GW_VALUE_MASK:
        return parse_uint32(text, strncasecmp(text, "0x", 2) == 0 ? 16 : 10, 0, UINT32_MAX, values);
    case GW_VALUE_INT32:
        return parse_numbers(text, scan_int32, count, values);
    case GW_VALUE_UINT64:
        return parse_uint64(text, 10, values);
    case GW_VALUE_HASH:
        return parse_uint64(text, 16, values);
    case GW_VALUE_FLOAT:
    case GW_VALUE_VECTOR:
        return parse_numbers(text, scan_float, count, values);
    case GW_VALUE_POSITIVE:
        return parse_numbers(text, scan_float, count, values) && *(float *)values > 0;
    case GW_VALUE_MILLISECONDS:
        return parse_milliseconds(text, values);
    case GW_VALUE_CELLS:
        return count % 2 == 0 && parse_numbers(text, scan_int32, count, values);
    }
    return false;
}

const char *gw_value_describe_expected(const gw_parameter *parameter)
{
    static const char *const descriptions[] = {
        [GW_VALUE_TEXT] = "a non-empty string",
        [GW_VALUE_FLAG] = "true or false",
        [GW_VALUE_BYTE] = "an integer from 0 to 255",
        [GW_VALUE_UINT32] = "an integer from 0 to 4294967295",
        [GW_VALUE_COUNT] = "an integer from 1 to 4294967295",
        [GW_VALUE_MASK] = "a 32-bit mask, such as 6 or 0x6",
        [GW_VALUE_INT32] = "a 32-bit integer",
        [GW_VALUE_UINT64] = "an unsigned 64-bit integer",
        [GW_VALUE_HASH] = "up to 16 hexadecimal digits",
        [GW_VALUE_FLOAT] = "a finite number",
        [GW_VALUE_POSITIVE] = "a number above 0",
        [GW_VALUE_MILLISECONDS] = "a number from 0 to 60000",
        [GW_VALUE_VECTOR] = "two numbers, x,y",
        [GW_VALUE_CELLS] = "pairs of integers, x,y,x,y...",
    };
    if (parameter->kind == GW_VALUE_CHOICE)
        return parameter->value_syntax;
    return descriptions[parameter->kind];
}
