/// The framing of the wire: a 4-byte big-endian length, and then one message.
#pragma once

#include <gridwalk/v1/gridwalk.pb-c.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GW_DEFAULT_ADDRESS "127.0.0.1:7470"

enum { GW_FRAME_HEADER_BYTES = 4 };

/// Returns the length of the message that follows `header`.
static inline uint32_t gw_frame_length(const uint8_t header[GW_FRAME_HEADER_BYTES])
{
    return (uint32_t)header[0] << 24 | (uint32_t)header[1] << 16 | (uint32_t)header[2] << 8 |
           header[3];
}

/// Returns the size of the first frame in `bytes`, header included, or 0 if it is incomplete.
static inline size_t gw_frame_complete(const uint8_t *bytes, size_t available)
{
    if (available < GW_FRAME_HEADER_BYTES)
        return 0;
    size_t size = GW_FRAME_HEADER_BYTES + (size_t)gw_frame_length(bytes);
    return size <= available ? size : 0;
}

/// Returns the number of bytes that `gw_frame_pack` writes for `message`.
size_t gw_frame_size(const ProtobufCMessage *message);

/// Writes the header and `message`, which must be under 4 GiB, and returns the bytes written.
size_t gw_frame_pack(const ProtobufCMessage *message, uint8_t *frame);

#ifdef __cplusplus
}
#endif
