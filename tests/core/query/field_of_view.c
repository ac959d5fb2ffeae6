/// Field of view: cases, and random worlds against a line test to each cell.
#include "query/support/trials.h"

#include <float.h>

static bool is_marked(const gw_fov *fov, int32_t x, int32_t y)
{
    x -= fov->window.x;
    y -= fov->window.y;
    return x >= 0 && y >= 0 && x < fov->window.width && y < fov->window.height &&
           fov->bits[(size_t)y * fov->row_bytes + (size_t)x / 8] >> x % 8 & 1;
}

/// `expected` draws the window, with a newline after each row.
static gw_rect assert_fov(void **state, gw_scene *scene, gw_point viewer, gw_fov_options options,
                          const char *expected)
{
    gw_fov fov;
    assert_status(gw_fov_compute(get_search(state), scene, viewer, &options, &fov), GW_OK);
    char actual[256] = {};
    char *end = actual;
    for (int32_t y = 0; y < fov.window.height; y++, *end++ = '\n')
        for (int32_t x = 0; x < fov.window.width; x++)
            *end++ = is_marked(&fov, fov.window.x + x, fov.window.y + y) ? '1' : '0';
    assert_string_equal(actual, expected);
    return fov.window;
}

static void test_diagonal_wall_blocks_view_by_corner_rule(void **state)
{
    gw_scene *scene = create_test_scene(state, ".#.\n"
                                               "#..\n"
                                               "...\n");
    assert_fov(state, scene, get_centre(0, 0), (gw_fov_options){9, GW_DIAGONALS_STRICT},
               "110\n100\n000\n");
    assert_fov(state, scene, get_centre(0, 0), (gw_fov_options){9, GW_DIAGONALS_ONE_SIDE},
               "110\n100\n000\n");
    assert_fov(state, scene, get_centre(0, 0), (gw_fov_options){9, GW_DIAGONALS_ALWAYS},
               "110\n110\n001\n");
}

static void test_view_crosses_low_terrain_and_follows_obstacles(void **state)
{
    gw_scene *scene = create_test_scene(state, ".~...\n");
    assert_fov(state, scene, get_centre(0, 0), (gw_fov_options){.radius = FLT_MAX}, "11111\n");
    put_wall(scene, 1, (gw_rect){3, 0, 1, 1});
    assert_fov(state, scene, get_centre(0, 0), (gw_fov_options){.radius = FLT_MAX}, "11110\n");
    assert_fov(state, scene, get_centre(3, 0), (gw_fov_options){.radius = FLT_MAX}, "00010\n");
}

static void test_window_is_clipped_to_radius_and_map(void **state)
{
    gw_scene *scene = create_test_scene_with_settings(state, ".....\n.....\n.....\n.....\n",
                                                      (gw_map_settings){.cell_size = 0.1});
    gw_rect window = assert_fov(state, scene, (gw_point){0.35F, 0.05F},
                                (gw_fov_options){.radius = 0.2F}, "1111\n0111\n0010\n");
    assert_cell_equal(window, 1, 0);
    assert_fov(state, scene, (gw_point){0.31F, 0.05F}, (gw_fov_options){}, "");
}

static void test_invalid_arguments_are_rejected(void **state)
{
    static const struct {
        gw_point viewer;
        gw_fov_options options;
        gw_status expected;
    } cases[] = {
        {{-1, 0}, {.radius = 5}, GW_OFF_MAP},        {{NAN, 0}, {.radius = 5}, GW_NOT_FINITE},
        {{0, 0}, {.radius = -1}, GW_NEGATIVE},       {{0, 0}, {.radius = INFINITY}, GW_NOT_FINITE},
        {{0, 0}, {5, (gw_diagonals)9}, GW_BAD_ENUM},
    };
    gw_scene *scene = create_test_scene(state, "..\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gw_fov fov;
        assert_status(
            gw_fov_compute(get_search(state), scene, cases[i].viewer, &cases[i].options, &fov),
            cases[i].expected);
        assert_int_equal(fov.window.width, 0);
    }
}

static void run_fov_trial(test_world *world, gw_search *search)
{
    double cell_size = world->settings.cell_size;
    gw_point viewer = world_choose_point(world);
    gw_fov_options options = {.diagonals = (gw_diagonals)random_below(&world->rng, 4)};
    options.radius = (float)(random_below(&world->rng, random_one_in(&world->rng, 4) ? 400 : 40) *
                             cell_size / 2);
    gw_fov fov;
    gw_status status = gw_fov_compute(search, world->scene, viewer, &options, &fov);
    const reference *oracle = reference_get_cached(world, (gw_mover){.flies = true});
    assert_status(status, reference_is_on_map(oracle, viewer) ? GW_OK : GW_OFF_MAP);
    double x;
    double y;
    reference_locate(oracle, viewer, &x, &y);
    double radius = options.radius / cell_size;
    double tolerance =
        1.1 * FLT_EPSILON * (options.radius + fabsf(viewer.x) + fabsf(viewer.y)) / cell_size;
    for (int32_t i = 0; status == GW_OK && i < world->width * world->height; i++) {
        gw_cell cell = {i % world->width, i / world->width};
        double distance = sqrt(pow(cell.x + 0.5 - x, 2) + pow(cell.y + 0.5 - y, 2));
        if (distance > radius && distance <= radius + tolerance)
            continue;
        bool expected = distance <= radius && has_sight(world, options.diagonals, viewer,
                                                        reference_get_centre(oracle, cell));
        if (is_marked(&fov, cell.x, cell.y) != expected)
            fail_msg("cell (%d, %d) from (%.9g, %.9g), diagonals %d: expected %d", cell.x, cell.y,
                     x, y, options.diagonals, expected);
    }
}

static void test_view_equals_line_test_to_each_centre(void **state)
{
    run_trials(state, run_fov_trial, 12);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_diagonal_wall_blocks_view_by_corner_rule),
        scene_test(test_view_crosses_low_terrain_and_follows_obstacles),
        scene_test(test_window_is_clipped_to_radius_and_map),
        scene_test(test_invalid_arguments_are_rejected),
        scene_test(test_view_equals_line_test_to_each_centre),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
