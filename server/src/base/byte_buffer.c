#include "base/byte_buffer.h"

#include <string.h>

byte_buffer *byte_buffer_resize(memory_quota *quota, byte_buffer *self, size_t capacity)
{
    bool is_new = !self;
    byte_buffer *resized = memory_resize(quota, self, sizeof *self + capacity);
    if (resized && is_new)
        *resized = (byte_buffer){};
    return resized;
}

byte_buffer *byte_buffer_copy(memory_quota *quota, const uint8_t *bytes, size_t size)
{
    byte_buffer *copy = byte_buffer_resize(quota, nullptr, size);
    if (copy) {
        memcpy(copy->bytes, bytes, size);
        copy->end = size;
    }
    return copy;
}
