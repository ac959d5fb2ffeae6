/// Agents on routes: speed, arrival, heading, pushes, and edits that get in the way.
#include "tick_fixture.h"

#include <math.h>

static const char corridor[] = "..........\n";

static const char two_doors[] = ".......\n"
                                ".#####.\n"
                                ".......\n";

static void test_agent_arrives_exactly_and_once(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 4);
    give_order(&fixture, ORDER(MOVE, .id = 1, .tag = 77, .point = {7.3F, 0.7F}));
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "");
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 ARRIVED");
    assert_int_equal(fixture.result.events.tags[0], 77);
    assert_true(fixture.result.moved.x[0] == 7.3F && fixture.result.moved.y[0] == 0.7F);
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "");
    assert_int_equal(fixture.result.moved.count, 0);
}

static void test_rounding_never_delays_an_arrival(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 3);
    place_agent(&fixture, 2, get_centre(0, 0), 3.5F);
    move_agent(&fixture, 1, get_centre(3, 0), OPTIONS(.shape = GW_SHAPE_CELLS));
    move_agent(&fixture, 2, (gw_point){4, 0.5F}, nullptr);
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "1 ARRIVED, 2 ARRIVED");
}

static void test_agent_that_is_there_already_arrives_without_moving(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(2, 0), 1);
    move_agent(&fixture, 1, get_centre(2, 0), nullptr);
    assert_events(&fixture, "");
    run_tick_ms(&fixture, 50);
    assert_events(&fixture, "1 ARRIVED");
    assert_int_equal(fixture.result.moved.count, 0);
}

static void test_speed_is_the_same_in_every_direction_and_heading_is_its_angle(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, ".......\n.......\n.......\n...9...\n"
                                                      ".......\n.......\n.......\n");
    for (int step = -359; step <= 360; step++) {
        double angle = step * atan(1) / 90;
        gw_point goal = {(float)(3.5 + 3 * cos(angle)), (float)(3.5 + 3 * sin(angle))};
        place_agent(&fixture, 1, get_centre(3, 3), 2);
        assert_status(give_order(&fixture, ORDER(WALK, .id = 1, .points = &goal, .point_count = 1)),
                      GW_OK);
        run_tick_ms(&fixture, 1000);
        assert_at(&fixture, 1, 3.5 + 2 * cos(angle), 3.5 + 2 * sin(angle));
        assert_true(fabs(fixture.result.moved.headings[0] - atan2(goal.y - 3.5, goal.x - 3.5)) <
                    1.5e-7);
    }
}

static void test_distance_left_at_a_waypoint_carries_on(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, two_doors);
    place_agent(&fixture, 1, get_centre(2, 0), 3);
    move_agent(&fixture, 1, get_centre(0, 2), OPTIONS(.shape = GW_SHAPE_CORNERS));
    run_tick_ms(&fixture, 1000);
    assert_at(&fixture, 1, 0.5, 1.5);
    assert_float_equal(fixture.result.moved.headings[0], 1.5707964F, 0);
}

static void test_new_order_never_steps_back(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, (gw_point){2.8F, 0.5F}, 2);
    for (int tick = 1; tick <= 5; tick++) {
        move_agent(&fixture, 1, get_centre(8, 0), OPTIONS(.shape = GW_SHAPE_CELLS));
        run_tick_ms(&fixture, 25);
        assert_at(&fixture, 1, 2.8 + 0.05 * tick, 0.5);
    }
}

static void test_agent_steps_to_its_centre_if_the_next_point_is_out_of_line(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "..\n"
                                                      "#.\n");
    gw_path_options options = {.mover.diagonals = GW_DIAGONALS_ONE_SIDE, .shape = GW_SHAPE_CELLS};
    give_order(&fixture, ORDER(PLACE, .id = 1, .point = {0.2F, 0.9F}, .options = &options));
    move_agent(&fixture, 1, get_centre(1, 1), &options);
    assert_int_equal(fixture.result.routes.counts[0], 3);
    assert_near(fixture.result.routes.points[1], 0.5, 0.5);
}

