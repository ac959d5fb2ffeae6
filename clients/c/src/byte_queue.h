/// A FIFO of bytes in one contiguous buffer.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// Bytes are appended at `end` and consumed at `start`. All zeros is empty.
/// The owner frees `bytes`.
typedef struct gw_byte_queue {
    uint8_t *bytes;
    size_t start, end, capacity;
} gw_byte_queue;

static inline size_t gw_byte_queue_get_size(const gw_byte_queue *queue)
{
    return queue->end - queue->start;
}

static inline void gw_byte_queue_clear(gw_byte_queue *queue)
{
    queue->start = queue->end = 0;
}

/// Ensures capacity for `size` more bytes and returns their address, or null if out of memory.
/// The caller advances `end`.
[[nodiscard]] uint8_t *gw_byte_queue_reserve(gw_byte_queue *queue, size_t size);
