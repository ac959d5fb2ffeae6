/// The phases of a tick, and what they share.
#pragma once

#include "agents/agent_store.h"
#include "base/search.h"
#include "terrain/terrain_state.h"

/// While any agent reacts to others, a tick advances in steps of at most this duration.
constexpr uint32_t GW_MAX_STEP_US = 50 * 1000;

/// The progress of a tick, so that it can pause.
typedef struct gw_tick_cursor {
    bool running;
    uint64_t number;
    uint32_t duration_us;
    size_t order_count;
    size_t phase;
    size_t item;       ///< The next item of the phase.
    size_t item_count; ///< For a phase whose queue grows while it runs.
    uint32_t step_us;
    uint64_t move_count;   ///< `gw_agent_store.move_count` at the start of the step.
    int64_t planning_work; ///< Consumed from the replanning budget.
    bool plans_singly;     ///< A group's search has failed.
} gw_tick_cursor;

/// The parts of a tick's result that its phases write.
typedef struct gw_tick_output {
    gw_buffer statuses, route_points;
    gw_tick_result result;
    /// The tick is unnumbered in a scene with numbered ticks, the next of which repeats its result.
    bool is_repeated;
} gw_tick_output;

/// One call of `gw_scene_tick`. It holds only pointers, so nothing in it is lost in a pause.
typedef struct gw_tick_context {
    gw_search *search;
    gw_scene *scene;
    gw_terrain_state *terrain;
    gw_agent_store *store;
    const gw_tick *tick;
    gw_tick_cursor *cursor;
    gw_tick_output *output;
} gw_tick_context;

/// Continues from `cursor->item`. Returns false to pause, which it does only between whole items.
typedef bool gw_tick_phase(const gw_tick_context *context);

/// Applies each order, and writes its status.
gw_tick_phase gw_apply_orders;

/// Queues for validation the agents whose cells or paths are near newly blocked cells.
gw_tick_phase gw_find_affected_agents;

/// Halts those that are trapped or whose paths are blocked.
gw_tick_phase gw_validate_paths;

/// Queues for replanning the agents for which an edit may have opened a cheaper path.
gw_tick_phase gw_find_improvable_paths;

/// Moves the steered agents without bodies by one step.
gw_tick_phase gw_steer_agents;

/// Keeps the paths of agents that follow or flee up to date with their targets.
gw_tick_phase gw_track_targets;

/// Serves the replan queue in order, as far as the replanning budget allows.
gw_tick_phase gw_replan_agents;

/// In the first step, copies new and changed routes to the result.
gw_tick_phase gw_output_routes;

/// Moves the agents on segments by one step, and advances the clock.
gw_tick_phase gw_advance_segments;

/// Raises the events of agents that follow or flee, from the positions at the end of the tick.
gw_tick_phase gw_report_ranges;

/// Copies the new positions to the index of agents, if a query or a watcher has filled that.
gw_tick_phase gw_index_moved_agents;

/// Raises the events of watchers, from the positions at the end of the tick.
gw_tick_phase gw_update_watchers;

/// Returns true for an error that a later attempt may not meet.
static inline bool gw_is_transient_error(gw_status status)
{
    return status == GW_OUT_OF_MEMORY || status == GW_OVER_BUDGET;
}
