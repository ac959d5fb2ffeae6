/// The invariants of an agent store between ticks.
#pragma once

#include "agents/agent_store.h"

/// Returns true if they all hold. Test builds assert this after each tick, and a snapshot must meet
/// it. The sets and queues must hold only slots below `slot_count`, and each path's buffer must be
/// as large as its counts say.
bool gw_is_store_consistent(const gw_agent_store *store);

/// The same for one agent, but for its row of the segments.
bool gw_is_agent_consistent(const gw_agent_store *store, const gw_agent_state *agent);
