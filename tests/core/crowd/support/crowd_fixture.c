#include "crowd_fixture.h"

#include <math.h>
#include <string.h>

static crowd_fixture fixture;

int destroy_crowd(void **)
{
    gw_scene_destroy(fixture.scene);
    gw_search_destroy(fixture.search);
    memset(&fixture, 0, sizeof fixture);
    return 0;
}

crowd_fixture *create_crowd(int32_t width, int32_t height, uint64_t seed)
{
    destroy_crowd(nullptr);
    size_t cell_count = (size_t)width * (size_t)height;
    uint8_t *cells = malloc(cell_count);
    assert_non_null(cells);
    memset(cells, GW_FLOOR, cell_count);
    gw_map *map;
    gw_status status =
        gw_map_create(&(gw_map_def){.width = width, .height = height, .cells = cells}, &map);
    free(cells);
    assert_status(status, GW_OK);
    assert_status(gw_scene_create(&(gw_scene_def){.map = map}, &fixture.scene), GW_OK);
    gw_map_release(map);
    assert_status(gw_search_create(&(gw_search_def){}, &fixture.search), GW_OK);
    fixture.rng.state = seed * 0x9E3779B97F4A7C15U;
    fixture.tick_us = 50000;
    return &fixture;
}

void fill_wall(crowd_fixture *self, gw_rect rect)
{
    assert_status(gw_scene_set_cells(self->scene, &(gw_area){.rect = rect}, GW_WALL), GW_OK);
}

void build_passage(crowd_fixture *self, gw_rect passage)
{
    int32_t bottom = passage.y + passage.height;
    int32_t height = gw_map_describe(gw_scene_map(self->scene))->height;
    fill_wall(self, (gw_rect){passage.x, 0, passage.width, passage.y});
    fill_wall(self, (gw_rect){passage.x, bottom, passage.width, height - bottom});
}

float random_between(crowd_fixture *self, float min, float max)
{
    return min + (max - min) * (float)random_below(&self->rng, 4096) / 4096;
}

void queue_order(crowd_fixture *self, gw_order order)
{
    assert_true(self->order_count < MAX_QUEUED_ORDERS);
    if (order.options) {
        self->options[self->order_count] = *order.options;
        order.options = &self->options[self->order_count];
    }
    if (order.type == GW_ORDER_PLACE || order.type == GW_ORDER_REMOVE) {
        self->bodies[order.id].is_present = order.type == GW_ORDER_PLACE;
        self->bodies[order.id].position = order.point;
    }
    self->orders[self->order_count++] = order;
}

uint32_t add_body(crowd_fixture *self, float x, float y, body_settings settings)
{
    assert_true(self->body_count < MAX_BODY_COUNT);
    uint32_t id = self->body_count++;
    settings.radius = settings.radius > 0 ? settings.radius : 0.4F;
    settings.groups = settings.groups ? settings.groups : 1;
    settings.collides = settings.collides ? settings.collides : UINT32_MAX;
    self->bodies[id].settings = settings;
    queue_order(self, ORDER(PLACE, .id = id, .point = {x, y}, .has_radius = true,
                            .radius = settings.radius, .has_speed = true,
                            .speed = settings.speed > 0 ? settings.speed : 4,
                            .has_mass = settings.mass > 0, .mass = settings.mass, .has_fixed = true,
                            .fixed = settings.fixed, .has_groups = true, .groups = settings.groups,
                            .has_collides = true, .collides = settings.collides,
                            .options = OPTIONS(.mover = settings.mover)));
    return id;
}

void order_move(crowd_fixture *self, uint32_t id, float x, float y)
{
    queue_order(self, ORDER(MOVE, .id = id, .point = {x, y}));
}

void order_follow(crowd_fixture *self, uint32_t id, uint32_t target, float stop_range)
{
    queue_order(self, ORDER(FOLLOW, .id = id, .target = target,
                            .options = OPTIONS(.stop_range = stop_range)));
}

float get_distance(const crowd_fixture *self, uint32_t id, gw_point point)
{
    gw_point position = self->bodies[id].position;
    return hypotf(position.x - point.x, position.y - point.y);
}

static bool is_wall(const crowd_fixture *self, int32_t x, int32_t y)
{
    const gw_map_info *map = gw_map_describe(gw_scene_map(self->scene));
    uint8_t cell = GW_WALL;
    if (x >= 0 && y >= 0 && x < map->width && y < map->height)
        assert_status(gw_scene_read(self->scene, (gw_rect){x, y, 1, 1}, &cell), GW_OK);
    return cell == GW_WALL;
}

