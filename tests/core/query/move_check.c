/// Move checks, case by case.
#include "query/support/trials.h"

#define MOVE(move_budget, ...)                                                                     \
    ((gw_move){.points = (gw_point[]){__VA_ARGS__},                                                \
               .count = sizeof((gw_point[]){__VA_ARGS__}) / sizeof(gw_point),                      \
               .budget = (move_budget)})

static gw_verdict assert_verdict(void **state, gw_scene *scene, gw_move move,
                                 gw_status expected_status, uint32_t expected_index)
{
    gw_verdict verdict;
    assert_status(gw_move_check(get_search(state), scene, &move, &verdict), expected_status);
    assert_int_equal(verdict.index, expected_index);
    return verdict;
}

static void test_steps_accumulate_against_budget(void **state)
{
    gw_scene *scene = create_test_scene(state, "....\n");
    gw_move move = MOVE(0.9F, {0.1F, 0.5F}, {0.4F, 0.5F}, {0.7F, 0.5F}, {1.0F, 0.5F});
    assert_verdict(state, scene, move, GW_OK, 4);
    move.budget = 0.85F;
    gw_verdict verdict = assert_verdict(state, scene, move, GW_TOO_FAR, 3);
    assert_near(verdict.stop, 0.7, 0.5);
}

static void test_verdict_has_index_of_first_invalid_point(void **state)
{
    gw_scene *scene = create_test_scene(state, "..#.\n");
    assert_verdict(state, scene, MOVE(9, get_centre(0, 0), get_centre(1, 0), get_centre(3, 0)),
                   GW_BLOCKED, 2);
    assert_verdict(state, scene, MOVE(9, get_centre(2, 0), get_centre(2, 0)), GW_BLOCKED, 0);
    assert_verdict(state, scene, MOVE(9, get_centre(0, 0), get_centre(0, 1)), GW_OFF_MAP, 1);
    assert_verdict(state, scene, MOVE(9, get_centre(0, 0), {NAN, 0}), GW_NOT_FINITE, 1);
    assert_verdict(state, scene, MOVE(-1, get_centre(0, 0)), GW_NEGATIVE, 0);
    assert_verdict(state, scene, (gw_move){.max_detour = NAN}, GW_NOT_FINITE, 0);
    assert_verdict(state, scene, (gw_move){}, GW_OK, 0);
}

static void test_budget_is_tested_before_walls(void **state)
{
    gw_scene *scene = create_test_scene(state, "..#.\n");
    assert_verdict(state, scene, MOVE(1, get_centre(0, 0), get_centre(3, 0)), GW_TOO_FAR, 1);
    assert_verdict(state, scene, MOVE(1, get_centre(0, 0), get_centre(2, 0)), GW_TOO_FAR, 1);
}

static void test_zero_budget_allows_no_move(void **state)
{
    gw_scene *scene = create_test_scene(state, "....\n");
    assert_verdict(state, scene, MOVE(0, {1.5F, 0.5F}, {nextafterf(1.5F, 2), 0.5F}), GW_TOO_FAR, 1);
    assert_verdict(state, scene, MOVE(0, {1.5F, 0.5F}, {1.5F, 0.5F}), GW_OK, 2);
}

static void test_point_count_does_not_extend_budget(void **state)
{
    enum { COUNT = 2000 };
    gw_scene *scene =
        create_test_scene_with_settings(state, "....\n", (gw_map_settings){.origin_x = 30000});
    gw_point points[COUNT];
    for (int i = 0; i < COUNT; i++)
        points[i] = (gw_point){30000 + (float)i / 512, 0.5F};
    gw_verdict verdict;
    gw_move move = {.points = points, .count = COUNT, .budget = 1};
    assert_status(gw_move_check(get_search(state), scene, &move, &verdict), GW_TOO_FAR);
    assert_true(verdict.stop.x < 30001.01F);
}

