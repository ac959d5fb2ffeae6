/// Measures, writes or reads a snapshot. Each section is one function that serves all three, so the
/// reader and the writer cannot disagree.
///
/// Values are little-endian, with no padding. A released layout never changes: to add a value,
/// raise GW_SNAPSHOT_VERSION and code the value only if `codec->version` is high enough.
#pragma once

#include "base/memory.h"

#include <gridwalk/status.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are copied as they are");

constexpr uint32_t GW_SNAPSHOT_VERSION = 1;

typedef enum gw_codec_mode { GW_CODEC_MEASURE, GW_CODEC_WRITE, GW_CODEC_READ } gw_codec_mode;

/// Only GW_CODEC_READ modifies the values that it is given, and only it can fail.
typedef struct gw_codec {
    gw_codec_mode mode;
    uint32_t version;
    uint8_t *bytes;
    size_t offset, size;
    gw_status status; ///< The first error. After it, every value reads as zero.
} gw_codec;

static inline bool gw_is_reading(const gw_codec *codec)
{
    return codec->mode == GW_CODEC_READ;
}

/// Records `status` if it is the first error. Returns true if there has been none.
static inline bool gw_codec_check(gw_codec *codec, gw_status status)
{
    if (status != GW_OK && codec->status == GW_OK) {
        codec->status = status;
        codec->offset = codec->size;
    }
    return codec->status == GW_OK;
}

static inline bool gw_codec_require(gw_codec *codec, bool is_valid)
{
    return gw_codec_check(codec, is_valid ? GW_OK : GW_BAD_SNAPSHOT);
}

static inline bool gw_codec_require_memory(gw_codec *codec, bool is_allocated)
{
    return gw_codec_check(codec, is_allocated ? GW_OK : GW_OUT_OF_MEMORY);
}

GW_INLINE void gw_code_bytes(gw_codec *codec, void *value, size_t size)
{
    if (gw_is_reading(codec) && size > codec->size - codec->offset) {
        gw_codec_require(codec, false);
        memset(value, 0, size);
        return;
    }
    if (codec->mode == GW_CODEC_WRITE && size)
        memcpy(codec->bytes + codec->offset, value, size);
    else if (gw_is_reading(codec) && size)
        memcpy(value, codec->bytes + codec->offset, size);
    codec->offset += size;
}

/// Codes a number, or an array or struct of numbers, in as many bytes as it has.
#define GW_CODE(codec, lvalue) gw_code_bytes(codec, &(lvalue), sizeof(lvalue))

/// Codes `value`, which is at most `max`, in one byte. Returns the value that was written or read.
GW_INLINE uint8_t gw_code_byte(gw_codec *codec, unsigned value, unsigned max)
{
    uint8_t byte = (uint8_t)value;
    GW_CODE(codec, byte);
    if (!gw_is_reading(codec) || byte <= max)
        return byte;
    gw_codec_require(codec, false);
    return 0;
}

/// Codes an enumeration or a small integer in one byte.
#define GW_CODE_ENUM(codec, lvalue, max)                                                           \
    do {                                                                                           \
        uint8_t coded = gw_code_byte(codec, lvalue, max);                                          \
        if (gw_is_reading(codec))                                                                  \
            (lvalue) = coded;                                                                      \
    } while (false)

#define GW_CODE_FLAG(codec, lvalue) GW_CODE_ENUM(codec, lvalue, 1)

/// Codes the length of a list, and returns it. The rest of the snapshot must have at least
/// `min_item_size` bytes for each item, so a damaged count causes no large allocation.
static inline uint32_t gw_code_count(gw_codec *codec, size_t count, size_t min_item_size)
{
    uint32_t coded = (uint32_t)count;
    GW_CODE(codec, coded);
    if (!gw_is_reading(codec))
        return coded;
    return gw_codec_require(codec, coded * min_item_size <= codec->size - codec->offset) ? coded
                                                                                         : 0;
}
