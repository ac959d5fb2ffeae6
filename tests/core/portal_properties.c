/// Paths over links, dug cells and cheap terrain, on random worlds, against a plain Dijkstra.
#include "support/path_fixture.h"
#include "support/path_oracle.h"

static test_world *create_world(uint64_t seed)
{
    return world_create(seed, (world_def){.costs = seed % 3 == 0,
                                          .cheap = seed % 2,
                                          .scaled = seed % 5 == 1,
                                          .extreme = seed % 11 == 0,
                                          .all_rules = seed % 4 == 1});
}

static void add_links(test_world *world, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        assert_status(world_edit_link(world, count), GW_OK);
}

/// Returns how many links the path takes.
static uint32_t check_path(gw_search *search, test_world *world, gw_segment ends,
                           const gw_path_options *options)
{
    gw_path path;
    gw_status status = gw_path_find(search, world->scene, ends, options, &path);
    assert_correct_path(world, ends, options, status, &path);
    return path.link_count;
}

static void test_every_option_agrees_with_dijkstra_over_links(void **state)
{
    uint32_t taken_count = 0;
    for (uint64_t seed = 0; seed < get_seed_count(30); seed++) {
        test_world *world = create_world(seed);
        int32_t id_count = 2 + random_below(&world->rng, seed % 7 ? 12 : 80);
        add_links(world, id_count);
        for (int round = 0; round < 16; round++) {
            gw_cell avoided[MAX_AVOIDED_CELLS];
            gw_segment ends = choose_ends(world);
            gw_path_options options =
                round % 2 ? choose_options(world, ends.to, avoided) : (gw_path_options){};
            taken_count += check_path(*state, world, ends, &options);
            if (round > 3)
                assert_status(round % 3 ? world_edit(world) : world_edit_link(world, id_count),
                              GW_OK);
            if (round > 10)
                assert_status(world_dig(world), GW_OK);
        }
        world_destroy(world);
    }
    assert_true(taken_count > 60);
}

static void test_more_links_than_a_portal_search_takes_are_exact(void **state)
{
    uint32_t taken_count = 0;
    for (uint64_t seed = 0; seed < get_seed_count(4); seed++) {
        test_world *world = create_world(seed);
        add_links(world, WORLD_MAX_LINKS);
        for (int round = 0; round < 8; round++) {
            gw_cell avoided[MAX_AVOIDED_CELLS];
            gw_segment ends = choose_ends(world);
            gw_path_options options = choose_options(world, ends.to, avoided);
            taken_count += check_path(*state, world, ends, &options);
        }
        world_destroy(world);
    }
    assert_true(taken_count > 10);
}

static void test_dug_and_cheapened_cells_keep_paths_cheapest(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(30); seed++) {
        test_world *world = create_world(seed);
        gw_mover mover = seed % 4 == 1 ? world_choose_mover(world) : (gw_mover){};
        for (int round = 0; round < 5; round++) {
            assert_status(world_dig(world), GW_OK);
            assert_status(round < 3 ? world_dig(world) : world_edit(world), GW_OK);
            if (round == 2 && seed % 2)
                add_links(world, 3);
            assert_costs_from_one_start(*state, world, mover, 61);
        }
        world_destroy(world);
    }
}

static void test_a_batch_lists_the_links_of_each_path(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(10); seed++) {
        test_world *world = create_world(seed);
        add_links(world, 10);
        assert_batch_to_one_goal(*state, world);
        world_destroy(world);
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_option_agrees_with_dijkstra_over_links),
        cmocka_unit_test(test_more_links_than_a_portal_search_takes_are_exact),
        cmocka_unit_test(test_dug_and_cheapened_cells_keep_paths_cheapest),
        cmocka_unit_test(test_a_batch_lists_the_links_of_each_path),
    };
    return cmocka_run_group_tests(tests, create_search_fixture, destroy_search_fixture);
}
