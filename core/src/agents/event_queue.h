/// The events of the next result, in columns.
#pragma once

#include "base/assert.h"
#include "base/memory.h"

#include <gridwalk/tick.h>

typedef struct gw_event {
    uint32_t id, tag, other;
    gw_event_type type;
    gw_status reason;
} gw_event;

/// All zeros is empty.
typedef struct gw_event_queue {
    void *block;
    uint32_t *ids, *tags, *others;
    uint8_t *types, *reasons;
    size_t count, capacity;
    /// The first events, which unnumbered ticks have reported and the next numbered tick repeats.
    size_t backlog_count;
} gw_event_queue;

/// Ensures a capacity of `capacity` events. Returns false, with `queue` unchanged, if allocation
/// fails.
[[nodiscard]] bool gw_event_queue_reserve(gw_event_queue *queue, const gw_allocator *allocator,
                                          size_t capacity);

/// The capacity must have been reserved.
static inline void gw_event_queue_push(gw_event_queue *queue, gw_event event)
{
    GW_ASSERT(queue->count < queue->capacity);
    size_t index = queue->count++;
    queue->ids[index] = event.id;
    queue->tags[index] = event.tag;
    queue->others[index] = event.other;
    queue->types[index] = (uint8_t)event.type;
    queue->reasons[index] = (uint8_t)event.reason;
}

static inline gw_event gw_event_queue_get(const gw_event_queue *queue, size_t index)
{
    return (gw_event){queue->ids[index], queue->tags[index], queue->others[index],
                      queue->types[index], queue->reasons[index]};
}
