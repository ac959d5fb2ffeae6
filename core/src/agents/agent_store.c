#include "agents/agent_store.h"

#include "agents/active_order.h"
#include "base/layout.h"

constexpr uint32_t MIN_CAPACITY = 16;
constexpr uint32_t MAX_CAPACITY = 1 << 30;

typedef struct column {
    size_t offset; ///< Of its pointer in the store.
    size_t element_size;
    bool holds_indexes; ///< A new slot's entry is GW_NO_INDEX.
} column;

#define ELEMENT_SIZE(member) (sizeof *(gw_agent_store){}.member)
#define COLUMN(member) {offsetof(gw_agent_store, member), ELEMENT_SIZE(member), false}
#define INDEX_COLUMN(member) {offsetof(gw_agent_store, member), ELEMENT_SIZE(member), true}

// clang-format off
static const column columns[] = {
    COLUMN(agents),           COLUMN(path_masks),               COLUMN(mask_versions),
    COLUMN(scratch_slots),    COLUMN(route_ids),                COLUMN(route_counts),
    COLUMN(segments.to_x),    COLUMN(segments.to_y),            COLUMN(segments.footprint_offsets),
    COLUMN(segments.back_x),  COLUMN(segments.back_y),          COLUMN(segments.cursors),
    COLUMN(segments.ends_us), COLUMN(segments.progress_per_us), COLUMN(segments.ids),
    COLUMN(segments.x),       COLUMN(segments.y),               COLUMN(segments.headings),
    COLUMN(active.slots),           INDEX_COLUMN(active.indexes),
    COLUMN(trackers.slots),         INDEX_COLUMN(trackers.indexes),
    COLUMN(steered.slots),          INDEX_COLUMN(steered.indexes),
    COLUMN(trapped.slots),          INDEX_COLUMN(trapped.indexes),
    COLUMN(improvable.slots),       INDEX_COLUMN(improvable.indexes),
    COLUMN(watchers.set.slots),     INDEX_COLUMN(watchers.set.indexes),
    COLUMN(moved.slots),            INDEX_COLUMN(moved.indexes),
    COLUMN(unreported_moves.slots), INDEX_COLUMN(unreported_moves.indexes),
    INDEX_COLUMN(validation_queue.next), INDEX_COLUMN(replan_queue.next),
    INDEX_COLUMN(range_queue.next),      INDEX_COLUMN(changed_paths.next),
    INDEX_COLUMN(unreported_paths.next),
};
// clang-format on

constexpr size_t COLUMN_COUNT = sizeof columns / sizeof *columns;

static void move_column(gw_agent_store *store, const column *entry, char *destination,
                        uint32_t capacity)
{
    char *pointer = (char *)store + entry->offset;
    const char *source;
    memcpy(&source, pointer, sizeof source);
    size_t used = entry->element_size * store->capacity;
    if (used)
        memcpy(destination, source, used);
    if (entry->holds_indexes)
        memset(destination + used, 0xFF, entry->element_size * capacity - used);
    memcpy(pointer, &destination, sizeof destination);
}

static bool reserve_events_for(gw_agent_store *store, uint32_t slot_capacity, size_t count)
{
    return gw_event_queue_reserve(&store->events, store->allocator,
                                  store->events.count + count + store->pending_link_count +
                                      slot_capacity * GW_EVENTS_PER_TICK);
}

static bool grow_columns(gw_agent_store *store, uint32_t capacity)
{
    gw_layout layout = {};
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        gw_layout_take(&layout, columns[i].element_size * capacity);
    // The extra events are those that wait after ticks of no duration.
    if (!reserve_events_for(store, capacity, capacity))
        return false;
    layout = (gw_layout){.block = gw_allocate(store->allocator, layout.bytes)};
    if (!layout.block)
        return false;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        move_column(store, &columns[i], gw_layout_take(&layout, columns[i].element_size * capacity),
                    capacity);
    gw_free(store->allocator, store->columns);
    store->columns = layout.block;
    store->capacity = capacity;
    return true;
}

bool gw_store_reserve(gw_agent_store *store, uint32_t count)
{
    if (count > MAX_CAPACITY)
        return false;
    uint32_t capacity = MIN_CAPACITY;
    while (count > store->capacity && capacity < count)
        capacity *= 2;
    if (count > store->capacity && !grow_columns(store, capacity))
        return false;
    // Vacant slots are listed after the active ones.
    for (uint32_t slot = store->slot_count; slot < count; slot++, store->slot_count++) {
        store->active.slots[slot] = slot;
        store->agents[slot] = (gw_agent_state){.slot = slot, .row = GW_NO_INDEX};
        store->path_masks[slot] = (gw_coarse_mask){};
        store->mask_versions[slot] = 0;
    }
    return true;
}

bool gw_reserve_events(gw_agent_store *store, size_t count)
{
    return reserve_events_for(store, store->capacity, count);
}

void gw_store_destroy(gw_agent_store *store)
{
    for (uint32_t slot = 0; slot < store->slot_count; slot++) {
        gw_release_list(store, store->agents[slot].order.list);
        gw_buffer_free(&store->agents[slot].path.buffer, store->allocator);
        gw_buffer_free(&store->agents[slot].watcher_state.visible_ids, store->allocator);
    }
    gw_spatial_index_free(&store->index.spatial, store->allocator);
    gw_crowd_free(&store->crowd, store->allocator);
    gw_id_table_free(&store->slots, store->allocator);
    gw_dirty_cells_destroy(&store->dirty_cells, store->allocator);
    gw_free(store->allocator, store->events.block);
    gw_free(store->allocator, store->columns);
}

gw_agent_state *gw_find_agent(const gw_agent_store *store, uint32_t id)
{
    uint32_t slot = gw_id_table_find(&store->slots, id);
    return slot == GW_NO_INDEX ? nullptr : &store->agents[slot];
}

gw_agent_state *gw_add_agent(gw_agent_store *store, uint32_t id)
{
    if (!gw_id_table_reserve(&store->slots, store->allocator) ||
        !gw_store_reserve(store, store->active.count + 1))
        return nullptr;
    uint32_t slot = store->active.slots[store->active.count];
    gw_slot_set_add(&store->active, slot);
    gw_id_table_set(&store->slots, id, slot);
    store->agents[slot] = (gw_agent_state){
        .id = id,
        .slot = slot,
        .generation = ++store->last_generation,
        .row = GW_NO_INDEX,
        .speed = 1,
        .body = {.mass = 1, .groups = 1, .collides = UINT32_MAX},
        .watcher = {.view_groups = UINT32_MAX},
    };
    return &store->agents[slot];
}

void gw_remove_agent(gw_agent_store *store, gw_agent_state *agent)
{
    GW_ASSERT(agent->row == GW_NO_INDEX && !agent->order.type && gw_is_path_finished(agent));
    uint32_t slot = agent->slot;
    gw_id_table_remove(&store->slots, agent->id);
    gw_unindex_agent(store, slot);
    gw_remove_watcher(store, agent);
    gw_slot_set *sets[] = {&store->active, &store->trapped, &store->improvable, &store->moved,
                           &store->unreported_moves};
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
        gw_slot_set_remove(sets[i], slot);
    gw_buffer_free(&agent->path.buffer, store->allocator);
    store->path_masks[slot] = (gw_coarse_mask){};
    store->mask_versions[slot] = 0;
    *agent = (gw_agent_state){.slot = slot, .row = GW_NO_INDEX};
}
