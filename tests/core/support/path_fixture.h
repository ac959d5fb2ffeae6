/// Random path queries, and checks of many answers at once.
#pragma once

#include "world.h"

enum { MAX_AVOIDED_CELLS = 64 };

/// In world units.
float choose_distance(test_world *world, int32_t max_cells);

/// The options' `avoid` points into `avoided`.
gw_path_options choose_options(test_world *world, gw_point goal,
                               gw_cell avoided[MAX_AVOIDED_CELLS]);

gw_segment choose_ends(test_world *world);

/// Checks the cost from a random start to every `stride`-th cell with one run of the reference.
/// Rare defects of an index or of jump point search need that many queries.
void assert_costs_from_one_start(gw_search *search, test_world *world, gw_mover mover,
                                 int32_t stride);

/// Checks a batch with random starts, one goal and random options.
void assert_batch_to_one_goal(gw_search *search, test_world *world);

/// A cmocka group fixture whose state is a `gw_search`.
int create_search_fixture(void **state);
int destroy_search_fixture(void **state);
