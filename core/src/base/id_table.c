#include "base/id_table.h"

#include "base/assert.h"
#include "base/numbers.h"

typedef struct gw_id_slot {
    uint32_t id, index;
} gw_id_slot;

/// Ids often come in sequence, so each eight in a row share a cache line.
static uint32_t get_home_slot(const gw_id_table *table, uint32_t id)
{
    return ((uint32_t)gw_hash_mix(0, id >> 3) + id) & (table->capacity - 1);
}

/// The slot that holds `id`, or the empty one where it belongs.
static gw_id_slot *find_slot(const gw_id_table *table, uint32_t id)
{
    uint32_t slot_index = get_home_slot(table, id);
    while (table->slots[slot_index].index != GW_NO_INDEX && table->slots[slot_index].id != id)
        slot_index = (slot_index + 1) & (table->capacity - 1);
    return &table->slots[slot_index];
}

uint32_t gw_id_table_find(const gw_id_table *table, uint32_t id)
{
    return table->count ? find_slot(table, id)->index : GW_NO_INDEX;
}

bool gw_id_table_reserve(gw_id_table *table, const gw_allocator *allocator)
{
    if (table->count < table->capacity / 2)
        return true;
    gw_id_table new_table = {.capacity = table->capacity ? table->capacity * 2 : 16};
    size_t bytes = new_table.capacity * sizeof *new_table.slots;
    new_table.slots = new_table.capacity ? gw_allocate(allocator, bytes) : nullptr;
    if (!new_table.slots)
        return false;
    memset(new_table.slots, 0xFF, bytes);
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->slots[i].index != GW_NO_INDEX)
            gw_id_table_set(&new_table, table->slots[i].id, table->slots[i].index);
    gw_free(allocator, table->slots);
    *table = new_table;
    return true;
}

void gw_id_table_set(gw_id_table *table, uint32_t id, uint32_t index)
{
    GW_ASSERT(index != GW_NO_INDEX && table->count < table->capacity);
    gw_id_slot *slot = find_slot(table, id);
    table->count += slot->index == GW_NO_INDEX;
    *slot = (gw_id_slot){id, index};
}

void gw_id_table_remove(gw_id_table *table, uint32_t id)
{
    GW_ASSERT(gw_id_table_find(table, id) != GW_NO_INDEX);
    // Later ids that probed past the gap move back into it, so no tombstone is needed.
    uint32_t mask = table->capacity - 1;
    uint32_t hole = (uint32_t)(find_slot(table, id) - table->slots);
    for (uint32_t slot_index = (hole + 1) & mask; table->slots[slot_index].index != GW_NO_INDEX;
         slot_index = (slot_index + 1) & mask) {
        if (((slot_index - get_home_slot(table, table->slots[slot_index].id)) & mask) >=
            ((slot_index - hole) & mask)) {
            table->slots[hole] = table->slots[slot_index];
            hole = slot_index;
        }
    }
    table->slots[hole].index = GW_NO_INDEX;
    table->count--;
}

void gw_id_table_free(gw_id_table *table, const gw_allocator *allocator)
{
    gw_free(allocator, table->slots);
    *table = (gw_id_table){};
}
