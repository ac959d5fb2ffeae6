/// The tick itself: numbers, retries, bad orders and limits.
#include "tick_fixture.h"

#include <gridwalk/order_schema.h>
#include <math.h>

static const char corridor[] = "..........\n";

static gw_status submit_tick(tick_fixture *fixture, gw_tick tick)
{
    return gw_scene_tick(fixture->search, fixture->scene, &tick, &fixture->result);
}

static void test_last_tick_sent_again_returns_the_same_and_moves_nothing(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    gw_order orders[] = {
        ORDER(PLACE, .id = 1, .point = get_centre(0, 0)),
        ORDER(MOVE, .id = 1, .point = get_centre(9, 0), .options = OPTIONS(.snap = 1))};
    gw_tick tick = {1, 1000000, true, orders, 2};
    assert_status(submit_tick(&fixture, tick), GW_OK);
    uint64_t first = hash_result(0, &tick, &fixture.result);
    orders[1].options = OPTIONS(.snap = 1); // The same, from elsewhere in memory.
    assert_status(submit_tick(&fixture, tick), GW_OK);
    assert_int_equal(hash_result(0, &tick, &fixture.result), first);
    assert_at(&fixture, 1, 1.5, 0.5);

    for (uint32_t id = 2; id < 100; id++)
        place_agent(&fixture, id, get_centre(0, 0), 1);
    run_tick_ms(&fixture, 1000);
    assert_status(submit_tick(&fixture, tick), GW_OK);
    assert_int_equal(hash_result(0, &tick, &fixture.result), first);
    assert_at(&fixture, 1, 2.5, 0.5);
    assert_int_equal(gw_scene_next_tick(fixture.scene), 2);
}

static void test_any_other_number_or_body_is_rejected(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    assert_status(submit_tick(&fixture, (gw_tick){.number = 2}), GW_BAD_TICK_NUMBER);
    assert_status(submit_tick(&fixture, (gw_tick){.number = 1}), GW_OK);
    gw_order order = ORDER(MOVE, .options = OPTIONS(.avoid = &(gw_cell){1, 0}, .avoid_count = 1));
    assert_status(submit_tick(&fixture, (gw_tick){2, 50, false, &order, 1}), GW_OK);

    assert_status(submit_tick(&fixture, (gw_tick){.number = 1}), GW_BAD_TICK_NUMBER);
    assert_status(submit_tick(&fixture, (gw_tick){.number = 4}), GW_BAD_TICK_NUMBER);
    assert_status(submit_tick(&fixture, (gw_tick){2, 51, false, &order, 1}), GW_BAD_TICK_NUMBER);
    assert_status(submit_tick(&fixture, (gw_tick){2, 50, true, &order, 1}), GW_BAD_TICK_NUMBER);
    gw_order others[] = {order, order, order, order};
    others[0].id = 1;
    others[1].tag = 1;
    others[2].point.y = 1;
    others[3].options = OPTIONS(.avoid = &(gw_cell){2, 0}, .avoid_count = 1);
    for (size_t i = 0; i < 4; i++)
        assert_status(submit_tick(&fixture, (gw_tick){2, 50, false, &others[i], 1}),
                      GW_BAD_TICK_NUMBER);
    assert_int_equal(gw_scene_next_tick(fixture.scene), 3);
}

static void test_bad_tick_is_rejected_whole(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    gw_order order = ORDER(PLACE, .point = get_centre(0, 0));
    assert_status(submit_tick(&fixture, (gw_tick){1, GW_MAX_DURATION_US + 1, false, &order, 1}),
                  GW_BAD_DURATION);
    assert_int_equal(gw_scene_agent_count(fixture.scene), 0);
    assert_int_equal(gw_scene_next_tick(fixture.scene), 1);
    fixture.scene = gw_map_scene(gw_scene_map(fixture.scene));
    assert_status(submit_tick(&fixture, (gw_tick){}), GW_READ_ONLY);
}

