/// Ticks and queries when memory runs out.
#include "tick_fixture.h"
#include "tick_invariants.h"

#include <stdlib.h>

typedef struct failing_allocator {
    int64_t request_count; ///< Requests so far.
    int64_t failing_index; ///< The request that fails; zero for none.
    bool keeps_failing;    ///< And all after it.
} failing_allocator;

static void *resize_or_fail(void *context, void *block, size_t bytes)
{
    failing_allocator *self = context;
    if (!bytes) {
        free(block);
        return nullptr;
    }
    self->request_count++;
    bool fails = self->keeps_failing ? self->request_count >= self->failing_index
                                     : self->request_count == self->failing_index;
    return self->failing_index && fails ? nullptr : realloc(block, bytes);
}

static tick_fixture create_fixture_with_allocator(void **state, const char *picture,
                                                  failing_allocator *memory)
{
    tick_fixture fixture = {};
    gw_allocator allocator = {resize_or_fail, memory};
    gw_scene_def def = {.map = gw_scene_map(create_test_scene(state, picture)),
                        .allocator = allocator};
    assert_status(gw_scene_create(&def, &fixture.scene), GW_OK);
    assert_status(gw_search_create(&(gw_search_def){.allocator = allocator}, &fixture.search),
                  GW_OK);
    return fixture;
}

static void destroy_fixture(tick_fixture *fixture)
{
    gw_search_destroy(fixture->search);
    gw_scene_destroy(fixture->scene);
}

static const char ring[] = ".......\n"
                           ".#####.\n"
                           ".......\n";

/// Runs a random simulation in which the `failing_index`th allocation fails. Returns whether there
/// was one.
static bool run_with_failure(uint64_t seed, int64_t failing_index, bool keeps_failing)
{
    static order_generator generator;
    failing_allocator memory = {};
    gw_allocator allocator = {resize_or_fail, &memory};
    test_world *random_world = world_create(seed, (world_def){.allocator = allocator});
    gw_search *search;
    assert_status(gw_search_create(&(gw_search_def){.allocator = allocator}, &search), GW_OK);
    generator = (order_generator){.world = random_world, .all_orders = true};
    memory = (failing_allocator){.failing_index = failing_index, .keeps_failing = keeps_failing};
    for (int i = 0; i < 6; i++) {
        world_edit(random_world);
        reference_clear_cache();
        gw_tick tick = *generate_tick(&generator);
        tick.number = i % 3 ? gw_scene_next_tick(random_world->scene) : 0;
        gw_tick_result result;
        gw_status status = gw_scene_tick(search, random_world->scene, &tick, &result);
        assert_true(status == GW_OK || status == GW_OUT_OF_MEMORY);
        result.routes.count = 0; // One that could not be checked is halted, and keeps its route.
        assert_tick_invariants(random_world, &result);
    }
    gw_search_destroy(search);
    world_destroy(random_world);
    return memory.request_count >= failing_index;
}

static void test_each_allocation_of_a_random_simulation_can_fail(void **state)
{
    enum { SEED = 16 };
    int64_t failing_index = 1;
    while (run_with_failure(SEED, failing_index, false) &&
           run_with_failure(SEED, failing_index, true))
        failing_index++;
    assert_true(failing_index > 50);
}

/// The hash of what follows `order`, which meets a failure at its `failing_index`th allocation.
static uint64_t hash_outcome(void **state, const gw_order *order, int64_t failing_index,
                             gw_status *status)
{
    failing_allocator memory = {};
    tick_fixture fixture = create_fixture_with_allocator(state, ring, &memory);
    for (uint32_t id = 0; id < 16; id++)
        place_agent(&fixture, id, get_centre((int)id % 4, 0), 1);
    move_agent(&fixture, 1, get_centre(5, 0), nullptr);
    run_tick_ms(&fixture, 300);
    gw_search_trim(fixture.search);

    memory = (failing_allocator){.failing_index = failing_index};
    gw_tick tick = {.orders = order, .order_count = order != nullptr};
    assert_status(gw_scene_tick(fixture.search, fixture.scene, &tick, &fixture.result), GW_OK);
    *status = order ? fixture.result.statuses[0] : GW_OK;
    *status = memory.request_count < failing_index ? 0 : *status;
    memory.failing_index = 0;
    give_order(&fixture, ORDER(REMOVE, .id = 99)); // Planning that lacked memory catches up.

    uint64_t hash = gw_scene_agent_count(fixture.scene);
    for (int second = 0; second < 15; second++) {
        run_tick_ms(&fixture, 1000);
        hash = hash_result(hash, &(gw_tick){}, &fixture.result);
    }
    destroy_fixture(&fixture);
    destroy_scene_fixture(state);
    create_scene_fixture(state);
    return hash;
}

