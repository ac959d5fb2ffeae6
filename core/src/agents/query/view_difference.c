#include "agents/query/view_difference.h"

#include "base/heap.h"

static GW_DEFINE_SCRATCH(difference_scratch);
static GW_DEFINE_SCRATCH(hint_scratch);

/// A direct-mapped cache from an id to its index in the reported ids spares most binary searches.
/// Each hint is verified, so the cache is never cleared.
constexpr int HINT_BITS = 12;

static uint32_t hash_id(uint32_t id)
{
    return id * 0x9E3779B1U >> (32 - HINT_BITS);
}

/// How many of `count` ascending ids are less than `id`. It has no branch on the ids.
static uint32_t count_lower_ids(const uint32_t *ids, uint32_t count, uint32_t id)
{
    if (!count)
        return 0;
    uint32_t index = 0;
    for (; count > 1; count -= count / 2)
        index += count / 2 & -(uint32_t)(ids[index + count / 2] < id);
    return index + (ids[index] < id);
}

/// Sorts the keys of `heap` in descending order.
static void sort_heap(gw_heap heap)
{
    while (heap.count > 1) {
        uint64_t lowest = gw_heap_pop(&heap);
        heap.keys[heap.count] = lowest;
    }
}

bool gw_compute_view_difference(gw_search *search, const gw_agent_index *index,
                                const gw_watcher_state *reported, const gw_slot_list *visible,
                                gw_view_difference *difference)
{
    const uint32_t *ids = reported->visible_ids.data;
    uint32_t count = reported->visible_count;
    size_t bytes = visible->count * sizeof(uint64_t) + count * (sizeof(uint32_t) + sizeof(bool));
    gw_heap entered = {.keys = gw_scratch_reserve(search, &difference_scratch, bytes)};
    uint16_t *hints = gw_scratch_reserve_zeroed(search, &hint_scratch, sizeof *hints << HINT_BITS);
    if (!entered.keys || !hints)
        return false;
    uint32_t *left_indexes = (uint32_t *)(entered.keys + visible->count);
    bool *is_retained = memset(left_indexes + count, false, count);
    for (uint32_t i = 0; i < count; i++)
        hints[hash_id(ids[i])] = (uint16_t)i;
    const gw_spatial_entry *entries = index->spatial.entries;
    for (const uint32_t *slot = visible->slots, *end = slot + visible->count; slot < end; slot++) {
        uint32_t id = entries[*slot].id;
        uint32_t i = hints[hash_id(id)];
        if (i >= count || ids[i] != id)
            i = count_lower_ids(ids, count, id);
        if (i < count && ids[i] == id)
            is_retained[i] = true;
        else
            gw_heap_push(&entered, id);
    }
    sort_heap(entered);
    uint32_t left_count = count - (visible->count - entered.count);
    for (uint32_t i = 0, next = 0; i < left_count; i++, next++) {
        const bool *left = memchr(is_retained + next, false, count - next);
        left_indexes[i] = next = (uint32_t)(left - is_retained);
    }
    *difference = (gw_view_difference){left_indexes, entered.keys, left_count, entered.count};
    return true;
}

void gw_apply_view_difference(gw_watcher_state *reported, const gw_view_difference *difference)
{
    uint32_t *ids = reported->visible_ids.data;
    uint32_t count = reported->visible_count;
    for (uint32_t i = 0; i < difference->left_count; i++) {
        uint32_t first = difference->left_indexes[i] + 1;
        uint32_t end = i + 1 < difference->left_count ? difference->left_indexes[i + 1] : count;
        memmove(ids + first - (i + 1), ids + first, (end - first) * sizeof *ids);
    }
    count -= difference->left_count;
    reported->visible_count = count + difference->entered_count;
    // From the back, so that each id moves once.
    for (uint32_t i = 0, shift = difference->entered_count; shift; i++, shift--) {
        uint32_t id = (uint32_t)difference->entered_ids[i];
        uint32_t first = count_lower_ids(ids, count, id);
        memmove(ids + first + shift, ids + first, (count - first) * sizeof *ids);
        ids[first + shift - 1] = id;
        count = first;
    }
}
