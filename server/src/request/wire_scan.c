#include "request/wire_scan.h"

#include <assert.h>

constexpr unsigned MAX_VARINT_BITS = 70;
/// protobuf-c reads a tag or a length from at most five bytes.
constexpr unsigned MAX_PREFIX_BITS = 35;

typedef struct cursor {
    const uint8_t *next, *end;
} cursor;

static inline bool read_varint(cursor *input, unsigned max_bits, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; shift < max_bits && input->next < input->end; shift += 7) {
        *value |= (uint64_t)(*input->next & 0x7f) << shift;
        if (*input->next++ < 0x80)
            return true;
    }
    return false;
}

/// Reads a varint value or a length prefix, and sets `size` to the bytes of the field that remain.
static bool read_value_size(cursor *input, unsigned wire_type, uint64_t *size)
{
    switch (wire_type) {
    case PROTOBUF_C_WIRE_TYPE_VARINT:
        *size = 0;
        return read_varint(input, MAX_VARINT_BITS, &(uint64_t){});
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
        return read_varint(input, MAX_PREFIX_BITS, size);
    case PROTOBUF_C_WIRE_TYPE_32BIT:
        *size = sizeof(uint32_t);
        return true;
    case PROTOBUF_C_WIRE_TYPE_64BIT:
        *size = sizeof(uint64_t);
        return true;
    default:
        return false;
    }
}

wire_scan wire_scan_message(const ProtobufCMessageDescriptor *type, const uint8_t *message,
                            size_t size)
{
    uint64_t seen_fields = 0;
    assert(type->n_fields <= 8 * sizeof seen_fields);
    uint64_t tag, value_size;
    for (cursor input = {message, message + size}; input.next < input.end;
         input.next += value_size) {
        if (!read_varint(&input, MAX_PREFIX_BITS, &tag) ||
            !read_value_size(&input, tag & 7, &value_size) ||
            value_size > (size_t)(input.end - input.next))
            return (wire_scan){};
        if ((tag & 7) != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
            continue;
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field(type, (unsigned)(tag >> 3));
        if (!field || field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        uint64_t bit = UINT64_C(1) << (field - type->fields);
        if (seen_fields & bit && field->label != PROTOBUF_C_LABEL_REPEATED)
            return (wire_scan){.duplicate_field = field->name};
        seen_fields |= bit;
        wire_scan nested = wire_scan_message(field->descriptor, input.next, value_size);
        if (!nested.is_valid)
            return nested;
    }
    return (wire_scan){.is_valid = true};
}
