/// The `crowd` job: bodies of radius 0.4 walk at 4 cells a second, on cells of size 1.
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr uint32_t TICK_US = 50000;
constexpr uint32_t MAX_TICK_COUNT = 1800;
/// A body has reached its goal once it has come this near.
constexpr float GOAL_DISTANCE = 0.5F;

typedef struct crowd_workload {
    int32_t width, height;
    bool has_door;     ///< A wall across the middle, with a gap of three cells.
    bool renews_goals; ///< Each body that reaches its goal gets another, at random.
    uint32_t count;
    gw_segment *trips;
} crowd_workload;

static float pick_between(bench *self, float min, float max)
{
    constexpr uint32_t RESOLUTION = 1 << 24;
    return min + (max - min) * ((float)random_below(self, RESOLUTION) / (float)RESOLUTION);
}

static gw_point pick_goal(bench *self, const crowd_workload *workload)
{
    float x = pick_between(self, 2, (float)workload->width - 2);
    return (gw_point){x, pick_between(self, 2, (float)workload->height - 2)};
}

/// 250 bodies on a circle of radius 60 each go to the opposite point.
static gw_segment get_circle_trip(bench *, const crowd_workload *workload, uint32_t id)
{
    double angle = 0.134 + 2 * M_PI * id / workload->count;
    gw_point offset = {(float)(60 * cos(angle)), (float)(60 * sin(angle))};
    return (gw_segment){{80 + offset.x, 80 + offset.y}, {80 - offset.x, 80 - offset.y}};
}

/// Two blocks of 20 x 25 bodies pass through each other.
static gw_segment get_cross_trip(bench *, const crowd_workload *, uint32_t id)
{
    float side = id < 500 ? -1 : 1;
    uint32_t column = id / 25 % 20;
    gw_point start = {80 + side * (10 + 1.5F * (float)column), 62 + 1.5F * (float)(id % 25)};
    return (gw_segment){start, {start.x - side * 48.5F, start.y}};
}

/// A block of 10 x 10 bodies passes through the door.
static gw_segment get_door_trip(bench *, const crowd_workload *, uint32_t id)
{
    uint32_t column = id / 10;
    gw_point start = {35 - 1.5F * (float)column, 13.75F + 1.5F * (float)(id % 10)};
    return (gw_segment){start, {start.x + 30, start.y}};
}

/// One body to four cells.
static gw_segment get_wander_trip(bench *self, const crowd_workload *workload, uint32_t id)
{
    uint32_t column_count = (uint32_t)workload->width / 2 - 2;
    uint32_t row = id / column_count;
    gw_point start;
    start.x = 3 + 2 * (float)(id % column_count) + pick_between(self, -0.5F, 0.5F);
    start.y = 3 + 2 * (float)row + pick_between(self, -0.5F, 0.5F);
    return (gw_segment){start, pick_goal(self, workload)};
}

static crowd_workload create_workload(bench *self)
{
    int32_t side = 2 * (int32_t)ceil(sqrt(self->agents)) + 4;
    const struct {
        const char *name;
        crowd_workload workload;
        gw_segment (*get_trip)(bench *self, const crowd_workload *workload, uint32_t id);
    } scenes[] = {
        {"circle", {160, 160, .count = 250}, get_circle_trip},
        {"cross", {160, 160, .count = 1000}, get_cross_trip},
        {"door", {80, 41, .has_door = true, .count = 100}, get_door_trip},
        {"wander", {side, side, .renews_goals = true, .count = self->agents}, get_wander_trip},
    };
    if (!self->agents || !self->ticks)
        exit_with_error("agents and ticks must be positive, got %u and %u", self->agents,
                        self->ticks);
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(self->scene_name, scenes[i].name) != 0)
            continue;
        crowd_workload workload = scenes[i].workload;
        workload.trips = allocate_zeroed(workload.count, sizeof *workload.trips);
        for (uint32_t id = 0; id < workload.count; id++)
            workload.trips[id] = scenes[i].get_trip(self, &workload, id);
        return workload;
    }
    exit_with_error("the scene must be circle, cross, door or wander, got \"%s\"",
                    self->scene_name);
}