static void test_order_in_every_tick_does_not_change_speed(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0),
                0.02F); // A quarter of a position's rounding in a tick.
    place_agent(&fixture, 2, get_centre(0, 0), 0.2F);
    for (int tick = 0; tick < 800; tick++) {
        move_agent(&fixture, 1, get_centre(9, 0), nullptr);
        move_agent(&fixture, 2, get_centre(9, 0), nullptr);
        run_tick_ms(&fixture, 50);
    }
    assert_at(&fixture, 1, 1.3, 0.5);
    assert_at(&fixture, 2, 8.5, 0.5);
}

static void test_agent_without_diagonals_keeps_to_rows_and_columns(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "...\n...\n...\n");
    give_order(&fixture, ORDER(PLACE, .id = 1, .point = get_centre(0, 0),
                               .options = OPTIONS(.mover.diagonals = GW_DIAGONALS_NONE)));
    move_agent(&fixture, 1, get_centre(2, 2), nullptr);
    run_tick_ms(&fixture, 3990);
    assert_events(&fixture, "");
    run_tick_ms(&fixture, 10);
    assert_events(&fixture, "1 ARRIVED");
}

static void test_speed_changes_in_mid_segment_and_zero_halts_an_agent(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    move_agent(&fixture, 1, get_centre(9, 0), nullptr);
    run_tick_ms(&fixture, 1000);
    give_order(&fixture, ORDER(SPEED, .id = 1, .speed = 0));
    run_tick_ms(&fixture, 1000);
    assert_int_equal(fixture.result.moved.count, 0);
    give_order(&fixture, ORDER(SPEED, .id = 1, .speed = 3));
    run_tick_ms(&fixture, 1000);
    assert_at(&fixture, 1, 4.5, 0.5);
}

static void test_order_with_no_path_keeps_the_previous_order(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "....#.\n");
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    move_agent(&fixture, 1, get_centre(3, 0), nullptr);
    gw_point waypoints[] = {get_centre(1, 0), get_centre(5, 0)};
    assert_status(give_order(&fixture, ORDER(MOVE, .id = 1, .point = get_centre(5, 0))),
                  GW_UNREACHABLE);
    assert_status(give_order(&fixture, ORDER(WALK, .id = 1, .points = waypoints, .point_count = 2)),
                  GW_BLOCKED);
    run_tick_ms(&fixture, 3000);
    assert_at(&fixture, 1, 3.5, 0.5);
}

static void test_move_with_max_points_ends_at_the_head_of_its_path(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    gw_path_options options = {.shape = GW_SHAPE_CELLS, .max_points = 3};
    assert_status(
        give_order(&fixture, ORDER(MOVE, .id = 1, .point = get_centre(9, 0), .options = &options)),
        GW_PARTIAL);
    run_tick_ms(&fixture, 9000);
    assert_at(&fixture, 1, 2.5, 0.5);
}

static void test_door_that_shuts_ahead_blocks_an_agent_once_and_it_still_takes_orders(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 2);
    move_agent(&fixture, 1, get_centre(9, 0), nullptr);
    run_tick_ms(&fixture, 1000);
    put_wall(fixture.scene, 1, (gw_rect){6, 0, 1, 1});
    run_tick_ms(&fixture, 4000);
    assert_events(&fixture, "1 BLOCKED");
    assert_at(&fixture, 1, 2.5, 0.5);
    assert_int_equal(fixture.result.routes.point_count, 1);
    run_tick_ms(&fixture, 4000);
    assert_events(&fixture, "");
    move_agent(&fixture, 1, get_centre(5, 0), nullptr);
    run_tick_ms(&fixture, 4000);
    assert_events(&fixture, "1 ARRIVED");
}

