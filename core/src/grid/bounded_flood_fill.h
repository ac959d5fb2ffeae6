/// A bounded flood fill that detects an enclosed goal, whatever the size of the map.
#pragma once

#include "grid/regions.h"

/// Returns true if a flood fill from `inside`, a passable cell, ends within about 15 cells and does
/// not reach `outside`.
bool gw_is_enclosed(const gw_bitgrid *grid, gw_connectivity connectivity, gw_cell inside,
                    gw_cell outside);
