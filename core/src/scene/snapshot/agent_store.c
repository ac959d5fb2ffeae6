#include "agents/agent_path.h"
#include "agents/motion.h"
#include "agents/store_check.h"
#include "scene/snapshot/sections.h"

/// Over 30 years. Up to here a double resolves a fraction of a microsecond.
constexpr double MAX_CLOCK_US = 1e15;

/// Codes a slot. Returns false after an error.
static bool code_slot(gw_codec *codec, const gw_agent_store *store, uint32_t *slot)
{
    uint32_t coded = *slot;
    GW_CODE(codec, coded);
    *slot = coded;
    return gw_codec_require(codec, coded < store->slot_count);
}

static void code_set(gw_codec *codec, const gw_agent_store *store, gw_slot_set *set)
{
    uint32_t count = gw_code_count(codec, set->count, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = gw_is_reading(codec) ? 0 : set->slots[i];
        if (!code_slot(codec, store, &slot))
            return;
        if (gw_is_reading(codec))
            gw_slot_set_add(set, slot);
    }
}

static void code_queue(gw_codec *codec, const gw_agent_store *store, gw_slot_queue *queue)
{
    uint32_t count = gw_code_count(codec, queue->count, sizeof(uint32_t));
    for (uint32_t i = 0, slot = queue->first; i < count; i++, slot = queue->next[slot]) {
        if (!code_slot(codec, store, &slot))
            return;
        if (gw_is_reading(codec))
            gw_slot_queue_push(queue, slot);
    }
}

/// Codes every slot: the active ones, and then the vacant ones in the order of their reuse.
static void code_slots(gw_codec *codec, gw_scene *scene)
{
    gw_agent_store *store = &scene->simulation->store;
    gw_slot_set *active = &store->active;
    uint32_t count = gw_code_count(codec, store->slot_count, sizeof(uint32_t));
    uint32_t active_count = gw_code_count(codec, active->count, sizeof(uint32_t));
    if (!gw_is_reading(codec)) {
        gw_code_bytes(codec, active->slots, count * sizeof(uint32_t));
        return;
    }
    if (store->max_agents && count > store->max_agents)
        gw_codec_check(codec, GW_TOO_MANY_AGENTS);
    if (!gw_codec_require(codec, active_count <= count) ||
        !gw_codec_require_memory(codec, gw_store_reserve(store, count) &&
                                            gw_buffer_reserve(&scene->simulation->output.statuses,
                                                              store->allocator, count)))
        return;
    for (uint32_t i = 0, slot = 0; i < count && code_slot(codec, store, &slot); i++)
        gw_slot_set_add(active, slot);
    gw_codec_require(codec, active->count == count);
    while (active->count > active_count)
        active->indexes[active->slots[--active->count]] = GW_NO_INDEX;
}

static void code_active_agents(gw_codec *codec, gw_agent_store *store)
{
    gw_shared_list *last_list = nullptr;
    for (uint32_t i = 0; i < store->active.count && codec->status == GW_OK; i++) {
        gw_agent_state *agent = &store->agents[store->active.slots[i]];
        gw_code_agent(codec, store, agent, &last_list);
        if (gw_is_reading(codec) &&
            gw_codec_require_memory(codec, gw_id_table_reserve(&store->slots, store->allocator)))
            gw_id_table_set(&store->slots, agent->id, agent->slot);
    }
}

static void code_sets_and_queues(gw_codec *codec, gw_agent_store *store)
{
    code_set(codec, store, &store->trackers);
    GW_CODE_FLAG(codec, store->are_trackers_sorted);
    code_set(codec, store, &store->steered);
    code_set(codec, store, &store->trapped);
    code_set(codec, store, &store->improvable);
    code_set(codec, store, &store->unreported_moves);
    code_set(codec, store, &store->watchers.set);
    GW_CODE(codec, store->watchers.next_index);
    code_queue(codec, store, &store->validation_queue);
    code_queue(codec, store, &store->replan_queue);
    code_queue(codec, store, &store->range_queue);
    code_queue(codec, store, &store->changed_paths);
    code_queue(codec, store, &store->unreported_paths);
}

