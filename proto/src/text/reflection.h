/// Reads and writes the fields of a protobuf-c message by name, through its descriptor.
///
/// The functions that write allocate with malloc, so `protobuf_c_message_free_unpacked` frees the
/// result. They return null or false if an allocation fails.
#pragma once

#include <protobuf-c/protobuf-c.h>

/// A repeated field, or a bytes field seen as an array of bytes.
typedef struct gw_array_view {
    const void *values;
    size_t count;
    bool has_bytes;
} gw_array_view;

/// `name` must be a repeated or bytes field of `message`.
gw_array_view gw_message_get_array(const ProtobufCMessage *message, const char *name);

/// Returns the member of `message`'s oneof that has the field `number` and is a message, or null if
/// another member is set.
const ProtobufCMessage *gw_message_get_member(const ProtobufCMessage *message, unsigned number);

/// Returns true if `type` has the field at `path`, such as "options.mover.size". Every path ends at
/// a space or a NUL.
bool gw_message_type_has_path(const ProtobufCMessageDescriptor *type, const char *path);

/// Returns the sub-message at `path`, and creates those that are absent. A repeated field on the
/// path has one element.
[[nodiscard]] ProtobufCMessage *gw_message_ensure_path(ProtobufCMessage *message, const char *path);

/// Sets the scalar or string field at `path`, or appends to it if it is repeated. `values` holds
/// `count` values of the field's C type, in `size` bytes. A string is copied. A bytes field is a
/// column of flags, and takes one `int`.
[[nodiscard]] bool gw_message_set_path(ProtobufCMessage *message, const char *path,
                                       const void *values, size_t count, size_t size);