static void test_bad_order_names_its_cause_and_changes_nothing(void **state)
{
    const struct {
        gw_order order;
        gw_status status;
    } cases[] = {
        {{.id = 1}, GW_BAD_ENUM},
        {{.type = 99, .id = 1}, GW_BAD_ENUM},
        {ORDER(PLACE, .id = 1, .point = {NAN, 0}), GW_NOT_FINITE},
        {ORDER(PLACE, .id = 1, .point = {-1, 0}), GW_OFF_MAP},
        {ORDER(PLACE, .id = 1, .has_speed = true, .speed = -1), GW_NEGATIVE},
        {ORDER(PLACE, .id = 1, .options = OPTIONS(.mover.size = 17)), GW_BAD_MOVER_SIZE},
        {ORDER(MOVE, .id = 3), GW_NO_SUCH_AGENT},
        {ORDER(MOVE, .id = 1, .options = OPTIONS(.shape = 9)), GW_BAD_ENUM},
        {ORDER(FOLLOW, .id = 1, .target = 1), GW_NO_SUCH_TARGET},
        {ORDER(FOLLOW, .id = 1, .target = 3), GW_NO_SUCH_TARGET},
        {ORDER(FOLLOW, .id = 1, .target = 2, .options = OPTIONS(.stop_range = -1)), GW_NEGATIVE},
        {ORDER(WALK, .id = 1, .points = &(gw_point){0, INFINITY}, .point_count = 1), GW_NOT_FINITE},
        {ORDER(WALK, .id = 1, .points = &(gw_point){0, 5}, .point_count = 1), GW_OFF_MAP},
        {ORDER(PUSH, .id = 1, .duration_us = GW_MAX_DURATION_US + 1), GW_BAD_DURATION},
        {ORDER(SPEED, .id = 1, .speed = NAN), GW_NOT_FINITE},
        {ORDER(STOP, .id = 3), GW_NO_SUCH_AGENT},
        {ORDER(PUT_OBSTACLE, .id = 1), GW_BAD_AREA},
        {ORDER(SET_CELLS, .terrain = 99, .area = &(gw_area){.rect = {5, 0, 1, 1}}), GW_BAD_TERRAIN},
        {ORDER(REMOVE, .id = 3), GW_OK},
    };
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 9);
    place_agent(&fixture, 2, get_centre(0, 0), 9);
    move_agent(&fixture, 1, get_centre(9, 0), nullptr);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_status(give_order(&fixture, cases[i].order), cases[i].status);
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 ARRIVED");
}

static void test_extreme_speeds_and_pushes_stay_on_the_map(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    const float speeds[] = {1e-45F, 3e38F};
    for (uint32_t id = 0; id < 2; id++) {
        place_agent(&fixture, id, get_centre(0, 0), speeds[id]);
        move_agent(&fixture, id, get_centre(9, 0), OPTIONS(.shape = GW_SHAPE_CELLS));
    }
    place_agent(&fixture, 2, get_centre(0, 0), 1);
    give_order(&fixture, ORDER(PUSH, .id = 2, .point = {3e38F, 0}));
    run_tick_ms(&fixture, 1);
    assert_at(&fixture, 0, 0.5, 0.5);
    assert_at(&fixture, 1, 9.5, 0.5);
    assert_at(&fixture, 2, 9.996, 0.5);
}

static void test_scene_rejects_agents_past_its_limit(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    gw_scene_def def = {.map = gw_scene_map(fixture.scene), .max_agents = 1};
    assert_status(gw_scene_create(&def, &fixture.scene), GW_OK);
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    assert_status(give_order(&fixture, ORDER(PLACE, .id = 2)), GW_TOO_MANY_AGENTS);
    place_agent(&fixture, 1, get_centre(1, 0), 1);
    give_order(&fixture, ORDER(REMOVE, .id = 1));
    place_agent(&fixture, 2, get_centre(0, 0), 1);
    gw_scene_destroy(fixture.scene);
}

static void test_routes_past_the_limit_of_points_wait_for_the_next_tick(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    assert_status(gw_search_create(&(gw_search_def){.max_points = 8}, &fixture.search), GW_OK);
    const gw_path_options *cells = OPTIONS(.shape = GW_SHAPE_CELLS);
    for (uint32_t id = 1; id <= 3; id++)
        place_agent(&fixture, id, get_centre(id == 3 ? 5 : 0, 0), 1);
    gw_order orders[] = {ORDER(MOVE, .id = 1, .point = get_centre(9, 0), .options = cells),
                         ORDER(FOLLOW, .id = 1, .target = 3, .options = cells),
                         ORDER(FOLLOW, .id = 2, .target = 3, .options = cells)};
    assert_status(submit_tick(&fixture, (gw_tick){0, 1, true, orders, 3}), GW_OK);
    assert_status(fixture.result.statuses[0], GW_TOO_MANY_POINTS);
    assert_int_equal(fixture.result.moved.count, 2);
    assert_int_equal(fixture.result.routes.count, 1);
    run_tick_ms(&fixture, 1);
    assert_int_equal(fixture.result.routes.count, 1);
    assert_int_equal(fixture.result.routes.ids[0], 2);
    gw_search_destroy(fixture.search);
}

static void test_huge_plain_tick_pauses_and_takes_no_other_meanwhile(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    for (uint32_t id = 0; id < 5000; id++) {
        place_agent(&fixture, id, get_centre(0, 0), 1);
        move_agent(&fixture, id, get_centre(9, 0), nullptr);
    }
    gw_tick tick = {.number = 1, .duration_us = 1000000};
    gw_search_set_budget(fixture.search, (gw_budget){.work = 2000});
    assert_status(submit_tick(&fixture, tick), GW_OVER_BUDGET);
    gw_search_set_budget(fixture.search, (gw_budget){});
    assert_status(submit_tick(&fixture, (gw_tick){.number = 1}), GW_BAD_TICK_NUMBER);
    assert_status(submit_tick(&fixture, tick), GW_OK);
    assert_int_equal(fixture.result.moved.count, 5000);
    for (size_t i = 0; i < fixture.result.moved.count; i++)
        assert_float_equal(fixture.result.moved.x[i], 1.5F, 0);
}

