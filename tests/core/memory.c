/// What maps, scenes and queries allocate, and what they do when they cannot.
#include "support/path_oracle.h"

#include <stdlib.h>

typedef struct allocation_counter {
    int64_t call_count, live_count;
    int64_t failing_call; ///< Counted from 1; zero for none.
} allocation_counter;

static void *resize_and_count(void *context, void *block, size_t bytes)
{
    allocation_counter *self = context;
    if (!bytes) {
        self->live_count--;
        free(block);
        return nullptr;
    }
    if (++self->call_count == self->failing_call)
        return nullptr;
    self->live_count += !block;
    return realloc(block, bytes);
}

static gw_search *create_search(allocation_counter *counter)
{
    gw_search *search;
    assert_status(
        gw_search_create(&(gw_search_def){.allocator = {resize_and_count, counter}}, &search),
        GW_OK);
    return search;
}

/// Runs a query that uses most kinds of scratch. Returns false if it ran out of memory.
static bool run_query(gw_search *search, test_world *world, int round, bool checked)
{
    const gw_cell avoided[] = {{3, 3}, {40, 20}};
    gw_path_options options = {
        .mover = {.size = 1 + (uint32_t)round % 2,
                  .diagonals = round % 5 ? GW_DIAGONALS_STRICT : GW_DIAGONALS_ALWAYS},
        .shape = (gw_shape)(round % 4),
        .partial = true,
        .snap = 20,
        .need_sight = round % 7 == 3,
        .avoid = avoided,
        .avoid_count = round % 3 ? 0 : 2};
    gw_segment ends = {.from = world_choose_point(world)};
    ends.to = world_choose_point(world);
    gw_path path;
    gw_status status = gw_path_find(search, world->scene, ends, &options, &path);
    if (status != GW_OUT_OF_MEMORY && checked)
        assert_correct_path(world, ends, &options, status, &path);
    return status != GW_OUT_OF_MEMORY;
}

static void test_map_creation_survives_each_failed_allocation(void **state)
{
    test_world *world = world_create(5, (world_def){.costs = true});
    allocation_counter counter = {};
    gw_map_def def = {24, 24, world->terrain, world->settings, {resize_and_count, &counter}};
    def.settings.index_off = false;
    int64_t failure_count = 0;
    do {
        counter = (allocation_counter){.failing_call = counter.failing_call + 1};
        gw_map *map;
        gw_status status = gw_map_create(&def, &map);
        assert_status(status, map ? GW_OK : GW_OUT_OF_MEMORY);
        assert_true(!map || gw_map_describe(map)->indexed);
        failure_count += !map;
        gw_map_release(map);
        assert_int_equal(counter.live_count, 0);
    } while (counter.call_count >= counter.failing_call);
    assert_true(failure_count > 20);
    world_destroy(world);
}

/// After the one failure, every later result must still be correct for the edits that succeeded.
static void test_edits_and_queries_survive_each_failed_allocation(void **state)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        int64_t step = 0;
        for (bool failed = true; failed;) {
            allocation_counter counter = {};
            test_world *world = world_create(
                seed, (world_def){.costs = seed == 2, .allocator = {resize_and_count, &counter}});
            gw_search *search = create_search(&counter);
            counter.failing_call = counter.call_count + ++step;
            int remaining_checks = 2;
            for (int round = 0; round < 8 && remaining_checks; round++) {
                gw_status status = seed < 3    ? world_edit(world)
                                   : round % 2 ? world_dig(world)
                                               : world_edit_link(world, 4);
                assert_true(status == GW_OK || status == GW_OUT_OF_MEMORY);
                failed = counter.call_count >= counter.failing_call;
                assert_true(run_query(search, world, round, failed) || !failed);
                remaining_checks -= failed;
            }
            failed = counter.call_count >= counter.failing_call;
            gw_search_destroy(search);
            world_destroy(world);
            assert_int_equal(counter.live_count, 0);
        }
        assert_true(step > 30);
    }
}

