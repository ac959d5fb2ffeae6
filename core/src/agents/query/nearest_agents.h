/// Reduces a list of agents to the nearest ones in sight.
#pragma once

#include "agents/query/agent_index.h"
#include "terrain/mover_view.h"

/// Initializes the view of a size-1 flyer, for `gw_viewpoint.sight`.
static inline gw_status gw_init_sight_view(gw_mover_view *view, gw_search *search, gw_scene *scene,
                                           gw_diagonals diagonals)
{
    return gw_view_init(view, search, scene, (gw_mover){.flies = true, .diagonals = diagonals});
}

typedef struct gw_viewpoint {
    const struct gw_agent_store *store;
    gw_point position;          ///< On the map, if `sight` is set.
    const gw_mover_view *sight; ///< Null if walls hide nothing.
    int64_t work;               ///< Accumulates. It depends only on the scene and the query.
} gw_viewpoint;

/// `viewpoint->sight` must be set.
bool gw_is_agent_in_sight(const gw_viewpoint *viewpoint, uint32_t slot);

/// Removes from `list` the agents that are out of sight. `viewpoint->sight` must be set.
/// `max_distance` is about that of the farthest, and decides the work that is counted.
void gw_keep_agents_in_sight(gw_viewpoint *viewpoint, double max_distance, gw_slot_list *list);

/// Replaces the slots of `list` by the ids of the nearest `max_count` agents, sorted by distance
/// and then by id. Returns false if it is out of memory.
[[nodiscard]] bool gw_list_nearest_ids(gw_search *search, gw_viewpoint *viewpoint,
                                       uint32_t max_count, gw_slot_list *list);
