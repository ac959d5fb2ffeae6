/// The `snap` option from under obstacles. The path oracle checks it on random worlds.
#include "query/support/trials.h"

/// Returns the first point of the path from `start`.
static gw_point assert_snap(void **state, gw_scene *scene, gw_point start, gw_path_options options,
                            gw_status expected)
{
    gw_path path;
    options.partial = true;
    gw_segment ends = {start, get_centre(0, 0)};
    assert_status(gw_path_find(get_search(state), scene, ends, &options, &path), expected);
    return path.count ? path.points[0] : start;
}

static void test_snap_does_not_cross_terrain_wall(void **state)
{
    gw_scene *scene = create_test_scene(state, "....#.\n"
                                               "....#.\n"
                                               "....#.\n"
                                               "....#.\n"
                                               "....#.\n"
                                               "......\n");
    put_wall(scene, 1, (gw_rect){1, 0, 3, 6});
    gw_point start = {3.9F, 0.5F};
    assert_snap(state, scene, start, (gw_path_options){.snap = 3}, GW_START_BLOCKED);
    // The opening in the last row is within range, but farther than the obstacle's own edge.
    gw_point first = assert_snap(state, scene, start, (gw_path_options){.snap = 99}, GW_FOUND);
    assert_near(first, 0.5, 0.5);
}

static void test_only_flyer_snaps_across_low_terrain(void **state)
{
    gw_scene *scene = create_test_scene(state, "....~.\n");
    put_wall(scene, 1, (gw_rect){1, 0, 4, 1});
    gw_path_options options = {.snap = 9};
    gw_point walker = assert_snap(state, scene, get_centre(3, 0), options, GW_FOUND);
    assert_near(walker, 0.5, 0.5);
    options.mover.flies = true;
    gw_point flyer = assert_snap(state, scene, get_centre(3, 0), options, GW_PARTIAL);
    assert_near(flyer, 5.5, 0.5);
}

static void test_edited_cells_count_as_terrain(void **state)
{
    gw_scene *scene = create_test_scene(state, "......\n");
    assert_status(gw_scene_set_cells(scene, &(gw_area){.rect = {4, 0, 1, 1}}, GW_WALL), GW_OK);
    put_wall(scene, 1, (gw_rect){1, 0, 3, 1});
    gw_point first =
        assert_snap(state, scene, get_centre(3, 0), (gw_path_options){.snap = 9}, GW_FOUND);
    assert_near(first, 0.5, 0.5);
}

static void test_snap_from_terrain_wall_takes_nearest_cell(void **state)
{
    gw_scene *scene = create_test_scene(state, ".###.\n");
    gw_point first =
        assert_snap(state, scene, get_centre(3, 0), (gw_path_options){.snap = 9}, GW_PARTIAL);
    assert_near(first, 4.5, 0.5);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_snap_does_not_cross_terrain_wall),
        scene_test(test_only_flyer_snaps_across_low_terrain),
        scene_test(test_edited_cells_count_as_terrain),
        scene_test(test_snap_from_terrain_wall_takes_nearest_cell),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
