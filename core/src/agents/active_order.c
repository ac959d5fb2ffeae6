#include "agents/active_order.h"

gw_shared_list *gw_share_list(gw_agent_store *store, const void *items, size_t count)
{
    gw_shared_list *list = store->last_list;
    size_t bytes = count * sizeof *list->items;
    if (!list || list->count != count || memcmp(list->items, items, bytes) != 0) {
        list = gw_allocate(store->allocator, sizeof *list + bytes);
        if (!list)
            return nullptr;
        *list = (gw_shared_list){.count = count};
        memcpy(list->items, items, bytes);
        store->last_list = list;
    }
    list->ref_count++;
    return list;
}

void gw_release_list(gw_agent_store *store, gw_shared_list *list)
{
    if (!list || --list->ref_count)
        return;
    if (store->last_list == list)
        store->last_list = nullptr;
    gw_free(store->allocator, list);
}

static bool copy_path_options(gw_agent_store *store, const gw_order *order,
                              gw_active_order *prepared)
{
    gw_path_options *options = &prepared->options;
    *options = *order->options;
    options->avoid = nullptr;
    if (!options->avoid_count)
        return true;
    prepared->list = gw_share_list(store, order->options->avoid, options->avoid_count);
    options->avoid = prepared->list ? (const gw_cell *)prepared->list->items : nullptr;
    return prepared->list;
}

bool gw_prepare_order(gw_agent_store *store, const gw_agent_state *agent, const gw_order *order,
                      gw_active_order *prepared)
{
    *prepared = (gw_active_order){.type = order->type, .tag = order->tag};
    bool succeeded = true;
    if (order->type == GW_ORDER_WALK) {
        prepared->loop = order->loop && order->point_count;
        if (prepared->loop)
            prepared->list = gw_share_list(store, order->points, order->point_count);
        succeeded = !prepared->loop || prepared->list;
    } else if (order->type != GW_ORDER_FLEE) {
        prepared->point = order->point;
        if (order->options && order->type != GW_ORDER_STEER)
            succeeded = copy_path_options(store, order, prepared);
    }
    gw_path_options *options = &prepared->options;
    options->mover = agent->mover;
    if (options->shape == GW_SHAPE_DEFAULT)
        options->shape =
            agent->mover.diagonals == GW_DIAGONALS_NONE ? GW_SHAPE_CORNERS : GW_SHAPE_SMOOTH;
    return succeeded;
}

/// Adds the agent to, or removes it from, the set that its type of order is served by.
static void update_membership(gw_agent_store *store, const gw_agent_state *agent,
                              void (*update)(gw_slot_set *set, uint32_t slot))
{
    if (gw_has_target(agent)) {
        update(&store->trackers, agent->slot);
        store->are_trackers_sorted = false;
    } else if (agent->order.type == GW_ORDER_STEER) {
        update(&store->steered, agent->slot);
    }
}

void gw_start_order(gw_agent_store *store, gw_agent_state *agent, const gw_active_order *prepared)
{
    gw_end_order(store, agent);
    agent->order = *prepared;
    update_membership(store, agent, gw_slot_set_add);
}

void gw_end_order(gw_agent_store *store, gw_agent_state *agent)
{
    update_membership(store, agent, gw_slot_set_remove);
    gw_active_order *order = &agent->order;
    gw_release_list(store, order->list);
    order->list = nullptr;
    order->type = GW_ORDER_NONE;
    order->in_range = order->loop = false;
    agent->replan_reason = GW_REPLAN_NONE;
}

void gw_report_event(gw_agent_store *store, const gw_agent_state *agent, gw_event_type type,
                     gw_status reason)
{
    gw_add_event(store, agent, type, reason,
                 gw_has_target(agent) ? agent->order.tracking.target_id : 0);
}

void gw_report_blocked(gw_agent_store *store, gw_agent_state *agent, gw_status reason)
{
    if (!agent->order.blocked_reason)
        gw_report_event(store, agent, GW_EVENT_BLOCKED, reason);
    agent->order.blocked_reason = (uint8_t)reason;
}

void gw_conclude_order(gw_agent_store *store, gw_agent_state *agent)
{
    if (gw_has_target(agent)) {
        gw_slot_queue_push(&store->range_queue, agent->slot);
        return;
    }
    gw_order_type type = agent->order.type;
    // A pending request to improve the path has nothing left to improve.
    if ((type != GW_ORDER_MOVE && type != GW_ORDER_WALK) ||
        agent->replan_reason > GW_REPLAN_IMPROVE)
        return;
    gw_status outcome = agent->path.outcome;
    if (!gw_is_arrival(outcome))
        gw_report_blocked(store, agent, outcome);
    else if (!agent->order.loop) // A loop ends only if all its points are one.
        gw_report_event(store, agent, GW_EVENT_ARRIVED, outcome);
    gw_end_order(store, agent);
}
