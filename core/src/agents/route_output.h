/// The route of an agent, as results and listings give it.
#pragma once

#include "agents/agent_store.h"

/// Writes the first `capacity` points of the route: the agent's position, the end of any push, and
/// its path as far as the next link. Returns the number of points in the whole route.
size_t gw_write_route(const gw_agent_store *store, const gw_agent_state *agent, gw_point *points,
                      size_t capacity);
