/// Decompresses into a buffer whose size is known, so a stream cannot expand without limit.
#pragma once

#include "parse_context.h"

typedef struct byte_span {
    uint8_t *start;
    size_t size;
} byte_span;

/// Decompresses zlib or gzip data. Returns null if all of `input` fills `output` exactly, and
/// otherwise the cause of the failure.
[[nodiscard]] const char *decompress_zlib(parse_context *context, byte_span input,
                                          byte_span output);

/// The same for zstd data.
[[nodiscard]] const char *decompress_zstd(byte_span input, byte_span output);
