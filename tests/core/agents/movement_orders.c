/// Kiting, leashes, fleeing, steering and loops.
#include "tick_fixture.h"

#include <math.h>

static const char corridor[] = "....................\n";

static void test_follower_backs_away_to_its_min_range(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(5, 0), 4);
    place_agent(&fixture, 2, get_centre(0, 0), 2);
    gw_order kite =
        ORDER(FOLLOW, .id = 1, .target = 2, .min_range = 3, .options = OPTIONS(.stop_range = 2));
    assert_status(give_order(&fixture, kite), GW_BAD_RANGE);
    kite.options = OPTIONS(.stop_range = 6);
    assert_status(give_order(&fixture, kite), GW_OK);
    move_agent(&fixture, 2, get_centre(10, 0), nullptr);
    run_tick_ms(&fixture, 1000);
    assert_at(&fixture, 1, 5.5, 0.5);
    run_tick_ms(&fixture, 2000);
    assert_at(&fixture, 1, 9.5, 0.5);
    assert_events(&fixture, "");
}

static void test_kiting_follower_slides_along_a_wall_without_zigzag(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "....................\n"
                                                      "....................\n"
                                                      "....................\n");
    place_agent(&fixture, 1, (gw_point){4, 0.01F}, 4);
    place_agent(&fixture, 2, get_centre(0, 2), 3);
    give_order(&fixture, ORDER(FOLLOW, .id = 1, .target = 2, .min_range = 4.3F));
    move_agent(&fixture, 2, get_centre(14, 2), nullptr);
    for (int tick = 0; tick < 60; tick++) {
        run_tick_ms(&fixture, 50);
        assert_float_equal(get_agent(fixture.scene, 1).position.y, 0.01F, 0.01F);
    }
    assert_at(&fixture, 1, 13.0, 0.007);
}

static void test_leash_ends_a_chase_at_its_exact_length(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(0, 0), 7);
    place_agent(&fixture, 2, get_centre(19, 0), 0);
    give_order(&fixture, ORDER(FOLLOW, .id = 1, .target = 2, .leash = 4.3F));
    run_tick_ms(&fixture, 2000);
    assert_reasons(&fixture, "1 BLOCKED TOO_FAR");
    assert_at(&fixture, 1, 4.8, 0.5);
    assert_int_equal(get_agent(fixture.scene, 1).order_count, 0);
}

static void test_agent_flees_around_a_corner(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "...\n##.\n##.\n##.\n##.\n##.\n##.\n##.\n");
    place_agent(&fixture, 1, get_centre(1, 0), 4);
    place_agent(&fixture, 2, get_centre(0, 0), 0);
    give_order(&fixture, ORDER(FLEE, .id = 1, .target = 2, .distance = 5));
    run_tick_ms(&fixture, 3000);
    assert_reasons(&fixture, "1 ARRIVED FOUND");
    gw_agent agent = get_agent(fixture.scene, 1);
    assert_float_equal(hypotf(agent.position.x - 0.5F, agent.position.y - 0.5F), 5.1F, 0.12F);
    assert_int_equal(agent.state, GW_ACTIVITY_IDLE);
}

static void test_cornered_agent_goes_as_far_as_it_can_and_reports_blocked(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(17, 0), 4);
    place_agent(&fixture, 2, get_centre(15, 0), 0);
    give_order(&fixture, ORDER(FLEE, .id = 1, .target = 2, .distance = 8));
    run_tick_ms(&fixture, 9000);
    assert_reasons(&fixture, "1 BLOCKED UNREACHABLE");
    assert_at(&fixture, 1, 19.5, 0.5);
}

static void test_steered_agent_slides_along_a_wall_and_rests_in_the_corner(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "...\n...\n...\n...\n");
    place_agent(&fixture, 1, get_centre(2, 0), 1);
    give_order(&fixture, ORDER(STEER, .id = 1, .point = {3, 2}));
    run_tick_ms(&fixture, 1000);
    assert_at(&fixture, 1, 2.996, 2.5);
    run_tick_ms(&fixture, 1000);
    assert_at(&fixture, 1, 2.996, 3.996);
    run_tick_ms(&fixture, 1000);
    assert_int_equal(fixture.result.moved.count, 0);
}

static void test_steering_resumes_after_a_push_and_after_being_trapped(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    place_agent(&fixture, 1, get_centre(5, 0), 1);
    give_order(&fixture, ORDER(STEER, .id = 1, .point = {2, 0}));
    give_order(&fixture, ORDER(PUSH, .id = 1, .point = {-3, 0}, .duration_us = 500000));
    run_tick_ms(&fixture, 1500);
    assert_at(&fixture, 1, 4.5, 0.5);
    put_wall(fixture.scene, 1, (gw_rect){4, 0, 1, 1});
    run_tick_ms(&fixture, 1000);
    assert_reasons(&fixture, "1 BLOCKED START_BLOCKED");
    give_order(&fixture, ORDER(REMOVE_OBSTACLE, .id = 1));
    run_tick_ms(&fixture, 1000);
    assert_at(&fixture, 1, 6.5, 0.5);
}

static void test_loop_repeats_without_arriving(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, corridor);
    gw_point ends[] = {get_centre(6, 0), get_centre(2, 0)};
    for (uint32_t id = 1; id <= 2; id++) {
        place_agent(&fixture, id, get_centre(0, 0), id == 1 ? 1 : 3e38F);
        give_order(&fixture, ORDER(WALK, .id = id, .points = ends, .point_count = 2, .loop = true));
    }
    run_tick_ms(&fixture, 6000 + 5 * 8000 + 1000);
    assert_at(&fixture, 1, 5.5, 0.5);
    assert_events(&fixture, "");
    assert_true(get_agent(fixture.scene, 1).orders[0].loop);
}

static void test_loop_whose_closing_segment_is_blocked_is_rejected(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "...\n"
                                                      "##.\n");
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    gw_point points[] = {get_centre(0, 0), get_centre(2, 0), get_centre(2, 1)};
    gw_order loop = ORDER(WALK, .id = 1, .points = points, .point_count = 3, .loop = true);
    assert_status(give_order(&fixture, loop), GW_BLOCKED);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_follower_backs_away_to_its_min_range),
        scene_test(test_kiting_follower_slides_along_a_wall_without_zigzag),
        scene_test(test_leash_ends_a_chase_at_its_exact_length),
        scene_test(test_agent_flees_around_a_corner),
        scene_test(test_cornered_agent_goes_as_far_as_it_can_and_reports_blocked),
        scene_test(test_steered_agent_slides_along_a_wall_and_rests_in_the_corner),
        scene_test(test_steering_resumes_after_a_push_and_after_being_trapped),
        scene_test(test_loop_repeats_without_arriving),
        scene_test(test_loop_whose_closing_segment_is_blocked_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
