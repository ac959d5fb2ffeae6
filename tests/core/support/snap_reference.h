/// A plain reference for the `snap` option.
#pragma once

#include "reference.h"

/// Writes the squared distance in cells at which `snap` reaches each cell from `point`. From under
/// an obstacle, that is the smallest radius within which the terrain connects the two, or infinity.
void compute_snap_distances(const reference *movement, gw_point point,
                            double distances[WORLD_MAX_CELLS]);
