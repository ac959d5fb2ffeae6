/// Runs a property on random worlds.
#pragma once

#include "support/reference.h"
#include "support/scene_fixture.h"

#include <math.h>

typedef void trial_function(test_world *world, gw_search *search);

/// Runs `trial` `trial_count` times on each of a series of worlds, then after an edit, and then
/// with noise added.
void run_trials(void **state, trial_function *trial, int trial_count);

/// A random number from `low` to `high`.
double get_random_between(test_world *world, double low, double high);

/// A random point at most `max_cells` from `origin` on each axis, often on a grid line or a centre.
gw_point get_random_point_near(test_world *world, gw_point origin, int32_t max_cells);

static inline bool is_passable_point(const reference *oracle, gw_point point)
{
    return reference_is_on_map(oracle, point) &&
           reference_get_cost(oracle, reference_get_cell(oracle, point)) > 0;
}

static inline double get_distance(gw_point a, gw_point b)
{
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

/// Whether `to` is in sight of `from`, by the rule of `need_sight`.
bool has_sight(const test_world *world, gw_diagonals diagonals, gw_point from, gw_point to);

#define assert_cell_equal(cell, expected_x, expected_y)                                            \
    assert_true((cell).x == (expected_x) && (cell).y == (expected_y))
