/// Classifies UTF-8 text. A control character is one that can alter a terminal's state or break a
/// line: the Unicode categories Cc, Zl and Zp.
#pragma once

#include <stddef.h>

typedef struct gw_character {
    size_t byte_count; ///< 1 for an invalid byte.
    int column_count;  ///< Its width in a terminal.
    bool is_valid, is_control;
} gw_character;

/// Decodes the first character of `text`, which must not be empty.
gw_character gw_decode_character(const char *text);

bool gw_text_has_control(const char *text);

/// Returns true if `text` is valid UTF-8 and has no control character.
bool gw_text_is_printable(const char *text);
