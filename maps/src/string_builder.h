/// Builds error messages and reports, which quote untrusted text.
#pragma once

#include <stdarg.h>
#include <stddef.h>

/// Initialize it to zero. Text past its capacity is truncated.
typedef struct string_builder {
    char text[1024];
    size_t length;
} string_builder;

[[gnu::format(printf, 2, 3)]] void string_append(string_builder *builder, const char *format, ...);
[[gnu::format(printf, 2, 0)]] void string_append_va(string_builder *builder, const char *format,
                                                    va_list arguments);

/// Appends `name` to a bounded list of distinct, quoted names.
void string_append_choice(string_builder *choices, const char *name);

/// Returns the list, or "none" if it is empty.
const char *string_get_choices(const string_builder *choices);

/// Copies up to `capacity` bytes, NUL included, as one line of valid UTF-8. Control characters and
/// invalid bytes become '?'.
void string_copy_sanitized(const string_builder *builder, char *line, size_t capacity);
