/// One or two bodies: each setting, each order, walls and limits.
#include "support/crowd_fixture.h"

#include <math.h>

#define assert_body_at(crowd, id, x, y) assert_near((crowd)->bodies[id].position, x, y)

static void test_lone_body_keeps_its_speed_and_arrives_exactly_at_any_tick_duration(void **state)
{
    const uint32_t durations_us[] = {500, 16000, 50000, 2000000};
    for (size_t i = 0; i < sizeof durations_us / sizeof *durations_us; i++) {
        crowd_fixture *crowd = create_crowd(20, 20, 1);
        crowd->tick_us = durations_us[i];
        order_move(crowd, add_body(crowd, 2, 2, (body_settings){.speed = 2.5F}), 8, 10);
        run_seconds(crowd, 2);
        assert_body_at(crowd, 0, 5, 6);
        assert_float_equal(get_agent(crowd->scene, 0).heading, atan2f(4, 3), 1e-5F);
        run_until_all_arrive(crowd, 4.1);
        assert_true(get_distance(crowd, 0, (gw_point){8, 10}) == 0);
    }
}

static void test_head_on_bodies_sidestep_before_they_touch_and_the_lighter_more(void **state)
{
    crowd_fixture *crowd = create_crowd(20, 10, 1);
    order_move(crowd, add_body(crowd, 2, 5, (body_settings){.mass = 5}), 18, 5);
    order_move(crowd, add_body(crowd, 18, 5, (body_settings){}), 2, 5);
    run_seconds(crowd, 1.85);
    assert_true(get_distance(crowd, 0, crowd->bodies[1].position) > 1);
    assert_true(fabsf(crowd->bodies[1].position.y - 5) > 0.05F);
    assert_true(fabsf(crowd->bodies[1].position.y - 5) >
                3 * fabsf(crowd->bodies[0].position.y - 5));
    run_until_all_arrive(crowd, 4.4);
}

static void test_bodies_interact_only_if_each_collides_with_the_other(void **state)
{
    crowd_fixture *crowd = create_crowd(10, 3, 1);
    add_body(crowd, 5, 1.5F, (body_settings){.groups = 2});
    order_move(crowd, add_body(crowd, 1, 1.5F, (body_settings){.collides = 1}), 9, 1.5F);
    run_seconds(crowd, 1);
    assert_body_at(crowd, 0, 5, 1.5);
    assert_body_at(crowd, 1, 5, 1.5);
}

static void test_fixed_body_keeps_its_course_through_idle_ones(void **state)
{
    crowd_fixture *crowd = create_crowd(20, 10, 1);
    order_move(crowd, add_body(crowd, 2, 5, (body_settings){.fixed = true}), 18, 5);
    for (int i = 0; i < 5; i++)
        add_body(crowd, 5 + 2 * (float)i, 4.8F + 0.1F * (float)i,
                 (body_settings){.speed = 1, .mass = 100});
    run_seconds(crowd, 3.5);
    assert_body_at(crowd, 0, 16, 5);
}

static void test_idle_body_makes_way_in_a_corridor(void **state)
{
    crowd_fixture *crowd = create_crowd(20, 5, 1);
    build_passage(crowd, (gw_rect){5, 2, 5, 1});
    order_move(crowd, add_body(crowd, 2, 2.5F, (body_settings){}), 18, 2.5F);
    add_body(crowd, 7, 2.5F, (body_settings){});
    run_seconds(crowd, 6);
    assert_body_at(crowd, 0, 18, 2.5);
}

static void test_move_ends_against_the_body_on_its_goal(void **state)
{
    for (int is_fixed = 0; is_fixed < 2; is_fixed++) {
        crowd_fixture *crowd = create_crowd(20, 10, 1);
        add_body(crowd, 10, 5, (body_settings){.fixed = is_fixed});
        order_move(crowd, add_body(crowd, 2, 5, (body_settings){}), 10.1F, 5);
        run_seconds(crowd, 2.2);
        assert_int_equal(crowd->bodies[1].arrival_count, 1);
        assert_body_at(crowd, 0, 10, 5);
        assert_float_equal(get_distance(crowd, 1, (gw_point){10, 5}), 0.8F, 0.05F);
    }
}

