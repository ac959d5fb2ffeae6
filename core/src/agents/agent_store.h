/// The agents of a scene, and the sets and queues that a tick visits them by.
///
/// An agent keeps one slot for life. Adding it reserves its share of every column, so later only
/// paths and searches allocate.
#pragma once

#include "agents/agent_state.h"
#include "agents/crowd/crowd.h"
#include "agents/dirty_cells.h"
#include "agents/event_queue.h"
#include "agents/query/agent_index.h"
#include "agents/segments.h"
#include "agents/slot_queue.h"
#include "agents/slot_set.h"

/// A tick raises at most this many events for an agent when it replans.
constexpr size_t GW_EVENTS_PER_PLAN = 2;
/// The same in a whole tick, without the events of links and watchers.
constexpr size_t GW_EVENTS_PER_TICK = GW_EVENTS_PER_PLAN + 2;

typedef struct gw_agent_store {
    const gw_allocator *allocator;
    gw_grid_transform transform; ///< Of a size-1 mover.
    double now_us;               ///< Always an integer.
    double tick_start_us;

    void *columns; ///< One block for every array with an entry for each slot.
    uint32_t capacity, slot_count, max_agents;
    uint64_t last_generation;
    gw_id_table slots; ///< By id.
    gw_agent_state *agents;
    gw_coarse_mask *path_masks; ///< Each covers at least its agent's cells and path.
    uint64_t *mask_versions;    ///< `dirty_cells.version` when each mask was computed.
    uint32_t *scratch_slots;    ///< For use within one phase of a tick.
    gw_segments segments;       ///< Moves the agents without bodies.
    gw_crowd crowd;             ///< Moves those with bodies.

    gw_slot_set active;
    gw_slot_set trackers;     ///< They follow or flee. A target comes before those that track it,
    bool are_trackers_sorted; ///< if this is set.
    gw_slot_set steered;
    gw_slot_set trapped;          ///< Known to be where they cannot stand.
    gw_slot_set improvable;       ///< An obstacle may have made their paths longer.
    gw_slot_set moved;            ///< In this tick. Those with a row of the segments may be absent.
    gw_slot_set unreported_moves; ///< Moved by unnumbered ticks since the last numbered one.
    uint64_t move_count;          ///< Rises with each `gw_mark_moved`.

    gw_slot_queue validation_queue; ///< An edit may have blocked them.
    gw_slot_queue replan_queue;
    gw_slot_queue range_queue;      ///< Trackers that may have an event at the end of the tick.
    gw_slot_queue changed_paths;    ///< Since they were last in a result.
    gw_slot_queue unreported_paths; ///< Only an unnumbered tick has had them.

    gw_shared_list *last_list; ///< In case the next order has the same.
    gw_dirty_cells dirty_cells;
    gw_agent_index index;
    gw_watchers watchers;
    gw_event_queue events;
    size_t pending_link_count; ///< In all paths. The queue has capacity for their events.
    uint32_t *route_ids, *route_counts;
} gw_agent_store;

void gw_store_destroy(gw_agent_store *store);

/// Makes the slots below `count` usable. New ones are vacant. This may move all agents in memory.
/// Returns false if allocation fails.
[[nodiscard]] bool gw_store_reserve(gw_agent_store *store, uint32_t count);

/// Returns null if no agent has `id`.
gw_agent_state *gw_find_agent(const gw_agent_store *store, uint32_t id);

/// Adds an idle agent with the default settings, which may move all the others in memory. Returns
/// null if allocation fails.
[[nodiscard]] gw_agent_state *gw_add_agent(gw_agent_store *store, uint32_t id);

/// `agent` must have no row, no order and no path left.
void gw_remove_agent(gw_agent_store *store, gw_agent_state *agent);

/// Makes room for `count` events beyond those that every agent is sure of in this tick. Returns
/// false if allocation fails.
[[nodiscard]] bool gw_reserve_events(gw_agent_store *store, size_t count);

/// Queues an event with the tag of the agent's order.
static inline void gw_add_event(gw_agent_store *store, const gw_agent_state *agent,
                                gw_event_type type, gw_status reason, uint32_t other)
{
    gw_event_queue_push(&store->events,
                        (gw_event){agent->id, agent->order.tag, other, type, reason});
}

/// Adds `agent` to the replan queue. Keeps the higher of `reason` and its current reason.
static inline void gw_request_replan(gw_agent_store *store, gw_agent_state *agent,
                                     gw_replan_reason reason)
{
    agent->replan_reason = reason > agent->replan_reason ? reason : agent->replan_reason;
    gw_slot_queue_push(&store->replan_queue, agent->slot);
}

/// Lists `agent` in the result of this tick.
static inline void gw_mark_moved(gw_agent_store *store, const gw_agent_state *agent)
{
    gw_slot_set_add(&store->moved, agent->slot);
    store->move_count++;
}

static inline bool gw_is_trapped(const gw_agent_store *store, const gw_agent_state *agent)
{
    return gw_slot_set_contains(&store->trapped, agent->slot);
}

static inline gw_grid_transform gw_get_agent_transform(const gw_agent_store *store,
                                                       const gw_agent_state *agent)
{
    gw_grid_transform transform = store->transform;
    transform.footprint_offset = (agent->mover.size - 1) / 2.0;
    return transform;
}

static inline gw_point gw_get_position(const gw_agent_store *store, const gw_agent_state *agent)
{
    if (agent->row == GW_NO_INDEX)
        return agent->position;
    return (gw_point){store->segments.x[agent->row], store->segments.y[agent->row]};
}

/// Returns the point at which a path that is planned now must start.
static inline gw_point gw_get_path_origin(const gw_agent_store *store, const gw_agent_state *agent)
{
    return agent->push.active ? agent->push.to : gw_get_position(store, agent);
}

/// Returns the index of the path point that the agent is walking to, or will walk to after a push.
static inline uint32_t gw_get_next_index(const gw_agent_store *store, const gw_agent_state *agent)
{
    if (agent->row == GW_NO_INDEX || agent->push.active || gw_is_on_link(agent))
        return agent->path.next;
    return agent->path.stop - store->segments.cursors[agent->row].segments_after;
}

/// Returns the target of an agent that follows or flees, or null if that has been removed.
static inline const gw_agent_state *gw_get_target(const gw_agent_store *store,
                                                  const gw_agent_state *agent)
{
    const gw_tracking *tracking = &agent->order.tracking;
    const gw_agent_state *target = &store->agents[tracking->target_slot];
    return target->generation == tracking->target_generation ? target : nullptr;
}
