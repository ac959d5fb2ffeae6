#include "support/scene_fixture.h"

#include <math.h>

static gw_path path;

/// Finds into `path`. The options follow the two points, as designated initialisers.
#define assert_path(scene, expected, from, to, ...)                                                \
    assert_status(gw_path_find(get_search(state), scene, (gw_segment){from, to},                   \
                               &(gw_path_options){__VA_ARGS__}, &path),                            \
                  expected)

#define assert_cost(expected) assert_float_equal(path.cost, (expected), 1e-4)

static gw_point make_point(float x, float y)
{
    return (gw_point){x, y};
}

static void assert_point(uint32_t index, gw_point expected)
{
    assert_true(index < path.count);
    assert_memory_equal(&path.points[index], &expected, sizeof expected);
}

static const float sqrt_two = 1.41421356F;

static void test_corners_are_the_ends_and_each_turn(void **state)
{
    gw_scene *scene = create_test_scene(state, "...\n"
                                               "##.\n"
                                               "...\n");
    assert_path(scene, GW_FOUND, make_point(0.1F, 0.9F), get_centre(0, 2), 0);
    assert_int_equal(path.count, 4);
    assert_point(0, get_centre(0, 0));
    assert_point(1, get_centre(2, 0));
    assert_point(2, get_centre(2, 2));
    assert_cost(6);
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(0, 2), .shape = GW_SHAPE_CELLS);
    assert_int_equal(path.count, 7);
}

static void test_each_failure_has_its_own_status(void **state)
{
    gw_scene *scene = create_test_scene(state, "...#\n"
                                               "..#.\n");
    assert_path(scene, GW_FOUND, get_centre(1, 1), make_point(1.9F, 1.1F), 0);
    assert_int_equal(path.count, 1);
    assert_cost(0);
    assert_path(scene, GW_UNREACHABLE, get_centre(0, 0), get_centre(3, 1), 0);
    assert_path(scene, GW_UNREACHABLE, get_centre(0, 0), get_centre(3, 1), .max_cost = 1);
    assert_path(scene, GW_GOAL_BLOCKED, get_centre(0, 0), get_centre(3, 0), 0);
    assert_path(scene, GW_START_BLOCKED, get_centre(2, 1), get_centre(0, 0), 0);
    assert_path(scene, GW_OFF_MAP, get_centre(0, 0), get_centre(0, 2), 0);
    assert_path(scene, GW_LIMIT, get_centre(0, 0), get_centre(2, 0), .max_cost = 1.9F);
    assert_int_equal(path.count, 0);
    assert_path(scene, GW_NOT_FINITE, get_centre(0, 0), make_point(NAN, 0), .partial = true);
    assert_path(scene, GW_NEGATIVE, get_centre(0, 0), get_centre(1, 0), .snap = -1);
    assert_path(scene, GW_BAD_ENUM, get_centre(0, 0), get_centre(1, 0), .shape = (gw_shape)9);
}

static void test_reported_cost_is_within_max_cost(void **state)
{
    gw_scene *scene = create_test_scene(state, "....\n....\n....\n....\n");
    for (int x = 1; x < 4; x++) {
        assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(x, 3), 0);
        float cost = path.cost;
        assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(x, 3), .max_cost = cost);
    }
}

static void test_each_diagonal_rule_has_its_own_cost(void **state)
{
    gw_scene *scene = create_test_scene(state, ".#..\n"
                                               "#..#\n"
                                               "....\n");
    assert_path(scene, GW_UNREACHABLE, get_centre(0, 0), get_centre(1, 1),
                .mover.diagonals = GW_DIAGONALS_ONE_SIDE);
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(1, 1),
                .mover.diagonals = GW_DIAGONALS_ALWAYS);
    assert_path(scene, GW_FOUND, get_centre(0, 2), get_centre(2, 0),
                .mover.diagonals = GW_DIAGONALS_NONE);
    assert_cost(4);
    assert_path(scene, GW_FOUND, get_centre(0, 2), get_centre(2, 0), 0);
    assert_cost(2 + sqrt_two);
    assert_path(scene, GW_FOUND, get_centre(0, 2), get_centre(2, 0),
                .mover.diagonals = GW_DIAGONALS_ONE_SIDE);
    assert_cost(2 * sqrt_two);
}

static void test_smooth_path_has_exact_ends_and_cuts_no_corner(void **state)
{
    gw_scene *scene = create_test_scene(state, "...\n"
                                               "#..\n"
                                               "...\n");
    assert_path(scene, GW_FOUND, make_point(1.2F, 0.1F), make_point(2.7F, 2.9F),
                .shape = GW_SHAPE_SMOOTH);
    assert_int_equal(path.count, 2);
    assert_point(0, make_point(1.2F, 0.1F));
    assert_point(1, make_point(2.7F, 2.9F));
    assert_path(scene, GW_FOUND, get_centre(0, 2), get_centre(1, 1), .shape = GW_SHAPE_SMOOTH);
    assert_point(1, get_centre(1, 2));
    assert_float_equal(path.length, 2, 1e-6);
}

