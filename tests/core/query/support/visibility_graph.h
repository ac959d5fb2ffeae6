/// Euclidean shortest paths by a plain visibility graph.
#pragma once

#include "support/reference.h"

/// Whether the segment, unrounded, touches no cell that is blocked for the mover of `oracle`.
bool is_segment_free(const reference *oracle, gw_point from, gw_point to);

/// The length in world units of the shortest route between two passable points. Infinite if that
/// is over `max_length`. Accurate to 1e-6 of a cell.
double get_shortest_route_length(const reference *oracle, gw_point from, gw_point to,
                                 double max_length);
