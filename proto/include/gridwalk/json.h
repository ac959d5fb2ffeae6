/// Builds JSON values with jansson.
///
/// Each function takes ownership of its `json_t` arguments, and returns null if one of them is null
/// or an allocation fails. A chain of calls therefore needs one check, at its end.
#pragma once

#include <jansson.h>
#include <stdint.h>

[[nodiscard]] json_t *gw_json_append(json_t *array, json_t *item);

/// `key` must be valid UTF-8.
[[nodiscard]] json_t *gw_json_set(json_t *object, const char *key, json_t *value);

[[nodiscard]] json_t *gw_json_set_number(json_t *object, const char *key, uint64_t value);

/// Adds the members of `source` to `object`.
[[nodiscard]] json_t *gw_json_merge(json_t *object, json_t *source);

/// Replaces each byte of `text` that is not valid UTF-8 with a question mark.
[[nodiscard]] json_t *gw_json_from_text(const char *text);

/// Uses the shortest decimal that parses to `value`: 0.1, not 0.100000001. JSON null if not finite.
[[nodiscard]] json_t *gw_json_from_float(float value);

/// A string of 16 hexadecimal digits, because a JavaScript number has only 53 bits.
[[nodiscard]] json_t *gw_json_from_hash(uint64_t value);

/// [x, y]
[[nodiscard]] json_t *gw_json_from_point(const float *xy);
[[nodiscard]] json_t *gw_json_from_cell(const int32_t *xy);
