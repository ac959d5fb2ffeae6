/// The encodings of a layer's tile ids.
#include "compression.h"
#include "tiled.h"

#include <endian.h>
#include <nettle/base64.h>
#include <string.h>

[[noreturn]] static void fail_tile_count(parse_context *context, const tree_node *payload,
                                         size_t count)
{
    context_fail(context, payload->location,
                 "the data does not contain exactly the %zu tiles that its size needs", count);
}

static uint32_t *decode_elements(parse_context *context, const tree_node *payload, size_t count)
{
    const tree_node *first = tree_get(payload, "tile");
    size_t found_count = 0;
    for (const tree_node *tile = first; tile; tile = tree_get_next_item(tile))
        found_count++;
    if (found_count != count)
        fail_tile_count(context, payload, count);
    uint32_t *ids = context_allocate(context, count, sizeof *ids), *id = ids;
    for (const tree_node *tile = first; tile; tile = tree_get_next_item(tile), id++)
        *id = tree_get(tile, "gid") ? (uint32_t)tree_get_integer(context, tile, "gid") : 0;
    return ids;
}

static bool is_separator(char c)
{
    return c == ',' || c == '\n' || c == ' ' || c == '\t' || c == '\r';
}

static uint32_t *decode_csv(parse_context *context, const tree_node *payload, size_t count)
{
    uint32_t *ids = context_resize(context, nullptr, count * sizeof *ids);
    size_t found_count = 0;
    for (const char *cursor = tree_get_content(payload); *cursor;) {
        const char *start = cursor;
        while (*cursor && !is_separator(*cursor))
            cursor++;
        int64_t id = 0;
        if (!parse_integer(start, cursor, &id) || id < 0)
            context_fail(context, payload->location, "tile %zu of the data is not a tile id",
                         found_count + 1);
        if (found_count == count)
            fail_tile_count(context, payload, count);
        ids[found_count++] = (uint32_t)id;
        while (is_separator(*cursor))
            cursor++;
    }
    if (found_count != count)
        fail_tile_count(context, payload, count);
    return ids;
}

/// Sixteen base64 characters and the 12 bytes that they encode: three uncompressed tile ids.
typedef struct base64_group {
    uint64_t text[2];
    uint8_t bytes[12];
} base64_group;

/// Nettle takes over 200 instructions per tile id, and a layer repeats a few groups, so decoded
/// groups are cached. A line break or padding ends the cached phase.
static byte_span decode_base64(parse_context *context, const tree_node *payload)
{
    const char *cursor = tree_get_content(payload), *end = cursor + payload->length;
    byte_span output = {
        context_resize(context, nullptr, BASE64_DECODE_LENGTH((size_t)payload->length)), 0};
    struct base64_decode_ctx decoder;
    base64_group cache[256] = {}, next;
    size_t size = 0;
    for (ptrdiff_t step = sizeof next.text; end - cursor >= step; cursor += step) {
        memcpy(next.text, cursor, sizeof next.text);
        base64_group *cached =
            &cache[(next.text[0] * 31 + next.text[1]) * 0x9E3779B97F4A7C15 >> 56];
        if (!cached->text[0] || memcmp(cached->text, next.text, sizeof next.text) != 0) {
            base64_decode_init(&decoder);
            if (!base64_decode_update(&decoder, &size, next.bytes, sizeof next.text, cursor) ||
                size != sizeof next.bytes)
                break;
            *cached = next;
        }
        memcpy(output.start + output.size, cached->bytes, sizeof cached->bytes);
        output.size += sizeof cached->bytes;
    }
    base64_decode_init(&decoder);
    if (!base64_decode_update(&decoder, &size, output.start + output.size, (size_t)(end - cursor),
                              cursor) ||
        !base64_decode_final(&decoder))
        context_fail(context, payload->location, "the data is not valid base64");
    output.size += size;
    return output;
}

static byte_span decompress_tiles(parse_context *context, const char *method,
                                  const tree_node *payload, byte_span input, size_t count)
{
    bool is_zstd = strcmp(method, "zstd") == 0;
    if (!is_zstd && strcmp(method, "zlib") != 0 && strcmp(method, "gzip") != 0)
        context_fail(context, payload->location,
                     "the compression \"%.40s\" is not zlib, gzip or zstd", method);
    byte_span output = {context_resize(context, nullptr, count * sizeof(uint32_t)),
                        count * sizeof(uint32_t)};
    const char *cause =
        is_zstd ? decompress_zstd(input, output) : decompress_zlib(context, input, output);
    if (cause)
        context_fail(context, payload->location,
                     "the %s data does not decompress to exactly %zu tiles: %s", method, count,
                     cause);
    context_free(context, input.start);
    return output;
}

static uint32_t *decode_binary(parse_context *context, const char *compression,
                               const tree_node *payload, size_t count)
{
    byte_span data = decode_base64(context, payload);
    if (*compression)
        data = decompress_tiles(context, compression, payload, data, count);
    if (data.size != count * sizeof(uint32_t))
        fail_tile_count(context, payload, count);
    uint32_t *ids = (void *)data.start;
    for (size_t i = 0; i < count; i++)
        ids[i] = le32toh(ids[i]);
    return ids;
}

const uint32_t *tiled_decode(parse_context *context, tiled_encoding format,
                             const tree_node *payload, size_t count, void **scratch)
{
    if (payload->kind == TREE_ARRAY)
        return tree_get_integers(context, payload, count);
    if (strcmp(format.encoding, "base64") == 0)
        *scratch = decode_binary(context, format.compression, payload, count);
    else if (strcmp(format.encoding, "csv") == 0)
        *scratch = decode_csv(context, payload, count);
    else if (!*format.encoding)
        *scratch = decode_elements(context, payload, count);
    else
        context_fail(context, payload->location, "the encoding \"%.40s\" is not csv or base64",
                     format.encoding);
    return *scratch;
}
