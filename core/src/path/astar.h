/// A* over a grid, in one loop with a variant for each way of generating successors.
#pragma once

#include "index/oracle.h"
#include "path/bucket_queue.h"
#include "path/jps.h"
#include "path/node_pool.h"
#include "path/path_query.h"
#include "path/reachability.h"

typedef enum gw_astar_variant {
    GW_ASTAR_NEIGHBORS,         ///< To each neighbour, on any terrain.
    GW_ASTAR_JPS,               ///< Jump point search, which ignores terrain costs.
    GW_ASTAR_LANDMARK_JPS,      ///< The same with the map's landmarks in the heuristic.
    GW_ASTAR_INDEXED_JPS,       ///< The same with the subgoal graph's distances, until its path is
                                ///< unblocked.
    GW_ASTAR_INDEXED_NEIGHBORS, ///< As steps, with the distances of an oracle as the heuristic.
    GW_ASTAR_BACKWARD,          ///< As steps, from the goal out to any number of starts.
} gw_astar_variant;

typedef struct gw_astar {
    gw_astar_variant variant;
    gw_node_pool nodes;
    gw_bucket_queue queue;
    gw_box target;       ///< What the heuristic measures the distance to.
    uint64_t generation; ///< Of the node scratch, when a backward search began.
    uint32_t diagonal_extra;
    gw_cost cost_scale; ///< A lower bound on the cost per unit of length.
    gw_jps jps;
    struct gw_repair *repair;
    const gw_mover_view *view;
    gw_landmark_distances goal_distances; ///< For GW_ASTAR_LANDMARK_JPS.
    gw_oracle *oracle;
    gw_status oracle_status; ///< Its first error, or GW_OK.
} gw_astar;

/// GW_FOUND, GW_UNREACHABLE, GW_LIMIT or an error. `repair` is for GW_ASTAR_INDEXED_JPS.
[[nodiscard]] gw_status gw_astar_find(gw_path_query *query, gw_astar_variant variant,
                                      struct gw_repair *repair, gw_cell_path *path);

/// As `gw_astar_find`. `oracle` gives lower bounds on the cost to the goal, and a finite one for
/// the start.
[[nodiscard]] gw_status gw_astar_find_with_oracle(gw_path_query *query, gw_oracle *oracle,
                                                  gw_cell_path *path);

/// Begins a search back from `seeds`, or if that is null from the goal of `query`, for starts that
/// lie in `starts`.
[[nodiscard]] gw_status gw_astar_begin_backward(gw_astar *astar, gw_path_query *query,
                                                gw_box starts, const gw_nearest_cells *seeds);

/// Whether it was begun for this start, and no other search has used the scratch since.
static inline bool gw_astar_can_resume(const gw_astar *astar, const gw_path_query *query)
{
    return astar->generation ==
               gw_scratch_get(query->search, &gw_engine_node_storage.nodes)->generation &&
           gw_box_contains(astar->target, query->start);
}

/// Continues it until the start of `query`, which must be connected, is settled.
/// Returns as `gw_astar_find`.
[[nodiscard]] gw_status gw_astar_resume_backward(gw_astar *astar, gw_path_query *query,
                                                 gw_cell_path *path);
