/// Agents that take links.
#include "tick_fixture.h"

/// Two rooms, a link of cost 2 from cell 1 to cell 5, and agent 1 in cell 0 at speed 1.
static tick_fixture create_linked_rooms(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "...#....\n");
    gw_order link =
        ORDER(PUT_LINK, .id = 7, .point = get_centre(1, 0), .exit = get_centre(5, 0), .cost = 2);
    assert_status(give_order(&fixture, link), GW_OK);
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    return fixture;
}

static void test_agent_waits_at_the_entry_for_the_cost_and_appears_at_the_exit(void **state)
{
    tick_fixture fixture = create_linked_rooms(state);
    move_agent(&fixture, 1, get_centre(7, 0), nullptr);
    assert_int_equal(fixture.result.routes.point_count, 2);
    run_tick_ms(&fixture, 2990);
    assert_at(&fixture, 1, 1.5, 0.5);
    assert_events(&fixture, "");
    run_tick_ms(&fixture, 510);
    assert_events(&fixture, "1 TOOK_LINK");
    assert_int_equal(fixture.result.events.others[0], 7);
    assert_at(&fixture, 1, 6.0, 0.5);
    run_tick_ms(&fixture, 1500);
    assert_events(&fixture, "1 ARRIVED");
}

static void test_repeated_move_does_not_restart_the_wait(void **state)
{
    tick_fixture fixture = create_linked_rooms(state);
    for (int tick = 0; tick < 35; tick++) {
        move_agent(&fixture, 1, get_centre(7, 0), nullptr);
        run_tick_ms(&fixture, 100);
    }
    assert_at(&fixture, 1, 6.0, 0.5);
}

static void test_follower_takes_a_link_while_its_target_moves(void **state)
{
    tick_fixture fixture = create_linked_rooms(state);
    place_agent(&fixture, 2, get_centre(4, 0), 0.8F);
    move_agent(&fixture, 2, get_centre(7, 0), nullptr);
    follow_agent(&fixture, 1, 2, nullptr);
    run_tick_ms(&fixture, 6000);
    assert_events(&fixture, "1 TOOK_LINK, 2 ARRIVED, 1 ARRIVED");
}

static void test_removed_link_or_blocked_exit_blocks_a_waiting_agent(void **state)
{
    const gw_order edits[] = {ORDER(REMOVE_LINK, .id = 7),
                              ORDER(PUT_OBSTACLE, .area = &(gw_area){.rect = {5, 0, 1, 1}})};
    for (size_t i = 0; i < 2; i++) {
        tick_fixture fixture = create_linked_rooms(state);
        move_agent(&fixture, 1, get_centre(7, 0), nullptr);
        run_tick_ms(&fixture, 2000);
        give_order(&fixture, edits[i]);
        run_tick_ms(&fixture, 9000);
        assert_reasons(&fixture, "1 BLOCKED UNREACHABLE");
        assert_at(&fixture, 1, 1.5, 0.5);
    }
}

static void test_unrelated_edit_does_not_reroute_a_grid_aligned_path_over_a_link(void **state)
{
    tick_fixture fixture = create_linked_rooms(state);
    give_order(&fixture, ORDER(PUT_LINK, .id = 7, .point = {1.2F, 0.3F}, .exit = {5.9F, 0.1F}));
    move_agent(&fixture, 1, get_centre(6, 0), OPTIONS(.shape = GW_SHAPE_CORNERS));
    give_order(&fixture,
               ORDER(PUT_LINK, .id = 8, .point = get_centre(7, 0), .exit = get_centre(4, 0)));
    run_tick_ms(&fixture, 9000);
    assert_events(&fixture, "1 TOOK_LINK, 1 ARRIVED");
}

static void test_new_link_reroutes_a_mover(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "....................\n");
    place_agent(&fixture, 1, get_centre(1, 0), 1);
    move_agent(&fixture, 1, get_centre(19, 0), nullptr);
    give_order(&fixture,
               ORDER(PUT_LINK, .id = 1, .point = get_centre(0, 0), .exit = get_centre(19, 0)));
    run_tick_ms(&fixture, 1001);
    assert_events(&fixture, "1 REROUTED, 1 TOOK_LINK, 1 ARRIVED");
}

static void test_walk_detours_on_foot_beside_a_link(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, ".....\n"
                                                      ".....\n");
    give_order(&fixture,
               ORDER(PUT_LINK, .id = 1, .point = get_centre(1, 0), .exit = get_centre(3, 0)));
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    give_order(&fixture, ORDER(WALK, .id = 1, .points = &(gw_point){4.5F, 0.5F}, .point_count = 1));
    put_wall(fixture.scene, 1, (gw_rect){2, 0, 1, 1});
    run_tick_ms(&fixture, 2300);
    assert_events(&fixture, "1 REROUTED");
    assert_true(fixture.result.moved.y[0] > 1);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_agent_waits_at_the_entry_for_the_cost_and_appears_at_the_exit),
        scene_test(test_repeated_move_does_not_restart_the_wait),
        scene_test(test_follower_takes_a_link_while_its_target_moves),
        scene_test(test_removed_link_or_blocked_exit_blocks_a_waiting_agent),
        scene_test(test_unrelated_edit_does_not_reroute_a_grid_aligned_path_over_a_link),
        scene_test(test_new_link_reroutes_a_mover),
        scene_test(test_walk_detours_on_foot_beside_a_link),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
