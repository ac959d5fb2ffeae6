/// A sparse set of slots. Its columns have an entry for every slot, so it never allocates.
#pragma once

#include "base/id_table.h"

typedef struct gw_slot_set {
    uint32_t *slots;   ///< Past `count`, a slot that was just removed.
    uint32_t *indexes; ///< By slot; GW_NO_INDEX if it is absent.
    uint32_t count;
} gw_slot_set;

static inline bool gw_slot_set_contains(const gw_slot_set *set, uint32_t slot)
{
    return set->indexes[slot] != GW_NO_INDEX;
}

static inline void gw_slot_set_add(gw_slot_set *set, uint32_t slot)
{
    if (gw_slot_set_contains(set, slot))
        return;
    set->indexes[slot] = set->count;
    set->slots[set->count++] = slot;
}

static inline void gw_slot_set_remove(gw_slot_set *set, uint32_t slot)
{
    if (!gw_slot_set_contains(set, slot))
        return;
    uint32_t last = set->slots[--set->count];
    set->slots[set->indexes[slot]] = last;
    set->indexes[last] = set->indexes[slot];
    set->slots[set->count] = slot;
    set->indexes[slot] = GW_NO_INDEX;
}
