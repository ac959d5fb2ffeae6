/// The counted work of paths decides which agents replan in a tick, so it is part of the results.
#include "support/path_fixture.h"
#include "support/scene_fixture.h"

#include "path/path.h"

enum { START_COUNT = 12 };

static void copy_edit(void *copy, gw_rect rect, uint8_t terrain)
{
    assert_status(gw_scene_set_cells(copy, &(gw_area){.rect = rect}, terrain), GW_OK);
}

/// Returns a scene with the same contents, but no history and no derived data.
static gw_scene *copy_scene(const gw_scene *scene)
{
    gw_scene *copy;
    assert_status(gw_scene_create(&(gw_scene_def){.map = gw_scene_map(scene)}, &copy), GW_OK);
    gw_scene_visit_edits(scene, copy_edit, copy);
    for (uint32_t i = 0; i < gw_scene_obstacle_count(scene); i++)
        assert_status(gw_scene_put_obstacle(copy, gw_scene_obstacle_at(scene, i)), GW_OK);
    for (uint32_t i = 0; i < gw_scene_link_count(scene); i++)
        assert_status(gw_scene_put_link(copy, gw_scene_link_at(scene, i)), GW_OK);
    return copy;
}

static int64_t count_work(gw_search *search, gw_scene *scene, const gw_segment *ends, size_t count,
                          const gw_path_options *options, gw_paths *paths)
{
    int64_t work_before = search->path_work;
    assert_status(gw_path_find_many(search, scene, ends, count, options, paths), GW_OK);
    return search->path_work - work_before;
}

static void compare_with_cold_copy(gw_search *search, test_world *world)
{
    gw_segment ends[START_COUNT];
    gw_point goal = world_choose_point(world);
    for (size_t i = 0; i < START_COUNT; i++)
        ends[i] = (gw_segment){world_choose_point(world), goal};
    gw_cell avoided[MAX_AVOIDED_CELLS];
    gw_path_options options =
        random_one_in(&world->rng, 2) ? choose_options(world, goal, avoided) : (gw_path_options){};
    gw_search *cold_search;
    assert_status(gw_search_create(&(gw_search_def){.vectors = GW_VECTORS_PORTABLE}, &cold_search),
                  GW_OK);
    gw_scene *copy = copy_scene(world->scene);
    gw_paths cold;
    int64_t cold_work = count_work(cold_search, copy, ends, START_COUNT, &options, &cold);
    for (int pass = 0; pass < 2; pass++) {
        gw_paths warm;
        assert_int_equal(count_work(search, world->scene, ends, START_COUNT, &options, &warm),
                         cold_work);
        assert_memory_equal(warm.statuses, cold.statuses, START_COUNT);
        assert_int_equal(warm.point_count, cold.point_count);
        if (warm.point_count)
            assert_memory_equal(warm.points, cold.points, warm.point_count * sizeof(gw_point));
    }
    gw_scene_destroy(copy);
    gw_search_destroy(cold_search);
}

static void test_work_and_paths_depend_only_on_the_contents_of_the_scene(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(48); seed++) {
        test_world *world =
            world_create(seed, (world_def){.costs = seed % 3 == 0, .cheap = seed % 2});
        for (int round = 0; round < 8; round++) {
            compare_with_cold_copy(get_search(state), world);
            assert_status(round % 2 ? world_edit(world) : world_dig(world), GW_OK);
            for (int i = 0; i < 3 && seed % 4 < 2; i++)
                assert_status(world_edit_link(world, 8), GW_OK);
        }
        world_destroy(world);
    }
}

static gw_scene *create_enclosed_goal(void **state, gw_segment ends[START_COUNT])
{
    for (int i = 0; i < START_COUNT; i++)
        ends[i] = (gw_segment){get_centre(i, 0), get_centre(6, 5)};
    return create_test_scene_with_settings(state,
                                           "3.3.3.3.3.3.3\n"
                                           ".###########.\n"
                                           ".###########.\n"
                                           ".###########.\n"
                                           ".###########.\n"
                                           ".#####.#####.\n"
                                           ".###########.\n"
                                           ".3.3.3.3.3.3.\n",
                                           (gw_map_settings){.index_off = true});
}

static void test_group_shares_a_failed_search_and_a_partial_one(void **state)
{
    gw_segment ends[START_COUNT];
    gw_scene *scene = create_enclosed_goal(state, ends);
    for (int partial = 0; partial < 2; partial++) {
        gw_path_options options = {.stop_range = 1, .partial = partial};
        gw_paths paths;
        int64_t separate_work = 0;
        for (int i = 0; i < START_COUNT; i++)
            separate_work += count_work(get_search(state), scene, &ends[i], 1, &options, &paths);
        int64_t shared_work =
            count_work(get_search(state), scene, ends, START_COUNT, &options, &paths);
        assert_status(paths.statuses[START_COUNT - 1], partial ? GW_PARTIAL : GW_UNREACHABLE);
        assert_true(shared_work > 0 && shared_work * 3 < separate_work);
    }
}

static void test_capped_batch_stops_after_the_item_that_passes_the_cap(void **state)
{
    gw_segment ends[START_COUNT];
    gw_scene *scene = create_enclosed_goal(state, ends);
    gw_paths paths;
    int64_t first_work = count_work(get_search(state), scene, ends, 1, OPTIONS(), &paths);
    const int64_t caps[] = {0, first_work, INT64_MAX};
    const size_t expected_counts[] = {1, 2, START_COUNT};
    for (size_t i = 0; i < sizeof caps / sizeof *caps; i++) {
        size_t count;
        assert_status(gw_path_find_many_capped(get_search(state), scene, ends, START_COUNT,
                                               OPTIONS(), caps[i], &paths, &count),
                      GW_OK);
        assert_int_equal(count, expected_counts[i]);
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_work_and_paths_depend_only_on_the_contents_of_the_scene),
        scene_test(test_group_shares_a_failed_search_and_a_partial_one),
        scene_test(test_capped_batch_stops_after_the_item_that_passes_the_cap),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