static void test_step_is_charged_its_route_around_wall(void **state)
{
    gw_scene *scene = create_test_scene(state, "...\n"
                                               ".#.\n"
                                               ".#.\n");
    // By the two upper corners the route is 1 + 2 * sqrt(2.5) = 4.1623 long, a detour of 2.1623.
    gw_move move = MOVE(4.163F, get_centre(0, 2), get_centre(2, 2));
    assert_verdict(state, scene, move, GW_OK, 2);
    move.max_detour = 2.163F;
    assert_verdict(state, scene, move, GW_OK, 2);
    move.max_detour = 2.162F;
    assert_verdict(state, scene, move, GW_BLOCKED, 1);
    assert_verdict(state, scene, MOVE(4.162F, get_centre(0, 2), get_centre(2, 2)), GW_BLOCKED, 1);
    assert_verdict(state, scene, MOVE(5, get_centre(0, 2), get_centre(2, 2), get_centre(2, 1)),
                   GW_TOO_FAR, 2);
}

static void test_default_max_detour_is_four_cells(void **state)
{
    gw_scene *scene = create_test_scene_with_settings(state, "...\n.#.\n.#.\n.#.\n.#.\n",
                                                      (gw_map_settings){.cell_size = 10});
    assert_verdict(state, scene, MOVE(999, {5, 34}, {25, 34}), GW_OK, 2);
    assert_verdict(state, scene, MOVE(999, {5, 35}, {25, 35}), GW_BLOCKED, 1);
}

static void test_diagonal_seam_blocks_unless_diagonals_are_always(void **state)
{
    gw_scene *seam = create_test_scene(state, ".#\n#.\n");
    gw_move move = MOVE(2, {0.7F, 0.3F}, {1.5F, 1.1F});
    assert_verdict(state, create_test_scene(state, ".#\n..\n"), move, GW_OK, 2);
    assert_verdict(state, seam, move, GW_BLOCKED, 1);
    assert_verdict(state, seam, MOVE(2, {1, 1}, get_centre(0, 0)), GW_BLOCKED, 1);
    move.mover.diagonals = GW_DIAGONALS_ONE_SIDE;
    assert_verdict(state, seam, move, GW_BLOCKED, 1);
    move.mover.diagonals = GW_DIAGONALS_ALWAYS;
    assert_verdict(state, seam, move, GW_OK, 2);
}

static void test_terrain_costs_are_ignored(void **state)
{
    gw_scene *scene = create_test_scene(state, "...\n"
                                               ".#.\n"
                                               "9..\n");
    assert_verdict(state, scene, MOVE(1.5F, get_centre(0, 1), {1.5F, 2.1F}), GW_OK, 2);
}

static bool count_renewal(void *count)
{
    ++*(int64_t *)count;
    return true;
}

/// The work of a step through a wall that divides a map of pillars, in units of 10.
static int64_t measure_blocked_step(void **state, int32_t side, float budget)
{
    uint8_t *cells = test_malloc((size_t)side * (size_t)side);
    for (int32_t i = 0; i < side * side; i++)
        cells[i] = i % side == side / 2 || (i % 4 == 2 && i / side % 4 == 2) ? GW_WALL : GW_FLOOR;
    gw_map_def def = {side, side, cells, {.index_off = true, .costs[9] = 1000}, {}};
    gw_map *map;
    assert_status(gw_map_create(&def, &map), GW_OK);
    test_free(cells);
    gw_move move =
        MOVE(budget, get_centre(side / 2 - 1, side / 2), get_centre(side / 2 + 1, side / 2));
    move.max_detour = 1e9F;
    int64_t work = 0;
    gw_search_set_budget(get_search(state), (gw_budget){10, count_renewal, &work});
    assert_verdict(state, gw_map_scene(map), move, GW_BLOCKED, 1);
    gw_search_set_budget(get_search(state), (gw_budget){});
    gw_map_release(map);
    return work;
}

static void test_work_depends_on_budget_and_not_on_map_size(void **state)
{
    int64_t work = measure_blocked_step(state, 64, 20);
    assert_int_equal(measure_blocked_step(state, 1024, 20), work);
    assert_true(measure_blocked_step(state, 1024, 3) < work / 2);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_steps_accumulate_against_budget),
        scene_test(test_verdict_has_index_of_first_invalid_point),
        scene_test(test_budget_is_tested_before_walls),
        scene_test(test_zero_budget_allows_no_move),
        scene_test(test_point_count_does_not_extend_budget),
        scene_test(test_step_is_charged_its_route_around_wall),
        scene_test(test_default_max_detour_is_four_cells),
        scene_test(test_diagonal_seam_blocks_unless_diagonals_are_always),
        scene_test(test_terrain_costs_are_ignored),
        scene_test(test_work_depends_on_budget_and_not_on_map_size),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
