#include "agents/query/nearest_agents.h"

#include "agents/agent_store.h"
#include "base/heap.h"
#include "base/sort_key.h"

static GW_DEFINE_SCRATCH(heap_scratch);

/// Fewer lines are tested faster one by one.
constexpr uint32_t MIN_BATCH_LINES = 4;

static gw_point get_position(const gw_viewpoint *viewpoint, uint32_t slot)
{
    return viewpoint->store->index.spatial.entries[slot].position;
}

bool gw_is_agent_in_sight(const gw_viewpoint *viewpoint, uint32_t slot)
{
    const gw_grid_transform *transform = &viewpoint->sight->transform;
    return gw_view_has_sight(viewpoint->sight, gw_point_to_fixed(transform, viewpoint->position),
                             gw_point_to_fixed(transform, get_position(viewpoint, slot)));
}

/// Returns a bit for each of `count` agents, at most GW_BATCH_LINES, that is in sight.
static uint64_t test_batch(const gw_viewpoint *viewpoint, const uint32_t *slots, uint32_t count)
{
    const gw_mover_view *view = viewpoint->sight;
    uint64_t in_sight = 0;
    uint64_t undecided = gw_low_bits((int32_t)count);
    if (count >= MIN_BATCH_LINES) {
        gw_segment lines[GW_BATCH_LINES];
        uint8_t statuses[GW_BATCH_LINES];
        for (uint32_t i = 0; i < count; i++)
            lines[i] = (gw_segment){viewpoint->position, get_position(viewpoint, slots[i])};
        gw_line_batch batch = {view->passable, view->transform, INFINITY, lines, count};
        uint64_t unfinished = view->kernels->test_line_batch(&batch, statuses);
        for (uint32_t i = 0; i < count; i++)
            in_sight |= (uint64_t)(statuses[i] == GW_CLEAR) << i;
        // A line that is blocked for the kernel may be blocked only in its last cell, or at a
        // corner.
        in_sight &= ~unfinished;
        undecided &= ~in_sight;
    }
    for (; undecided; undecided &= undecided - 1) {
        int i = __builtin_ctzll(undecided);
        in_sight |= (uint64_t)gw_is_agent_in_sight(viewpoint, slots[i]) << i;
    }
    return in_sight;
}

void gw_keep_agents_in_sight(gw_viewpoint *viewpoint, double max_distance, gw_slot_list *list)
{
    const gw_mover_view *view = viewpoint->sight;
    double max_cells = fmin(max_distance / view->transform.cell_size,
                            view->transform.width + view->transform.height);
    viewpoint->work +=
        list->count *
        gw_get_line_work(view, (gw_fixed){}, (gw_fixed){(int32_t)max_cells * GW_FRACTIONS, 0});
    uint32_t kept_count = 0;
    for (uint32_t first = 0; first < list->count; first += GW_BATCH_LINES) {
        const uint32_t *slots = list->slots + first;
        uint32_t count =
            list->count - first < GW_BATCH_LINES ? list->count - first : GW_BATCH_LINES;
        for (uint64_t bits = test_batch(viewpoint, slots, count); bits; bits &= bits - 1)
            list->slots[kept_count++] = slots[__builtin_ctzll(bits)];
    }
    list->count = kept_count;
}

bool gw_list_nearest_ids(gw_search *search, gw_viewpoint *viewpoint, uint32_t max_count,
                         gw_slot_list *list)
{
    const gw_spatial_entry *entries = viewpoint->store->index.spatial.entries;
    gw_heap heap = {.keys =
                        gw_scratch_reserve(search, &heap_scratch, list->count * sizeof *heap.keys)};
    if (!heap.keys)
        return false;
    for (uint32_t i = 0; i < list->count; i++) {
        const gw_spatial_entry *entry = &entries[list->slots[i]];
        gw_heap_push(
            &heap, gw_make_sort_key(gw_distance(viewpoint->position, entry->position), entry->id));
    }
    list->count = heap.count < max_count ? heap.count : max_count;
    viewpoint->work +=
        (int64_t)heap.count * GW_WORK_PUSH_AGENT + (int64_t)list->count * GW_WORK_POP_AGENT;
    for (uint32_t i = 0; i < list->count; i++)
        list->slots[i] = (uint32_t)gw_heap_pop(&heap);
    return true;
}
