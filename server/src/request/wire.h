/// Decodes requests and encodes replies.
///
/// protobuf-c visits every member of a oneof, which costs several times as much as a barrier check.
/// So the most common request, and every reply's envelope, have a fast path with the same result.
#pragma once

#include <gridwalk/arena.h>
#include <gridwalk/frame.h>

typedef enum wire_result {
    WIRE_DECODED,
    WIRE_MALFORMED,
    WIRE_DUPLICATE_FIELD, ///< See request/wire_scan.h.
    WIRE_OVER_RATIO,      ///< Decoding would take more than `max_ratio` times the message's size.
    WIRE_NO_MEMORY
} wire_result;

typedef struct wire_request {
    wire_result result;
    const Gridwalk__V1__Request *request; ///< Null unless decoded.
    const char *duplicate_field;
} wire_request;

/// Decodes `message` into `arena`. The request does not point into `message`.
[[nodiscard]] wire_request wire_decode(const uint8_t *message, size_t size, gw_arena *arena,
                                       uint64_t max_ratio);

/// Returns false if `text`, a string of a decoded request, has an embedded NUL.
[[nodiscard]] bool wire_string_has_no_nul(const char *text);

/// A Response.
typedef struct wire_reply {
    uint64_t id;
    bool draining;
    Gridwalk__V1__Response__BodyCase member;
    const ProtobufCMessage *body;
    size_t body_bytes; ///< Set by `wire_measure`.
} wire_reply;

/// Returns an upper bound on the size of the frame.
size_t wire_measure(wire_reply *reply);

/// Writes the frame of a measured reply, and returns its size.
size_t wire_encode(const wire_reply *reply, uint8_t *frame);
