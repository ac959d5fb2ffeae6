/// What the items of a batch that have one goal share: a failure, the cells at which their partial
/// paths end, and a search back from the goal or from those cells.
#pragma once

#include "path/astar.h"

typedef struct gw_path_group {
    gw_box starts;
    bool should_share_search; ///< Single searches have proved to be more costly.

    /// The goal is out of reach from this region. GW_NO_INDEX if none is known.
    uint32_t failed_region;
    gw_nearest_cells nearest; ///< From there, if the options are `partial`.

    gw_astar backward;
    bool has_searched[2];     ///< Back from the goal, and from `nearest`. Each is begun only once.
    uint32_t searched_region; ///< The `failed_region` of `backward`; GW_NO_INDEX for the goal.
} gw_path_group;

/// Plans to the cheapest of `group->nearest` with the shared search. As `gw_engine_function`.
[[nodiscard]] gw_status gw_plan_partial_by_shared_search(gw_path_query *query, gw_cell_path *path);
