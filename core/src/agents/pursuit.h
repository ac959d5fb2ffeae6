/// Paths toward and away from a target that need no search.
#pragma once

#include "agents/agent_path.h"
#include "agents/range.h"
#include "agents/tick_context.h"

/// What it takes to plan for one agent that follows or flees.
typedef struct gw_pursuit {
    const gw_tick_context *context;
    gw_mover_view view, sight; ///< Of the agent, and of a size-1 flyer.
    gw_agent_state *agent;
    gw_point origin;
    gw_range range;
} gw_pursuit;

/// Turns `pursuit`, which needs only its `context` and a null `agent` at first, to `agent`. The
/// agent's target must exist. After an error, `pursuit->agent` is null.
[[nodiscard]] gw_status gw_select_pursuer(gw_pursuit *pursuit, gw_agent_state *agent);

/// Stops an agent that is in range, or sends it in a straight line to where it will be. Returns
/// GW_OK, GW_BLOCKED if it needs a search, or GW_OUT_OF_MEMORY.
[[nodiscard]] gw_status gw_pursue_directly(const gw_pursuit *pursuit);

/// Returns true if the agent's order asks it to move away from its target now.
static inline bool gw_must_retreat(const gw_pursuit *pursuit)
{
    return gw_is_too_near(&pursuit->range, pursuit->origin);
}

/// Returns the point `fraction` of the way along a clear segment, or, if rounding would make that
/// unreachable, a point a little farther along.
gw_point gw_cut_segment(const gw_mover_view *view, gw_point from, gw_point to, double fraction);

/// Gives the agent `plan`, cut where it leaves the leash. `points` is `plan->points`, and may be
/// modified. Returns false if allocation fails.
[[nodiscard]] bool gw_set_pursuit_path(const gw_pursuit *pursuit, gw_planned_path *plan,
                                       gw_point *points);

/// Leaves the agent with no path, and `outcome`.
void gw_clear_pursuit_path(const gw_pursuit *pursuit, gw_status outcome);
