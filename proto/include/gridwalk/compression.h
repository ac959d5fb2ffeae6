/// Compresses a buffer as one Zstandard frame that has its size and a checksum.
#pragma once

#include <protobuf-c/protobuf-c.h>

/// Returns the capacity that `gw_compress` needs for `size` bytes.
size_t gw_get_compressed_capacity(size_t size);

/// Returns the number of bytes written to `output`, or 0 if out of memory.
[[nodiscard]] size_t gw_compress(ProtobufCBinaryData input, uint8_t *output);

/// Returns the size that the header of `frame` declares, or 0 if it has none or is not a frame.
size_t gw_get_decompressed_size(ProtobufCBinaryData frame);

/// Returns false unless `frame` is intact and fills `output` exactly.
[[nodiscard]] bool gw_decompress(ProtobufCBinaryData frame, ProtobufCBinaryData output);
