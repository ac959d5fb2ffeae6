/// Each tick lists the agents in each view, and reports the difference from the previous list.
#include "agents/query/nearest_agents.h"
#include "agents/query/sparse_groups.h"
#include "agents/query/view_difference.h"
#include "agents/tick_context.h"

constexpr uint32_t DEFAULT_MAX_IN_VIEW = 1024;

void gw_update_watcher(gw_agent_store *store, const gw_agent_state *agent)
{
    if (agent->watcher.view > 0)
        gw_slot_set_add(&store->watchers.set, agent->slot);
}

void gw_remove_watcher(gw_agent_store *store, gw_agent_state *agent)
{
    gw_slot_set_remove(&store->watchers.set, agent->slot);
    gw_buffer_free(&agent->watcher_state.visible_ids, store->allocator);
    agent->watcher_state.visible_count = 0;
}

static gw_disc_query get_view_disc(const gw_agent_store *store, const gw_agent_state *agent)
{
    return (gw_disc_query){store->index.spatial.entries[agent->slot].position, agent->watcher.view,
                           agent->watcher.view_groups, agent->slot};
}

/// Reduces the agents in range to those that `agent` sees. Returns false if it is out of memory.
static bool keep_visible_agents(gw_search *search, gw_viewpoint *viewpoint,
                                const gw_agent_state *agent, gw_slot_list *list)
{
    const gw_agent_store *store = viewpoint->store;
    if (viewpoint->sight)
        gw_keep_agents_in_sight(viewpoint, agent->watcher.view, list);
    uint32_t max_count = store->watchers.max_in_view;
    max_count = max_count ? max_count : DEFAULT_MAX_IN_VIEW;
    if (list->count <= max_count)
        return true;
    if (!gw_list_nearest_ids(search, viewpoint, max_count, list))
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        list->slots[i] = gw_id_table_find(&store->slots, list->slots[i]);
    return true;
}

static gw_status get_left_view_reason(const gw_viewpoint *viewpoint, const gw_agent_state *agent,
                                      uint32_t other_id)
{
    const gw_agent_store *store = viewpoint->store;
    uint32_t slot = gw_id_table_find(&store->slots, other_id);
    if (slot == GW_NO_INDEX)
        return GW_NO_SUCH_AGENT;
    const gw_spatial_entry *other = &store->index.spatial.entries[slot];
    if (!viewpoint->sight || !(other->groups & agent->watcher.view_groups) ||
        !gw_touches_disc(get_view_disc(store, agent), other->position, other->radius))
        return GW_OUT_OF_RANGE;
    return gw_is_agent_in_sight(viewpoint, slot) ? GW_OUT_OF_RANGE : GW_BLOCKED;
}

/// Reports departures and then entries, each by ascending id. The events must have the capacity.
static void report_difference(gw_agent_store *store, const gw_viewpoint *viewpoint,
                              const gw_agent_state *agent, const gw_view_difference *difference)
{
    const uint32_t *reported_ids = agent->watcher_state.visible_ids.data;
    for (uint32_t i = 0; i < difference->left_count; i++) {
        uint32_t id = reported_ids[difference->left_indexes[i]];
        gw_add_event(store, agent, GW_EVENT_LEFT_VIEW, get_left_view_reason(viewpoint, agent, id),
                     id);
    }
    for (uint32_t i = difference->entered_count; i--;)
        gw_add_event(store, agent, GW_EVENT_ENTERED_VIEW, GW_OK,
                     (uint32_t)difference->entered_ids[i]);
}

/// Reports how the agents in range change the view of `agent`, whole or not at all, and adds to
/// `work`.
static gw_status report_changes(const gw_tick_context *context, gw_agent_state *agent,
                                gw_slot_list visible, int64_t *work)
{
    gw_agent_store *store = context->store;
    gw_viewpoint viewpoint = {.store = store, .position = get_view_disc(store, agent).centre};
    gw_mover_view sight;
    if (agent->watcher.view_sight && agent->watcher.view > 0) {
        gw_status status =
            gw_init_sight_view(&sight, context->search, context->scene, agent->mover.diagonals);
        if (status != GW_OK)
            return status;
        viewpoint.sight = &sight;
    }
    gw_view_difference difference;
    if (!keep_visible_agents(context->search, &viewpoint, agent, &visible) ||
        !gw_compute_view_difference(context->search, &store->index, &agent->watcher_state, &visible,
                                    &difference))
        return GW_OUT_OF_MEMORY;
    uint32_t event_count = difference.left_count + difference.entered_count;
    if (event_count) {
        if (!gw_reserve_events(store, event_count) ||
            !gw_buffer_reserve(&agent->watcher_state.visible_ids, store->allocator,
                               visible.count * sizeof(uint32_t)))
            return GW_OUT_OF_MEMORY;
        report_difference(store, &viewpoint, agent, &difference);
        gw_apply_view_difference(&agent->watcher_state, &difference);
    }
    *work += viewpoint.work + (int64_t)event_count * GW_WORK_VIEW_EVENT;
    return GW_OK;
}

