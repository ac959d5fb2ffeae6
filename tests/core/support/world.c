#include "world.h"

#include <stdlib.h>
#include <string.h>

static gw_rect choose_rect(test_world *self, int32_t max_side)
{
    gw_rect rect = {random_below(&self->rng, self->width), 0, 0, 0};
    rect.y = random_below(&self->rng, self->height);
    int32_t max_width = self->width - rect.x;
    int32_t max_height = self->height - rect.y;
    rect.width = 1 + random_below(&self->rng, max_side < max_width ? max_side : max_width);
    rect.height = 1 + random_below(&self->rng, max_side < max_height ? max_side : max_height);
    return rect;
}

static void fill_rect(const test_world *self, uint8_t *cells, gw_rect rect, uint8_t byte)
{
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        memset(&cells[y * self->width + rect.x], byte, (size_t)rect.width);
}

static uint8_t choose_terrain(test_world *self)
{
    if (self->costs && random_one_in(&self->rng, 2))
        return (uint8_t)(GW_FIRST_COSTLY + random_below(&self->rng, 3));
    return random_one_in(&self->rng, 5) ? GW_LOW : GW_WALL;
}

/// Ridges that run across, down or slantwise, as cliffs and walls do.
static void draw_ridge(test_world *self)
{
    gw_rect cursor = choose_rect(self, 1);
    int32_t dx = random_below(&self->rng, 3) - 1;
    int32_t dy = random_below(&self->rng, 3) - 1;
    uint8_t byte = choose_terrain(self);
    for (int32_t remaining = random_below(&self->rng, 50);
         remaining && cursor.x >= 0 && cursor.y >= 0 && cursor.x < self->width &&
         cursor.y < self->height;
         remaining--) {
        fill_rect(self, self->terrain, cursor, byte);
        cursor.x += dx;
        cursor.y += random_one_in(&self->rng, 8) ? 0 : dy;
    }
}

static void draw_terrain(test_world *self)
{
    int32_t cells = self->width * self->height;
    memset(self->terrain, GW_FLOOR, sizeof self->terrain);
    int32_t style = random_below(&self->rng, 4);
    int32_t side = style == 0 ? 1 : style == 1 ? 3 : 12;
    int32_t cells_per_shape =
        (style == 3 ? 50 : 3 * side * side) * (1 + random_below(&self->rng, 8));
    for (int32_t shape_count = 1 + cells / cells_per_shape; shape_count; shape_count--) {
        if (style == 3) {
            draw_ridge(self);
        } else {
            gw_rect rect = choose_rect(self, side);
            fill_rect(self, self->terrain, rect, choose_terrain(self));
        }
    }
}

static void choose_settings(test_world *self, world_def def)
{
    static const double cell_sizes[] = {0.5, 32, 0.1, 1.7, 3};
    static const double origins[] = {-0.5, 0, 100.25, -33.3, 7};
    self->settings = (gw_map_settings){.cell_size = 1, .index_off = random_one_in(&self->rng, 2)};
    self->settings.index_walkers = (uint16_t)random_below(&self->rng, 8);
    self->settings.index_flyers = (uint16_t)random_below(&self->rng, 4);
    if (def.scaled) {
        self->settings.cell_size = cell_sizes[random_below(&self->rng, 5)];
        self->settings.origin_x = origins[random_below(&self->rng, 5)];
        self->settings.origin_y = origins[random_below(&self->rng, 5)];
    }
    if (def.costs) {
        self->settings.costs[GW_FIRST_COSTLY] = 3;
        self->settings.costs[GW_FIRST_COSTLY + 1] = 1.3F;
        self->settings.costs[GW_FIRST_COSTLY + 2] = 40;
    }
    if (def.costs && def.cheap) {
        static const float cheap_costs[] = {0.1F, 0.5F, 0.937421F, 1};
        self->settings.costs[GW_FIRST_COSTLY + 1] = cheap_costs[random_below(&self->rng, 4)];
    }
    self->settings.index_diagonals = def.all_rules ? 0xF : 0;
}

