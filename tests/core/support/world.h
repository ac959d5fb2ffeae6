/// A random scene, and a model of what it should contain.
#pragma once

#include "test.h"

enum { WORLD_MAX_SIDE = 100, WORLD_MAX_CELLS = WORLD_MAX_SIDE * WORLD_MAX_SIDE };
enum { WORLD_OBSTACLES = 6, WORLD_MAX_LINKS = 1500 };

typedef struct world_def {
    bool costs;  ///< Has weighted terrain.
    bool scaled; ///< Has a cell size and an origin of its own.
    /// Is a few cells wide and thousands long; and if `scaled`, at the limit of what floats hold.
    bool extreme;
    bool cheap;     ///< Some of its weighted terrain costs less than floor.
    bool all_rules; ///< Is indexed for every diagonal rule, unless it has no index.
    gw_allocator allocator;
} world_def;

typedef struct test_world {
    test_rng rng;
    int32_t width, height;
    gw_map_settings settings;
    bool costs;
    uint8_t terrain[WORLD_MAX_CELLS];
    uint8_t covers[WORLD_OBSTACLES][WORLD_MAX_CELLS]; ///< GW_FLOOR where an obstacle is not.
    gw_link links[WORLD_MAX_LINKS];                   ///< In no order.
    uint32_t link_count;
    gw_scene *scene;
} test_world;

/// Noise, blocks, caves or rooms, by `seed`. Half of them have an index.
test_world *world_create(uint64_t seed, world_def def);
/// With costs, a scale and extremes in all their combinations, by `seed`.
test_world *world_create_varied(uint64_t seed);
void world_destroy(test_world *self);

/// Puts or removes an obstacle, or sets cells. The model is updated on GW_OK.
gw_status world_edit(test_world *self);

/// Sets a short line of cells to floor or to weighted terrain, as a tunnel or a road does.
gw_status world_dig(test_world *self);

/// Puts or removes a link with an id below `id_count`, which is at most WORLD_MAX_LINKS.
gw_status world_edit_link(test_world *self, int32_t id_count);

/// With obstacles. Outside the map is wall.
uint8_t world_get_terrain(const test_world *self, int32_t x, int32_t y);

/// Often a centre, an edge or a corner of a cell, and now and then off the map.
gw_point world_choose_point(test_world *self);

gw_mover world_choose_mover(test_world *self);
