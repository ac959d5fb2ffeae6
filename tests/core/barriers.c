#include "support/scene_fixture.h"

#include <math.h>

static gw_status check_both_directions(void **state, gw_scene *scene, gw_segment line,
                                       gw_barrier_options options)
{
    gw_status status = gw_barrier_check(get_search(state), scene, line, &options);
    gw_segment reversed = {line.to, line.from};
    assert_status(gw_barrier_check(get_search(state), scene, reversed, &options), status);
    return status;
}

/// Checks both directions. The options follow the two points, as designated initialisers.
#define assert_barrier(scene, expected, x1, y1, x2, y2, ...)                                       \
    assert_status(check_both_directions(state, scene, (gw_segment){{x1, y1}, {x2, y2}},            \
                                        (gw_barrier_options){__VA_ARGS__}),                        \
                  expected)

static void test_knights_move_tests_both_cells_that_it_crosses(void **state)
{
    gw_scene *scene = create_test_scene(state, "..\n"
                                               "#.\n"
                                               "..\n");
    assert_barrier(scene, GW_BLOCKED, 0.5F, 0.5F, 1.5F, 2.5F, 0);
    assert_barrier(scene, GW_BLOCKED, 1.5F, 0.5F, 0.5F, 2.5F, 0);
}

static void test_diagonal_rule_decides_at_a_corner(void **state)
{
    gw_scene *scene = create_test_scene(state, "#..\n"
                                               ".#.\n"
                                               "...\n");
    assert_barrier(scene, GW_BLOCKED, 1.5F, 0.5F, 0.5F, 1.5F, 0);
    assert_barrier(scene, GW_BLOCKED, 1.5F, 0.5F, 0.5F, 1.5F,
                   .mover.diagonals = GW_DIAGONALS_ONE_SIDE);
    assert_barrier(scene, GW_CLEAR, 1.5F, 0.5F, 0.5F, 1.5F, .mover.diagonals = GW_DIAGONALS_ALWAYS);
    assert_barrier(scene, GW_BLOCKED, 1.5F, 0.5F, 2.5F, 1.5F, .mover.diagonals = GW_DIAGONALS_NONE);
    assert_barrier(scene, GW_CLEAR, 1.5F, 0.5F, 2.5F, 1.5F,
                   .mover.diagonals = GW_DIAGONALS_ONE_SIDE);
}

static void test_line_that_clips_a_corner_is_blocked(void **state)
{
    gw_scene *scene = create_test_scene(state, "...\n"
                                               ".#.\n"
                                               "...\n");
    assert_barrier(scene, GW_BLOCKED, 1.25F, 2.74F, 2.74F, 1.25F, 0);
    assert_barrier(scene, GW_CLEAR, 1.25F, 2.76F, 2.76F, 1.25F, 0);
}

static void test_cell_size_and_origin_transform_the_grid(void **state)
{
    gw_map_settings settings = {.cell_size = 0.25, .origin_x = -1, .origin_y = 10};
    gw_scene *scene = create_test_scene_with_settings(state, "....\n..#.\n....\n", settings);
    assert_barrier(scene, GW_BLOCKED, -0.9F, 10.3F, -0.1F, 10.3F, 0);
    assert_barrier(scene, GW_CLEAR, -0.9F, 10.6F, -0.1F, 10.6F, 0);
}

static void test_statuses_have_the_documented_precedence(void **state)
{
    gw_scene *scene =
        create_test_scene_with_settings(state, "..#.....\n", (gw_map_settings){.max_range = 4});
    assert_barrier(scene, GW_OFF_MAP, 0.5F, 0.5F, 9, 0.5F, 0);
    assert_barrier(scene, GW_CLEAR, 2.1F, 0.5F, 2.9F, 0.5F, .max_range = 0.5F);
    assert_barrier(scene, GW_OUT_OF_RANGE, 0.5F, 0.5F, 4.5F, 0.5F, 0);
    assert_barrier(scene, GW_BLOCKED, 0.5F, 0.5F, 4.5F, 0.5F, .max_range = 5);
    assert_barrier(scene, GW_BLOCKED, 0.5F, 0.5F, 2.5F, 0.5F, 0);
}

