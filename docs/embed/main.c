// The core in a program of its own, with no server: a barrier check, a path and a walk.
#include <gridwalk/gridwalk.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 5, HEIGHT = 3, FRAME_US = 250 * 1000 };

static const uint8_t cells[HEIGHT][WIDTH] = {
    {1, 1, 0, 1, 1},
    {1, 1, 0, 1, 1},
    {1, 1, 1, 1, 1},
};
static const gw_segment segment = {.from = {0.5f, 0.5f}, .to = {4.5f, 0.5f}};

static gw_status check_status(gw_status status)
{
    if (gw_status_is_error(status)) {
        fprintf(stderr, "embed: %s\n", gw_status_message(status));
        exit(EXIT_FAILURE);
    }
    return status;
}

static void run_queries(gw_search *search, gw_scene *scene)
{
    gw_status status =
        check_status(gw_barrier_check(search, scene, segment, &(gw_barrier_options){}));
    printf("line: %s\n", gw_status_name(status));

    gw_path path;
    status = check_status(gw_path_find(search, scene, segment, &(gw_path_options){}, &path));
    printf("path: %s, %.2f long\n", gw_status_name(status), path.length);
}

static void run_agent(gw_search *search, gw_scene *scene)
{
    const gw_order orders[] = {
        {.type = GW_ORDER_PLACE, .id = 1, .point = segment.from, .speed = 4, .has_speed = true},
        {.type = GW_ORDER_MOVE, .id = 1, .point = segment.to},
    };
    gw_tick tick = {.number = 1, .duration_us = FRAME_US, .orders = orders, .order_count = 2};
    gw_tick_result result;
    check_status(gw_scene_tick(search, scene, &tick, &result));
    while (result.moved.count > 0) {
        printf("agent at %.2f %.2f\n", result.moved.x[0], result.moved.y[0]);
        tick = (gw_tick){.number = tick.number + 1, .duration_us = FRAME_US};
        check_status(gw_scene_tick(search, scene, &tick, &result));
    }
}

int main()
{
    gw_map *map;
    gw_scene *scene;
    gw_search *search;
    const gw_map_def def = {.width = WIDTH, .height = HEIGHT, .cells = (const uint8_t *)cells};
    check_status(gw_map_create(&def, &map));
    check_status(gw_scene_create(&(gw_scene_def){.map = map}, &scene));
    check_status(gw_search_create(&(gw_search_def){}, &search));

    run_queries(search, scene);
    run_agent(search, scene);

    gw_search_destroy(search);
    gw_scene_destroy(scene);
    gw_map_release(map);
    return EXIT_SUCCESS;
}
