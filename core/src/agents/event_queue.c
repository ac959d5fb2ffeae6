#include "agents/event_queue.h"

#include "base/layout.h"

static void lay_out_columns(gw_event_queue *queue, gw_layout *layout)
{
    GW_LAY_OUT(layout, queue->ids, queue->capacity);
    GW_LAY_OUT(layout, queue->tags, queue->capacity);
    GW_LAY_OUT(layout, queue->others, queue->capacity);
    GW_LAY_OUT(layout, queue->types, queue->capacity);
    GW_LAY_OUT(layout, queue->reasons, queue->capacity);
}

bool gw_event_queue_reserve(gw_event_queue *queue, const gw_allocator *allocator, size_t capacity)
{
    if (capacity <= queue->capacity)
        return true;
    gw_event_queue grown = {
        .capacity = capacity > 2 * queue->capacity ? capacity : 2 * queue->capacity,
        .backlog_count = queue->backlog_count,
    };
    gw_layout layout = {};
    lay_out_columns(&grown, &layout);
    grown.block = gw_allocate(allocator, layout.bytes);
    if (!grown.block)
        return false;
    lay_out_columns(&grown, &(gw_layout){.block = grown.block});
    for (size_t i = 0; i < queue->count; i++)
        gw_event_queue_push(&grown, gw_event_queue_get(queue, i));
    gw_free(allocator, queue->block);
    *queue = grown;
    return true;
}
