/// Picking points: cases, and random worlds against the reference.
#include "query/support/trials.h"

static gw_points pick_points(void **state, gw_scene *scene, gw_point origin,
                             gw_points_options options)
{
    gw_points picked;
    assert_status(gw_points_pick(get_search(state), scene, origin, &options, &picked), GW_OK);
    return picked;
}

static void test_points_are_reachable_within_radius_unless_anywhere(void **state)
{
    gw_scene *scene = create_test_scene(state, ".#.\n.#.\n.#.\n...\n");
    gw_points nearest =
        pick_points(state, scene, get_centre(0, 0), (gw_points_options){.radius = 3, .count = 99});
    assert_int_equal(nearest.count, 4);
    assert_near(nearest.points[0], 0.5, 0.5);
    assert_near(nearest.points[3], 0.5, 3.5);
    gw_points_options options = {.radius = 4, .count = 99};
    assert_int_equal(pick_points(state, scene, get_centre(0, 0), options).count, 9);
    options = (gw_points_options){.radius = 2, .count = 99, .anywhere = true};
    assert_int_equal(pick_points(state, scene, get_centre(0, 0), options).count, 4);
}

static void test_random_points_are_uniform_at_each_index(void **state)
{
    gw_scene *scene = create_test_scene(state, ".....\n");
    int histogram[3][5] = {};
    for (uint64_t seed = 0; seed < 5000; seed++) {
        gw_points_options options = {.radius = 9, .count = 3, .random = true, .seed = seed};
        gw_points picked = pick_points(state, scene, get_centre(0, 0), options);
        for (int i = 0; i < 3; i++)
            histogram[i][(int)picked.points[i].x]++;
    }
    for (int i = 0; i < 15; i++)
        assert_in_range(histogram[i / 5][i % 5], 880, 1120);
}

static void test_count_over_max_points_is_rejected(void **state)
{
    gw_search *search;
    assert_status(gw_search_create(&(gw_search_def){.max_points = 2}, &search), GW_OK);
    gw_points_options options = {.radius = 3e38F, .count = UINT32_MAX};
    gw_points picked;
    gw_scene *scene = create_test_scene(state, "...#..\n");
    assert_status(gw_points_pick(search, scene, get_centre(0, 0), &options, &picked),
                  GW_TOO_MANY_POINTS);
    assert_status(gw_points_pick(search, scene, get_centre(5, 0), &options, &picked), GW_OK);
    gw_search_destroy(search);
}

/// In cells, and free of the rounding that the centre would have as a float.
static double get_distance_to_centre(const reference *oracle, gw_point point, gw_cell cell)
{
    double x;
    double y;
    reference_locate(oracle, point, &x, &y);
    return hypot(cell.x + oracle->mover.size / 2.0 - x, cell.y + oracle->mover.size / 2.0 - y);
}

/// Marks the cells that may be picked, and returns their number.
static uint32_t mark_candidates(const reference *oracle, gw_point origin,
                                const gw_points_options *options, bool *marks)
{
    static reference clipped;
    static double costs[WORLD_MAX_CELLS];
    const test_world *world = oracle->world;
    int32_t cells = world->width * world->height;
    clipped = *oracle;
    for (int32_t i = 0; i < cells; i++) {
        gw_cell cell = {i % world->width, i / world->width};
        if (get_distance_to_centre(oracle, origin, cell) >
            options->radius / world->settings.cell_size + 0.002)
            clipped.costs[i] = 0;
    }
    gw_cell start = reference_get_cell(oracle, origin);
    bool floods = !options->anywhere && reference_get_cost(&clipped, start) > 0;
    if (floods)
        reference_run_dijkstra(&clipped, start, costs);
    uint32_t count = 0;
    for (int32_t i = 0; i < cells; i++)
        count += marks[i] = options->anywhere ? clipped.costs[i] > 0 : floods && isfinite(costs[i]);
    return count;
}

static void run_points_trial(test_world *world, gw_search *search)
{
    static bool marks[WORLD_MAX_CELLS];
    double cell_size = world->settings.cell_size;
    gw_points_options options = {.mover = world_choose_mover(world), .seed = world->rng.state};
    options.radius = (float)(random_below(&world->rng, random_one_in(&world->rng, 2) ? 10 : 140) *
                             cell_size / 2);
    options.count = (uint32_t)random_below(&world->rng, random_one_in(&world->rng, 2) ? 12 : 3000);
    options.random = random_one_in(&world->rng, 2);
    options.anywhere = random_one_in(&world->rng, 3);
    gw_point origin = world_choose_point(world);
    gw_points picked;
    gw_status status = gw_points_pick(search, world->scene, origin, &options, &picked);
    const reference *oracle = reference_get_cached(world, options.mover);
    if (!reference_is_on_map(oracle, origin) ||
        !(options.anywhere || is_passable_point(oracle, origin))) {
        assert_status(status, reference_is_on_map(oracle, origin) ? GW_START_BLOCKED : GW_OFF_MAP);
        return;
    }
    assert_status(status, GW_OK);
    uint32_t count = mark_candidates(oracle, origin, &options, marks);
    assert_int_equal(picked.count, count < options.count ? count : options.count);
    double farthest = 0;
    for (uint32_t i = 0; i < picked.count; i++) {
        gw_cell cell = reference_get_cell(oracle, picked.points[i]);
        assert_true(marks[cell.y * world->width + cell.x]);
        marks[cell.y * world->width + cell.x] = false;
        assert_true(options.random || get_distance_to_centre(oracle, origin, cell) >= farthest);
        farthest = get_distance_to_centre(oracle, origin, cell) - 0.001;
    }
    for (int32_t i = 0; !options.random && i < world->width * world->height; i++) {
        gw_cell cell = {i % world->width, i / world->width};
        assert_true(!marks[i] || get_distance_to_centre(oracle, origin, cell) >= farthest);
    }
}

static void test_points_are_distinct_reachable_and_nearest(void **state)
{
    run_trials(state, run_points_trial, 8);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_points_are_reachable_within_radius_unless_anywhere),
        scene_test(test_random_points_are_uniform_at_each_index),
        scene_test(test_count_over_max_points_is_rejected),
        scene_test(test_points_are_distinct_reachable_and_nearest),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
