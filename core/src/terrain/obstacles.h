/// A scene's obstacles, by id. Each has one fragment for each tile that it covers.
#pragma once

#include "base/id_table.h"
#include "terrain/terrain_overlay.h"

typedef struct gw_obstacles {
    gw_buffer list;
    gw_id_table indexes;
    uint32_t limit;
} gw_obstacles;

void gw_obstacles_destroy(gw_obstacles *obstacles, const gw_allocator *allocator);