static void test_blocked_mover_waits_and_resumes_when_the_blocker_goes(void **state)
{
    crowd_fixture *crowd = create_crowd(20, 1, 1);
    order_move(crowd, add_body(crowd, 2, 0.5F, (body_settings){}), 18, 0.5F);
    add_body(crowd, 10, 0.5F, (body_settings){.fixed = true});
    run_seconds(crowd, 10);
    assert_true(crowd->last_move_seconds < 5);
    assert_int_equal(get_agent(crowd->scene, 0).state, GW_ACTIVITY_WAITING_FOR_OTHERS);
    queue_order(crowd, ORDER(REMOVE, .id = 1));
    run_seconds(crowd, 3);
    assert_body_at(crowd, 0, 18, 0.5);
}

static void test_bodies_that_cannot_pass_in_a_dead_end_come_to_rest(void **state)
{
    // The second body is idle or walks the other way, and the two are fixed or not.
    for (int variant = 0; variant < 4; variant++) {
        crowd_fixture *crowd = create_crowd(30, 1, 1);
        body_settings settings = {.fixed = variant & 1};
        order_move(crowd, add_body(crowd, 2, 0.5F, settings), 29.5F, 0.5F);
        for (int i = 0; i < 4; i++)
            add_body(crowd, 20 + (float)i, 0.45F + 0.03F * (float)i, settings);
        if (variant & 2)
            order_move(crowd, 1, 0.5F, 0.5F);
        run_seconds(crowd, 40);
        assert_true(crowd->last_move_seconds < 30);
        assert_int_equal(count_in_state(crowd, GW_ACTIVITY_MOVING), 0);
    }
}

static void test_fast_body_does_not_tunnel(void **state)
{
    const gw_order orders[] = {ORDER(MOVE, .point = {58, 0.5F}), ORDER(STEER, .point = {300, 0}),
                               ORDER(PUSH, .point = {50, 0}, .duration_us = 1000)};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        crowd_fixture *crowd = create_crowd(60, 1, 1);
        add_body(crowd, 2, 0.5F, (body_settings){.speed = 300});
        add_body(crowd, 30, 0.5F, (body_settings){.fixed = true});
        queue_order(crowd, orders[i]);
        run_seconds(crowd, 1);
        assert_in_range(crowd->bodies[0].position.x, 24, 29);
    }
}

static void test_body_keeps_its_radius_from_walls_up_to_half_its_size(void **state)
{
    crowd_fixture *crowd = create_crowd(20, 10, 1);
    build_passage(crowd, (gw_rect){8, 4, 3, 1});
    order_move(crowd, add_body(crowd, 2, 2, (body_settings){.radius = 0.3F}), 0.01F, 0.01F);
    order_move(crowd, add_body(crowd, 2, 8, (body_settings){.radius = 0.9F}), 19.9F, 8);
    run_until_all_arrive(crowd, 6);
    assert_body_at(crowd, 0, 0.3, 0.3);
    assert_body_at(crowd, 1, 19.5, 8);
}

static void test_new_wall_pushes_a_sleeping_body_clear(void **state)
{
    crowd_fixture *crowd = create_crowd(64, 64, 1);
    add_body(crowd, 31.9F, 5.5F, (body_settings){});
    run_seconds(crowd, 1);
    put_wall(crowd->scene, 1, (gw_rect){32, 5, 1, 1});
    run_seconds(crowd, 1);
    assert_body_at(crowd, 0, 31.6, 5.5);
}

static void test_body_passes_a_diagonal_seam_if_its_mover_may(void **state)
{
    crowd_fixture *crowd = create_crowd(8, 8, 1);
    for (int32_t x = 0; x < 8; x++)
        fill_wall(crowd, (gw_rect){x, 7 - x, 1, 1});
    order_move(crowd,
               add_body(crowd, 1, 2, (body_settings){.mover.diagonals = GW_DIAGONALS_ALWAYS}), 7,
               6);
    run_until_all_arrive(crowd, 3);
    assert_body_at(crowd, 0, 7, 6);
}

