#include "support/scene_fixture.h"

#include <math.h>

static void put_link(gw_scene *scene, gw_link link)
{
    assert_status(gw_scene_put_link(scene, &link), GW_OK);
}

static gw_path find_path(void **state, gw_scene *scene, gw_segment ends,
                         const gw_path_options *options, gw_status expected)
{
    gw_path path;
    assert_status(gw_path_find(get_search(state), scene, ends, options, &path), expected);
    return path;
}

/// From the first cell of the top row to the one in column `x`.
static gw_segment get_ends(int x)
{
    return (gw_segment){get_centre(0, 0), get_centre(x, 0)};
}

static void test_one_way_link_joins_two_regions_in_one_direction(void **state)
{
    gw_scene *scene = create_test_scene(state, "...#...\n");
    put_link(scene, (gw_link){7, get_centre(1, 0), get_centre(5, 0), 2, true});
    gw_path path = find_path(state, scene, get_ends(6), OPTIONS(), GW_FOUND);
    assert_float_equal(path.cost, 4, 1e-6);
    assert_float_equal(path.length, 2, 1e-6);
    assert_int_equal(path.count, 4);
    assert_int_equal(path.link_count, 1);
    assert_memory_equal(path.links, (&(gw_path_link){7, 1}), sizeof *path.links);
    find_path(state, scene, (gw_segment){get_centre(6, 0), get_centre(0, 0)}, OPTIONS(),
              GW_UNREACHABLE);
    find_path(state, scene, get_ends(6), OPTIONS(.max_cost = 3.9F), GW_LIMIT);
    assert_status(gw_barrier_check(get_search(state), scene, get_ends(6), &(gw_barrier_options){}),
                  GW_BLOCKED);
    assert_status(gw_scene_remove_link(scene, 7), GW_OK);
    find_path(state, scene, get_ends(6), OPTIONS(), GW_UNREACHABLE);
}

static void test_link_behind_the_start_beats_a_direct_path(void **state)
{
    gw_scene *scene = create_test_scene(state, "....................\n");
    put_link(scene, (gw_link){1, get_centre(19, 0), get_centre(0, 0), 1, false});
    gw_path path = find_path(state, scene, (gw_segment){get_centre(2, 0), get_centre(17, 0)},
                             OPTIONS(), GW_FOUND);
    assert_float_equal(path.cost, 5, 1e-6);
}

static void test_link_with_a_blocked_end_is_unusable(void **state)
{
    gw_scene *scene = create_test_scene(state, "...#...\n");
    put_link(scene, (gw_link){1, get_centre(1, 0), get_centre(4, 0), 0, false});
    put_wall(scene, 1, (gw_rect){4, 0, 1, 1});
    find_path(state, scene, get_ends(6), OPTIONS(), GW_UNREACHABLE);
    assert_status(gw_scene_remove_obstacle(scene, 1), GW_OK);
    find_path(state, scene, get_ends(6), OPTIONS(), GW_FOUND);
    find_path(state, scene, get_ends(6), OPTIONS(.avoid = &(gw_cell){4, 0}, .avoid_count = 1),
              GW_UNREACHABLE);
}

static void test_smooth_path_passes_through_the_exact_ends_of_a_link(void **state)
{
    gw_scene *scene = create_test_scene(state, "...#...\n");
    put_link(scene, (gw_link){1, {2.25F, 0.125F}, {4.75F, 0.875F}, 1, false});
    gw_path path =
        find_path(state, scene, get_ends(6), OPTIONS(.shape = GW_SHAPE_SMOOTH), GW_FOUND);
    assert_near(path.points[1], 2.25, 0.125);
    assert_near(path.points[2], 4.75, 0.875);
}

static void test_cut_path_lists_only_the_links_within_it(void **state)
{
    gw_scene *scene = create_test_scene(state, "...#...\n");
    put_link(scene, (gw_link){1, get_centre(2, 0), get_centre(4, 0), 1, false});
    for (uint32_t max_points = 1; max_points <= 4; max_points++) {
        gw_path path =
            find_path(state, scene, get_ends(6), OPTIONS(.max_points = max_points), GW_FOUND);
        assert_int_equal(path.count, max_points);
        assert_int_equal(path.link_count, max_points > 2);
        assert_int_equal(path.flags, max_points < 4 ? GW_PATH_CUT : 0);
    }
}

static void test_partial_path_takes_a_link_to_get_nearer(void **state)
{
    gw_scene *scene = create_test_scene(state, "..#..#.\n");
    put_link(scene, (gw_link){1, get_centre(1, 0), get_centre(3, 0), 1, true});
    gw_path path = find_path(state, scene, get_ends(6), OPTIONS(.partial = true), GW_PARTIAL);
    assert_near(path.points[path.count - 1], 4.5, 0.5);
}

static void test_invalid_link_names_its_cause_and_changes_nothing(void **state)
{
    gw_map *map = gw_scene_map(create_test_scene(state, "...\n"));
    gw_scene *scene;
    assert_status(gw_scene_create(&(gw_scene_def){.map = map, .max_links = 1}, &scene), GW_OK);
    const gw_link valid = {1, get_centre(0, 0), get_centre(2, 0), 1, false};
    put_link(scene, valid);
    const struct {
        gw_link link;
        gw_status expected;
    } cases[] = {
        {{1, {NAN, 0}, {1, 0}, 1, false}, GW_NOT_FINITE},
        {{1, {0, 0}, {3, 0}, 1, false}, GW_BAD_AREA},
        {{1, {0, 0}, {1, 0}, -1, false}, GW_NEGATIVE},
        {{1, {0, 0}, {1, 0}, GW_MAX_LINK_COST + 1, false}, GW_BAD_RANGE},
        {{2, {0, 0}, {1, 0}, 1, false}, GW_TOO_MANY_LINKS},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_status(gw_scene_put_link(scene, &cases[i].link), cases[i].expected);
    assert_status(gw_scene_put_link(gw_map_scene(map), &valid), GW_READ_ONLY);
    assert_int_equal(gw_scene_link_count(scene), 1);
    assert_near(gw_scene_link_at(scene, 0)->to, 2.5, 0.5);
    gw_scene_destroy(scene);
}

static void test_road_may_cost_less_than_floor(void **state)
{
    gw_scene *scene =
        create_test_scene_with_settings(state,
                                        ".......\n"
                                        ".......\n",
                                        (gw_map_settings){.costs[GW_FIRST_COSTLY] = 0.5F});
    assert_status(gw_scene_set_cells(scene, &(gw_area){.rect = {1, 1, 5, 1}}, GW_FIRST_COSTLY),
                  GW_OK);
    gw_path path = find_path(state, scene, get_ends(6), OPTIONS(), GW_FOUND);
    assert_float_equal(path.cost, 2 + 1.5F * sqrtf(2), 1e-4);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_one_way_link_joins_two_regions_in_one_direction),
        scene_test(test_link_behind_the_start_beats_a_direct_path),
        scene_test(test_link_with_a_blocked_end_is_unusable),
        scene_test(test_smooth_path_passes_through_the_exact_ends_of_a_link),
        scene_test(test_cut_path_lists_only_the_links_within_it),
        scene_test(test_partial_path_takes_a_link_to_get_nearer),
        scene_test(test_invalid_link_names_its_cause_and_changes_nothing),
        scene_test(test_road_may_cost_less_than_floor),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