static void test_door_that_shuts_behind_changes_nothing(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 4);
    move_agent(&fixture, 1, get_centre(9, 0), nullptr);
    run_tick_ms(&fixture, 1000);
    put_wall(fixture.scene, 1, (gw_rect){3, 0, 1, 1});
    run_tick_ms(&fixture, 1000);
    assert_events(&fixture, "");
    assert_at(&fixture, 1, 8.5, 0.5);
}

static void test_cut_route_is_repaired_for_a_move_and_for_a_walk(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, two_doors);
    place_agent(&fixture, 1, get_centre(1, 0), 1);
    place_agent(&fixture, 2, get_centre(1, 0), 1);
    move_agent(&fixture, 1, get_centre(5, 0), nullptr);
    gw_point waypoints[] = {get_centre(3, 0), get_centre(6, 0), get_centre(6, 2)};
    give_order(&fixture, ORDER(WALK, .id = 2, .points = waypoints, .point_count = 3));
    give_order(&fixture, ORDER(PUT_OBSTACLE, .id = 1, .area = &(gw_area){.rect = {3, 0, 1, 1}}));
    assert_int_equal(fixture.result.routes.count, 2);
    assert_events(&fixture, "");
    run_tick_ms(&fixture, 20000);
    assert_events(&fixture, "1 REROUTED, 2 REROUTED, 1 ARRIVED, 2 ARRIVED");
    assert_at(&fixture, 2, 6.5, 2.5);
}

static void test_door_that_opens_and_shuts_within_a_tick_still_cuts_a_route(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    gw_order close_door = ORDER(PUT_OBSTACLE, .id = 1, .area = &(gw_area){.rect = {4, 0, 1, 1}});
    place_agent(&fixture, 1, get_centre(0, 0), 9);
    give_order(&fixture, close_door);
    gw_order orders[] = {ORDER(REMOVE_OBSTACLE, .id = 1),
                         ORDER(MOVE, .id = 1, .point = get_centre(9, 0)), close_door};
    gw_tick tick = {.duration_us = 1000000, .orders = orders, .order_count = 3};
    assert_status(gw_scene_tick(fixture.search, fixture.scene, &tick, &fixture.result), GW_OK);
    assert_events(&fixture, "1 BLOCKED");
}

static void test_door_that_shuts_only_for_an_instant_still_cuts_the_route_later(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    gw_order close_and_open[] = {
        ORDER(PUT_OBSTACLE, .id = 1, .area = &(gw_area){.rect = {4, 0, 1, 1}}),
        ORDER(REMOVE_OBSTACLE, .id = 1)};
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    move_agent(&fixture, 1, get_centre(9, 0), nullptr);
    gw_tick tick = {.duration_us = 1000000, .orders = close_and_open, .order_count = 2};
    assert_status(gw_scene_tick(fixture.search, fixture.scene, &tick, &fixture.result), GW_OK);
    assert_events(&fixture, "");
    give_order(&fixture, close_and_open[0]);
    run_tick_ms(&fixture, 9000);
    assert_events(&fixture, "1 BLOCKED");
}

static void test_agent_reports_each_time_it_is_trapped_and_snap_gets_it_out(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(2, 0), 1);
    for (int time = 0; time < 3; time++) {
        gw_scene_remove_obstacle(fixture.scene, 1);
        run_tick_ms(&fixture, 50);
        put_wall(fixture.scene, 1, (gw_rect){0, 0, 3, 1});
        run_tick_ms(&fixture, 50);
        assert_events(&fixture, "1 BLOCKED");
        put_wall(fixture.scene, 2, (gw_rect){9 - time, 0, 1, 1});
        run_tick_ms(&fixture, 50);
        assert_events(&fixture, "");
    }
    assert_status(give_order(&fixture, ORDER(MOVE, .id = 1, .point = get_centre(6, 0))),
                  GW_START_BLOCKED);
    move_agent(&fixture, 1, get_centre(6, 0), OPTIONS(.snap = 2));
    run_tick_ms(&fixture, 1000);
    assert_at(&fixture, 1, 4.5, 0.5);
}

