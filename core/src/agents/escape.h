/// The search for a way out, for an agent that cannot retreat in a straight line.
#pragma once

#include "agents/pursuit.h"

/// Sends the agent to the nearest cell that is far enough from its target, or else toward the
/// farthest that it can reach. It never passes close by the target. A follower takes only cells
/// that are in range. Terrain costs and links play no part. After an error, nothing has changed.
[[nodiscard]] gw_status gw_plan_escape(const gw_pursuit *pursuit);
