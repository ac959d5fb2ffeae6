/// Sets, advances and clears the paths and pushes of agents.
#pragma once

#include "agents/agent_store.h"
#include "terrain/terrain_state.h"

/// A path as planning leaves it, before an agent has its own copy.
typedef struct gw_planned_path {
    gw_point start;
    const gw_point *points; ///< The agent walks from `start` to `points[first]`, and onward.
    size_t first, count;
    const gw_path_link *links;
    uint32_t link_count;
    size_t lap_count; ///< The last this many points repeat for ever.
    float cost;
    gw_status outcome;
    bool is_snapped;      ///< The agent must jump to `start`.
    bool is_unobstructed; ///< No obstacle has made it longer.
} gw_planned_path;

/// Ends the agent's replan request and starts it on `plan`. Returns false, with nothing changed, if
/// allocation fails.
[[nodiscard]] bool gw_set_path(gw_agent_store *store, const gw_terrain_state *terrain,
                               gw_agent_state *agent, const gw_planned_path *plan);

/// Ends the agent's replan request and leaves it with no path, and `outcome`. A push continues.
void gw_clear_path(gw_agent_store *store, gw_agent_state *agent, gw_status outcome);

/// Keeps the agent off its path until it has replanned for `reason`. A push continues.
void gw_suspend_path(gw_agent_store *store, gw_agent_state *agent, gw_replan_reason reason);

/// For an agent that has walked to the point `path.stop`: enters a link, starts the next lap of a
/// loop, or concludes its order.
void gw_reach_path_stop(gw_agent_store *store, gw_agent_state *agent);

/// Returns the value of `path->max_speed` for a loop; zero if its lap has no length.
float gw_get_max_loop_speed(const gw_agent_path *path);

/// Returns the total time that the agent waits at the link that it is on. Its speed must not be 0.
double gw_get_link_duration_us(const gw_agent_state *agent);

/// For an agent that has waited that long: moves it to the exit.
void gw_exit_link(gw_agent_store *store, gw_agent_state *agent);

/// Slides the agent to `to`, which must be in clear line. Replaces any earlier push.
void gw_start_push(gw_agent_store *store, gw_agent_state *agent, gw_point to, double duration_us);

/// For an agent whose push has run its course.
void gw_finish_push(gw_agent_store *store, gw_agent_state *agent);

/// Halts the agent and ends its push, if it has one.
void gw_cancel_push(gw_agent_store *store, gw_agent_state *agent);

/// Queues the agent's route for the next result.
void gw_mark_path_changed(gw_agent_store *store, gw_agent_state *agent);

/// Computes the agent's coarse mask from its position, push and remaining path.
void gw_update_path_mask(gw_agent_store *store, const gw_agent_state *agent);

/// Returns the index of the first point that the agent has yet to walk to, in this lap or the next.
static inline uint32_t gw_get_first_pending_index(const gw_agent_store *store,
                                                  const gw_agent_state *agent)
{
    uint32_t next = gw_get_next_index(store, agent);
    bool wraps = agent->path.max_speed > 0 && next > agent->path.loop_start;
    return wraps && !gw_is_path_finished(agent) ? agent->path.loop_start : next;
}
