/// The expected result of a path query, computed with Dijkstra's algorithm over the whole map.
#pragma once

#include "reference.h"

/// Fails the test unless `status` and `path` are a correct result of the query.
void assert_correct_path(const test_world *world, gw_segment ends, const gw_path_options *options,
                         gw_status status, const gw_path *path);
