/// A binary min-heap of items with 64-bit keys, in a search's scratch.
#pragma once

#include "base/assert.h"
#include "base/search.h"

typedef struct gw_priority_entry {
    uint64_t key;
    uint32_t item, tag; ///< The caller's.
} gw_priority_entry;

/// Set `search` and `storage`, and zero the rest.
typedef struct gw_priority_queue {
    gw_search *search;
    const gw_scratch_key *storage;
    gw_priority_entry *entries;
    size_t count, capacity;
    bool failed; ///< A push could not allocate, and was dropped.
} gw_priority_queue;

static inline void gw_priority_queue_sift_up(gw_priority_entry *entries, size_t index,
                                             gw_priority_entry entry)
{
    for (; index && entry.key < entries[(index - 1) / 2].key; index = (index - 1) / 2)
        entries[index] = entries[(index - 1) / 2];
    entries[index] = entry;
}

static inline void gw_priority_queue_push(gw_priority_queue *queue, gw_priority_entry entry)
{
    if (queue->count == queue->capacity) {
        size_t capacity = 2 * queue->capacity + 256;
        void *entries = gw_scratch_reserve(queue->search, queue->storage, capacity * sizeof entry);
        queue->failed |= !entries;
        if (!entries)
            return;
        queue->entries = entries;
        queue->capacity = capacity;
    }
    gw_priority_queue_sift_up(queue->entries, queue->count++, entry);
}

/// Returns UINT64_MAX if `queue` is empty.
static inline uint64_t gw_priority_queue_get_min_key(const gw_priority_queue *queue)
{
    return queue->count ? queue->entries[0].key : UINT64_MAX;
}

/// `queue` must not be empty.
static inline gw_priority_entry gw_priority_queue_pop(gw_priority_queue *queue)
{
    GW_ASSERT(queue->count);
    gw_priority_entry *entries = queue->entries;
    gw_priority_entry min_entry = entries[0];
    size_t count = --queue->count;
    size_t index = 0;
    for (size_t child = 1; child < count; index = child, child = 2 * index + 1) {
        child += entries[child + 1].key < entries[child].key;
        entries[index] = entries[child];
    }
    gw_priority_queue_sift_up(entries, index, entries[count]);
    return min_entry;
}
