/// Serves the replan queue within the tick's budget.
#include "agents/active_order.h"
#include "agents/escape.h"
#include "agents/follower_search.h"
#include "agents/path_improvement.h"
#include "agents/path_request.h"

/// The replanning budget of a tick, in units of work: about a millisecond and a tenth of the tick.
constexpr int64_t BUDGET_PER_TICK = 1000 * 1000;
constexpr int64_t BUDGET_PER_MICROSECOND = 100;
/// No search starts past this percentage of the budget, since a search runs to its end.
constexpr int64_t LAST_START_PERCENT = 60;

// Moves and walks

static gw_status plan_rest_of_walk(const gw_tick_context *context, const gw_agent_state *agent,
                                   gw_planned_path *plan)
{
    const gw_agent_path *path = &agent->path;
    uint32_t next = gw_get_next_index(context->store, agent);
    next -= next == path->count;
    uint32_t end =
        agent->order.loop && next <= path->loop_start ? path->loop_start + 1 : path->count;
    return gw_plan_walk(context, agent, &agent->order, gw_get_points(agent) + next, end - next,
                        true, plan);
}

static gw_status replan_move_or_walk(const gw_tick_context *context, gw_agent_state *agent)
{
    gw_agent_store *store = context->store;
    gw_active_order order = agent->order;
    gw_mover_view view;
    gw_planned_path plan = {.outcome = GW_UNREACHABLE};
    gw_status status = gw_view_init(&view, context->search, context->scene, agent->mover);
    if (status == GW_OK)
        status = order.type == GW_ORDER_MOVE ? gw_plan_move(context, agent, &order, &plan)
                                             : plan_rest_of_walk(context, agent, &plan);
    if (gw_is_transient_error(status))
        return status;
    bool is_rerouted = agent->replan_reason == GW_REPLAN_REPAIR;
    if (agent->replan_reason == GW_REPLAN_IMPROVE) {
        is_rerouted = gw_is_planned(status) &&
                      (order.loop ? plan.is_unobstructed
                                  : gw_is_clearly_better(context, &view, agent, &plan));
        if (!is_rerouted) {
            agent->replan_reason = GW_REPLAN_NONE;
            if (gw_is_planned(status) && plan.is_unobstructed)
                gw_slot_set_remove(&store->improvable, agent->slot);
            return GW_OK;
        }
        // A loop that had no detour is as it was.
        is_rerouted =
            !order.loop || plan.lap_count != agent->path.count - 1 - agent->path.loop_start;
    }
    if (!gw_is_planned(status)) {
        gw_clear_path(store, agent, gw_get_blocked_reason(status));
    } else if (!gw_set_path(store, context->terrain, agent, &plan)) {
        return GW_OUT_OF_MEMORY;
    }
    agent->order = order;
    if (gw_has_path(agent) && is_rerouted)
        gw_report_event(store, agent, GW_EVENT_REROUTED, plan.outcome);
    else if (!gw_has_path(agent) && !agent->push.active)
        gw_conclude_order(store, agent);
    return GW_OK;
}

// Agents with targets

/// `*count` is the most agents to serve, and becomes the number served.
static gw_status replan_pursuit(const gw_tick_context *context, gw_agent_state *agent,
                                int64_t max_work, uint32_t *count)
{
    uint32_t max_count = context->cursor->plans_singly ? 1 : *count;
    *count = 1;
    if (!agent->order.tracking.seen_version) // Finding its goal has run out of memory.
        return GW_OUT_OF_MEMORY;
    gw_pursuit pursuit = {.context = context};
    gw_status status = gw_select_pursuer(&pursuit, agent);
    if (status != GW_OK)
        return status;
    bool snaps = gw_is_trapped(context->store, agent) && agent->order.options.snap > 0;
    if (!snaps && (agent->order.type == GW_ORDER_FLEE || gw_must_retreat(&pursuit)))
        return gw_plan_escape(&pursuit);
    *count = max_count;
    status = gw_plan_followers(&pursuit, max_work, count);
    if (status == GW_OK || status == GW_OVER_BUDGET)
        return status;
    if (*count > 1) { // Their paths may fit in memory, or in the limit of points, one at a time.
        context->cursor->plans_singly = true;
        *count = 0;
    } else if (!gw_is_transient_error(status)) {
        gw_clear_pursuit_path(&pursuit, gw_get_blocked_reason(status));
    }
    return status;
}

