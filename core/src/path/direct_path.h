/// Paths with at most one turn, and tests of cell paths against a view.
#pragma once

#include "grid/cell_path.h"
#include "grid/line_kernels.h"
#include "terrain/mover_view.h"

/// Whether every cell that a diagonal-first segment enters has the cost of floor.
bool gw_segment_is_uniform(const gw_layer *layer, gw_cell from, gw_cell to);

/// Whether a diagonal-first segment is passable and uniform.
GW_INLINE bool gw_segment_is_open(const gw_mover_view *view, gw_cell from, gw_cell to)
{
    return view->kernels->segment_is_passable(view->passable, from, to) &&
           (!view->layer->weighted_tile_count || gw_segment_is_uniform(view->layer, from, to));
}

bool gw_cell_path_is_uniform(const gw_layer *layer, const gw_cell_path *path);
bool gw_cell_path_is_open(const gw_mover_view *view, const gw_cell_path *path);

/// Returns the cost of `path` in `view`, or GW_NO_COST if a step of it is blocked.
gw_cost gw_cell_path_measure(const gw_mover_view *view, const gw_cell_path *path);

/// Finds the `turn` of an open path with at most one turn. Returns false if there is none.
GW_INLINE bool gw_find_turn(const gw_mover_view *view, gw_cell start, gw_cell goal, gw_cell *turn)
{
    if (view->mover.diagonals == GW_DIAGONALS_NONE) {
        *turn = (gw_cell){goal.x, start.y};
        if (gw_segment_is_open(view, start, *turn) && gw_segment_is_open(view, *turn, goal))
            return true;
        *turn = (gw_cell){start.x, goal.y};
    } else {
        *turn = gw_get_turning_cell(start, goal);
        if (gw_segment_is_open(view, start, goal))
            return true;
        *turn = gw_get_turning_cell(goal, start);
        if (!view->layer->weighted_tile_count) // Then a segment costs the same in both directions.
            return gw_segment_is_open(view, goal, start);
    }
    return gw_segment_is_open(view, start, *turn) && gw_segment_is_open(view, *turn, goal);
}

/// Tries the two paths with one turn, which answer most chases. `path->waypoints` must hold three.
GW_INLINE bool gw_find_direct_path(const gw_mover_view *view, gw_cell start, gw_cell goal,
                                   gw_cell_path *path)
{
    gw_cell turn;
    if (!gw_find_turn(view, start, goal, &turn))
        return false;
    gw_set_direct_path(path, start, turn, goal, view->mover.diagonals);
    return true;
}
