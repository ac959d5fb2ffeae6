/// Checks agents against the edits of their scene.
#pragma once

#include "agents/tick_context.h"

/// Notices any edits since the last call.
void gw_sync_edits(const gw_tick_context *context);

/// If the agent's cell or path is blocked, halts it and requests a repair. After an error, nothing
/// has changed.
[[nodiscard]] gw_status gw_validate_path(const gw_tick_context *context, gw_agent_state *agent);
