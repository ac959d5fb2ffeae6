/// Many bodies at once: doors, corridors, a surrounded player and a shared goal.
#include "support/crowd_fixture.h"

static const uint32_t tick_durations_us[] = {50000, 16667, 200000};

static crowd_fixture *create_varied_crowd(int32_t width, int32_t height, uint64_t seed)
{
    crowd_fixture *crowd = create_crowd(width, height, seed);
    crowd->tick_us = tick_durations_us[seed % 3];
    return crowd;
}

/// Adds a block of `count` bodies in columns of five.
static void add_pack(crowd_fixture *crowd, gw_point corner, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i / 5;
        float x = corner.x + 1.2F * (float)column + random_between(crowd, 0, 0.3F);
        add_body(crowd, x, corner.y + 1.2F * (float)(i % 5) + random_between(crowd, 0, 0.3F),
                 (body_settings){});
    }
}

/// Adds a fixed player with id 0, and 30 monsters that follow it.
static void attack_player(crowd_fixture *crowd, gw_point player, gw_point pack)
{
    add_body(crowd, player.x, player.y, (body_settings){.fixed = true, .speed = 3});
    add_pack(crowd, pack, 30);
    for (uint32_t id = 1; id <= 30; id++)
        order_follow(crowd, id, 0, 1.5F);
}

static void assert_comes_to_rest(crowd_fixture *crowd, double seconds)
{
    run_seconds(crowd, seconds);
    double deadline = crowd->seconds;
    run_seconds(crowd, 2);
    assert_true(crowd->last_move_seconds <= deadline);
    assert_true(crowd->max_speed <= 1.51F * 4);
}

static void test_pack_surrounds_a_player_and_comes_to_rest(void **state)
{
    for (uint64_t seed = 1; seed <= get_seed_count(6); seed++) {
        crowd_fixture *crowd = create_varied_crowd(40, 40, seed);
        gw_point player = {25, random_between(crowd, 18, 23)};
        attack_player(crowd, player, (gw_point){5, 18});
        assert_comes_to_rest(crowd, 13);
        uint32_t attacker_count = count_in_state(crowd, GW_ACTIVITY_IN_RANGE);
        assert_in_range(attacker_count, 8, 12);
        assert_int_equal(count_in_state(crowd, GW_ACTIVITY_WAITING_FOR_OTHERS),
                         30 - attacker_count);
        assert_true(get_distance(crowd, 0, player) == 0);
    }
}

static void test_pack_surrounds_a_player_who_stops_running(void **state)
{
    for (uint64_t seed = 1; seed <= get_seed_count(3); seed++) {
        crowd_fixture *crowd = create_varied_crowd(60, 30, seed);
        build_passage(crowd, (gw_rect){30, 14, 6, 3});
        attack_player(crowd, (gw_point){16, 15}, (gw_point){3, 10});
        order_move(crowd, 0, 50, random_between(crowd, 12, 22));
        assert_comes_to_rest(crowd, 23);
        assert_in_range(count_in_state(crowd, GW_ACTIVITY_IN_RANGE), 8, 12);
    }
}

static void test_waiting_monsters_replace_attackers_that_die(void **state)
{
    for (uint64_t seed = 1; seed <= get_seed_count(3); seed++) {
        crowd_fixture *crowd = create_varied_crowd(40, 40, seed);
        attack_player(crowd, (gw_point){20, 20}, (gw_point){5, 18});
        for (uint32_t kill_count = 0; kill_count < 24; kill_count++) {
            run_seconds(crowd, kill_count ? 1 : 12);
            uint32_t id = 1 + (uint32_t)random_below(&crowd->rng, 30);
            while (!crowd->bodies[id].is_present ||
                   get_agent(crowd->scene, id).state != GW_ACTIVITY_IN_RANGE) {
                assert_true(count_in_state(crowd, GW_ACTIVITY_IN_RANGE) >= 4);
                id = id % 30 + 1;
            }
            queue_order(crowd, ORDER(REMOVE, .id = id));
        }
        assert_comes_to_rest(crowd, 4);
        assert_int_equal(count_in_state(crowd, GW_ACTIVITY_IN_RANGE), 6);
    }
}

