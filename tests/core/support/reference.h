/// The geometry and the search as simple reference code that shares nothing with the library's.
#pragma once

#include "world.h"

/// A world as one mover sees it.
typedef struct reference {
    const test_world *world;
    gw_mover mover;
    float costs[WORLD_MAX_CELLS]; ///< The highest under its footprint; zero where that is blocked.
} reference;

void reference_init(reference *self, const test_world *source, gw_mover mover);

/// The reference for a mover, kept until `reference_clear_cache`. Call that after an edit, and for
/// a new world.
const reference *reference_get_cached(const test_world *world, gw_mover mover);
void reference_clear_cache();

/// Blocks every cell from which the mover's footprint would cover `cell`.
void reference_block(reference *self, gw_cell cell);

bool reference_is_on_map(const reference *self, gw_point point);
gw_cell reference_get_cell(const reference *self, gw_point point);
gw_point reference_get_centre(const reference *self, gw_cell cell);

/// In cells from the map's corner, and not rounded.
void reference_locate(const reference *self, gw_point point, double *x, double *y);

/// Returns zero for a cell that is not passable.
float reference_get_cost(const reference *self, gw_cell cell);

/// Whether a path may step between two neighbours.
bool reference_can_step(const reference *self, gw_cell from, gw_cell to);

bool reference_line_is_clear(const reference *self, gw_point from, gw_point to);

/// As that, but whatever the last cell holds. `from` is in cells, as `reference_locate` gives it.
bool reference_has_sight(const reference *self, double from_x, double from_y, gw_point to);

/// Returns the highest cost that a line enters after its first cell.
float reference_get_max_cost(const reference *self, gw_point from, gw_point to);

/// `max_range` may be infinite.
gw_status reference_check_barrier(const reference *self, gw_segment segment, double max_range);

/// The cheapest cost of each cell in world units, row by row; infinite where it is out of reach.
void reference_run_dijkstra(const reference *self, gw_cell start, double costs[WORLD_MAX_CELLS]);
