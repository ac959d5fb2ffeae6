/// A reply is a JSON object with a "status" and, only if its command failed, an "error".
///
/// The functions that create one follow the ownership rule of json.h.
#pragma once

#include <gridwalk/frame.h>
#include <gridwalk/json.h>

/// Flags for `json_dumps`: one line, and no more digits in a number than it needs.
#define GW_REPLY_JSON_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(15))

/// Returns `fields` after `status`; or, if `status` is an error, its standard message instead.
[[nodiscard]] json_t *gw_reply_create(int status, json_t *fields);

/// Returns {"status": `status`, "error": `message`}. `message` need not be valid UTF-8.
[[nodiscard]] json_t *gw_reply_create_error(const char *status, const char *message);

/// The error for a response whose columns do not match the request or each other.
[[nodiscard]] json_t *gw_reply_create_malformed();

/// Null, which stands for a failed allocation, is an error too.
bool gw_reply_is_error(const json_t *reply);

/// Prints a line with the status and the scalar values, and then the lists and tables.
void gw_reply_print(json_t *reply, FILE *out);

/// Returns the name of an enum value without the prefix that all names of `type` share.
const char *gw_get_enum_name(const ProtobufCEnumDescriptor *type, int value);

/// Returns the name of a Status of the schema, such as "OFF_MAP".
const char *gw_get_status_name(int status);

/// Returns an object with the name, size, settings and hash of `map`.
[[nodiscard]] json_t *gw_json_from_map_info(const Gridwalk__V1__MapInfo *map);
