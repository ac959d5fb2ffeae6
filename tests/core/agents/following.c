/// Followers: their events, when they plan, and the budget that they share.
#include "tick_fixture.h"

static const char corridor[] = "....................\n";

static void test_follower_reports_each_time_it_comes_into_range_and_loses_it(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 4);
    place_agent(&fixture, 2, get_centre(6, 0), 0);
    follow_agent(&fixture, 1, 2, OPTIONS(.stop_range = 2));
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 ARRIVED");
    assert_at(&fixture, 1, 4.5, 0.5);

    place_agent(&fixture, 2, get_centre(3, 0), 0);
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "");
    assert_int_equal(fixture.result.moved.count, 0);

    place_agent(&fixture, 2, get_centre(14, 0), 0);
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 LEFT_RANGE");
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 ARRIVED");
}

static void test_follower_keeps_pace_with_its_target_within_a_tick(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(3, 0), 5);
    place_agent(&fixture, 2, get_centre(0, 0), 50);
    move_agent(&fixture, 1, get_centre(19, 0), nullptr);
    follow_agent(&fixture, 2, 1, nullptr);
    run_tick_ms(&fixture, 1000);
    assert_at(&fixture, 2, 8.5, 0.5);
}

static void
test_distant_follower_keeps_its_route_but_never_arrives_at_a_stale_position(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    place_agent(&fixture, 2, get_centre(17, 0), 0);
    follow_agent(&fixture, 1, 2, nullptr);
    assert_int_equal(fixture.result.routes.count, 1);
    place_agent(&fixture, 2, get_centre(18, 0), 0);
    assert_int_equal(fixture.result.routes.count, 0);
    run_tick_ms(&fixture, 17500);
    assert_events(&fixture, "");
    run_tick_ms(&fixture, 500);
    assert_events(&fixture, "1 ARRIVED");
}

static void test_offsets_surround_a_target_on_its_own_side_of_a_wall(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "......\n"
                                                      "....#.\n"
                                                      "......\n");
    place_agent(&fixture, 9, get_centre(3, 1), 0);
    for (uint32_t id = 1; id <= 2; id++) {
        place_agent(&fixture, id, get_centre(0, 0), 5);
        give_order(&fixture, ORDER(FOLLOW, .id = id, .target = 9, .point = {id == 1 ? -2 : 2, 0}));
    }
    run_tick_ms(&fixture, 2000);
    assert_at(&fixture, 1, 1.5, 1.5);
    assert_at(&fixture, 2, 3.996, 1.5);
}

static void test_blocked_follower_reports_once_and_tries_again_after_an_edit(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    put_wall(fixture.scene, 1, (gw_rect){5, 0, 1, 1});
    place_agent(&fixture, 1, get_centre(0, 0), 10);
    place_agent(&fixture, 2, get_centre(0, 0), 10);
    place_agent(&fixture, 9, get_centre(8, 0), 0);
    follow_agent(&fixture, 1, 9, nullptr);
    follow_agent(&fixture, 2, 9, OPTIONS(.partial = true));
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 BLOCKED, 2 BLOCKED");
    assert_at(&fixture, 2, 4.5, 0.5);
    place_agent(&fixture, 9, get_centre(9, 0), 0);
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "");
    gw_scene_remove_obstacle(fixture.scene, 1);
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 ARRIVED, 2 ARRIVED");
}

static void test_archer_moves_when_a_door_blocks_its_sight(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, ".....\n"
                                                      ".....\n");
    place_agent(&fixture, 1, get_centre(0, 0), 10);
    place_agent(&fixture, 2, get_centre(4, 0), 0);
    follow_agent(&fixture, 1, 2, OPTIONS(.stop_range = 9, .need_sight = true));
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 ARRIVED");
    put_wall(fixture.scene, 1, (gw_rect){1, 0, 1, 1});
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "");
    assert_true(get_agent(fixture.scene, 1).position.y > 1);
}

