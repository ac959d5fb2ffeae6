#include "reflection.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void *get_member_address(const ProtobufCMessage *message, unsigned offset)
{
    return (char *)message + offset;
}

/// Returns the field that the first component of `*path` names, or null, and advances `*path` to
/// the next component, or to null after the last.
static const ProtobufCFieldDescriptor *find_next_field(const ProtobufCMessageDescriptor *type,
                                                       const char **path)
{
    const char *name = *path;
    size_t length = strcspn(name, ". ");
    *path = name[length] == '.' ? name + length + 1 : nullptr;
    for (unsigned i = 0; i < type->n_fields; i++)
        if (strncmp(type->fields[i].name, name, length) == 0 && !type->fields[i].name[length])
            return &type->fields[i];
    return nullptr;
}

gw_array_view gw_message_get_array(const ProtobufCMessage *message, const char *name)
{
    const ProtobufCFieldDescriptor *field = find_next_field(message->descriptor, &name);
    assert(field);
    const void *member = get_member_address(message, field->offset);
    if (field->type == PROTOBUF_C_TYPE_BYTES) {
        const ProtobufCBinaryData *bytes = member;
        return (gw_array_view){bytes->data, bytes->len, true};
    }
    const size_t *count = get_member_address(message, field->quantifier_offset);
    return (gw_array_view){*(void *const *)member, *count, false};
}

const ProtobufCMessage *gw_message_get_member(const ProtobufCMessage *message, unsigned number)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(message->descriptor, number);
    if (*(uint32_t *)get_member_address(message, field->quantifier_offset) != number)
        return nullptr;
    return *(ProtobufCMessage **)get_member_address(message, field->offset);
}

bool gw_message_type_has_path(const ProtobufCMessageDescriptor *type, const char *path)
{
    const ProtobufCFieldDescriptor *field = find_next_field(type, &path);
    if (!field || !path)
        return field;
    return field->type == PROTOBUF_C_TYPE_MESSAGE &&
           gw_message_type_has_path(field->descriptor, path);
}

/// Stores `values` in `field`, or appends them if it is repeated.
static bool store_values(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                         const void *values, size_t count, size_t size)
{
    void *member = get_member_address(message, field->offset);
    void *quantifier = get_member_address(message, field->quantifier_offset);
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        *(uint32_t *)quantifier = field->id;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        size_t old_size = *(size_t *)quantifier * (size / count);
        char *array = realloc(*(void **)member, old_size + size);
        if (!array)
            return false;
        *(void **)member = array;
        *(size_t *)quantifier += count;
        member = array + old_size;
    }
    memcpy(member, values, size);
    return true;
}

/// Stores the allocation `pointer` in `field`, or frees it on failure.
static bool store_pointer(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                          void *pointer)
{
    if (pointer && store_values(message, field, (void *)&pointer, 1, sizeof pointer))
        return true; // NOLINT(clang-analyzer-unix.Malloc): `message` owns it now.
    free(pointer);
    return false;
}

static bool store_flag(ProtobufCBinaryData *column, int flag)
{
    uint8_t *bytes = realloc(column->data, column->len + 1);
    if (!bytes)
        return false;
    bytes[column->len++] = (uint8_t)flag;
    column->data = bytes;
    return true;
}

static ProtobufCMessage *ensure_child(ProtobufCMessage *message,
                                      const ProtobufCFieldDescriptor *field)
{
    void *member = *(void **)get_member_address(message, field->offset);
    if (member)
        return field->label == PROTOBUF_C_LABEL_REPEATED ? *(ProtobufCMessage **)member : member;
    const ProtobufCMessageDescriptor *type = field->descriptor;
    ProtobufCMessage *child = malloc(type->sizeof_message);
    if (child)
        protobuf_c_message_init(type, child);
    return store_pointer(message, field, child) ? child : nullptr;
}

ProtobufCMessage *gw_message_ensure_path(ProtobufCMessage *message, const char *path)
{
    while (message && path)
        message = ensure_child(message, find_next_field(message->descriptor, &path));
    return message;
}

bool gw_message_set_path(ProtobufCMessage *message, const char *path, const void *values,
                         size_t count, size_t size)
{
    const ProtobufCFieldDescriptor *field = find_next_field(message->descriptor, &path);
    if (path) {
        ProtobufCMessage *child = ensure_child(message, field);
        return child && gw_message_set_path(child, path, values, count, size);
    }
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        return store_flag(get_member_address(message, field->offset), *(const int *)values);
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return store_pointer(message, field, strdup(*(char *const *)values));
    return store_values(message, field, values, count, size);
}
