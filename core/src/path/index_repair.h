/// Paths in a scene whose obstacles may block the paths of the map's subgoal graph.
///
/// The index's distances are still a lower bound, and a nearly exact one. So A* with that heuristic
/// goes straight to the obstacle and around it, and can stop at a node from which the index's path
/// is unblocked. It starts from the end that is nearer to the obstacles.
#pragma once

#include "index/subgoal/index.h"
#include "path/path_query.h"

/// The lengths of the unblocked prefix and suffix of a path.
typedef struct gw_unblocked_lengths {
    uint32_t head, tail;
} gw_unblocked_lengths;

/// As `gw_subgoal_query_find_path`, for any start; but GW_BLOCKED if the path is not open in
/// `view`.
[[nodiscard]] gw_status gw_find_unblocked_index_path(gw_subgoal_query *index_query,
                                                     const gw_mover_view *view, gw_cell start,
                                                     uint32_t kept_count, gw_cell_path *path,
                                                     gw_unblocked_lengths *unblocked);

typedef struct gw_repair {
    gw_subgoal_query *index_query;
    uint32_t max_rejoin_length; ///< Only paths of at most this length are worth trying.
} gw_repair;

/// Returns GW_FOUND, and adds to `cost`, if the index's path from `cell` is unblocked. Else GW_OK
/// or an error.
[[nodiscard]] gw_status gw_repair_try_rejoin(gw_repair *repair, gw_path_query *query, gw_cell cell,
                                             gw_cost *cost);