static void test_target_is_gone_even_if_its_id_is_used_again_at_once(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    place_agent(&fixture, 2, get_centre(9, 0), 0);
    follow_agent(&fixture, 1, 2, nullptr);
    run_tick_ms(&fixture, 1000);
    gw_order orders[] = {ORDER(REMOVE, .id = 2), ORDER(PLACE, .id = 2, .point = get_centre(9, 0))};
    gw_tick tick = {.duration_us = 1000000, .orders = orders, .order_count = 2};
    assert_status(gw_scene_tick(fixture.search, fixture.scene, &tick, &fixture.result), GW_OK);
    assert_events(&fixture, "1 TARGET_GONE");
    assert_at(&fixture, 1, 1.5, 0.5);
    assert_int_equal(get_agent(fixture.scene, 1).order_count, 0);
}

static void test_max_points_limits_the_route_of_a_follower_but_not_its_motion(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 10);
    place_agent(&fixture, 2, get_centre(6, 0), 0);
    follow_agent(&fixture, 1, 2, OPTIONS(.shape = GW_SHAPE_CELLS, .max_points = 3));
    assert_int_equal(fixture.result.routes.point_count, 3);
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 ARRIVED");
}

static void test_followers_beyond_the_budget_are_queued_and_none_starves(void **state)
{
    enum { FOLLOWERS = 30000, MAX_TICK_COUNT = 100 };
    static gw_order orders[2 * FOLLOWERS];
    static const gw_path_options corners = {.shape = GW_SHAPE_CORNERS}; // Needs a search.
    static bool served[FOLLOWERS];
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, FOLLOWERS, get_centre(19, 0), 0);
    for (uint32_t id = 0; id < FOLLOWERS; id++) {
        orders[id] = ORDER(PLACE, .id = id, .point = get_centre(0, 0));
        orders[FOLLOWERS + id] = ORDER(FOLLOW, .id = id, .target = FOLLOWERS, .options = &corners);
    }
    gw_tick tick = {
        .duration_us = 1, .routes = true, .orders = orders, .order_count = 2 * FOLLOWERS};
    uint32_t served_count = 0;
    for (int tick_count = 0; served_count < FOLLOWERS; tick_count++) {
        assert_true(tick_count < MAX_TICK_COUNT);
        assert_status(gw_scene_tick(fixture.search, fixture.scene, &tick, &fixture.result), GW_OK);
        assert_in_range(fixture.result.routes.count, 1, FOLLOWERS - 1);
        for (size_t i = 0; i < fixture.result.routes.count; i++) {
            served_count += !served[fixture.result.routes.ids[i]];
            served[fixture.result.routes.ids[i]] = true;
        }
        // The target jumps, so those that have been served replan again.
        orders[0] = ORDER(PLACE, .id = FOLLOWERS, .point = get_centre(tick_count % 2 ? 19 : 9, 0));
        tick.order_count = 1;
    }
}

static void test_events_of_many_ticks_of_no_duration_do_not_overflow(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 99, get_centre(0, 0), 0);
    for (uint32_t id = 0; id < 15; id++) {
        place_agent(&fixture, id, get_centre(0, 0), 100);
        follow_agent(&fixture, id, 99, OPTIONS(.stop_range = 1));
    }
    for (int jump = 0; jump < 200; jump++)
        place_agent(&fixture, 99, get_centre(jump % 2 * 19, 0), 0);
    run_tick_ms(&fixture, 1000);
    for (uint32_t id = 0; id < 15; id++)
        assert_at(&fixture, id, 18.5, 0.5);
}

