/// Decides when an edit has opened a path that is worth changing to.
#pragma once

#include "agents/agent_path.h"
#include "agents/tick_context.h"
#include "terrain/mover_view.h"

/// Returns true if `plan` is clearly cheaper than the rest of the agent's path, or ends nearer to a
/// goal that the path falls short of.
bool gw_is_clearly_better(const gw_tick_context *context, const gw_mover_view *view,
                          const gw_agent_state *agent, const gw_planned_path *plan);