static void test_smooth_path_avoids_high_cost_terrain(void **state)
{
    gw_scene *scene = create_test_scene(state, ".999.\n"
                                               ".999.\n"
                                               ".....\n");
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(4, 0), .shape = GW_SHAPE_SMOOTH);
    assert_cost(4 + 2 * sqrt_two);
    assert_true(path.length > 6.8F);
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(1, 0), 0);
    assert_cost(9);
    assert_path(scene, GW_FOUND, get_centre(1, 0), get_centre(0, 0), 0);
    assert_cost(1);
}

static void test_smoothing_does_not_lengthen_a_high_cost_crossing(void **state)
{
    gw_scene *scene = create_test_scene(state, "............\n"
                                               "999999999999\n"
                                               "............\n");
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(11, 2), .shape = GW_SHAPE_SMOOTH);
    for (uint32_t i = 1; i < path.count; i++)
        if (path.points[i].y != path.points[i - 1].y)
            assert_true(fabsf(path.points[i].x - path.points[i - 1].x) <= 2);
}

static void test_partial_path_ends_at_the_cheapest_of_the_nearest_cells(void **state)
{
    gw_scene *scene = create_test_scene(state, ".....\n"
                                               ".....\n"
                                               "..#..\n"
                                               ".....\n");
    assert_path(scene, GW_PARTIAL, get_centre(0, 2), get_centre(2, 2), .partial = true);
    assert_point(path.count - 1, get_centre(1, 2));
    assert_path(scene, GW_PARTIAL, get_centre(2, 0), get_centre(2, 2), .partial = true);
    assert_point(path.count - 1, get_centre(2, 1));
    assert_path(scene, GW_PARTIAL, get_centre(0, 0), make_point(1e30F, 1.5F), .partial = true);
    assert_point(path.count - 1, get_centre(4, 1));
}

static void test_nearest_cells_tie_despite_rounding(void **state)
{
    gw_scene *scene =
        create_test_scene_with_settings(state, "..\n", (gw_map_settings){.origin_x = 1e-15});
    for (int x = 0; x < 2; x++) {
        assert_path(scene, GW_PARTIAL, get_centre(x, 0), make_point(1, -100), .partial = true);
        assert_cost(0);
    }
}

static void test_path_stops_in_range_and_in_sight(void **state)
{
    gw_scene *scene = create_test_scene(state, ".#..\n"
                                               ".#..\n"
                                               ".~~.\n"
                                               "....\n");
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(3, 1), .stop_range = 4);
    assert_cost(0);
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(3, 1), .stop_range = 4,
                .need_sight = true);
    assert_point(path.count - 1, get_centre(0, 3));
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(3, 1), .need_sight = true);
    assert_point(path.count - 1, get_centre(0, 3));
}

static void test_blocked_goal_is_in_sight_but_not_the_cell_behind_it(void **state)
{
    gw_scene *scene = create_test_scene(state, "....##\n");
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(4, 0), .stop_range = 3,
                .need_sight = true);
    assert_cost(1);
    assert_path(scene, GW_UNREACHABLE, get_centre(0, 0), get_centre(5, 0), .stop_range = 3,
                .need_sight = true);
}

static void test_range_too_small_for_any_centre_means_the_goal(void **state)
{
    gw_scene *scene = create_test_scene(state, "...\n");
    assert_path(scene, GW_FOUND, get_centre(0, 0), make_point(2.9F, 0.1F), .stop_range = 0.1F,
                .shape = GW_SHAPE_SMOOTH);
    assert_point(1, make_point(2.9F, 0.1F));
}

static void test_large_mover_needs_a_gap_of_its_size_and_measures_range_from_its_edge(void **state)
{
    gw_scene *scene = create_test_scene(state, "...#...\n"
                                               ".......\n"
                                               ".......\n");
    assert_path(scene, GW_FOUND, make_point(1, 2), make_point(6, 2), .mover.size = 2);
    assert_path(scene, GW_UNREACHABLE, get_centre(1, 1), get_centre(5, 1), .mover.size = 3);
    assert_path(scene, GW_FOUND, get_centre(1, 1), get_centre(4, 1), .mover.size = 3,
                .stop_range = 2);
}

