/// Queries and watchers after a failed allocation: an error or a delay, and then the same answer.
#include "query/support/population.h"

/// The number of allocations until one fails. Zero or less fails none.
static int64_t failure_countdown;

static void *resize_or_fail(void *context, void *block, size_t bytes)
{
    if (bytes)
        return --failure_countdown == 0 ? nullptr : test_realloc(block, bytes);
    test_free(block);
    return nullptr;
}

/// Repeats `call` if it runs out of memory, which only one call can.
#define assert_status_after_retry(call, expected)                                                  \
    do {                                                                                           \
        gw_status first_status = (call);                                                           \
        assert_status(first_status == GW_OUT_OF_MEMORY ? (call) : first_status, expected);         \
    } while (0)

static void run_terrain_queries(gw_search *search, gw_scene *scene)
{
    gw_move move = {.points = (gw_point[]){{0.5F, 2.5F}, {2.5F, 2.5F}}, .count = 2, .budget = 5};
    assert_status_after_retry(gw_move_check(search, scene, &move, &(gw_verdict){}), GW_OK);
    gw_fov fov;
    assert_status_after_retry(
        gw_fov_compute(search, scene, (gw_point){1.5F, 0.5F}, &(gw_fov_options){.radius = 9}, &fov),
        GW_OK);
    assert_int_equal(fov.bits[0], 0x7F);
    gw_path path;
    gw_segment ends = {{2.1F, 2.9F}, {6.5F, 2.5F}};
    gw_obstacle obstacle = {.cover = GW_WALL, .area.rect = {2, 1, 3, 2}};
    assert_status_after_retry(gw_scene_put_obstacle(scene, &obstacle), GW_OK);
    assert_status_after_retry(
        gw_path_find(search, scene, ends, &(gw_path_options){.snap = 9}, &path), GW_FOUND);
}

static void run_agent_queries(gw_search *search, gw_scene *scene)
{
    gw_found_agents found;
    gw_find_options options = {.radius = 9, .need_sight = true};
    assert_status_after_retry(
        gw_agents_find(search, scene, (gw_point){0.5F, 0.5F}, &options, &found), GW_OK);
    assert_int_equal(found.count, 2);
    gw_hit hit;
    gw_segment ray = {{0.5F, 0.5F}, {6.5F, 0.5F}};
    assert_status_after_retry(gw_ray_cast(search, scene, ray, &(gw_ray_options){.groups = 1}, &hit),
                              GW_BLOCKED);
    assert_int_equal(hit.agent, 1);
}

static void run_watchers(gw_search *search, gw_scene *scene)
{
    size_t event_count = 0;
    for (int i = 0; i < 2; i++)
        event_count += run_tick(search, scene, 50, nullptr, 0).events.count;
    assert_int_equal(event_count, 2);
}

static void test_each_failed_allocation_is_recoverable(void **state)
{
    static void (*const workloads[])(gw_search *, gw_scene *) = {run_terrain_queries,
                                                                 run_agent_queries, run_watchers};
    const gw_order orders[] = {PLACE(1, 3.5F, 0.5F, VIEW(5), BODY(0.4F)),
                               PLACE(2, 5.5F, 0.5F, VIEW(5))};
    gw_allocator allocator = {resize_or_fail, nullptr};
    gw_map *map = gw_scene_map(create_test_scene(state, ".......\n"
                                                        ".#.....\n"
                                                        ".#.....\n"));
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        int64_t failing_index = 0;
        do {
            gw_search *search;
            gw_scene *scene;
            assert_status(gw_search_create(&(gw_search_def){.allocator = allocator}, &search),
                          GW_OK);
            assert_status(
                gw_scene_create(&(gw_scene_def){.map = map, .allocator = allocator}, &scene),
                GW_OK);
            run_tick(search, scene, 0, orders, 2);
            failure_countdown = ++failing_index;
            workloads[i](search, scene);
            gw_scene_destroy(scene);
            gw_search_destroy(search);
        } while (failure_countdown <= 0);
        assert_true(failing_index > 3);
        failure_countdown = 0;
    }
}

int main()
{
    const struct CMUnitTest tests[] = {scene_test(test_each_failed_allocation_is_recoverable)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
