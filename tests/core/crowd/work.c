/// The counted work of ticks: none for sleeping bodies, and a bounded amount for absurd piles.
#include "support/crowd_fixture.h"

/// Places `count` bodies in rows of 100, `spacing` apart, and runs a tick.
static void place_bodies(crowd_fixture *crowd, uint32_t count, float spacing, uint32_t collides)
{
    gw_order *orders = calloc(count, sizeof *orders);
    assert_non_null(orders);
    for (uint32_t id = 0; id < count; id++) {
        uint32_t row = id / 100;
        orders[id] =
            ORDER(PLACE, .id = MAX_BODY_COUNT + id,
                  .point = {100 + spacing * (float)(id % 100), 100 + spacing * (float)row},
                  .has_radius = true, .radius = 0.4F, .has_collides = true, .collides = collides);
    }
    gw_tick_result result;
    gw_status status = gw_scene_tick(
        crowd->search, crowd->scene,
        &(gw_tick){.duration_us = 50000, .orders = orders, .order_count = count}, &result);
    free(orders);
    assert_status(status, GW_OK);
}

/// Returns true if a tick of 50 ms finishes within `work`.
static bool fits_budget(crowd_fixture *crowd, int64_t work)
{
    gw_search_set_budget(crowd->search, (gw_budget){.work = work});
    gw_tick_result result;
    return gw_scene_tick(crowd->search, crowd->scene, &(gw_tick){.duration_us = 50000}, &result) ==
           GW_OK;
}

static void test_sleeping_bodies_cost_no_work(void **state)
{
    crowd_fixture *crowd = create_crowd(256, 256, 1);
    place_bodies(crowd, 10000, 1, 1);
    assert_true(fits_budget(crowd, 1));
    gw_search_set_budget(crowd->search, (gw_budget){});
    order_move(crowd, add_body(crowd, 98, 100, (body_settings){}), 98, 200);
    run_seconds(crowd, 1);
    assert_true(fits_budget(crowd, 1000));
    assert_false(fits_budget(crowd, 10));
}

static void test_work_for_a_pile_on_one_point_is_linear(void **state)
{
    constexpr uint32_t COUNT = 20000;
    constexpr int64_t MAX_WORK_PER_BODY = 3000;
    for (uint32_t collides = 0; collides < 2; collides++) {
        crowd_fixture *crowd = create_crowd(256, 256, 1);
        place_bodies(crowd, COUNT, 0, collides);
        for (int tick = 0; tick < 3; tick++)
            assert_true(fits_budget(crowd, COUNT * MAX_WORK_PER_BODY));
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        crowd_test(test_sleeping_bodies_cost_no_work),
        crowd_test(test_work_for_a_pile_on_one_point_is_linear),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