static void test_warm_queries_allocate_nothing(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        allocation_counter counter = {};
        test_world *world = world_create(
            seed, (world_def){.costs = seed % 2, .allocator = {resize_and_count, &counter}});
        gw_search *search = create_search(&counter);
        assert_status(world_edit(world), GW_OK);
        for (uint64_t i = 0; i < seed % 3; i++)
            assert_status(world_edit_link(world, 4), GW_OK);
        test_rng rng = world->rng;
        int64_t call_count[2];
        for (int pass = 0; pass < 2; pass++) {
            world->rng = rng;
            for (int round = 0; round < 100; round++)
                assert_true(run_query(search, world, round, false));
            call_count[pass] = counter.call_count;
        }
        assert_int_equal(call_count[1], call_count[0]);
        gw_search_destroy(search);
        world_destroy(world);
    }
}

static void test_trimming_frees_derived_layers_and_changes_no_result(void **state)
{
    allocation_counter counter = {};
    test_world *world =
        world_create(5, (world_def){.costs = true, .allocator = {resize_and_count, &counter}});
    gw_map *map = gw_scene_map(world->scene);
    for (int i = 0; i < 4; i++) {
        assert_status(world_edit(world), GW_OK);
        assert_status(world_edit_link(world, 4), GW_OK);
    }
    allocation_counter search_counter = {};
    gw_search *search = create_search(&search_counter);
    int64_t initial_count = counter.live_count;
    for (int round = 0; round < 3; round++) {
        gw_path_options options = {.mover.size = 5, .partial = true, .snap = 100};
        gw_segment ends = {{1, 1}, {(float)world->width - 1, (float)world->height - 1}};
        gw_path path;
        assert_false(
            gw_status_is_error(gw_path_find(search, gw_map_scene(map), ends, &options, &path)));
        assert_true(counter.live_count > initial_count);
        gw_status status = gw_path_find(search, world->scene, ends, &options, &path);
        assert_correct_path(world, ends, &options, status, &path);

        int64_t used_count = counter.live_count;
        gw_map_trim(map);
        assert_int_equal(counter.live_count, used_count); // The scene still uses the layer.
        gw_scene_trim(world->scene);
        assert_true(counter.live_count < used_count && counter.live_count > initial_count);
        gw_map_trim(map);
        assert_int_equal(counter.live_count, initial_count);
    }
    gw_search_destroy(search);
    world_destroy(world);
    assert_int_equal(counter.live_count, 0);
}

/// Node stamps have 16 bits, and the index's generations fewer.
static void test_results_survive_stamp_wraparound(void **state)
{
    allocation_counter counter = {};
    gw_search *search = create_search(&counter);
    const uint8_t cells[] = {1, 0, 1, 1, 1, 0, 1, 0, 1, 1, 1, 1};
    gw_map *map;
    assert_status(gw_map_create(&(gw_map_def){.width = 4, .height = 3, .cells = cells}, &map),
                  GW_OK);
    for (int i = 0; i < 150000; i++) {
        gw_segment ends = {{0, 0}, {3, i % 3 ? 0.0F : 2.0F}};
        gw_path_options options = {.mover.diagonals =
                                       i % 2 ? GW_DIAGONALS_NONE : GW_DIAGONALS_STRICT};
        gw_path path;
        assert_status(gw_path_find(search, gw_map_scene(map), ends, &options, &path), GW_FOUND);
        assert_float_equal(path.cost, (i % 3 ? 7.0F : 5.0F), 1e-4);
    }
    gw_map_release(map);
    gw_search_destroy(search);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_map_creation_survives_each_failed_allocation),
        cmocka_unit_test(test_edits_and_queries_survive_each_failed_allocation),
        cmocka_unit_test(test_warm_queries_allocate_nothing),
        cmocka_unit_test(test_trimming_frees_derived_layers_and_changes_no_result),
        cmocka_unit_test(test_results_survive_stamp_wraparound),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