/// Checks the agents that were read, before anything is derived from them.
static void check_agents(gw_codec *codec, gw_agent_store *store)
{
    for (uint32_t slot = 0; slot < store->slot_count; slot++) {
        const gw_agent_state *agent = &store->agents[slot];
        if (codec->status != GW_OK ||
            !gw_codec_require(codec, gw_is_agent_consistent(store, agent)))
            return;
        store->pending_link_count += agent->path.link_count - agent->path.next_link;
    }
}

/// The rest of a row follows from its agent's path.
static void code_segments(gw_codec *codec, gw_agent_store *store)
{
    gw_segments *segments = &store->segments;
    uint32_t count = gw_code_count(codec, segments->count, sizeof(uint32_t));
    for (uint32_t row = 0; row < count; row++) {
        uint32_t slot = gw_is_reading(codec) ? 0 : segments->cursors[row].slot;
        if (!code_slot(codec, store, &slot))
            return;
        gw_agent_state *agent = &store->agents[slot];
        if (gw_is_reading(codec)) {
            if (!gw_codec_require(codec, agent->row == GW_NO_INDEX && gw_can_move(agent) &&
                                             agent->body.radius == 0))
                return;
            gw_add_segment_row(store, agent);
        }
        GW_CODE(codec, segments->ends_us[row]);
        GW_CODE(codec, segments->x[row]);
        GW_CODE(codec, segments->y[row]);
        GW_CODE(codec, segments->headings[row]);
    }
}

static void code_events(gw_codec *codec, gw_agent_store *store)
{
    gw_event_queue *events = &store->events;
    uint32_t count = gw_code_count(codec, events->count, 3 * sizeof(uint32_t));
    uint32_t backlog_count = gw_code_count(codec, events->backlog_count, 0);
    if (gw_is_reading(codec)) {
        if (!gw_codec_require_memory(codec, gw_reserve_events(store, count)))
            return;
        events->backlog_count = backlog_count;
    }
    for (uint32_t i = 0; i < count; i++) {
        gw_event event =
            gw_is_reading(codec) ? (gw_event){.reason = GW_OK} : gw_event_queue_get(events, i);
        GW_CODE(codec, event.id);
        GW_CODE(codec, event.tag);
        GW_CODE(codec, event.other);
        GW_CODE_ENUM(codec, event.type, GW_EVENT_TOOK_LINK);
        uint8_t reason = gw_code_byte(codec, event.reason, GW_NO_SUCH_TARGET);
        if (!gw_is_reading(codec))
            continue;
        gw_codec_require(codec, event.type && reason);
        event.reason = reason ? reason : GW_OK;
        gw_event_queue_push(events, event);
    }
}

void gw_code_agents(gw_codec *codec, gw_scene *scene)
{
    gw_agent_store *store = &scene->simulation->store;
    GW_CODE(codec, store->now_us);
    GW_CODE(codec, store->last_generation);
    gw_codec_require(codec, store->now_us >= 0 && store->now_us <= MAX_CLOCK_US &&
                                store->now_us == floor(store->now_us) &&
                                store->last_generation < INT64_MAX);
    code_slots(codec, scene);
    code_active_agents(codec, store);
    code_sets_and_queues(codec, store);
    if (gw_is_reading(codec))
        check_agents(codec, store);
    code_segments(codec, store);
    gw_code_bodies(codec, store);
    code_events(codec, store);
    if (gw_is_reading(codec) && codec->status == GW_OK &&
        gw_codec_require(codec, gw_is_store_consistent(store)))
        for (uint32_t i = 0; i < store->active.count; i++)
            gw_update_path_mask(store, &store->agents[store->active.slots[i]]);
}