static void test_agent_can_be_placed_inside_an_obstacle(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "#.\n");
    assert_status(give_order(&fixture, ORDER(PLACE, .id = 1, .point = get_centre(0, 0))),
                  GW_START_BLOCKED);
    assert_status(give_order(&fixture, ORDER(PLACE, .id = 2, .point = get_centre(2, 0))),
                  GW_OFF_MAP);
    assert_int_equal(gw_scene_agent_count(fixture.scene), 1);
}

static void test_push_slides_and_then_the_order_resumes(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(5, 0), 1);
    move_agent(&fixture, 1, get_centre(9, 0), nullptr);
    give_order(&fixture, ORDER(PUSH, .id = 1, .point = {-4, 0}, .duration_us = 400000));
    assert_int_equal(fixture.result.routes.point_count, 3);
    run_tick_ms(&fixture, 100);
    assert_at(&fixture, 1, 4.5, 0.5);
    run_tick_ms(&fixture, 1300);
    assert_at(&fixture, 1, 2.5, 0.5);
    run_tick_ms(&fixture, 7000);
    assert_events(&fixture, "1 ARRIVED");
}

static void test_push_stops_at_a_wall_even_one_raised_on_the_way(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 0);
    give_order(&fixture, ORDER(PUSH, .id = 1, .point = {20, 0}, .duration_us = 2000000));
    run_tick_ms(&fixture, 200);
    put_wall(fixture.scene, 1, (gw_rect){7, 0, 1, 1});
    run_tick_ms(&fixture, 200);
    assert_at(&fixture, 1, 4.5, 0.5);
    run_tick_ms(&fixture, 1000);
    assert_at(&fixture, 1, 6.996, 0.5);
    assert_events(&fixture, "");
}

static void test_order_given_during_a_push_waits_for_its_end(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(5, 0), 1);
    give_order(&fixture, ORDER(PUSH, .id = 1, .point = {-4, 0}, .duration_us = 400000));
    run_tick_ms(&fixture, 100);
    move_agent(&fixture, 1, get_centre(9, 0), nullptr);
    run_tick_ms(&fixture, 1300);
    assert_at(&fixture, 1, 2.5, 0.5);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_agent_arrives_exactly_and_once),
        scene_test(test_rounding_never_delays_an_arrival),
        scene_test(test_agent_that_is_there_already_arrives_without_moving),
        scene_test(test_speed_is_the_same_in_every_direction_and_heading_is_its_angle),
        scene_test(test_distance_left_at_a_waypoint_carries_on),
        scene_test(test_new_order_never_steps_back),
        scene_test(test_agent_steps_to_its_centre_if_the_next_point_is_out_of_line),
        scene_test(test_order_in_every_tick_does_not_change_speed),
        scene_test(test_agent_without_diagonals_keeps_to_rows_and_columns),
        scene_test(test_speed_changes_in_mid_segment_and_zero_halts_an_agent),
        scene_test(test_order_with_no_path_keeps_the_previous_order),
        scene_test(test_move_with_max_points_ends_at_the_head_of_its_path),
        scene_test(test_door_that_shuts_ahead_blocks_an_agent_once_and_it_still_takes_orders),
        scene_test(test_door_that_shuts_behind_changes_nothing),
        scene_test(test_cut_route_is_repaired_for_a_move_and_for_a_walk),
        scene_test(test_door_that_opens_and_shuts_within_a_tick_still_cuts_a_route),
        scene_test(test_door_that_shuts_only_for_an_instant_still_cuts_the_route_later),
        scene_test(test_agent_reports_each_time_it_is_trapped_and_snap_gets_it_out),
        scene_test(test_agent_can_be_placed_inside_an_obstacle),
        scene_test(test_push_slides_and_then_the_order_resumes),
        scene_test(test_push_stops_at_a_wall_even_one_raised_on_the_way),
        scene_test(test_order_given_during_a_push_waits_for_its_end),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
