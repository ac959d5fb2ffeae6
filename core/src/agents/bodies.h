/// Moves the agents that have bodies, by keeping the crowd in step with their orders.
///
/// The crowd holds a body's exact position, and each step copies it to the agent.
#pragma once

#include "agents/tick_context.h"

/// Checks the radius and the mass of a place order, and makes room for its body. `agent` is null
/// for a new one. GW_OK, GW_BAD_RADIUS, GW_BAD_MASS or GW_OUT_OF_MEMORY.
[[nodiscard]] gw_status gw_reserve_body(gw_agent_store *store, const gw_agent_state *agent,
                                        const gw_order *order);

/// Call it after the agent's position, mover or body has changed, other than by a step.
void gw_update_body(gw_agent_store *store, const gw_agent_state *agent);

/// Returns the body of an agent that has just been placed. Its radius must be positive.
gw_crowd_body gw_describe_body(const gw_agent_store *store, const gw_agent_state *agent);

/// Accepts an agent with no body.
void gw_remove_body(gw_agent_store *store, const gw_agent_state *agent);

/// Call it after the agent's path, push, speed or order has changed. Returns false if it has no
/// body.
static inline bool gw_wake_body(gw_agent_store *store, const gw_agent_state *agent)
{
    if (!gw_crowd_find_body(&store->crowd, agent->slot))
        return false;
    gw_crowd_wake(&store->crowd, agent->slot)->is_stale = true;
    return true;
}

static inline bool gw_is_body_awake(const gw_agent_store *store, const gw_agent_state *agent)
{
    const gw_crowd *crowd = &store->crowd;
    return agent->slot < crowd->slot_capacity && crowd->rows[agent->slot] < crowd->awake_count;
}

static inline bool gw_is_waiting_for_others(const gw_agent_store *store,
                                            const gw_agent_state *agent)
{
    const gw_crowd_body *body = gw_crowd_find_body(&store->crowd, agent->slot);
    return body && body->wait != GW_WAIT_NONE && gw_has_path(agent);
}

/// Returns true if an edit has left a sleeping body too close to a wall. `view` is its mover's.
bool gw_needs_clearance(const gw_agent_store *store, const gw_agent_state *agent,
                        const gw_mover_view *view);

/// GW_OK, GW_BAD_RADIUS or GW_BAD_MASS.
gw_status gw_check_body_settings(const gw_agent_store *store, float radius, float mass);

/// Returns true if a step can safely use `body`, whose agent must be consistent.
bool gw_is_body_consistent(const gw_agent_store *store, const gw_crowd_body *body, bool is_awake);

/// Returns true if exactly the agents with a radius have bodies, and all those are consistent.
bool gw_is_crowd_consistent(const gw_agent_store *store);

/// Wakes the bodies that waited for those that the orders have removed or placed elsewhere.
gw_tick_phase gw_wake_waiting_bodies;

/// Moves the bodies by one step.
gw_tick_phase gw_step_bodies;