static void choose_extreme_size(test_world *self, world_def def)
{
    static const double cell_sizes[] = {1e-9, 0.3, 7e9};
    int32_t short_side = 1 + random_below(&self->rng, random_one_in(&self->rng, 2) ? 3 : 20);
    int32_t long_side = short_side == 1 ? GW_MAX_SIDE : WORLD_MAX_CELLS / short_side;
    bool is_vertical = random_one_in(&self->rng, 2);
    self->width = is_vertical ? short_side : long_side;
    self->height = is_vertical ? long_side : short_side;
    if (!def.scaled)
        return;
    self->settings.cell_size = cell_sizes[random_below(&self->rng, 3)];
    self->settings.origin_x = (31999.3 - self->width) * self->settings.cell_size;
    self->settings.origin_y = -31999.3 * self->settings.cell_size;
}

test_world *world_create(uint64_t seed, world_def def)
{
    test_world *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->rng.state = seed * 0x9E3779B97F4A7C15U;
    self->width = random_one_in(&self->rng, 8) ? 64 : 1 + random_below(&self->rng, WORLD_MAX_SIDE);
    self->height = random_one_in(&self->rng, 8) ? 32 : 1 + random_below(&self->rng, WORLD_MAX_SIDE);
    self->costs = def.costs;
    choose_settings(self, def);
    if (def.extreme)
        choose_extreme_size(self, def);
    draw_terrain(self);
    memset(self->covers, GW_FLOOR, sizeof self->covers);

    gw_map *map;
    gw_map_def map_def = {self->width, self->height, self->terrain, self->settings, def.allocator};
    assert_status(gw_map_create(&map_def, &map), GW_OK);
    gw_scene_def scene_def = {.map = map, .allocator = def.allocator};
    assert_status(gw_scene_create(&scene_def, &self->scene), GW_OK);
    gw_map_release(map);
    return self;
}

test_world *world_create_varied(uint64_t seed)
{
    return world_create(
        seed, (world_def){.costs = seed % 3 == 0, .scaled = seed % 2, .extreme = seed % 5 == 0});
}

void world_destroy(test_world *self)
{
    gw_scene_destroy(self->scene);
    free(self);
}

static void fill_area(const test_world *self, uint8_t *cells, const gw_area *area, uint8_t byte)
{
    if (!area->cell_count)
        fill_rect(self, cells, area->rect, byte);
    for (size_t i = 0; i < area->cell_count; i++)
        cells[area->cells[i].y * self->width + area->cells[i].x] = byte;
}

gw_status world_edit(test_world *self)
{
    gw_cell cells[12];
    gw_area area = {.rect = choose_rect(self, random_one_in(&self->rng, 4) ? 40 : 6),
                    .cells = cells};
    if (random_one_in(&self->rng, 3)) {
        area.cell_count = sizeof cells / sizeof *cells;
        for (size_t i = 0; i < area.cell_count; i++) {
            gw_rect single = choose_rect(self, 1);
            cells[i] = (gw_cell){single.x, single.y};
        }
    }
    if (random_one_in(&self->rng, 4)) {
        uint8_t byte = random_one_in(&self->rng, 2) ? GW_FLOOR : choose_terrain(self);
        gw_status status = gw_scene_set_cells(self->scene, &area, byte);
        if (status == GW_OK)
            fill_area(self, self->terrain, &area, byte);
        return status;
    }
    gw_obstacle obstacle = {.id = (uint32_t)random_below(&self->rng, WORLD_OBSTACLES),
                            .area = area};
    obstacle.cover = random_one_in(&self->rng, 4) ? GW_LOW : GW_WALL;
    bool removes = random_one_in(&self->rng, 3);
    gw_status status = removes ? gw_scene_remove_obstacle(self->scene, obstacle.id)
                               : gw_scene_put_obstacle(self->scene, &obstacle);
    if (status == GW_OK)
        memset(self->covers[obstacle.id], GW_FLOOR, WORLD_MAX_CELLS);
    if (status == GW_OK && !removes)
        fill_area(self, self->covers[obstacle.id], &area, obstacle.cover);
    return status;
}

