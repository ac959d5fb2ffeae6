/// Random worlds that have an index for one diagonal rule, in the layouts that stress indexes.
#pragma once

#include "support/path_fixture.h"

typedef enum cost_table {
    COSTS_UNIFORM,
    COSTS_DECIMAL,   ///< With a large common factor, so that matrices are narrow.
    COSTS_EXTREME,   ///< From the least to the greatest, so that the upper matrices are wide.
    COSTS_ARBITRARY, ///< With no common factor, so that nearly all matrices are wide.
    COST_TABLE_COUNT,
} cost_table;

/// Noise, rooms, a maze or an open field, by `seed`. Destroy it with `world_destroy`.
test_world *create_indexed_world(uint64_t seed, cost_table costs, gw_diagonals diagonals);

/// Returns a random cell that is neither wall nor low in the scene.
gw_cell pick_floor_cell(test_world *self);
