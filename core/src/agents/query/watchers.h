/// Watchers: agents that report which others enter and leave their view.
#pragma once

#include "agents/slot_set.h"

struct gw_agent_store;
struct gw_agent_state;

/// What one watcher has reported. A snapshot holds it.
typedef struct gw_watcher_state {
    gw_buffer visible_ids; ///< `uint32_t`, ascending. An id may be of an agent removed since.
    uint32_t visible_count;
} gw_watcher_state;

typedef struct gw_watchers {
    // A snapshot holds these two, and the order of the set.
    gw_slot_set set;     ///< The agents that have a view, or have yet to report the end of one.
    uint32_t next_index; ///< In `set`, modulo its count: where the next tick starts.

    uint32_t max_in_view;
    int64_t tick_work;        ///< Of the tick in progress.
    bool has_skipped;         ///< The tick in progress lacked the memory for some watcher.
    bool has_ended_view;      ///< Some member of `set` may have no view left.
    uint64_t index_version;   ///< 1 + the agents' version when all views were last up to date,
    uint64_t terrain_version; ///< and the terrain's.
} gw_watchers;

/// Call after a change of `agent->watcher`.
void gw_update_watcher(struct gw_agent_store *store, const struct gw_agent_state *agent);

/// Call before removing `agent`. It reports nothing.
void gw_remove_watcher(struct gw_agent_store *store, struct gw_agent_state *agent);