/// Updates one view, whole or not at all. Adds to `budget_work` what to charge to the search.
static gw_status update_view(const gw_tick_context *context, const gw_sparse_groups *sparse,
                             gw_agent_state *agent, int64_t *budget_work)
{
    gw_agent_store *store = context->store;
    gw_slot_list in_range = {};
    if (agent->watcher.view > 0 && agent->watcher.view_groups &&
        !gw_collect_watched_agents(context->search, &store->index, sparse,
                                   get_view_disc(store, agent), &in_range))
        return GW_OUT_OF_MEMORY;
    int64_t work = GW_WORK_UPDATE_VIEW + (int64_t)in_range.unfiltered_count * GW_WORK_WATCH_AGENT;
    if (in_range.count || agent->watcher_state.visible_count) {
        gw_status status = report_changes(context, agent, in_range, &work);
        if (status != GW_OK)
            return status;
    }
    store->watchers.has_ended_view |= agent->watcher.view == 0;
    store->watchers.tick_work += work;
    *budget_work += work + in_range.work;
    return GW_OK;
}

static void remove_ended_views(gw_agent_store *store)
{
    gw_watchers *watchers = &store->watchers;
    for (uint32_t i = watchers->set.count; watchers->has_ended_view && i--;) {
        gw_agent_state *agent = &store->agents[watchers->set.slots[i]];
        if (agent->watcher.view == 0 && !agent->watcher_state.visible_count)
            gw_remove_watcher(store, agent);
    }
    watchers->has_ended_view = false;
}

/// Watchers are scattered in memory. Prefetches the state of the second after `index`, and what the
/// state of the first points to.
static void prefetch_watchers(const gw_agent_store *store, uint32_t index)
{
    const gw_slot_set *set = &store->watchers.set;
    if (index + 2 >= set->count)
        return;
    const gw_agent_state *second = &store->agents[set->slots[index + 2]];
    __builtin_prefetch(&second->slot);
    __builtin_prefetch(&second->watcher_state);
    const gw_agent_state *first = &store->agents[set->slots[index + 1]];
    const uint32_t *ids = first->watcher_state.visible_ids.data;
    __builtin_prefetch(&first->order.tag);
    __builtin_prefetch(ids);
    __builtin_prefetch(ids ? ids + first->watcher_state.visible_count : ids);
}

/// Goes round the watchers from `next_index`, until all are done or the tick's work is used up.
static gw_status update_views(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_watchers *watchers = &store->watchers;
    size_t *done_count = &context->cursor->item;
    gw_sparse_groups sparse;
    int64_t work = gw_find_sparse_groups(store, &sparse);
    while (*done_count < watchers->set.count && watchers->tick_work < GW_MAX_WATCHER_WORK) {
        uint32_t index = (watchers->next_index + (uint32_t)*done_count) % watchers->set.count;
        prefetch_watchers(store, index);
        gw_status status =
            update_view(context, &sparse, &store->agents[watchers->set.slots[index]], &work);
        if (status == GW_OVER_BUDGET)
            return status;
        watchers->has_skipped |= status != GW_OK;
        ++*done_count;
        if (!gw_consume_budget(context->search, work))
            return GW_OVER_BUDGET;
        work = 0;
    }
    return GW_OK;
}

static void finish_update(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_watchers *watchers = &store->watchers;
    size_t done_count = context->cursor->item;
    if (done_count < watchers->set.count) {
        watchers->next_index =
            (uint32_t)((watchers->next_index + done_count) % watchers->set.count);
    } else if (!watchers->has_skipped) {
        watchers->index_version = store->index.version + 1;
        watchers->terrain_version = context->terrain->overlay.version;
    }
    watchers->tick_work = 0;
    watchers->has_skipped = false;
    remove_ended_views(store);
}

bool gw_update_watchers(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    const gw_watchers *watchers = &store->watchers;
    if (!watchers->set.count || !context->tick->duration_us ||
        (watchers->index_version == store->index.version + 1 &&
         watchers->terrain_version == context->terrain->overlay.version))
        return true;
    float typical_view = store->agents[watchers->set.slots[0]].watcher.view;
    gw_status status = gw_prepare_agent_index(context->search, store, typical_view);
    if (status == GW_OK)
        status = update_views(context);
    if (status == GW_OK)
        finish_update(context);
    return status != GW_OVER_BUDGET; // Without memory, the views wait for a later tick.
}
