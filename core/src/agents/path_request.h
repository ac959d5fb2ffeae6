/// The searches behind move and walk orders. Nothing here changes an agent.
#pragma once

#include "agents/agent_path.h"
#include "agents/lines.h"
#include "agents/tick_context.h"

/// Returns the options of `order` for a path from the agent's path origin.
gw_path_options gw_get_plan_options(const gw_agent_state *agent, const gw_active_order *order);

/// Converts a path that was found from `start`. The result points into `path`.
gw_planned_path gw_convert_path(gw_point start, const gw_path *path, gw_status outcome);

/// Drops the first point of `plan`, its own cell's centre, if the second is in clear line.
void gw_skip_first_centre(const gw_mover_view *view, gw_planned_path *plan);

/// Plans a move, and returns the status of its path. If `max_points` cuts the path, that is
/// GW_PARTIAL and `order` is changed to end where the path does.
[[nodiscard]] gw_status gw_plan_move(const gw_tick_context *context, const gw_agent_state *agent,
                                     gw_active_order *order, gw_planned_path *plan);

/// Plans a walk through `points`, and then, if `order` is a loop, a lap of its points. Returns
/// GW_OK, GW_START_BLOCKED, GW_OFF_MAP, GW_BLOCKED or an error. With `repairs`, it detours around
/// what is in the way, and skips any point but the last that it cannot reach.
[[nodiscard]] gw_status gw_plan_walk(const gw_tick_context *context, const gw_agent_state *agent,
                                     const gw_active_order *order, const gw_point *points,
                                     size_t count, bool repairs, gw_planned_path *plan);

/// Returns true if planning with this result has made a path.
static inline bool gw_is_planned(gw_status status)
{
    return status == GW_OK || gw_is_arrival(status);
}

/// Returns the reason that a BLOCKED event gives for planning that failed with `status`.
gw_status gw_get_blocked_reason(gw_status status);
