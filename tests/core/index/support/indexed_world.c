#include "indexed_world.h"

#include <string.h>

constexpr int WEIGHTED_TERRAIN_COUNT = 3;

static uint8_t *get_terrain(test_world *self, int32_t x, int32_t y)
{
    return &self->terrain[y * self->width + x];
}

/// Fills `count` random rectangles with sides of at most `max_side`. Only walls replace walls.
static void draw_rectangles(test_world *self, int32_t count, int32_t max_side, uint8_t terrain)
{
    for (; count; count--) {
        gw_cell low = {.x = random_below(&self->rng, self->width)};
        low.y = random_below(&self->rng, self->height);
        gw_cell high = {.x = low.x + random_below(&self->rng, max_side)};
        high.y = low.y + random_below(&self->rng, max_side);
        for (int32_t y = low.y; y <= high.y && y < self->height; y++)
            for (int32_t x = low.x; x <= high.x && x < self->width; x++)
                if (*get_terrain(self, x, y) != GW_WALL)
                    *get_terrain(self, x, y) = terrain;
    }
}

/// A binary-tree maze of corridors one cell wide, with a few loops.
static void draw_maze(test_world *self)
{
    memset(self->terrain, GW_WALL, sizeof self->terrain);
    for (int32_t y = 0; y < self->height; y += 2) {
        for (int32_t x = 0; x < self->width; x += 2) {
            bool opens_left = !y || random_one_in(&self->rng, 2);
            bool is_loop = random_one_in(&self->rng, 30);
            *get_terrain(self, x, y) = GW_FLOOR;
            if (x && (opens_left || is_loop))
                *get_terrain(self, x - 1, y) = GW_FLOOR;
            if (y && (!x || !opens_left || is_loop))
                *get_terrain(self, x, y - 1) = GW_FLOOR;
        }
    }
}

static void draw_walls(test_world *self)
{
    int32_t cell_count = self->width * self->height;
    memset(self->terrain, GW_FLOOR, sizeof self->terrain);
    switch (random_below(&self->rng, 5)) {
    case 0:
        draw_maze(self);
        break;
    case 1:
        draw_rectangles(self, random_below(&self->rng, 4), 8, GW_WALL);
        break;
    case 2:
        draw_rectangles(self, cell_count / 120, 14, GW_WALL);
        break;
    default:
        draw_rectangles(self, cell_count * (1 + random_below(&self->rng, 50)) / 100, 1, GW_WALL);
    }
}

static void draw_costs(test_world *self, cost_table table)
{
    static const float costs[COST_TABLE_COUNT][WEIGHTED_TERRAIN_COUNT] = {
        [COSTS_DECIMAL] = {3, 0.5F, 1.3F},
        [COSTS_EXTREME] = {GW_MAX_TERRAIN_COST, GW_MIN_TERRAIN_COST, 2.125F},
        [COSTS_ARBITRARY] = {1.2345678F, 7.654321F, 0.6180339F},
    };
    int32_t max_side = random_one_in(&self->rng, 4) ? 1 : 16;
    int32_t count = 1 + self->width * self->height / (max_side * max_side) / 2;
    for (int i = 0; i < WEIGHTED_TERRAIN_COUNT; i++) {
        self->settings.costs[GW_FIRST_COSTLY + i] = costs[table][i];
        if (!i || random_one_in(&self->rng, 2))
            draw_rectangles(self, count, max_side, (uint8_t)(GW_FIRST_COSTLY + i));
    }
}

test_world *create_indexed_world(uint64_t seed, cost_table costs, gw_diagonals diagonals)
{
    test_world *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->rng.state = seed * 0x9E3779B97F4A7C15U;
    self->width = 1 + random_below(&self->rng, WORLD_MAX_SIDE);
    self->height = 1 + random_below(&self->rng, WORLD_MAX_SIDE);
    self->costs = costs != COSTS_UNIFORM;
    self->settings = (gw_map_settings){.cell_size = 1, .index_diagonals = 1U << diagonals};
    draw_walls(self);
    *get_terrain(self, 0, 0) = GW_FLOOR;
    if (self->costs)
        draw_costs(self, costs);
    memset(self->covers, GW_FLOOR, sizeof self->covers);

    gw_map *map;
    gw_map_def def = {self->width, self->height, self->terrain, self->settings, {}};
    assert_status(gw_map_create(&def, &map), GW_OK);
    assert_int_equal(gw_map_describe(map)->indexed_walkers[diagonals], 1);
    assert_status(gw_scene_create(&(gw_scene_def){.map = map}, &self->scene), GW_OK);
    gw_map_release(map);
    return self;
}

gw_cell pick_floor_cell(test_world *self)
{
    constexpr int MAX_ATTEMPTS = 1000; // Edits may have blocked every cell.
    gw_cell cell = {};
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        cell.x = random_below(&self->rng, self->width);
        cell.y = random_below(&self->rng, self->height);
        uint8_t terrain = world_get_terrain(self, cell.x, cell.y);
        if (terrain != GW_WALL && terrain != GW_LOW)
            return cell;
    }
    return (gw_cell){};
}