/// For an agent that has nothing to plan: it is idle or steered, or its target has been removed.
static void report_without_plan(gw_agent_store *store, gw_agent_state *agent)
{
    bool has_lost_target = gw_has_target(agent);
    if (has_lost_target)
        gw_report_event(store, agent, GW_EVENT_TARGET_GONE, GW_NO_SUCH_TARGET);
    if (agent->replan_reason == GW_REPLAN_REPAIR && gw_is_trapped(store, agent)) {
        agent->order.blocked_reason = 0;
        gw_report_blocked(store, agent, GW_START_BLOCKED);
    } else if (has_lost_target) {
        agent->order.blocked_reason = 0;
    }
    if (has_lost_target)
        gw_end_order(store, agent);
    gw_clear_path(store, agent, GW_FOUND);
}

// The queue

/// Serves the head of the queue, and up to `*count - 1` with it. Sets `*count` to the number
/// served.
static gw_status serve_queue_head(const gw_tick_context *context, int64_t max_work, uint32_t *count)
{
    gw_agent_store *store = context->store;
    gw_agent_state *agent = &store->agents[store->replan_queue.first];
    if (agent->replan_reason && gw_has_target(agent) && gw_get_target(store, agent))
        return replan_pursuit(context, agent, max_work, count);
    *count = 1;
    if (!agent->replan_reason)
        return GW_OK;
    if (agent->order.type == GW_ORDER_MOVE || agent->order.type == GW_ORDER_WALK)
        return replan_move_or_walk(context, agent);
    report_without_plan(store, agent);
    return GW_OK;
}

/// Returns how many agents may be served next.
static uint32_t count_servable(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    size_t count = context->cursor->item_count - context->cursor->item;
    count = store->replan_queue.count < count ? store->replan_queue.count : count;
    if (context->tick->duration_us || !count)
        return (uint32_t)count;
    // Events accumulate over ticks of no duration, so they are limited to one for each slot.
    size_t waiting_count = store->events.count - store->events.backlog_count;
    size_t limit = (waiting_count < store->capacity ? store->capacity - waiting_count : 0) /
                   GW_EVENTS_PER_PLAN;
    count = limit < count ? limit : count;
    return gw_reserve_events(store, count * GW_EVENTS_PER_PLAN) ? (uint32_t)count : 0;
}

bool gw_replan_agents(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_tick_cursor *cursor = context->cursor;
    if (!cursor->item)
        cursor->item_count = (size_t)store->replan_queue.count * GW_STAGE_COUNT;
    int64_t budget = BUDGET_PER_TICK + (int64_t)context->tick->duration_us * BUDGET_PER_MICROSECOND;
    int64_t max_work = budget * LAST_START_PERCENT / 100;
    for (uint32_t count; cursor->planning_work < max_work && (count = count_servable(context));) {
        int64_t work_before = context->search->path_work;
        if (serve_queue_head(context, max_work - cursor->planning_work, &count) == GW_OVER_BUDGET)
            return false;
        int64_t work = (int64_t)count * GW_WORK_REPLAN_AGENT;
        cursor->planning_work += work + context->search->path_work - work_before;
        cursor->item += count;
        store->move_count++; // A new path or outcome may lead to more in the next step.
        while (count--) {
            uint32_t slot = gw_slot_queue_pop(&store->replan_queue);
            if (store->agents[slot].replan_reason)
                gw_slot_queue_push(&store->replan_queue, slot);
        }
        if (!gw_consume_budget(context->search, work))
            return false;
    }
    return true;
}
