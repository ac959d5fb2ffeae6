/// The help texts, generated from the tables of commands and tools.
#pragma once

#include <gridwalk/syntax.h>

/// Prints the help of the command `name`, or the overview if that is null.
[[nodiscard]] bool print_help(const char *name, gw_parse_error *error);
