/// Parses one value of any `gw_value_kind`.
#pragma once

#include <gridwalk/syntax.h>

/// Returns the number of values that `text` holds if it is valid: 1, unless `kind` is a list.
size_t gw_value_get_count(gw_value_kind kind, const char *text);

/// Returns the size in bytes of the C type that stores one value.
size_t gw_value_get_size(gw_value_kind kind);

/// Writes `gw_value_get_count` values. Returns false if `text` is invalid for `parameter`.
[[nodiscard]] bool gw_value_parse(const gw_parameter *parameter, char *text, void *values);

/// Describes the valid values for an error message, such as "a number above 0".
const char *gw_value_describe_expected(const gw_parameter *parameter);
