/// The syntax of a setting's value. Functions that take a mutable string modify it in place.
#pragma once

#include "cell_value.h"

/// Removes the surrounding white space, and then the surrounding quotes.
char *setting_unquote(char *text);

/// Returns the next item of a comma-separated list, unquoted, or null after the last.
char *setting_next_item(char **list);

/// Parses a value, or two values separated by a dash. A value is a number, a character, a name such
/// as "space", or a code point such as U+2588.
[[nodiscard]] bool setting_parse_range(const char *item, value_range *range);

/// Returns true if `item` is a run of characters such as ".GS", not a word or a mistyped number.
bool setting_is_character_run(const char *item);
