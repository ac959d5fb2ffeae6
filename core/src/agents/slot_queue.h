/// A FIFO of slots without duplicates. Its column has an entry for every slot, so it never
/// allocates.
#pragma once

#include "base/id_table.h"

/// A slot cannot leave early, so it may be vacant when it is popped.
typedef struct gw_slot_queue {
    uint32_t *next; ///< By slot; GW_NO_INDEX if it is absent.
    uint32_t first, last, count;
} gw_slot_queue;

static inline void gw_slot_queue_push(gw_slot_queue *queue, uint32_t slot)
{
    if (queue->next[slot] != GW_NO_INDEX)
        return;
    *(queue->count++ ? &queue->next[queue->last] : &queue->first) = slot;
    queue->next[slot] = slot;
    queue->last = slot;
}

static inline uint32_t gw_slot_queue_pop(gw_slot_queue *queue)
{
    uint32_t slot = queue->first;
    queue->first = queue->next[slot];
    queue->next[slot] = GW_NO_INDEX;
    queue->count--;
    return slot;
}
