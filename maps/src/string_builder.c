#include "string_builder.h"

#include "cell_value.h"

#include <stdio.h>
#include <string.h>

enum { CHOICES_BYTES = 500 }; // Leaves space in a message for the path and the cause.

void string_append_va(string_builder *builder, const char *format, va_list arguments)
{
    size_t capacity = sizeof builder->text - builder->length;
    int formatted_length = vsnprintf(builder->text + builder->length, capacity, format, arguments);
    if (formatted_length > 0)
        builder->length +=
            (size_t)formatted_length < capacity ? (size_t)formatted_length : capacity - 1;
}

void string_append(string_builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    string_append_va(builder, format, arguments);
    va_end(arguments);
}

void string_append_choice(string_builder *choices, const char *name)
{
    if (!name[0] || choices->length > CHOICES_BYTES)
        return;
    string_builder quoted = {};
    string_append(&quoted, "\"%.100s\"", name);
    if (strstr(choices->text, quoted.text))
        return;
    string_append(choices, "%s%s", choices->length ? ", " : "", quoted.text);
    if (choices->length > CHOICES_BYTES)
        string_append(choices, ", ...");
}

const char *string_get_choices(const string_builder *choices)
{
    return choices->length ? choices->text : "none";
}

void string_copy_sanitized(const string_builder *builder, char *line, size_t capacity)
{
    size_t length = 0;
    for (const char *cursor = builder->text; *cursor;) {
        const char *start = cursor;
        int32_t code = decode_code_point(&cursor);
        bool is_printable =
            code >= ' ' && (code < 0x7F || code >= 0xA0) && code != REPLACEMENT_CHARACTER;
        size_t bytes = is_printable ? (size_t)(cursor - start) : 1;
        if (length + bytes >= capacity)
            break;
        memcpy(line + length, is_printable ? start : "?", bytes);
        length += bytes;
    }
    line[length] = '\0';
}
