#include "setting_syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static char *trim_blanks(char *text)
{
    text += strspn(text, " \t");
    char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1]))
        *--end = '\0';
    return text;
}

char *setting_unquote(char *text)
{
    text = trim_blanks(text);
    size_t length = strlen(text);
    if (length < 3 || !strchr("\"'", text[0]) || text[length - 1] != text[0])
        return text;
    if (memchr(text + 1, text[0], length - 2)) // A list of quoted items.
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

char *setting_next_item(char **list)
{
    char *item = strsep(list, ",");
    while (item && !*(item = trim_blanks(item)))
        item = strsep(list, ",");
    return item ? setting_unquote(item) : nullptr;
}

static const struct {
    const char *word;
    char character;
} named_values[] = {{"space", ' '}, {"comma", ','}, {"false", '0'}, {"true", '1'}};

/// Parses a number or a character, and advances `cursor` past it.
static bool parse_value(const char **cursor, cell_value *value)
{
    const char *text = *cursor;
    char *end = nullptr;
    if (is_digit(text[text[0] == '-'])) {
        long number = strtol(text, &end, 10);
        *value = (cell_value)number;
        *cursor = end;
        return number >= -VALUE_LIMIT && number <= VALUE_LIMIT;
    }
    if (strncmp(text, "U+", 2) == 0 && isxdigit((unsigned char)text[2])) {
        long code = strtol(text + 2, &end, 16);
        *value = value_from_character((int32_t)(code & 0x1FFFFF));
        *cursor = end;
        return code <= 0x10FFFF;
    }
    for (size_t i = 0; i < sizeof named_values / sizeof *named_values; i++) {
        if (strcasecmp(text, named_values[i].word) == 0) {
            *value = value_from_character(named_values[i].character);
            *cursor += strlen(text);
            return true;
        }
    }
    *value = value_decode_character(cursor);
    return true;
}

bool setting_parse_range(const char *item, value_range *range)
{
    if (!*item || !parse_value(&item, &range->first))
        return false;
    range->last = range->first;
    // In "#-|" the dash is a character, not a range operator.
    if (item[0] == '-' && item[1] && isalnum((unsigned char)item[-1])) {
        item++;
        if (!parse_value(&item, &range->last))
            return false;
    }
    return !*item && range->first <= range->last &&
           value_is_character(range->first) == value_is_character(range->last);
}

bool setting_is_character_run(const char *item)
{
    bool has_symbol = false;
    for (const char *cursor = item; *cursor; cursor++) {
        if (is_digit(*cursor) || *cursor == ' ')
            return false;
        has_symbol |= !isalpha((unsigned char)*cursor) && *cursor != '-' && *cursor != '_';
    }
    return has_symbol;
}