static void test_offset_stops_at_a_wall_for_a_follower_that_does_not_fit_at_its_target(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "........#.....\n"
                                                      "........#.....\n"
                                                      "........#.....\n");
    place_agent(&fixture, 9, get_centre(7, 1), 0);
    give_order(&fixture, ORDER(PLACE, .id = 1, .point = get_centre(1, 1),
                               .options = OPTIONS(.mover.size = 3)));
    give_order(&fixture, ORDER(FOLLOW, .id = 1, .target = 9, .point = {4, 0},
                               .options = OPTIONS(.stop_range = 1)));
    run_tick_ms(&fixture, 9000);
    assert_events(&fixture, "1 ARRIVED");
    assert_at(&fixture, 1, 5.996, 1.5);
}

static void test_follower_is_not_in_range_through_a_wall_unless_it_asks_to_be(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "...#...\n");
    place_agent(&fixture, 1, get_centre(0, 0), 5);
    place_agent(&fixture, 2, get_centre(4, 0), 0);
    follow_agent(&fixture, 1, 2, OPTIONS(.stop_range = 1.7F));
    run_tick_ms(&fixture, 1000);
    assert_reasons(&fixture, "1 BLOCKED UNREACHABLE");
    assert_status(get_agent(fixture.scene, 1).reason, GW_UNREACHABLE);
    // No cell's centre is in range, but part of a cell is.
    give_order(&fixture, ORDER(FOLLOW, .id = 1, .target = 2, .through_walls = true,
                               .options = OPTIONS(.stop_range = 1.7F)));
    run_tick_ms(&fixture, 1000);
    assert_reasons(&fixture, "1 ARRIVED FOUND");
    assert_int_equal(fixture.result.events.others[0], 2);
    assert_at(&fixture, 1, 2.8, 0.5);
}

static void test_range_is_measured_between_the_squares_of_both_movers(void **state)
{
    tick_fixture fixture =
        create_tick_fixture(state, "..............\n..............\n..............\n"
                                   "..............\n..............\n");
    give_order(&fixture, ORDER(PLACE, .id = 1, .point = get_centre(1, 2),
                               .options = OPTIONS(.mover.size = 3)));
    give_order(&fixture,
               ORDER(PLACE, .id = 2, .point = {10.3F, 2.5F}, .options = OPTIONS(.mover.size = 5)));
    follow_agent(&fixture, 1, 2, OPTIONS(.stop_range = 1.5F));
    run_tick_ms(&fixture, 9000);
    assert_events(&fixture, "1 ARRIVED");
    assert_at(&fixture, 1, 5.8, 2.5);
}

static void test_large_follower_reaches_a_target_in_a_corner(void **state)
{
    tick_fixture fixture =
        create_tick_fixture(state, ".......\n.......\n.......\n.......\n.......\n");
    give_order(&fixture, ORDER(PLACE, .id = 1, .point = get_centre(5, 3),
                               .options = OPTIONS(.mover.size = 3)));
    place_agent(&fixture, 2, (gw_point){0.1F, 0.1F}, 0);
    follow_agent(&fixture, 1, 2, nullptr);
    run_tick_ms(&fixture, 9000);
    assert_events(&fixture, "1 ARRIVED");
}

static void test_left_range_needs_half_a_cell_more_than_the_range(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 0);
    place_agent(&fixture, 2, get_centre(2, 0), 0);
    follow_agent(&fixture, 1, 2, OPTIONS(.stop_range = 2));
    run_tick_ms(&fixture, 50);
    assert_events(&fixture, "1 ARRIVED");
    place_agent(&fixture, 2, (gw_point){2.95F, 0.5F}, 0);
    run_tick_ms(&fixture, 50);
    assert_events(&fixture, "");
    place_agent(&fixture, 2, (gw_point){3.05F, 0.5F}, 0);
    run_tick_ms(&fixture, 50);
    assert_reasons(&fixture, "1 LEFT_RANGE OUT_OF_RANGE");
}

