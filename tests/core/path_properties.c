/// Paths on random worlds against a plain Dijkstra.
#include "support/path_fixture.h"
#include "support/path_oracle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void test_every_option_agrees_with_dijkstra_through_edits(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(250); seed++) {
        test_world *world = world_create_varied(seed);
        for (int round = 0; round < 16; round++) {
            gw_cell avoided[MAX_AVOIDED_CELLS];
            gw_segment ends = choose_ends(world);
            gw_path_options options = choose_options(world, ends.to, avoided);
            gw_path path;
            gw_status status = gw_path_find(*state, world->scene, ends, &options, &path);
            assert_correct_path(world, ends, &options, status, &path);
            if (round > 3 && random_one_in(&world->rng, 2))
                assert_status(world_edit(world), GW_OK);
        }
        world_destroy(world);
    }
}

static void test_index_and_jps_are_exactly_shortest(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(300); seed++) {
        test_world *world = world_create(seed, (world_def){.extreme = seed % 20 == 1});
        gw_mover mover = {.diagonals = seed % 2 ? (gw_diagonals)(1 + seed % 3) : 0};
        assert_int_equal(gw_map_describe(gw_scene_map(world->scene))->indexed,
                         !world->settings.index_off);
        for (int round = 0; round < 6; round++) {
            assert_costs_from_one_start(*state, world, mover, 17);
            if (round > 1)
                assert_status(world_edit(world), GW_OK);
        }
        world_destroy(world);
    }
}

static void test_path_to_a_small_distant_range_is_cheapest(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(100); seed++) {
        test_world *world = world_create_varied(seed);
        for (int round = 0; round < 24; round++) {
            gw_segment ends = choose_ends(world);
            gw_path_options options = {.stop_range = choose_distance(world, 5)};
            options.need_sight = random_one_in(&world->rng, 3) && options.stop_range > 0;
            options.mover.size = random_one_in(&world->rng, 4) ? 2 : 1;
            gw_path path;
            gw_status status = gw_path_find(*state, world->scene, ends, &options, &path);
            assert_correct_path(world, ends, &options, status, &path);
            if (round > 16)
                assert_status(world_edit(world), GW_OK);
        }
        world_destroy(world);
    }
}

static void test_batch_with_one_goal_is_correct_for_every_start(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(60); seed++) {
        test_world *world = world_create(
            seed, (world_def){.costs = seed % 3, .scaled = seed % 2, .cheap = seed % 4 == 1});
        assert_batch_to_one_goal(*state, world);
        world_destroy(world);
    }
}

/// The cold world has the same writes, but no query until the end. That uses a new search of the
/// lowest SIMD level, which repeatedly exhausts its budget.
static void test_results_do_not_depend_on_earlier_queries(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(150); seed++) {
        test_world *warm = world_create_varied(seed);
        test_world *cold = world_create_varied(seed);
        gw_cell avoided[MAX_AVOIDED_CELLS];
        gw_segment ends;
        gw_path_options options;
        gw_path path;
        gw_status status;
        for (int round = 0; round < 12; round++) {
            cold->rng = warm->rng;
            assert_int_equal(world_edit(warm), world_edit(cold));
            ends = choose_ends(warm);
            options = choose_options(warm, ends.to, avoided);
            status = gw_path_find(*state, warm->scene, ends, &options, &path);
        }
        gw_search *new_search;
        assert_status(
            gw_search_create(&(gw_search_def){.vectors = GW_VECTORS_PORTABLE}, &new_search), GW_OK);
        gw_path cold_path;
        gw_status cold_status = GW_OVER_BUDGET;
        for (int64_t work = 10; cold_status == GW_OVER_BUDGET; work *= 2) {
            gw_search_set_budget(new_search, (gw_budget){.work = work});
            cold_status = gw_path_find(new_search, cold->scene, ends, &options, &cold_path);
        }
        assert_status(cold_status, status);
        assert_int_equal(cold_path.count, path.count);
        if (path.count)
            assert_memory_equal(cold_path.points, path.points, path.count * sizeof(gw_point));
        gw_search_destroy(new_search);
        world_destroy(warm);
        world_destroy(cold);
    }
}

/// Wide maps make scans reach their maximum length, which those of a world never do.
static void test_long_jumps_are_shortest_and_equal_at_every_simd_level(void **state)
{
    enum { LONG = 900, SHORT = 70 };
    static uint8_t cells[LONG * SHORT];
    gw_search *portable;
    assert_status(gw_search_create(&(gw_search_def){.vectors = GW_VECTORS_PORTABLE}, &portable),
                  GW_OK);
    for (uint64_t seed = 0; seed < get_seed_count(12); seed++) {
        test_rng rng = {seed};
        for (size_t offset = 0; offset < sizeof cells; offset++)
            cells[offset] = random_one_in(&rng, seed % 3 ? 1500 : 40) ? GW_WALL : GW_FLOOR;
        gw_map_def def = {
            .width = seed % 2 ? LONG : SHORT, .height = seed % 2 ? SHORT : LONG, .cells = cells};
        gw_map *indexed;
        gw_map *unindexed;
        assert_status(gw_map_create(&def, &indexed), GW_OK);
        def.settings.index_off = true;
        assert_status(gw_map_create(&def, &unindexed), GW_OK);
        for (int round = 0; round < 60; round++) {
            float numbers[4];
            for (int i = 0; i < 4; i++)
                numbers[i] = (float)random_below(&rng, i % 2 ? def.height : def.width);
            gw_segment ends = {{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
            const gw_path_options options = {};
            gw_path paths[3];
            gw_status status =
                gw_path_find(*state, gw_map_scene(indexed), ends, &options, &paths[0]);
            assert_status(gw_path_find(*state, gw_map_scene(unindexed), ends, &options, &paths[1]),
                          status);
            assert_status(
                gw_path_find(portable, gw_map_scene(unindexed), ends, &options, &paths[2]), status);
            assert_true(paths[1].cost == paths[0].cost);
            assert_int_equal(paths[2].count, paths[1].count);
            if (paths[1].count)
                assert_memory_equal(paths[2].points, paths[1].points,
                                    paths[1].count * sizeof(gw_point));
        }
        gw_map_release(indexed);
        gw_map_release(unindexed);
    }
    gw_search_destroy(portable);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_option_agrees_with_dijkstra_through_edits),
        cmocka_unit_test(test_index_and_jps_are_exactly_shortest),
        cmocka_unit_test(test_path_to_a_small_distant_range_is_cheapest),
        cmocka_unit_test(test_batch_with_one_goal_is_correct_for_every_start),
        cmocka_unit_test(test_long_jumps_are_shortest_and_equal_at_every_simd_level),
        cmocka_unit_test(test_results_do_not_depend_on_earlier_queries),
    };
    return cmocka_run_group_tests(tests, create_search_fixture, destroy_search_fixture);
}
