/// The immutable terrain that scenes share.
#pragma once

#include "grid/cost.h"
#include "terrain/layer.h"
#include "terrain/tile.h"

#include <gridwalk/map.h>

struct gw_map {
    gw_map_info info;
    gw_grid_transform transform; ///< Of a size-1 mover.
    gw_allocator allocator;
    atomic_size_t ref_count;
    int32_t tiles_x, tiles_y;
    gw_terrain_tile *terrain; ///< By tile. Cells past the map's edge are wall.
    bool has_low, has_costs;
    /// Class 0 has the cost of floor. The others are in ascending order of cost.
    uint8_t cost_class_of_byte[GW_TERRAIN_COUNT];
    uint8_t last_cheap_class; ///< Classes from 1 to this one cost less than floor.
    gw_cost min_cost_scale;   ///< The lowest cost in the table, or 1, times GW_COST_SCALE.
    gw_cost step_costs[GW_TERRAIN_COUNT][2]; ///< By cost class: straight, then diagonal.
    struct gw_landmarks *landmarks;          ///< Of the size-1 walker's layer, or null.
    _Atomic(gw_layer *) layers[GW_LAYER_COUNT];
    atomic_flag layer_lock; ///< A spin lock, held to change a `ref_count` or to remove a layer.
};

/// Whether `byte` is wall, floor, low, or has a cost.
static inline bool gw_map_has_terrain_type(const gw_map *map, uint8_t byte)
{
    return byte < GW_FIRST_COSTLY || map->info.settings.costs[byte] != 0;
}

/// As `gw_map_create`. The map is the first member of a zeroed block of `bytes`, which it frees.
[[nodiscard]] gw_status gw_map_build(const gw_map_def *def, size_t bytes, gw_map **map);
