/// A binary heap of 64-bit keys in the caller's array, lowest first.
#pragma once

#include "base/assert.h"

#include <stdint.h>

typedef struct gw_heap {
    uint64_t *keys;
    uint32_t count;
} gw_heap;

/// Inserts `key` at the hole at `index`, or above it.
static inline void gw_heap_sift_up(gw_heap *heap, uint32_t index, uint64_t key)
{
    for (; index && key < heap->keys[(index - 1) / 2]; index = (index - 1) / 2)
        heap->keys[index] = heap->keys[(index - 1) / 2];
    heap->keys[index] = key;
}

static inline void gw_heap_push(gw_heap *heap, uint64_t key)
{
    gw_heap_sift_up(heap, heap->count++, key);
}

static inline uint64_t gw_heap_pop(gw_heap *heap)
{
    GW_ASSERT(heap->count);
    uint64_t min_key = heap->keys[0];
    uint32_t count = --heap->count;
    uint32_t index = 0;
    // The hole sifts down to a leaf, which needs no branch on keys; the last key then fills it.
    for (uint32_t child = 1; child < count; index = child, child = 2 * index + 1) {
        child += heap->keys[child + 1] < heap->keys[child];
        heap->keys[index] = heap->keys[child];
    }
    gw_heap_sift_up(heap, index, heap->keys[count]);
    return min_key;
}