static void test_order_that_runs_out_of_memory_is_applied_whole_or_not_at_all(void **state)
{
    gw_point laps[40];
    for (int i = 0; i < 40; i++)
        laps[i] = get_centre(i % 2 * 6, 0);
    const gw_path_options *options = OPTIONS(.mover.flies = true, .shape = GW_SHAPE_CELLS,
                                             .avoid = &(gw_cell){0, 1}, .avoid_count = 1);
    const gw_area *door = &(gw_area){.rect = {4, 0, 1, 1}};
    const gw_order orders[] = {
        ORDER(PLACE, .id = 16, .point = get_centre(0, 0), .options = options),
        ORDER(MOVE, .id = 1, .point = get_centre(0, 2), .options = options),
        ORDER(FOLLOW, .id = 1, .target = 6, .options = options),
        ORDER(WALK, .id = 1, .points = laps, .point_count = 40),
        ORDER(PUSH, .id = 1, .point = {-1, 0}, .duration_us = 1000),
        ORDER(PUT_OBSTACLE, .area = door),
        ORDER(SET_CELLS, .area = door),
    };
    gw_status status;
    uint64_t without = hash_outcome(state, nullptr, 0, &status);
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        uint64_t with = hash_outcome(state, &orders[i], 0, &status);
        assert_int_not_equal(with, without);
        for (int64_t failing_index = 1; status; failing_index++) {
            uint64_t outcome = hash_outcome(state, &orders[i], failing_index, &status);
            assert_int_equal(outcome, status == GW_OUT_OF_MEMORY ? without : with);
        }
    }
}

static void test_plain_tick_stop_and_remove_need_no_memory(void **state)
{
    enum { AGENTS = 500 };
    failing_allocator memory = {};
    tick_fixture fixture = create_fixture_with_allocator(state, ring, &memory);
    for (uint32_t id = 0; id < AGENTS; id++) {
        place_agent(&fixture, id, get_centre(0, 0), (float)(1 + id % 9));
        move_agent(&fixture, id, get_centre(6, 2), nullptr);
    }
    memory = (failing_allocator){.failing_index = 1, .keeps_failing = true};
    run_tick_ms(&fixture, 1000);
    assert_int_equal(fixture.result.moved.count, AGENTS);
    assert_true(fixture.result.events.count > 0);
    static gw_order orders[AGENTS];
    for (gw_order_type type = GW_ORDER_STOP; type <= GW_ORDER_REMOVE; type++) {
        for (uint32_t id = 0; id < AGENTS; id++)
            orders[id] = (gw_order){.type = type, .id = id};
        gw_tick tick = {gw_scene_next_tick(fixture.scene), 1000, true, orders, AGENTS};
        assert_status(gw_scene_tick(fixture.search, fixture.scene, &tick, &fixture.result), GW_OK);
        assert_int_equal(fixture.result.moved.count, 0);
    }
    assert_int_equal(gw_scene_agent_count(fixture.scene), 0);
    destroy_fixture(&fixture);
}

static void test_warm_tick_allocates_nothing(void **state)
{
    failing_allocator memory = {};
    tick_fixture fixture = create_fixture_with_allocator(state, ring, &memory);
    for (uint32_t id = 0; id <= 10; id++) {
        place_agent(&fixture, id, get_centre(0, 0), 2);
        give_order(&fixture, ORDER(FOLLOW, .id = id, .target = 0));
    }
    const gw_area *door = &(gw_area){.rect = {3, 0, 1, 1}};
    put_wall(fixture.scene, 1, door->rect);
    for (int tick = 0; tick < 200; tick++) {
        if (tick == 100)
            memory.request_count = 0;
        place_agent(&fixture, 0, get_centre(tick % 20 < 10 ? 6 : 0, 0), 2);
        move_agent(&fixture, 0, get_centre(3, 2), nullptr);
        run_tick_ms(&fixture, 500);
    }
    assert_int_equal(memory.request_count, 0);
    destroy_fixture(&fixture);
}

static void test_each_allocation_of_a_check_or_a_pick_can_fail(void **state)
{
    failing_allocator memory = {};
    tick_fixture fixture = create_fixture_with_allocator(state, ring, &memory);
    gw_status status = GW_OUT_OF_MEMORY;
    for (int64_t failing_index = 1; status == GW_OUT_OF_MEMORY; failing_index++) {
        gw_search_trim(fixture.search);
        memory = (failing_allocator){.failing_index = failing_index};
        gw_points picked;
        status = gw_points_pick(fixture.search, fixture.scene, get_centre(0, 0),
                                &(gw_points_options){.radius = 9, .count = 99}, &picked);
        assert_int_equal(picked.count, status == GW_OK ? 16 : 0);
        gw_move waypoints = {
            .points = (gw_point[]){get_centre(3, 0), get_centre(3, 2)}, .count = 2, .budget = 9};
        if (status == GW_OK)
            status = gw_move_check(fixture.search, fixture.scene, &waypoints, &(gw_verdict){});
    }
    assert_status(status, GW_BLOCKED);
    destroy_fixture(&fixture);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_each_allocation_of_a_random_simulation_can_fail),
        scene_test(test_order_that_runs_out_of_memory_is_applied_whole_or_not_at_all),
        scene_test(test_plain_tick_stop_and_remove_need_no_memory),
        scene_test(test_warm_tick_allocates_nothing),
        scene_test(test_each_allocation_of_a_check_or_a_pick_can_fail),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