static void test_player_holds_a_corridor_and_the_queue_follows_when_it_retreats(void **state)
{
    for (uint64_t seed = 1; seed <= get_seed_count(6); seed++) {
        crowd_fixture *crowd = create_varied_crowd(70, 15, seed);
        build_passage(crowd, (gw_rect){15, 7, 12, 1});
        attack_player(crowd, (gw_point){22.5F, 7.5F}, (gw_point){2, 4});
        assert_comes_to_rest(crowd, 12);
        assert_int_equal(count_in_state(crowd, GW_ACTIVITY_IN_RANGE), 1);
        for (uint32_t id = 1; id <= 30; id++)
            assert_true(crowd->bodies[id].position.x < 22.5F);
        order_move(crowd, 0, 55, 7.5F);
        run_seconds(crowd, 30);
        for (uint32_t id = 1; id <= 30; id++)
            assert_true(crowd->bodies[id].position.x > 45);
    }
}

static void test_bodies_sent_to_one_point_settle_around_it(void **state)
{
    for (uint64_t seed = 1; seed <= get_seed_count(3); seed++) {
        crowd_fixture *crowd = create_varied_crowd(50, 40, seed);
        add_pack(crowd, (gw_point){3, 14}, 50);
        add_pack(crowd, (gw_point){3, 20}, 50);
        for (uint32_t id = 0; id < 100; id++)
            order_move(crowd, id, 35, 20);
        assert_comes_to_rest(crowd, 15);
        for (uint32_t id = 0; id < 100; id++) {
            assert_int_equal(crowd->bodies[id].arrival_count, 1);
            assert_true(get_distance(crowd, id, (gw_point){35, 20}) < 8.5F);
        }
    }
}

static void test_opposing_packs_pass_in_a_passage_of_any_width(void **state)
{
    for (uint64_t seed = 1; seed <= get_seed_count(9); seed++) {
        crowd_fixture *crowd = create_varied_crowd(60, 15, seed);
        build_passage(
            crowd, (gw_rect){27, 6, 1 + random_below(&crowd->rng, 6), 1 + (int32_t)(seed / 3 % 3)});
        add_pack(crowd, (gw_point){15, 4}, 15);
        add_pack(crowd, (gw_point){40, 4}, 15);
        for (uint32_t id = 0; id < 30; id++) {
            gw_point start = crowd->bodies[id].position;
            order_move(crowd, id, start.x + (id < 15 ? 35.0F : -35.0F), start.y);
        }
        run_until_all_arrive(crowd, 60);
        for (uint32_t id = 0; id < 30; id++)
            assert_true(id < 15 ? crowd->bodies[id].position.x > 45
                                : crowd->bodies[id].position.x < 15);
    }
}

static void test_boss_walks_through_idle_monsters_without_slowing(void **state)
{
    crowd_fixture *crowd = create_crowd(50, 21, 1);
    build_passage(crowd, (gw_rect){30, 9, 4, 3});
    add_body(crowd, 5, 10.5F,
             (body_settings){.radius = 1.4F, .speed = 3, .mass = 20, .mover.size = 3});
    add_pack(crowd, (gw_point){12, 8}, 40);
    order_move(crowd, 0, 44, 10.5F);
    run_seconds(crowd, 39.0 / 3 + 0.5);
    assert_true(get_distance(crowd, 0, (gw_point){44, 10.5F}) == 0);
}

int main()
{
    const struct CMUnitTest tests[] = {
        crowd_test(test_pack_surrounds_a_player_and_comes_to_rest),
        crowd_test(test_pack_surrounds_a_player_who_stops_running),
        crowd_test(test_waiting_monsters_replace_attackers_that_die),
        crowd_test(test_player_holds_a_corridor_and_the_queue_follows_when_it_retreats),
        crowd_test(test_bodies_sent_to_one_point_settle_around_it),
        crowd_test(test_opposing_packs_pass_in_a_passage_of_any_width),
        crowd_test(test_boss_walks_through_idle_monsters_without_slowing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
