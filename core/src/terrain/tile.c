#include "terrain/tile.h"

/// A bit for each of the eight bytes that is not zero, the first byte's lowest.
static uint32_t nonzero_bytes(uint64_t bytes)
{
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7FU;
    uint64_t tops = (((bytes & low_bits) + low_bits) | bytes) & ~low_bits;
    return (uint32_t)((tops >> 7) * 0x0102040810204080U >> 56);
}

void gw_terrain_tile_derive_row(gw_terrain_tile *terrain, int32_t row)
{
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "cells are read eight at a time");
    const uint64_t each_byte = 0x0101010101010101U;
    uint32_t not_wall = 0;
    uint32_t not_low = 0;
    uint32_t not_floor = 0;
    for (int x = 0; x < GW_TILE; x += 8) {
        uint64_t bytes;
        memcpy(&bytes, &terrain->bytes[row * GW_TILE + x], sizeof bytes);
        not_wall |= nonzero_bytes(bytes ^ GW_WALL * each_byte) << x;
        not_low |= nonzero_bytes(bytes ^ GW_LOW * each_byte) << x;
        not_floor |= nonzero_bytes(bytes ^ GW_FLOOR * each_byte) << x;
    }
    terrain->flyable[row] = not_wall;
    terrain->walkable[row] = not_wall & not_low;
    terrain->is_weighted |= (not_wall & not_low & not_floor) != 0;
}
