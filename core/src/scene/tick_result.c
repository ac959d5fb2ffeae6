#include "scene/tick_result.h"

/// Appends to the columns of the segments those of `set` that have no row, and empties `set`.
static size_t append_moves(gw_agent_store *store, gw_slot_set *set)
{
    const gw_segments *segments = &store->segments;
    size_t count = segments->count;
    for (uint32_t i = 0; i < set->count; i++) {
        const gw_agent_state *agent = &store->agents[set->slots[i]];
        set->indexes[agent->slot] = GW_NO_INDEX;
        if (agent->row != GW_NO_INDEX)
            continue;
        segments->ids[count] = agent->id;
        segments->x[count] = agent->position.x;
        segments->y[count] = agent->position.y;
        segments->headings[count++] = agent->heading;
    }
    set->count = 0;
    return count;
}

static size_t collect_moves(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_slot_set *unreported = &store->unreported_moves;
    if (context->output->is_repeated) {
        for (uint32_t row = 0; row < store->segments.count; row++)
            gw_slot_set_add(unreported, store->segments.cursors[row].slot);
        for (uint32_t i = 0; i < store->moved.count; i++)
            gw_slot_set_add(unreported, store->moved.slots[i]);
    }
    while (!context->output->is_repeated && unreported->count) {
        uint32_t slot = unreported->slots[unreported->count - 1];
        gw_slot_set_remove(unreported, slot);
        gw_slot_set_add(&store->moved, slot);
    }
    return append_moves(store, &store->moved);
}

static void collect_events(gw_event_queue *events, bool is_repeated, gw_tick_result *result)
{
    size_t first = is_repeated ? events->backlog_count : 0;
    if (events->count == first)
        return;
    result->events.count = events->count - first;
    result->events.ids = events->ids + first;
    result->events.tags = events->tags + first;
    result->events.types = events->types + first;
    result->events.reasons = events->reasons + first;
    result->events.others = events->others + first;
    events->backlog_count = events->count = is_repeated ? events->count : 0;
}

void gw_finish_tick_result(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_tick_output *output = context->output;
    gw_tick_result *result = &output->result;
    result->statuses = output->statuses.data;
    result->moved.ids = store->segments.ids;
    result->moved.x = store->segments.x;
    result->moved.y = store->segments.y;
    result->moved.headings = store->segments.headings;
    result->routes.ids = store->route_ids;
    result->routes.counts = store->route_counts;
    result->routes.points = output->route_points.data;
    if (context->tick->duration_us) {
        result->moved.count = collect_moves(context);
        collect_events(&store->events, output->is_repeated, result);
    }
}
