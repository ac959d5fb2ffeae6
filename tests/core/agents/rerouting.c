/// Paths follow the scene: an edit that opens a better way reroutes the agents that gain by it.
#include "tick_fixture.h"

static const char long_wall[] = ".....\n"
                                "..#..\n"
                                "..#..\n"
                                "..#..\n"
                                "..#..\n"
                                ".....\n";

static void test_mover_and_follower_take_a_door_that_opens(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, long_wall);
    put_wall(fixture.scene, 1, (gw_rect){2, 0, 1, 1});
    place_agent(&fixture, 9, get_centre(4, 0), 0);
    place_agent(&fixture, 1, get_centre(0, 0), 2);
    place_agent(&fixture, 2, get_centre(0, 0), 2);
    move_agent(&fixture, 1, get_centre(4, 0), nullptr);
    follow_agent(&fixture, 2, 9, OPTIONS(.stop_range = 1));
    run_tick_ms(&fixture, 100);
    assert_status(gw_scene_remove_obstacle(fixture.scene, 1), GW_OK);
    run_tick_ms(&fixture, 100);
    assert_reasons(&fixture, "1 REROUTED FOUND, 2 REROUTED FOUND");
    run_tick_ms(&fixture, 2000);
    assert_events(&fixture, "1 ARRIVED, 2 ARRIVED");
}

static void test_mover_takes_a_tunnel_that_is_dug(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, long_wall);
    place_agent(&fixture, 1, get_centre(1, 3), 1);
    move_agent(&fixture, 1, get_centre(3, 3), nullptr);
    give_order(&fixture,
               ORDER(SET_CELLS, .terrain = GW_FLOOR, .area = &(gw_area){.rect = {2, 3, 1, 1}}));
    run_tick_ms(&fixture, 2000);
    assert_events(&fixture, "1 REROUTED, 1 ARRIVED");
}

static void test_mover_takes_ground_that_becomes_cheaper(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, ".999.\n"
                                                      ".###.\n"
                                                      ".....\n");
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    move_agent(&fixture, 1, get_centre(4, 0), nullptr);
    give_order(&fixture,
               ORDER(SET_CELLS, .terrain = GW_FLOOR, .area = &(gw_area){.rect = {1, 0, 3, 1}}));
    run_tick_ms(&fixture, 4000);
    assert_events(&fixture, "1 REROUTED, 1 ARRIVED");
}

static void test_door_that_saves_nothing_changes_no_route(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, long_wall);
    put_wall(fixture.scene, 1, (gw_rect){2, 0, 1, 1});
    place_agent(&fixture, 1, get_centre(0, 3), 1);
    move_agent(&fixture, 1, get_centre(4, 3), nullptr);
    give_order(&fixture, ORDER(REMOVE_OBSTACLE, .id = 1));
    assert_int_equal(fixture.result.routes.count, 0);
    run_tick_ms(&fixture, 100);
    assert_events(&fixture, "");
}

static void test_partial_move_keeps_its_real_goal_until_it_ends(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "..........\n");
    put_wall(fixture.scene, 1, (gw_rect){5, 0, 1, 1});
    for (uint32_t id = 1; id <= 2; id++) {
        place_agent(&fixture, id, get_centre(0, 0), id == 1 ? 1 : 9);
        gw_order order =
            ORDER(MOVE, .id = id, .point = get_centre(9, 0), .options = OPTIONS(.partial = true));
        assert_status(give_order(&fixture, order), GW_PARTIAL);
    }
    run_tick_ms(&fixture, 1000);
    assert_reasons(&fixture, "2 ARRIVED PARTIAL");
    give_order(&fixture, ORDER(REMOVE_OBSTACLE, .id = 1));
    run_tick_ms(&fixture, 9000);
    assert_reasons(&fixture, "1 REROUTED FOUND, 1 ARRIVED FOUND");
    assert_at(&fixture, 1, 9.5, 0.5);
    assert_at(&fixture, 2, 4.5, 0.5);
}

static void test_loop_detours_around_a_door_only_while_it_is_shut(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, long_wall);
    place_agent(&fixture, 1, get_centre(0, 0), 1);
    gw_point ends[] = {get_centre(4, 0), get_centre(0, 0)};
    give_order(&fixture, ORDER(WALK, .id = 1, .points = ends, .point_count = 2, .loop = true));
    put_wall(fixture.scene, 1, (gw_rect){2, 0, 1, 1});
    run_tick_ms(&fixture, 6000);
    assert_events(&fixture, "1 REROUTED");
    assert_true(get_agent(fixture.scene, 1).position.y > 5);
    assert_status(gw_scene_remove_obstacle(fixture.scene, 1), GW_OK);
    run_tick_ms(&fixture, 30000);
    assert_events(&fixture, "1 REROUTED");
    for (int second = 0; second < 20; second++) {
        run_tick_ms(&fixture, 1000);
        assert_float_equal(fixture.result.moved.y[0], 0.5F, 0);
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_mover_and_follower_take_a_door_that_opens),
        scene_test(test_mover_takes_a_tunnel_that_is_dug),
        scene_test(test_mover_takes_ground_that_becomes_cheaper),
        scene_test(test_door_that_saves_nothing_changes_no_route),
        scene_test(test_partial_move_keeps_its_real_goal_until_it_ends),
        scene_test(test_loop_detours_around_a_door_only_while_it_is_shut),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
