/// Moves agents along their paths and pushes. Any change to an agent's path, push, speed or replan
/// reason is made between `gw_halt_motion` and `gw_resume_motion`.
#pragma once

#include "agents/agent_store.h"

constexpr double GW_US_PER_SECOND = 1e6;

static inline bool gw_can_move(const gw_agent_state *agent)
{
    return agent->push.active || (gw_has_path(agent) && agent->speed > 0);
}

/// Removes the agent's row of the segments, if it has one, and saves its progress.
void gw_halt_motion(gw_agent_store *store, gw_agent_state *agent);

/// Starts a halted agent on its push or path again, if it can move.
void gw_resume_motion(gw_agent_store *store, gw_agent_state *agent);

/// Gives the agent the next row of the segments, for its push or path.
void gw_add_segment_row(gw_agent_store *store, gw_agent_state *agent);

/// Sets the progress of a halted agent to the start of a new path.
void gw_start_first_segment(const gw_agent_store *store, gw_agent_state *agent);

/// Returns where the agent's push, path or steer will have taken it after `duration_us`, if no
/// other body is in its way. Within one segment of an agent without a body, this is exact.
gw_point gw_predict_position(const gw_agent_store *store, const gw_agent_state *agent,
                             uint32_t duration_us);
