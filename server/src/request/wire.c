#include "request/wire.h"

#include "request/wire_scan.h"

#include <endian.h>
#include <string.h>

enum {
    VARINT = 0,
    DELIMITED = 2,
    MAX_VARINT_BYTES = 10,
    MAX_ENVELOPE_BYTES = 32,
    /// Any frame may take this much to decode, however short it is.
    DECODE_ALLOWANCE_BYTES = 64 << 10,
    // The fields that the fast paths handle.
    ID_FIELD = 1,
    NAME_FIELD = 2,
    EPOCH_FIELD = 3,
    DRAINING_FIELD = 2,
    SEGMENTS_FIELD = 1,
    STATUSES_FIELD = 1,
};

static unsigned make_tag(unsigned field, unsigned type)
{
    return field << 3 | type;
}

// Decoding

/// Stores the size of a block before it, which `wire_string_has_no_nul` needs.
static void *allocate_sized(gw_arena *arena, size_t bytes)
{
    size_t *block = gw_arena_allocate(arena, sizeof *block + bytes);
    if (!block)
        return nullptr;
    *block = bytes;
    return block + 1;
}

typedef struct reader {
    const uint8_t *next, *end;
} reader;

/// If the next field has `tag`, consumes its tag and its value or length, and returns true.
static inline bool read_field(reader *input, unsigned tag, uint64_t *value)
{
    size_t available = (size_t)(input->end - input->next);
    if (available < 2 || input->next[0] != tag)
        return false;
    if (input->next[1] < 0x80) {
        *value = input->next[1];
        input->next += 2;
        return true;
    }
    uint64_t sum = 0;
    // A length that is padded past five bytes is malformed.
    size_t max_size = (tag & 7) == DELIMITED ? 5 : MAX_VARINT_BYTES;
    for (size_t i = 1; i < available && i <= max_size; i++) {
        sum |= (uint64_t)(input->next[i] & 0x7f) << 7 * (i - 1);
        if (input->next[i] < 0x80) {
            input->next += i + 1;
            *value = sum;
            return true;
        }
    }
    return false;
}

/// Consumes the tag and length of a field that extends to the end of the message.
static inline bool enter_last_field(reader *input, unsigned field)
{
    uint64_t length;
    return read_field(input, make_tag(field, DELIMITED), &length) &&
           length == (size_t)(input->end - input->next);
}

/// Decodes a CheckBarriers that has its fields in order and no options. Null for anything else.
static const Gridwalk__V1__Request *decode_simple_barriers(reader input, gw_arena *arena)
{
    uint64_t id = 0, epoch = 0, name_bytes;
    read_field(&input, make_tag(ID_FIELD, VARINT), &id);
    if (!read_field(&input, make_tag(NAME_FIELD, DELIMITED), &name_bytes) ||
        name_bytes > (size_t)(input.end - input.next))
        return nullptr;
    const uint8_t *name_start = input.next;
    input.next += name_bytes;
    read_field(&input, make_tag(EPOCH_FIELD, VARINT), &epoch);
    if (!enter_last_field(&input, GRIDWALK__V1__REQUEST__BODY_CHECK_BARRIERS) ||
        !enter_last_field(&input, SEGMENTS_FIELD))
        return nullptr;
    size_t column_bytes = (size_t)(input.end - input.next);
    if (column_bytes % sizeof(float) != 0 || BYTE_ORDER != LITTLE_ENDIAN)
        return nullptr;

    char *name = allocate_sized(arena, name_bytes + 1);
    struct {
        Gridwalk__V1__Request request;
        Gridwalk__V1__CheckBarriers body;
    } *decoded = gw_arena_allocate(arena, sizeof *decoded + column_bytes);
    if (!name || !decoded)
        return nullptr;
    memcpy(name, name_start, name_bytes);
    name[name_bytes] = '\0';
    decoded->body = (Gridwalk__V1__CheckBarriers)GRIDWALK__V1__CHECK_BARRIERS__INIT;
    decoded->body.n_segments = column_bytes / sizeof(float);
    decoded->body.segments = memcpy(decoded + 1, input.next, column_bytes);
    decoded->request = (Gridwalk__V1__Request){
        .base = PROTOBUF_C_MESSAGE_INIT(&gridwalk__v1__request__descriptor),
        .id = id,
        .name = name,
        .epoch = epoch,
        .body_case = GRIDWALK__V1__REQUEST__BODY_CHECK_BARRIERS,
        .check_barriers = &decoded->body,
    };
    return &decoded->request;
}

