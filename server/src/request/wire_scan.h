/// Finds what protobuf-c would misread without an error.
///
/// The encoding requires a singular message field that occurs twice to be merged. protobuf-c loses
/// the first part's scalars instead. No encoder writes such a message, so the server rejects it.
#pragma once

#include <protobuf-c/protobuf-c.h>

typedef struct wire_scan {
    bool is_valid;
    const char *duplicate_field; ///< The field's name, if that is why it is not valid.
} wire_scan;

/// Walks an encoded message of `type` and its sub-messages. The schema must have no cycle.
[[nodiscard]] wire_scan wire_scan_message(const ProtobufCMessageDescriptor *type,
                                          const uint8_t *message, size_t size);
