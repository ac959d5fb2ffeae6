/// Starts and ends the standing order of an agent.
#pragma once

#include "agents/agent_store.h"

/// Converts `order` for `agent`. Returns false if allocation fails. If `prepared` is then not
/// started, release its `list`.
[[nodiscard]] bool gw_prepare_order(gw_agent_store *store, const gw_agent_state *agent,
                                    const gw_order *order, gw_active_order *prepared);

/// Ends the agent's order and its replan request, and gives it `prepared`.
void gw_start_order(gw_agent_store *store, gw_agent_state *agent, const gw_active_order *prepared);

void gw_end_order(gw_agent_store *store, gw_agent_state *agent);

/// For an agent that has finished its path and any push: reports the path's outcome.
void gw_conclude_order(gw_agent_store *store, gw_agent_state *agent);

/// Queues an event of the agent's order, with its target as the other agent.
void gw_report_event(gw_agent_store *store, const gw_agent_state *agent, gw_event_type type,
                     gw_status reason);

/// Queues BLOCKED, unless the agent has been blocked ever since it last did.
void gw_report_blocked(gw_agent_store *store, gw_agent_state *agent, gw_status reason);

/// Returns a reference to a copy of `count` cells or points, or null if allocation fails.
[[nodiscard]] gw_shared_list *gw_share_list(gw_agent_store *store, const void *items, size_t count);

/// Accepts null.
void gw_release_list(gw_agent_store *store, gw_shared_list *list);