static void test_body_steers_along_a_wall_is_pushed_patrols_and_takes_a_link(void **state)
{
    crowd_fixture *crowd = create_crowd(20, 10, 1);
    fill_wall(crowd, (gw_rect){10, 0, 1, 10});
    add_body(crowd, 9, 1, (body_settings){});
    queue_order(crowd, ORDER(STEER, .point = {2, 2}));
    run_seconds(crowd, 2);
    assert_body_at(crowd, 0, 9.6, 5);
    queue_order(crowd, ORDER(STOP));
    queue_order(crowd, ORDER(PUSH, .point = {-3.6F, 0}, .duration_us = 400000));
    run_seconds(crowd, 0.2);
    assert_body_at(crowd, 0, 7.8, 5);
    run_seconds(crowd, 1);
    const gw_point patrol[] = {{2, 5}, {6, 5}};
    queue_order(crowd, ORDER(WALK, .points = patrol, .point_count = 2, .loop = true));
    run_seconds(crowd, 4.5);
    assert_body_at(crowd, 0, 4, 5);
    queue_order(crowd,
                ORDER(PUT_LINK, .id = 1, .point = {4.5F, 1.5F}, .exit = {15.5F, 1.5F}, .cost = 2));
    order_move(crowd, 0, 18, 8);
    run_until_all_arrive(crowd, 12);
    assert_body_at(crowd, 0, 18, 8);
}

static void test_bodies_placed_on_one_point_separate(void **state)
{
    crowd_fixture *crowd = create_crowd(40, 40, 1);
    for (int i = 0; i < 100; i++)
        add_body(crowd, 20, 20, (body_settings){});
    crowd->allows_overlap = true;
    run_seconds(crowd, 6);
    assert_true(crowd->last_move_seconds < 5);
    for (uint32_t id = 0; id < 100; id++)
        for (uint32_t other = 0; other < id; other++)
            assert_true(get_distance(crowd, id, crowd->bodies[other].position) > 0.72F);
}

static void test_invalid_radius_or_mass_is_rejected_and_adds_no_agent(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, "..\n");
    const struct {
        float radius, mass;
        gw_status expected;
    } cases[] = {{NAN, 1, GW_NOT_FINITE},
                 {-1, 1, GW_NEGATIVE},
                 {GW_MAX_BODY_RADIUS + 1, 1, GW_BAD_RADIUS},
                 {1, 0, GW_BAD_MASS},
                 {1, 1e10F, GW_BAD_MASS}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_status(give_order(&fixture, ORDER(PLACE, .point = {1, 0.5F}, .has_radius = true,
                                                 .radius = cases[i].radius, .has_mass = true,
                                                 .mass = cases[i].mass)),
                      cases[i].expected);
    assert_int_equal(gw_scene_agent_count(fixture.scene), 0);
}

int main()
{
    const struct CMUnitTest tests[] = {
        crowd_test(test_lone_body_keeps_its_speed_and_arrives_exactly_at_any_tick_duration),
        crowd_test(test_head_on_bodies_sidestep_before_they_touch_and_the_lighter_more),
        crowd_test(test_bodies_interact_only_if_each_collides_with_the_other),
        crowd_test(test_fixed_body_keeps_its_course_through_idle_ones),
        crowd_test(test_idle_body_makes_way_in_a_corridor),
        crowd_test(test_move_ends_against_the_body_on_its_goal),
        crowd_test(test_blocked_mover_waits_and_resumes_when_the_blocker_goes),
        crowd_test(test_bodies_that_cannot_pass_in_a_dead_end_come_to_rest),
        crowd_test(test_fast_body_does_not_tunnel),
        crowd_test(test_body_keeps_its_radius_from_walls_up_to_half_its_size),
        crowd_test(test_new_wall_pushes_a_sleeping_body_clear),
        crowd_test(test_body_passes_a_diagonal_seam_if_its_mover_may),
        crowd_test(test_body_steers_along_a_wall_is_pushed_patrols_and_takes_a_link),
        crowd_test(test_bodies_placed_on_one_point_separate),
        scene_test(test_invalid_radius_or_mass_is_rejected_and_adds_no_agent),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
