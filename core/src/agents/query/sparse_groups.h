/// A list of the agents of some groups that have few members. Many monsters that watch for a few
/// players each scan that list, and not their neighbors in the spatial index.
#pragma once

#include "agents/query/agent_index.h"

constexpr uint32_t GW_MAX_SPARSE_MEMBERS = 64;

typedef struct gw_sparse_groups {
    uint32_t mask; ///< Every agent that has one of these groups is listed.
    uint32_t count;
    float x[GW_MAX_SPARSE_MEMBERS], y[GW_MAX_SPARSE_MEMBERS], radii[GW_MAX_SPARSE_MEMBERS];
    uint32_t groups[GW_MAX_SPARSE_MEMBERS], slots[GW_MAX_SPARSE_MEMBERS];
} gw_sparse_groups;

/// Lists the groups that a sample of the watchers look for, if they are sparse. The choice depends
/// only on the state of the agents. The index must be prepared. Returns the work that it took.
int64_t gw_find_sparse_groups(const struct gw_agent_store *store, gw_sparse_groups *sparse);

/// As `gw_collect_agents`, from `sparse` if that has all the groups of `query`.
[[nodiscard]] bool gw_collect_watched_agents(gw_search *search, const gw_agent_index *index,
                                             const gw_sparse_groups *sparse, gw_disc_query query,
                                             gw_slot_list *list);
