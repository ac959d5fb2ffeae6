#include "agents/query/sparse_groups.h"

#include "agents/agent_store.h"
#include "agents/query/disc_filter.h"

static GW_DEFINE_SCRATCH(slot_scratch);

constexpr uint32_t SAMPLE_COUNT = 4;
/// Listing a group reads every agent, which only enough watchers repay.
constexpr uint32_t MAX_AGENTS_PER_WATCHER = 16;

static_assert(GW_MAX_SPARSE_MEMBERS % GW_FILTER_LANES == 0, "the filter reads whole vectors");

/// Adds the groups of `mask` to `sparse`, unless their members do not fit.
static void try_add_groups(const gw_agent_store *store, uint32_t mask, gw_sparse_groups *sparse)
{
    uint32_t count = sparse->count;
    for (uint32_t i = 0; i < store->active.count; i++) {
        uint32_t slot = store->active.slots[i];
        const gw_spatial_entry *entry = &store->index.spatial.entries[slot];
        if (!(entry->groups & mask) || entry->groups & sparse->mask)
            continue;
        if (count == GW_MAX_SPARSE_MEMBERS)
            return;
        sparse->x[count] = entry->position.x;
        sparse->y[count] = entry->position.y;
        sparse->radii[count] = entry->radius;
        sparse->groups[count] = entry->groups;
        sparse->slots[count++] = slot;
    }
    sparse->mask |= mask;
    sparse->count = count;
}

int64_t gw_find_sparse_groups(const gw_agent_store *store, gw_sparse_groups *sparse)
{
    const gw_slot_set *watchers = &store->watchers.set;
    *sparse = (gw_sparse_groups){};
    if (watchers->count < store->active.count / MAX_AGENTS_PER_WATCHER)
        return 0;
    int64_t work = 0;
    for (uint64_t i = 0; i < SAMPLE_COUNT; i++) {
        uint32_t slot = watchers->slots[i * watchers->count / SAMPLE_COUNT];
        uint32_t mask = store->agents[slot].watcher.view_groups;
        if (mask & ~sparse->mask) {
            try_add_groups(store, mask, sparse);
            work += (int64_t)store->active.count * GW_WORK_TEST_AGENT;
        }
    }
    return work;
}

bool gw_collect_watched_agents(gw_search *search, const gw_agent_index *index,
                               const gw_sparse_groups *sparse, gw_disc_query query,
                               gw_slot_list *list)
{
    if (query.groups & ~sparse->mask)
        return gw_collect_agents(search, index, query, list);
    size_t bytes = (GW_MAX_SPARSE_MEMBERS + GW_FILTER_LANES) * sizeof *list->slots;
    *list = (gw_slot_list){.slots = gw_scratch_reserve(search, &slot_scratch, bytes)};
    gw_agent_columns columns = {sparse->x, sparse->y, sparse->radii, sparse->groups, sparse->slots};
    gw_spatial_run run = {0, sparse->count};
    if (list->slots)
        gw_select_disc_filter(search->vectors)(&columns, &run, 1, &query, list);
    return list->slots;
}