gw_status world_dig(test_world *self)
{
    gw_area area = {.rect = choose_rect(self, 14)};
    int32_t *narrow_side = random_one_in(&self->rng, 2) ? &area.rect.width : &area.rect.height;
    *narrow_side = *narrow_side > 2 && random_one_in(&self->rng, 3) ? 3 : 1;
    uint8_t byte = self->costs && random_one_in(&self->rng, 2)
                       ? (uint8_t)(GW_FIRST_COSTLY + random_below(&self->rng, 3))
                       : GW_FLOOR;
    gw_status status = gw_scene_set_cells(self->scene, &area, byte);
    if (status == GW_OK)
        fill_area(self, self->terrain, &area, byte);
    return status;
}

/// Often an end of another link, so that links form chains and cycles.
static gw_point choose_link_end(test_world *self)
{
    if (self->link_count && random_one_in(&self->rng, 5))
        return self->links[random_below(&self->rng, (int32_t)self->link_count)].to;
    return world_choose_point(self);
}

gw_status world_edit_link(test_world *self, int32_t id_count)
{
    static const double costs_in_cells[] = {0, 0.3, 1, 2.5, 7, 30, 90000};
    gw_link link = {.id = (uint32_t)random_below(&self->rng, id_count),
                    .from = choose_link_end(self)};
    link.to = choose_link_end(self);
    link.cost = (float)(costs_in_cells[random_below(&self->rng, 7)] * self->settings.cell_size);
    link.one_way = random_one_in(&self->rng, 2);
    uint32_t index = 0;
    while (index < self->link_count && self->links[index].id != link.id)
        index++;
    bool removes = random_one_in(&self->rng, 6);
    gw_status status = removes ? gw_scene_remove_link(self->scene, link.id)
                               : gw_scene_put_link(self->scene, &link);
    if (status == GW_OK && removes && index < self->link_count) {
        self->links[index] = self->links[--self->link_count];
    } else if (status == GW_OK && !removes) {
        self->links[index] = link;
        self->link_count += index == self->link_count;
    }
    assert_int_equal(gw_scene_link_count(self->scene), self->link_count);
    return status == GW_BAD_AREA ? GW_OK : status; // An end was off the map.
}

uint8_t world_get_terrain(const test_world *self, int32_t x, int32_t y)
{
    if (x < 0 || y < 0 || x >= self->width || y >= self->height)
        return GW_WALL;
    uint8_t byte = self->terrain[y * self->width + x];
    for (int id = 0; id < WORLD_OBSTACLES; id++) {
        uint8_t cover = self->covers[id][y * self->width + x];
        if (cover != GW_FLOOR && byte != GW_WALL)
            byte = cover;
    }
    return byte;
}

static float choose_coordinate(test_world *self, int32_t cells, double origin, int32_t divisions)
{
    int32_t margin = random_one_in(&self->rng, 30) ? 3 : 0;
    int32_t cell = random_below(&self->rng, cells + 2 * margin) - margin;
    double fraction =
        divisions == 1 ? 0.5 : (double)random_below(&self->rng, divisions) / divisions;
    return (float)((cell + fraction) * self->settings.cell_size + origin);
}

gw_point world_choose_point(test_world *self)
{
    static const int32_t division_counts[] = {1, 1, 2, 4, 512, 100000};
    int32_t divisions = division_counts[random_below(&self->rng, 6)];
    float x = choose_coordinate(self, self->width, self->settings.origin_x, divisions);
    return (gw_point){x, choose_coordinate(self, self->height, self->settings.origin_y, divisions)};
}

gw_mover world_choose_mover(test_world *self)
{
    gw_mover mover = {.flies = random_one_in(&self->rng, 3)};
    if (random_one_in(&self->rng, 3))
        mover.size =
            (uint32_t)(1 + random_below(&self->rng, random_one_in(&self->rng, 4) ? 16 : 3));
    if (random_one_in(&self->rng, 3))
        mover.diagonals = (gw_diagonals)random_below(&self->rng, 4);
    return mover;
}
