/// A tile of terrain bytes, with the same in bits.
#pragma once

#include "grid/geometry.h"

typedef struct gw_terrain_tile {
    uint8_t bytes[GW_TILE_CELLS];
    uint32_t walkable[GW_TILE], flyable[GW_TILE];
    bool is_weighted; ///< Some byte is, or once was, from GW_FIRST_COSTLY up.
} gw_terrain_tile;

/// Derives the bits of one row from its bytes.
void gw_terrain_tile_derive_row(gw_terrain_tile *terrain, int32_t row);