static void test_copying_a_long_avoid_counts_as_work(void **state)
{
    enum { AVOIDED = 20000 };
    static const gw_cell cells[AVOIDED];
    tick_fixture fixture = create_tick_fixture(state, corridor);
    gw_order orders[] = {
        ORDER(PLACE, .id = 1, .point = get_centre(1, 0)),
        ORDER(PLACE, .id = 2, .point = get_centre(9, 0)),
        ORDER(FOLLOW, .id = 1, .target = 2,
              .options = OPTIONS(.avoid = cells, .avoid_count = AVOIDED)),
        ORDER(STOP, .id = 1),
    };
    gw_search_set_budget(fixture.search, (gw_budget){.work = 5000});
    assert_status(submit_tick(&fixture, (gw_tick){.orders = orders, .order_count = 4}),
                  GW_OVER_BUDGET);
}

static void test_agent_is_placed_with_a_heading_and_keeps_it(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    gw_order order = ORDER(PLACE, .id = 1, .has_heading = true, .heading = 2);
    gw_tick tick = {.number = 1, .orders = &order, .order_count = 1};
    assert_status(submit_tick(&fixture, tick), GW_OK);
    order.heading = NAN;
    assert_status(submit_tick(&fixture, tick), GW_BAD_TICK_NUMBER);
    assert_status(give_order(&fixture, order), GW_NOT_FINITE);
    place_agent(&fixture, 1, get_centre(3, 0), 1);
    assert_float_equal(get_agent(fixture.scene, 1).heading, 2, 0);
}

static void test_numbered_tick_repeats_what_unnumbered_ticks_reported(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 4);
    place_agent(&fixture, 2, get_centre(0, 0), 1);
    assert_status(submit_tick(&fixture, (gw_tick){.number = 1, .duration_us = 1}), GW_OK);
    move_agent(&fixture, 1, get_centre(4, 0), nullptr);
    move_agent(&fixture, 2, get_centre(2, 0), nullptr);
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 ARRIVED");
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "2 ARRIVED");
    assert_int_equal(fixture.result.moved.count, 1);

    assert_status(submit_tick(&fixture, (gw_tick){.number = 2, .duration_us = 1, .routes = true}),
                  GW_OK);
    assert_events(&fixture, "1 ARRIVED, 2 ARRIVED");
    assert_int_equal(fixture.result.moved.count, 2);
    assert_int_equal(fixture.result.routes.count, 2);
    assert_status(submit_tick(&fixture, (gw_tick){.number = 3, .duration_us = 1, .routes = true}),
                  GW_OK);
    assert_int_equal(
        fixture.result.events.count + fixture.result.moved.count + fixture.result.routes.count, 0);
}

static void test_each_field_that_an_order_uses_is_in_the_fingerprint(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    for (gw_order_type type = GW_ORDER_PLACE; gw_get_order_schema(type); type++) {
        const gw_order_schema *schema = gw_get_order_schema(type);
        for (size_t i = 0; i < GW_ORDER_FIELD_COUNT; i++) {
            const gw_order_field *field = gw_get_order_field(i);
            gw_order order = {.type = type};
            if (field->presence_offset)
                ((uint8_t *)&order)[field->presence_offset] = true;
            gw_tick tick = {gw_scene_next_tick(fixture.scene), 0, false, &order, 1};
            assert_status(submit_tick(&fixture, tick), GW_OK);
            ((uint8_t *)&order)[field->offset] = 1;
            bool is_used = (schema->required_fields | schema->optional_fields) >> i & 1;
            assert_status(submit_tick(&fixture, tick), is_used ? GW_BAD_TICK_NUMBER : GW_OK);
        }
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_last_tick_sent_again_returns_the_same_and_moves_nothing),
        scene_test(test_any_other_number_or_body_is_rejected),
        scene_test(test_bad_tick_is_rejected_whole),
        scene_test(test_bad_order_names_its_cause_and_changes_nothing),
        scene_test(test_extreme_speeds_and_pushes_stay_on_the_map),
        scene_test(test_scene_rejects_agents_past_its_limit),
        scene_test(test_routes_past_the_limit_of_points_wait_for_the_next_tick),
        scene_test(test_huge_plain_tick_pauses_and_takes_no_other_meanwhile),
        scene_test(test_copying_a_long_avoid_counts_as_work),
        scene_test(test_agent_is_placed_with_a_heading_and_keeps_it),
        scene_test(test_numbered_tick_repeats_what_unnumbered_ticks_reported),
        scene_test(test_each_field_that_an_order_uses_is_in_the_fingerprint),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