static void test_blocked_start_snaps_and_sets_the_flag(void **state)
{
    gw_scene *scene = create_test_scene(state, ".###...\n");
    assert_path(scene, GW_START_BLOCKED, make_point(3.2F, 0.5F), get_centre(6, 0), .snap = 1);
    assert_path(scene, GW_FOUND, make_point(3.2F, 0.5F), get_centre(6, 0), .snap = 1.5F);
    assert_int_equal(path.flags, GW_PATH_SNAPPED);
    assert_point(0, get_centre(4, 0));
}

static void test_max_points_returns_a_prefix_and_the_total_cost(void **state)
{
    gw_scene *scene = create_test_scene(state, "......\n");
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(5, 0), .shape = GW_SHAPE_CELLS,
                .max_points = 3);
    assert_int_equal(path.count, 3);
    assert_int_equal(path.flags, GW_PATH_CUT);
    assert_float_equal(path.length, 2, 1e-6);
    assert_cost(5);
}

static void test_avoid_blocks_cells_for_one_query_except_the_start(void **state)
{
    gw_scene *scene = create_test_scene(state, "...\n"
                                               "...\n");
    const gw_cell avoided[] = {{0, 0}, {1, 0}, {-4, 900}, {1, 1}};
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(2, 0), .avoid = avoided,
                .avoid_count = 3);
    assert_cost(4);
    assert_path(scene, GW_UNREACHABLE, get_centre(0, 0), get_centre(2, 0), .avoid = avoided,
                .avoid_count = 4);
    assert_path(scene, GW_FOUND, get_centre(0, 0), get_centre(2, 0), 0);
    assert_cost(2);
}

static void test_result_over_the_point_limit_is_rejected(void **state)
{
    gw_scene *scene = create_test_scene(state, "....\n");
    gw_search *limited_search;
    assert_status(gw_search_create(&(gw_search_def){.max_points = 5}, &limited_search), GW_OK);
    gw_segment ends[] = {{get_centre(0, 0), get_centre(3, 0)},
                         {make_point(NAN, 0), get_centre(3, 0)},
                         {get_centre(3, 0), get_centre(0, 0)}};
    gw_paths paths;
    assert_status(gw_path_find_many(limited_search, scene, ends, 3, &(gw_path_options){}, &paths),
                  GW_OK);
    assert_memory_equal(paths.statuses, ((uint8_t[]){GW_FOUND, GW_NOT_FINITE, GW_FOUND}), 3);
    assert_status(gw_path_find_many(limited_search, scene, ends, 3,
                                    &(gw_path_options){.shape = GW_SHAPE_CELLS}, &paths),
                  GW_TOO_MANY_POINTS);
    gw_search_destroy(limited_search);
}

static void test_batch_survives_stamp_wraparound(void **state)
{
    enum { COUNT = UINT16_MAX + 10 };
    static gw_segment ends[COUNT];
    gw_scene *scene = create_test_scene_with_settings(state,
                                                      ".....\n"
                                                      ".###.\n"
                                                      ".....\n",
                                                      (gw_map_settings){.index_off = true});
    for (size_t i = 0; i < COUNT; i++)
        ends[i] = (gw_segment){get_centre(2, 0), get_centre(2, 2)};
    ends[2].from =
        make_point(1.1F, 1.5F); // It snaps away from the others, which ends their shared search.
    gw_paths paths;
    assert_status(
        gw_path_find_many(get_search(state), scene, ends, COUNT, OPTIONS(.snap = 1), &paths),
        GW_OK);
    for (size_t i = 0; i < COUNT; i++)
        assert_float_equal(paths.costs[i], i == 2 ? 3 : 6, 0);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_corners_are_the_ends_and_each_turn),
        scene_test(test_each_failure_has_its_own_status),
        scene_test(test_reported_cost_is_within_max_cost),
        scene_test(test_each_diagonal_rule_has_its_own_cost),
        scene_test(test_smooth_path_has_exact_ends_and_cuts_no_corner),
        scene_test(test_smooth_path_avoids_high_cost_terrain),
        scene_test(test_smoothing_does_not_lengthen_a_high_cost_crossing),
        scene_test(test_partial_path_ends_at_the_cheapest_of_the_nearest_cells),
        scene_test(test_nearest_cells_tie_despite_rounding),
        scene_test(test_path_stops_in_range_and_in_sight),
        scene_test(test_blocked_goal_is_in_sight_but_not_the_cell_behind_it),
        scene_test(test_range_too_small_for_any_centre_means_the_goal),
        scene_test(test_large_mover_needs_a_gap_of_its_size_and_measures_range_from_its_edge),
        scene_test(test_blocked_start_snaps_and_sets_the_flag),
        scene_test(test_max_points_returns_a_prefix_and_the_total_cost),
        scene_test(test_avoid_blocks_cells_for_one_query_except_the_start),
        scene_test(test_result_over_the_point_limit_is_rejected),
        scene_test(test_batch_survives_stamp_wraparound),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
