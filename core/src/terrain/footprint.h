/// The terrain under a square footprint, for each cell of a tile that its lowest corner could be
/// in.
#pragma once

#include "terrain/terrain_overlay.h"

/// Writes the cells from which the whole footprint is passable.
void gw_footprint_get_passable(const gw_terrain_overlay *overlay, int32_t tile, int32_t size,
                               bool flies, uint32_t rows[GW_TILE]);

/// Writes the class of the highest cost under it. Returns false instead if all have class 0.
bool gw_footprint_get_cost_classes(const gw_terrain_overlay *overlay, int32_t tile, int32_t size,
                                   uint8_t classes[GW_TILE_CELLS]);
