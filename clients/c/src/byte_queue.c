#include "byte_queue.h"

#include <stdlib.h>
#include <string.h>

uint8_t *gw_byte_queue_reserve(gw_byte_queue *queue, size_t size)
{
    // Compacting only when half is consumed keeps the amortized cost of a byte constant.
    size_t queued_size = gw_byte_queue_get_size(queue);
    if (queue->start > 0 && queue->start >= queued_size) {
        memmove(queue->bytes, queue->bytes + queue->start, queued_size);
        queue->start = 0;
        queue->end = queued_size;
    }
    if (queue->capacity - queue->end < size) {
        size_t min_capacity = queue->end + size;
        size_t capacity = min_capacity > 2 * queue->capacity ? min_capacity : 2 * queue->capacity;
        uint8_t *bytes = realloc(queue->bytes, capacity);
        if (!bytes)
            return nullptr;
        queue->bytes = bytes;
        queue->capacity = capacity;
    }
    return queue->bytes + queue->end;
}
