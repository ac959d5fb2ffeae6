/// Changes one frame of a stream, and mostly one field of its request, so that inputs get past the
/// decoder and into the handlers.
#include "support/request_sequence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PICK(values) (values)[random_below(sizeof(values) / sizeof *(values))]

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum { MAX_SEQUENCE_STEPS = 128, MAX_MESSAGE_BYTES = 2048 };

static unsigned random_state;

static size_t random_below(size_t bound)
{
    return (size_t)rand_r(&random_state) % bound;
}

static void mutate_message(ProtobufCMessage *message);

static void mutate_number(void *value, ProtobufCType type)
{
    static const float floats[] = {0, -1, 1e-30f, 1e-3f, 1e4f, 1e9f, 3e38f, -3e38f, NAN, INFINITY};
    static const uint32_t integers[] = {
        16, 17, 255, 256, 8192, 1000000, 60000000, INT32_MAX, INT32_MAX + 1u, UINT32_MAX};
    float float_value = random_below(4) ? (float)random_below(40) / 4 : PICK(floats);
    uint32_t integer_value =
        random_below(4) ? (uint32_t)random_below(random_below(2) ? 4 : 12) : PICK(integers);
    if (type == PROTOBUF_C_TYPE_FLOAT)
        *(float *)value = float_value;
    else if (type == PROTOBUF_C_TYPE_DOUBLE)
        *(double *)value = float_value;
    else
        *(uint32_t *)value = integer_value;
}

static void mutate_value(void *value, const ProtobufCFieldDescriptor *field)
{
    static const char *const strings[] = {"m",    "s",     "t",         "f", "",
                                          "\xc3", "index", "cell_size", "3"};
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        ProtobufCMessage **message = value;
        if (!*message)
            *message = protobuf_c_message_unpack(field->descriptor, nullptr, 0, nullptr);
        mutate_message(*message);
    } else if (field->type == PROTOBUF_C_TYPE_STRING) {
        char **text = value;
        if (*text != protobuf_c_empty_string)
            free(*text);
        *text = strdup(PICK(strings));
    } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
        ProtobufCBinaryData *bytes = value;
        if (bytes->len)
            bytes->data[random_below(bytes->len)] =
                (uint8_t)random_below(random_below(2) ? 4 : 256);
    } else {
        mutate_number(value, field->type);
    }
}

/// Changes an item, drops the last, or adds a few.
static void mutate_list(uint8_t **items, size_t *count, const ProtobufCFieldDescriptor *field)
{
    bool of_pointers =
        field->type == PROTOBUF_C_TYPE_MESSAGE || field->type == PROTOBUF_C_TYPE_STRING;
    size_t width = of_pointers ? sizeof(void *) : sizeof(uint32_t);
    if (*count && random_below(3)) {
        mutate_value(*items + random_below(*count) * width, field);
    } else if (*count && !of_pointers && random_below(3) == 0) {
        --*count;
    } else {
        size_t added = (size_t)1 << random_below(3);
        uint8_t *grown = realloc(*items, (*count + added) * width);
        if (!grown)
            abort();
        *items = grown;
        memset(grown + *count * width, 0, added * width);
        while (added-- > 0)
            mutate_value(grown + (*count)++ * width, field);
    }
}

static void mutate_message(ProtobufCMessage *message)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    if (type->n_fields == 0)
        return;
    const ProtobufCFieldDescriptor *field = &type->fields[random_below(type->n_fields)];
    void *quantifier = (uint8_t *)message + field->quantifier_offset;
    // In a oneof, mutate the member that is set.
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        field = protobuf_c_message_descriptor_get_field(type, *(uint32_t *)quantifier);
    if (!field)
        return;
    void *value = (uint8_t *)message + field->offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        mutate_list(value, quantifier, field);
    else
        mutate_value(value, field);
}

static void append_mutant(request_buffer *out, const uint8_t *frame)
{
    size_t size = gw_frame_length(frame);
    const uint8_t *message = frame + GW_FRAME_HEADER_BYTES;
    request *decoded =
        random_below(6) ? gridwalk__v1__request__unpack(nullptr, size, message) : nullptr;
    if (decoded) {
        for (size_t changes = 1 + random_below(3); changes > 0; changes--)
            mutate_message(&decoded->base);
        append_message(out, decoded);
        gridwalk__v1__request__free_unpacked(decoded, nullptr);
    } else if (size <= MAX_MESSAGE_BYTES) {
        uint8_t copy[MAX_MESSAGE_BYTES];
        memcpy(copy, message, size);
        append_frame(out, copy, LLVMFuzzerMutate(copy, size, sizeof copy));
    }
}

/// Replaces the frame, or puts a mutant or a step of the request sequence after it, or drops it.
static void append_changed_frame(request_buffer *out, const uint8_t *frame)
{
    size_t choice = random_below(8);
    if (choice < 3)
        append_frame(out, frame + GW_FRAME_HEADER_BYTES, gw_frame_length(frame));
    if (choice < 2)
        while (!append_sequence_step(out, random_below(MAX_SEQUENCE_STEPS))) {
        }
    else if (choice < 7)
        append_mutant(out, frame);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    random_state = seed;
    size_t count = 0;
    for (size_t offset = 0, frame; (frame = gw_frame_complete(data + offset, size - offset));
         offset += frame)
        count++;
    request_buffer out = {};
    for (size_t step = 0, steps = count ? 0 : random_below(MAX_SEQUENCE_STEPS); step < steps;
         step++)
        append_sequence_step(&out, step);
    for (size_t i = 0, offset = 0, chosen = count ? random_below(count) : 0; i < count; i++) {
        if (i == chosen)
            append_changed_frame(&out, data + offset);
        else
            append_frame(&out, data + offset + GW_FRAME_HEADER_BYTES,
                         gw_frame_length(data + offset));
        offset += gw_frame_complete(data + offset, size - offset);
    }
    if (out.size > 0 && out.size <= max_size && random_below(16))
        memcpy(data, out.bytes, size = out.size);
    else
        size = LLVMFuzzerMutate(data, size, max_size);
    free(out.bytes);
    return size;
}
