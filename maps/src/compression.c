#include "compression.h"

#include <zlib.h>
#include <zstd.h>

static const char size_mismatch[] = "the size differs";

static void *allocate_for_zlib(void *context, unsigned count, unsigned item_bytes)
{
    return context_resize(context, nullptr, (size_t)count * item_bytes);
}

static void free_for_zlib(void *context, void *block)
{
    context_free(context, block);
}

const char *decompress_zlib(parse_context *context, byte_span input, byte_span output)
{
    enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
    z_stream stream = {.next_in = input.start,
                       .avail_in = (unsigned)input.size,
                       .next_out = output.start,
                       .avail_out = (unsigned)output.size,
                       .zalloc = allocate_for_zlib,
                       .zfree = free_for_zlib,
                       .opaque = context};
    bool succeeded = inflateInit2(&stream, ZLIB_OR_GZIP) == Z_OK &&
                     inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out &&
                     !stream.avail_in;
    const char *cause = stream.msg ? stream.msg : size_mismatch;
    inflateEnd(&stream);
    return succeeded ? nullptr : cause;
}

/// Single-call decompression needs no window buffer, so zstd allocates only its small context.
const char *decompress_zstd(byte_span input, byte_span output)
{
    size_t size = ZSTD_decompress(output.start, output.size, input.start, input.size);
    if (ZSTD_isError(size))
        return ZSTD_getErrorName(size);
    return size == output.size ? nullptr : size_mismatch;
}
