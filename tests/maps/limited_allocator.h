/// A single-threaded allocator that fails past a byte limit or an allocation count.
#pragma once

#include <gridwalk/base.h>
#include <malloc.h>
#include <stdlib.h>

typedef struct limited_allocator {
    size_t max_bytes;
    size_t remaining_allocations;
    size_t bytes; ///< In use.
} limited_allocator;

static inline void *resize_within_limits(void *context, void *block, size_t bytes)
{
    limited_allocator *memory = context;
    size_t other_bytes = memory->bytes - malloc_usable_size(block);
    if (bytes && (!memory->remaining_allocations || other_bytes + bytes > memory->max_bytes))
        return nullptr;
    if (bytes) {
        memory->remaining_allocations--;
        void *resized = realloc(block, bytes);
        if (!resized)
            return nullptr;
        block = resized;
    } else {
        free(block);
        block = nullptr;
    }
    memory->bytes = other_bytes + malloc_usable_size(block);
    return block;
}
