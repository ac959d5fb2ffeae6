/// The cells where a path can first arrive at a goal.
#pragma once

#include "path/path_query.h"

typedef struct gw_goal_boundary {
    const gw_cell *cells; ///< In the search's scratch, in row-major order.
    uint32_t count;
} gw_goal_boundary;

/// The work that is charged for `gw_list_goal_boundary`.
int64_t gw_get_goal_boundary_work(const gw_goal *goal);

/// Lists the passable cells that the goal accepts and that have a neighbor that is not one of them.
[[nodiscard]] gw_status gw_list_goal_boundary(const gw_path_query *query,
                                              gw_goal_boundary *boundary);
