/// Chooses the engine that answers a query. The choice depends only on the scene and the query.
#pragma once

#include "path/path_query.h"

/// Finds a cheapest path from a passable start to the goal, which must be passable too if it is one
/// cell. GW_FOUND, GW_UNREACHABLE, GW_LIMIT or an error.
[[nodiscard]] gw_status gw_plan_path(gw_path_query *query, gw_cell_path *path);

/// As `gw_plan_path`, without portals, from `start` to `goal` and within `limit`.
[[nodiscard]] gw_status gw_plan_leg(gw_path_query *query, gw_cell start, const gw_goal *goal,
                                    gw_cost limit, gw_cell_path *path);