static void test_integer_coordinates_belong_to_the_higher_cell(void **state)
{
    gw_scene *scene = create_test_scene(state, "####\n"
                                               "#...\n"
                                               "#...\n");
    assert_barrier(scene, GW_CLEAR, 1, 1, 3, 1, 0);
    assert_barrier(scene, GW_CLEAR, 1, 1, 1, 2, 0);
}

static void test_map_ends_exactly_at_its_edges(void **state)
{
    gw_scene *scene = create_test_scene(state, ".....\n");
    assert_barrier(scene, GW_OFF_MAP, -1e-30F, 0.5F, 1, 0.5F, 0);
    assert_barrier(scene, GW_CLEAR, -0.0F, 0, nextafterf(5, 0), nextafterf(1, 0), 0);
    assert_barrier(scene, GW_OFF_MAP, 1, 0.5F, 5, 0.5F, 0);
    assert_barrier(scene, GW_OFF_MAP, 1, 0.5F, 1, -3e38F, 0);
}

static void test_low_terrain_blocks_walkers_and_not_flyers(void **state)
{
    gw_scene *scene = create_test_scene(state, ".~.#.\n");
    assert_barrier(scene, GW_BLOCKED, 0.5F, 0.5F, 2.5F, 0.5F, 0);
    assert_barrier(scene, GW_CLEAR, 0.5F, 0.5F, 2.5F, 0.5F, .mover.flies = true);
    assert_barrier(scene, GW_BLOCKED, 0.5F, 0.5F, 4.5F, 0.5F, .mover.flies = true);
}

static void test_size_two_keeps_half_a_cell_from_walls(void **state)
{
    gw_scene *scene = create_test_scene(state, "..#..\n"
                                               ".....\n"
                                               ".....\n");
    assert_barrier(scene, GW_CLEAR, 1, 1.4F, 4, 1.4F, 0);
    assert_barrier(scene, GW_BLOCKED, 1, 1.4F, 4, 1.4F, .mover.size = 2);
    assert_barrier(scene, GW_CLEAR, 1, 1.5F, 4, 1.5F, .mover.size = 2);
}

static void test_invalid_options_are_errors(void **state)
{
    gw_scene *scene = create_test_scene(state, "..\n");
    assert_barrier(scene, GW_BAD_MOVER_SIZE, 0, 0, 1, 0, .mover.size = GW_MAX_MOVER_SIZE + 1);
    assert_barrier(scene, GW_BAD_ENUM, 0, 0, 1, 0, .mover.diagonals = (gw_diagonals)4);
    assert_barrier(scene, GW_NEGATIVE, 0, 0, 1, 0, .max_range = -1);
    assert_barrier(scene, GW_NOT_FINITE, 0, 0, 1, 0, .max_range = NAN);
}

static void test_invalid_item_does_not_fail_its_batch(void **state)
{
    gw_scene *scene = create_test_scene(state, "..#\n");
    gw_segment lines[40];
    uint8_t statuses[40];
    for (size_t i = 0; i < 40; i++)
        lines[i] = (gw_segment){get_centre(0, 0), {i % 2 ? 1 : i % 4 ? NAN : -INFINITY, 0}};
    assert_status(gw_barrier_check_many(get_search(state), scene, lines, 40,
                                        &(gw_barrier_options){}, statuses),
                  GW_OK);
    for (size_t i = 0; i < 40; i++)
        assert_status(statuses[i], i % 2 ? GW_CLEAR : GW_NOT_FINITE);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_knights_move_tests_both_cells_that_it_crosses),
        scene_test(test_diagonal_rule_decides_at_a_corner),
        scene_test(test_line_that_clips_a_corner_is_blocked),
        scene_test(test_cell_size_and_origin_transform_the_grid),
        scene_test(test_statuses_have_the_documented_precedence),
        scene_test(test_integer_coordinates_belong_to_the_higher_cell),
        scene_test(test_map_ends_exactly_at_its_edges),
        scene_test(test_low_terrain_blocks_walkers_and_not_flyers),
        scene_test(test_size_two_keeps_half_a_cell_from_walls),
        scene_test(test_invalid_options_are_errors),
        scene_test(test_invalid_item_does_not_fail_its_batch),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
