/// A heap block of bytes that await decoding or sending. Free it with `memory_free`.
#pragma once

#include "base/memory.h"

typedef struct byte_buffer {
    struct byte_buffer *next;
    size_t start, end; ///< Offsets of the unconsumed bytes.
    uint8_t bytes[];
} byte_buffer;

static inline size_t byte_buffer_get_size(const byte_buffer *self)
{
    return self->end - self->start;
}

static inline size_t byte_buffer_get_capacity(const byte_buffer *self)
{
    return memory_get_block_size(self) - sizeof *self;
}

/// Resizes `self`, or creates an empty buffer if it is null. If allocation fails, returns null and
/// leaves `self` unchanged.
[[nodiscard]] byte_buffer *byte_buffer_resize(memory_quota *quota, byte_buffer *self,
                                              size_t capacity);

/// Returns a new buffer with a copy of `bytes`, or null if allocation fails.
[[nodiscard]] byte_buffer *byte_buffer_copy(memory_quota *quota, const uint8_t *bytes, size_t size);
