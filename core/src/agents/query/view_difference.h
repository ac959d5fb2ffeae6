/// The difference between what a watcher has reported and what it sees now.
#pragma once

#include "agents/query/agent_index.h"
#include "agents/query/watchers.h"

/// The arrays are in the search's scratch.
typedef struct gw_view_difference {
    const uint32_t *left_indexes; ///< In the reported ids, ascending.
    const uint64_t *entered_ids;  ///< Descending.
    uint32_t left_count, entered_count;
} gw_view_difference;

/// Returns false if it is out of memory.
[[nodiscard]] bool gw_compute_view_difference(gw_search *search, const gw_agent_index *index,
                                              const gw_watcher_state *reported,
                                              const gw_slot_list *visible,
                                              gw_view_difference *difference);

/// `reported` must have the capacity for its new count.
void gw_apply_view_difference(gw_watcher_state *reported, const gw_view_difference *difference);
