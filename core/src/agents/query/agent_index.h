/// The positions of all agents in a spatial index, for queries and watchers.
///
/// It is filled on first use, so a scene that has neither pays one branch for each update. It is
/// derived from the agents alone, and is no part of a snapshot.
#pragma once

#include "agents/spatial/index.h"
#include "base/id_table.h"
#include "base/search.h"

struct gw_agent_store;
struct gw_agent_state;

typedef struct gw_agent_index {
    gw_spatial_index spatial; ///< Has no capacity until its first use.
    uint64_t version;         ///< Rises with each change of an entry.
} gw_agent_index;

/// Call after adding `agent`, or after any change of its body or position that is not a move.
void gw_index_agent(struct gw_agent_store *store, const struct gw_agent_state *agent);

/// Call when the agent in `slot` is removed.
void gw_unindex_agent(struct gw_agent_store *store, uint32_t slot);

/// Makes the index readable, for searches of about `radius`. GW_OK or an error.
gw_status gw_prepare_agent_index(gw_search *search, struct gw_agent_store *store, double radius);

typedef struct gw_disc_query {
    gw_point centre;
    double radius;
    uint32_t groups;        ///< Zero accepts every agent.
    uint32_t excluded_slot; ///< Or GW_NO_INDEX.
} gw_disc_query;

typedef struct gw_slot_list {
    uint32_t *slots; ///< In the search's scratch, in no specified order.
    uint32_t count;
    uint32_t unfiltered_count; ///< Including the agents that touch the disc and are not listed.
    int64_t work;              ///< For the caller to charge. It must not affect a result.
} gw_slot_list;

/// Whether the disc at `position` touches the disc of `query`.
static inline bool gw_touches_disc(gw_disc_query query, gw_point position, float radius)
{
    double dx = (double)position.x - query.centre.x;
    double dy = (double)position.y - query.centre.y;
    double max_distance = query.radius + radius;
    return dx * dx + dy * dy <= max_distance * max_distance;
}

/// Lists the agents that touch the disc of `query`. Returns false if it is out of memory.
[[nodiscard]] bool gw_collect_agents(gw_search *search, const gw_agent_index *index,
                                     gw_disc_query query, gw_slot_list *list);
