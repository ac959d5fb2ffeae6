/// A path over cells in compressed form: the output of every index and search.
#pragma once

#include "base/search.h"
#include "grid/cost.h"

extern const gw_scratch_key gw_cell_path_scratch;

/// From each waypoint to the next it goes diagonally first, and then straight.
typedef struct gw_cell_path {
    gw_cell *waypoints; ///< In a search's scratch.
    uint32_t count;
    gw_cost cost;
    /// The waypoints are just its ends and its turn, and the last repeats to make three.
    bool direct;
} gw_cell_path;

/// `path->waypoints` must hold three.
GW_INLINE void gw_set_direct_path(gw_cell_path *path, gw_cell start, gw_cell turn, gw_cell goal,
                                  gw_diagonals diagonals)
{
    gw_cell *waypoints = path->waypoints;
    bool turn_is_start = gw_cells_equal(turn, start);
    bool turn_is_goal = gw_cells_equal(turn, goal);
    uint32_t turns = !(turn_is_start | turn_is_goal);
    waypoints[0] = start;
    waypoints[1] = turn;
    waypoints[1 + turns] = waypoints[2] = goal;
    uint32_t length =
        gw_grid_distance(goal.x - start.x, goal.y - start.y, gw_get_diagonal_extra(diagonals));
    *path = (gw_cell_path){waypoints, 1 + turns + (length != 0), gw_length_to_cost(length), true};
}

/// Reverses a path at the start of `gw_cell_path_scratch`. GW_FOUND or GW_OUT_OF_MEMORY.
[[nodiscard]] gw_status gw_reverse_cell_path(gw_search *search, gw_cell_path *path);