static gw_scene *create_scene(const crowd_workload *workload)
{
    size_t cell_count = (size_t)workload->width * (size_t)workload->height;
    uint8_t *cells = memset(allocate_zeroed(cell_count, 1), GW_FLOOR, cell_count);
    for (int32_t y = 0; workload->has_door && y < workload->height; y++)
        if (abs(y - workload->height / 2) > 1)
            cells[y * workload->width + workload->width / 2] = GW_WALL;
    gw_map *map;
    gw_scene *scene;
    require_success(gw_map_create(
        &(gw_map_def){.width = workload->width, .height = workload->height, .cells = cells}, &map));
    require_success(gw_scene_create(&(gw_scene_def){.map = map}, &scene));
    gw_map_release(map);
    free(cells);
    return scene;
}

static gw_tick_result run_tick(bench *self, gw_scene *scene, uint32_t duration_us,
                               const gw_order *orders, size_t order_count)
{
    gw_tick tick = {gw_scene_next_tick(scene), duration_us, false, orders, order_count};
    gw_tick_result result;
    require_success(gw_scene_tick(self->search, scene, &tick, &result));
    for (size_t i = 0; i < order_count; i++)
        require_success(result.statuses[i]);
    return result;
}

/// `orders` has room for one order for each body.
static void start_trips(bench *self, gw_scene *scene, const crowd_workload *workload,
                        gw_order *orders)
{
    for (uint32_t id = 0; id < workload->count; id++)
        orders[id] = (gw_order){.type = GW_ORDER_PLACE,
                                .id = id,
                                .point = workload->trips[id].from,
                                .speed = 4,
                                .has_speed = true,
                                .radius = 0.4F,
                                .has_radius = true};
    run_tick(self, scene, 0, orders, workload->count);
    for (uint32_t id = 0; id < workload->count; id++)
        orders[id] = (gw_order){.type = GW_ORDER_MOVE, .id = id, .point = workload->trips[id].to};
    run_tick(self, scene, 0, orders, workload->count);
}

/// Returns the number of goals that `result` reaches, and writes a move order for each new goal.
static uint32_t check_goals(bench *self, const crowd_workload *workload,
                            const gw_tick_result *result, gw_order *orders)
{
    uint32_t count = 0;
    for (size_t i = 0; i < result->moved.count; i++) {
        gw_point *goal = &workload->trips[result->moved.ids[i]].to;
        if (hypotf(result->moved.x[i] - goal->x, result->moved.y[i] - goal->y) >= GOAL_DISTANCE)
            continue;
        *goal = workload->renews_goals ? pick_goal(self, workload) : (gw_point){-1, -1};
        orders[count++] =
            (gw_order){.type = GW_ORDER_MOVE, .id = result->moved.ids[i], .point = *goal};
    }
    return count;
}

bool time_crowd(bench *self)
{
    crowd_workload workload = create_workload(self);
    gw_scene *scene = create_scene(&workload);
    gw_order *orders = allocate_zeroed(workload.count, sizeof *orders);
    start_trips(self, scene, &workload, orders);

    uint32_t max_tick_count = workload.renews_goals ? self->ticks : MAX_TICK_COUNT;
    uint32_t tick_count = 0, goal_count = 0, order_count = 0;
    double total_ns = 0;
    while (tick_count < max_tick_count && (workload.renews_goals || goal_count < workload.count)) {
        double start_ns = get_time_ns();
        gw_tick_result result = run_tick(self, scene, TICK_US, orders, order_count);
        total_ns += get_time_ns() - start_ns;
        tick_count++;
        uint32_t reached_count = check_goals(self, &workload, &result, orders);
        goal_count += reached_count;
        order_count = workload.renews_goals ? reached_count : 0;
    }
    printf("agents=%u seconds=%.2f goals=%u ns=%.1f\n", workload.count,
           tick_count * (TICK_US / 1e6), goal_count, total_ns / workload.count / tick_count);
    gw_scene_destroy(scene);
    free(orders);
    free(workload.trips);
    return workload.renews_goals || goal_count == workload.count;
}
