/// Times the ticks that cost more than plain walking, on 512 x 512 cells of rooms and doors.
///
///     agents_timing [JOB [AGENTS]]
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 512, ROOM = 16, TICK_US = 50000, WARM_TICKS = 20, TARGET = 0 };

typedef struct job {
    const char *name;
    uint32_t agents, tick_count;
    int32_t spread;     ///< Cells along the side of the square that it all happens in.
    gw_order_type type; ///< What every agent is told; a follower's target wanders.
    bool door;          ///< One toggles in every tick.
} job;

static const job jobs[] = {
    {"idle", 100000, 100, SIDE, GW_ORDER_STOP, false},
    {"walk", 100000, 100, SIDE, GW_ORDER_MOVE, false},
    {"door", 100000, 100, SIDE, GW_ORDER_MOVE, true},
    {"pack", 10, 20000, 2 * ROOM, GW_ORDER_FOLLOW, false},
    {"horde", 5000, 400, 8 * ROOM, GW_ORDER_FOLLOW, false},
};

typedef struct benchmark {
    job job;
    test_rng rng;
    gw_search *search;
    gw_scene *scene;
    gw_tick_result result;
} benchmark;

static void exit_on_error(gw_status status)
{
    if (gw_status_is_error(status)) {
        fprintf(stderr, "%s\n", gw_status_message(status));
        exit(EXIT_FAILURE);
    }
}

static gw_map *create_rooms()
{
    static uint8_t cells[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE % ROOM;
        int y = i / SIDE % ROOM;
        cells[i] = (x && y) || (x + y) / 2 == ROOM / 4 ? GW_FLOOR : GW_WALL;
    }
    gw_map *map;
    exit_on_error(
        gw_map_create(&(gw_map_def){.width = SIDE, .height = SIDE, .cells = cells}, &map));
    return map;
}

static float generate_coordinate(benchmark *self)
{
    int32_t room = random_below(&self->rng, self->job.spread / ROOM);
    return (float)(room * ROOM + 1 + random_below(&self->rng, ROOM - 1)) + 0.5F;
}

static gw_order generate_order(benchmark *self, gw_order_type type, uint32_t id)
{
    gw_order order = {.type = type, .id = id, .has_speed = true, .speed = (float)(3 + id % 5)};
    if (type != GW_ORDER_FOLLOW) {
        order.point.x = generate_coordinate(self);
        order.point.y = generate_coordinate(self);
    }
    return order;
}

static void run_tick(benchmark *self, uint32_t duration_us, const gw_order *orders, size_t count)
{
    gw_tick request = {gw_scene_next_tick(self->scene), duration_us, false, orders, count};
    exit_on_error(gw_scene_tick(self->search, self->scene, &request, &self->result));
}

static void add_agents(benchmark *self)
{
    static const gw_path_options chase = {.stop_range = 1.5F};
    for (uint32_t id = 0; id <= self->job.agents; id++) {
        gw_order orders[2] = {generate_order(self, GW_ORDER_PLACE, id)};
        orders[1] = generate_order(self, self->job.type, id);
        orders[1].options = self->job.type == GW_ORDER_FOLLOW ? &chase : nullptr;
        run_tick(self, 0, orders, id == TARGET ? 1 : 2);
    }
}

/// Returns the moves made. Out of line, so that a profiler can count it alone.
[[gnu::noinline]] static size_t run_ticks(benchmark *self, uint32_t tick_count)
{
    static const gw_area door = {.rect = {SIDE / 2, SIDE / 2 + ROOM / 2, 1, 2}};
    size_t move_count = 0;
    for (uint32_t i = 0; i < tick_count; i++) {
        gw_order order = {.type = i % 2 ? GW_ORDER_REMOVE_OBSTACLE : GW_ORDER_PUT_OBSTACLE,
                          .area = &door};
        bool moves_target = self->job.type == GW_ORDER_FOLLOW && i % 100 == 0;
        if (moves_target)
            order = generate_order(self, GW_ORDER_MOVE, TARGET);
        run_tick(self, TICK_US, &order, moves_target || self->job.door);
        move_count += self->result.moved.count;
    }
    return move_count;
}

static double get_time_us()
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void time_job(gw_map *map, job request)
{
    benchmark self = {.job = request};
    exit_on_error(gw_search_create(&(gw_search_def){}, &self.search));
    exit_on_error(gw_scene_create(&(gw_scene_def){.map = map}, &self.scene));
    add_agents(&self);
    run_ticks(&self, WARM_TICKS);
    double start_us = get_time_us();
    size_t move_count = run_ticks(&self, request.tick_count);
    double tick_us = (get_time_us() - start_us) / request.tick_count;
    printf("job=%s agents=%u moves_a_tick=%zu us_a_tick=%.2f ns_an_agent=%.2f\n", request.name,
           request.agents, move_count / request.tick_count, tick_us,
           tick_us * 1e3 / request.agents);
    gw_scene_destroy(self.scene);
    gw_search_destroy(self.search);
}

int main(int argc, char **argv)
{
    gw_map *map = create_rooms();
    int status = EXIT_FAILURE;
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        job request = jobs[i];
        if (argc > 2)
            request.agents = (uint32_t)strtoul(argv[2], nullptr, 10);
        if (request.agents && (argc < 2 || strcmp(argv[1], request.name) == 0)) {
            time_job(map, request);
            status = EXIT_SUCCESS;
        }
    }
    if (status != EXIT_SUCCESS)
        fputs("usage: agents_timing [idle|walk|door|pack|horde [AGENTS]]\n", stderr);
    gw_map_release(map);
    return status;
}