typedef struct capped_arena {
    gw_arena *arena;
    uint64_t used_bytes, max_bytes;
} capped_arena;

static void *allocate_capped(void *context, size_t bytes)
{
    capped_arena *capped = context;
    capped->used_bytes += bytes + sizeof(size_t);
    return capped->used_bytes > capped->max_bytes ? nullptr : allocate_sized(capped->arena, bytes);
}

static void skip_free(void *, void *)
{
}

wire_request wire_decode(const uint8_t *message, size_t size, gw_arena *arena, uint64_t max_ratio)
{
    const Gridwalk__V1__Request *request =
        decode_simple_barriers((reader){message, message + size}, arena);
    if (request)
        return (wire_request){WIRE_DECODED, .request = request};
    wire_scan scan = wire_scan_message(&gridwalk__v1__request__descriptor, message, size);
    if (!scan.is_valid)
        return (wire_request){scan.duplicate_field ? WIRE_DUPLICATE_FIELD : WIRE_MALFORMED,
                              .duplicate_field = scan.duplicate_field};
    capped_arena capped = {arena, 0, DECODE_ALLOWANCE_BYTES + size * max_ratio};
    ProtobufCAllocator allocator = {allocate_capped, skip_free, &capped};
    request = gridwalk__v1__request__unpack(&allocator, size, message);
    if (arena->failed)
        return (wire_request){.result = WIRE_NO_MEMORY};
    if (request)
        return (wire_request){WIRE_DECODED, .request = request};
    return (wire_request){.result = capped.used_bytes > capped.max_bytes ? WIRE_OVER_RATIO
                                                                         : WIRE_MALFORMED};
}

bool wire_string_has_no_nul(const char *text)
{
    // protobuf-c allocates the length of the string plus 1, unless the field is absent.
    return text == protobuf_c_empty_string ||
           strlen(text) + 1 == ((const size_t *)(const void *)text)[-1];
}

// Encoding

static uint8_t *put_varint(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out = (uint8_t)value;
    return out + 1;
}

static uint8_t *put_field(uint8_t *out, unsigned tag, uint64_t value)
{
    return put_varint(put_varint(out, tag), value);
}

/// Returns the only column of a Statuses, or null if it is empty or `body` is another message.
static const ProtobufCBinaryData *get_status_column(const ProtobufCMessage *body)
{
    if (body->descriptor != &gridwalk__v1__statuses__descriptor)
        return nullptr;
    const ProtobufCBinaryData *column = &((const Gridwalk__V1__Statuses *)body)->statuses;
    return column->len ? column : nullptr;
}

size_t wire_measure(wire_reply *reply)
{
    const ProtobufCBinaryData *column = get_status_column(reply->body);
    uint8_t head[1 + MAX_VARINT_BYTES];
    if (column)
        reply->body_bytes = (size_t)(put_varint(head + 1, column->len) - head) + column->len;
    else
        reply->body_bytes = protobuf_c_message_get_packed_size(reply->body);
    return MAX_ENVELOPE_BYTES + reply->body_bytes;
}

size_t wire_encode(const wire_reply *reply, uint8_t *frame)
{
    uint8_t *out = frame + GW_FRAME_HEADER_BYTES;
    if (reply->id)
        out = put_field(out, make_tag(ID_FIELD, VARINT), reply->id);
    if (reply->draining)
        out = put_field(out, make_tag(DRAINING_FIELD, VARINT), true);
    out = put_field(out, make_tag(reply->member, DELIMITED), reply->body_bytes);
    const ProtobufCBinaryData *column = get_status_column(reply->body);
    if (column)
        memcpy(put_field(out, make_tag(STATUSES_FIELD, DELIMITED), column->len), column->data,
               column->len);
    else
        protobuf_c_message_pack(reply->body, out);
    size_t size = (size_t)(out - frame) + reply->body_bytes;
    uint32_t length = htobe32((uint32_t)(size - GW_FRAME_HEADER_BYTES));
    memcpy(frame, &length, sizeof length);
    return size;
}
