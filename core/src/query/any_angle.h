/// The length of the shortest any-angle route between two positions: the Euclidean shortest path.
#pragma once

#include "terrain/mover_view.h"

/// Writes to `length` the length of the shortest route between the ends of `segment`, which may
/// touch corners and ignores terrain costs. Both ends must be passable for `view`.
/// GW_OK; GW_BLOCKED if there is no route of at most `max_length`; or an error. Lengths are in
/// world units. Reads only about the ellipse that routes of `max_length` can reach, and resets the
/// arena of `search`.
gw_status gw_measure_any_angle_route(gw_search *search, const gw_mover_view *view,
                                     gw_segment segment, double max_length, double *length);