static void test_chain_of_followers_keeps_pace_in_any_order_of_ids(void **state)
{
    enum { LEADER = 5 };
    tick_fixture fixture = create_tick_fixture(state, corridor);
    for (uint32_t id = 0; id <= LEADER; id++)
        place_agent(&fixture, id, get_centre((int)id, 0), id == LEADER ? 4 : 5);
    for (uint32_t id = 0; id < LEADER; id++)
        follow_agent(&fixture, id, id + 1, OPTIONS(.stop_range = 1));
    move_agent(&fixture, LEADER, get_centre(19, 0), nullptr);
    for (int tick = 1; tick < 40; tick++) {
        run_tick_ms(&fixture, 50);
        assert_int_equal(fixture.result.events.count, tick == 1 ? LEADER : 0);
        assert_at(&fixture, 0, 0.5 + 0.2 * tick, 0.5);
    }
}

static void test_two_agents_that_follow_each_other_around_a_pillar_meet(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, ".....\n"
                                                      ".###.\n"
                                                      ".###.\n"
                                                      ".###.\n"
                                                      ".....\n");
    for (int x = 0; x < 5; x++) {
        place_agent(&fixture, 1, get_centre(x, 0), 4);
        place_agent(&fixture, 2, get_centre(4 - x, 4), 4);
        follow_agent(&fixture, 1, 2, OPTIONS(.stop_range = 1));
        follow_agent(&fixture, 2, 1, OPTIONS(.stop_range = 1));
        run_tick_ms(&fixture, 1200);
        assert_int_equal(get_agent(fixture.scene, 1).state, GW_ACTIVITY_IN_RANGE);
        assert_int_equal(get_agent(fixture.scene, 2).state, GW_ACTIVITY_IN_RANGE);
    }
}

static void test_blocked_event_gives_the_status_of_the_search(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "....#.\n");
    place_agent(&fixture, 8, get_centre(3, 0), 0);
    give_order(&fixture, ORDER(PLACE, .id = 9, .point = get_centre(4, 0)));
    for (uint32_t id = 1; id <= 2; id++)
        place_agent(&fixture, id, get_centre(0, 0), 1);
    follow_agent(&fixture, 1, 8, OPTIONS(.max_cost = 2));
    follow_agent(&fixture, 2, 9, nullptr);
    follow_agent(&fixture, 9, 8, nullptr);
    run_tick_ms(&fixture, 50);
    assert_reasons(&fixture, "1 BLOCKED LIMIT, 2 BLOCKED GOAL_BLOCKED, 9 BLOCKED START_BLOCKED");
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_follower_reports_each_time_it_comes_into_range_and_loses_it),
        scene_test(test_follower_keeps_pace_with_its_target_within_a_tick),
        scene_test(test_distant_follower_keeps_its_route_but_never_arrives_at_a_stale_position),
        scene_test(test_offsets_surround_a_target_on_its_own_side_of_a_wall),
        scene_test(test_blocked_follower_reports_once_and_tries_again_after_an_edit),
        scene_test(test_archer_moves_when_a_door_blocks_its_sight),
        scene_test(test_target_is_gone_even_if_its_id_is_used_again_at_once),
        scene_test(test_max_points_limits_the_route_of_a_follower_but_not_its_motion),
        scene_test(test_followers_beyond_the_budget_are_queued_and_none_starves),
        scene_test(test_events_of_many_ticks_of_no_duration_do_not_overflow),
        scene_test(test_offset_stops_at_a_wall_for_a_follower_that_does_not_fit_at_its_target),
        scene_test(test_follower_is_not_in_range_through_a_wall_unless_it_asks_to_be),
        scene_test(test_range_is_measured_between_the_squares_of_both_movers),
        scene_test(test_large_follower_reaches_a_target_in_a_corner),
        scene_test(test_left_range_needs_half_a_cell_more_than_the_range),
        scene_test(test_chain_of_followers_keeps_pace_in_any_order_of_ids),
        scene_test(test_two_agents_that_follow_each_other_around_a_pillar_meet),
        scene_test(test_blocked_event_gives_the_status_of_the_search),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