static void assert_clear_of_walls(const crowd_fixture *self, uint32_t id)
{
    const tracked_body *body = &self->bodies[id];
    gw_point centre = body->position;
    float clearance =
        fminf(body->settings.radius, fmaxf((float)body->settings.mover.size, 1) / 2) * 0.8F;
    if (body->settings.mover.diagonals == GW_DIAGONALS_ALWAYS) // It has none beside a seam.
        clearance = 0.001F;
    for (int32_t y = (int32_t)floorf(centre.y - clearance); (float)y < centre.y + clearance; y++)
        for (int32_t x = (int32_t)floorf(centre.x - clearance); (float)x < centre.x + clearance;
             x++) {
            gw_point nearest = {fminf(fmaxf(centre.x, (float)x), (float)x + 1),
                                fminf(fmaxf(centre.y, (float)y), (float)y + 1)};
            if (get_distance(self, id, nearest) < clearance && is_wall(self, x, y))
                fail_msg("body %u at (%g, %g) overlaps the wall (%d, %d) after %g s", id,
                         (double)centre.x, (double)centre.y, x, y, self->seconds);
        }
}

static void assert_clear_of_bodies(const crowd_fixture *self, uint32_t id)
{
    const body_settings *own = &self->bodies[id].settings;
    gw_point centre = self->bodies[id].position;
    for (uint32_t other_id = 0; other_id < self->body_count; other_id++) {
        const tracked_body *other = &self->bodies[other_id];
        float radii = own->radius + other->settings.radius;
        if (fabsf(other->position.x - centre.x) >= radii || other_id == id || !other->is_present ||
            !(own->groups & other->settings.collides) || !(own->collides & other->settings.groups))
            continue;
        float overlap = radii - get_distance(self, other_id, centre);
        if (overlap > 0.2F * fminf(own->radius, other->settings.radius))
            fail_msg("bodies %u and %u overlap by %g after %g s", id, other_id, (double)overlap,
                     self->seconds);
    }
}

static void run_crowd_tick(crowd_fixture *self)
{
    gw_tick tick = {gw_scene_next_tick(self->scene), self->tick_us, false, self->orders,
                    self->order_count};
    gw_tick_result result;
    assert_status(gw_scene_tick(self->search, self->scene, &tick, &result), GW_OK);
    for (uint32_t i = 0; i < self->order_count; i++)
        assert_true(result.statuses[i] == GW_OK || result.statuses[i] == GW_FOUND);
    self->order_count = 0;
    self->hash = hash_result(self->hash, &tick, &result);
    self->seconds += self->tick_us / 1e6;
    for (size_t i = 0; i < result.events.count; i++)
        self->bodies[result.events.ids[i]].arrival_count +=
            result.events.types[i] == GW_EVENT_ARRIVED;
    for (size_t i = 0; i < result.moved.count; i++) {
        gw_point position = {result.moved.x[i], result.moved.y[i]};
        float speed =
            get_distance(self, result.moved.ids[i], position) * 1e6F / (float)self->tick_us;
        self->max_speed = fmaxf(self->max_speed, speed);
        self->bodies[result.moved.ids[i]].position = position;
        self->last_move_seconds = self->seconds;
    }
    for (size_t i = 0; i < result.moved.count && !self->allows_overlap; i++) {
        assert_clear_of_walls(self, result.moved.ids[i]);
        assert_clear_of_bodies(self, result.moved.ids[i]);
    }
}

void run_seconds(crowd_fixture *self, double seconds)
{
    for (double end = self->seconds + seconds; self->seconds < end - 1e-7;)
        run_crowd_tick(self);
}

void run_until_all_arrive(crowd_fixture *self, double max_seconds)
{
    for (uint32_t id = 0; id < self->body_count; id++)
        while (!self->bodies[id].arrival_count) {
            if (self->seconds > max_seconds)
                fail_msg("body %u is at (%g, %g), and has not arrived after %g s", id,
                         (double)self->bodies[id].position.x, (double)self->bodies[id].position.y,
                         self->seconds);
            run_crowd_tick(self);
        }
}

uint32_t count_in_state(const crowd_fixture *self, gw_activity state)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < gw_scene_agent_count(self->scene); i++) {
        gw_agent agent;
        gw_scene_agent_at(self->scene, i, &agent);
        count += agent.state == state;
    }
    return count;
}
