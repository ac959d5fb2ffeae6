#include <gridwalk/compression.h>

#include <zstd.h>

size_t gw_get_compressed_capacity(size_t size)
{
    return ZSTD_compressBound(size);
}

size_t gw_compress(ProtobufCBinaryData input, uint8_t *output)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        return 0;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t size =
        ZSTD_compress2(context, output, ZSTD_compressBound(input.len), input.data, input.len);
    ZSTD_freeCCtx(context);
    return ZSTD_isError(size) ? 0 : size;
}

size_t gw_get_decompressed_size(ProtobufCBinaryData frame)
{
    unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.len);
    return size == ZSTD_CONTENTSIZE_UNKNOWN || size == ZSTD_CONTENTSIZE_ERROR ? 0 : size;
}

bool gw_decompress(ProtobufCBinaryData frame, ProtobufCBinaryData output)
{
    return ZSTD_decompress(output.data, output.len, frame.data, frame.len) == output.len;
}
