/// A hash table from callers' ids to indexes in a dense array. All zeros is empty.
#pragma once

#include "base/memory.h"

constexpr uint32_t GW_NO_INDEX = UINT32_MAX;

typedef struct gw_id_table {
    struct gw_id_slot *slots;
    uint32_t count, capacity;
} gw_id_table;

/// GW_NO_INDEX if `id` is absent.
uint32_t gw_id_table_find(const gw_id_table *table, uint32_t id);

/// Reserves capacity for one more id. Returns false if allocation fails.
[[nodiscard]] bool gw_id_table_reserve(gw_id_table *table, const gw_allocator *allocator);

/// Sets the index of `id`. If `id` is new, capacity must have been reserved for it.
void gw_id_table_set(gw_id_table *table, uint32_t id, uint32_t index);

/// `id` must be present.
void gw_id_table_remove(gw_id_table *table, uint32_t id);

void gw_id_table_free(gw_id_table *table, const gw_allocator *allocator);
