/// Random orders for bodies of every kind among pillars: the invariants, and the golden hash.
#include "support/crowd_fixture.h"

/// Changes whenever the motion of bodies does. It must be the same for every compiler and CPU.
constexpr uint64_t GOLDEN_HASH = 0xdcfd58fd61b1a17c;

enum { SIDE = 48, SPACING = 4, BODY_COUNT = 100 };

/// Returns the centre of a square of 4 x 4 cells. Pillars stand only at the corners of those.
static gw_point get_free_point(int32_t index)
{
    int32_t row = index / (SIDE / SPACING);
    return (gw_point){(float)(index % (SIDE / SPACING) * SPACING) + 2.5F,
                      (float)(row * SPACING) + 2.5F};
}

static void populate_scene(crowd_fixture *crowd)
{
    test_rng *rng = &crowd->rng;
    for (int32_t i = 0; i < 40; i++) {
        int32_t x = random_below(rng, SIDE / SPACING) * SPACING;
        fill_wall(crowd, (gw_rect){x, random_below(rng, SIDE / SPACING) * SPACING, 1, 1});
    }
    for (int32_t i = 0; i < BODY_COUNT; i++) {
        body_settings settings = {};
        settings.radius = random_between(crowd, 0.2F, 0.5F);
        settings.speed = random_between(crowd, 1, 9);
        settings.mass = random_between(crowd, 0.5F, 4);
        settings.fixed = random_one_in(rng, 12);
        settings.groups = 1U << random_below(rng, 2);
        settings.collides = random_one_in(rng, 10) ? 1 : 3;
        if (random_one_in(rng, 15)) {
            settings.radius = 1.3F;
            settings.mover.size = 3;
        }
        add_body(crowd, get_free_point(i).x, get_free_point(i).y, settings);
    }
}

static void queue_random_order(crowd_fixture *crowd)
{
    test_rng *rng = &crowd->rng;
    uint32_t id = 3 + (uint32_t)random_below(rng, BODY_COUNT - 3);
    uint32_t target = (uint32_t)random_below(rng, 3);
    gw_point goal = get_free_point(50 + random_below(rng, 4));
    gw_point vector;
    vector.x = random_between(crowd, -5, 5);
    vector.y = random_between(crowd, -5, 5);
    const gw_order orders[] = {
        ORDER(MOVE, .id = target, .point = get_free_point(random_below(rng, BODY_COUNT))),
        ORDER(MOVE, .id = id, .point = goal),
        ORDER(MOVE, .id = id, .point = goal),
        ORDER(FOLLOW, .id = id, .target = target, .options = OPTIONS(.stop_range = 1)),
        ORDER(FOLLOW, .id = id, .target = target),
        ORDER(FOLLOW, .id = id, .target = target, .min_range = 3,
              .options = OPTIONS(.stop_range = 5)),
        ORDER(FLEE, .id = id, .target = target, .distance = 10),
        ORDER(STEER, .id = id, .point = vector),
        ORDER(PUSH, .id = id, .point = vector, .duration_us = 300000),
        ORDER(STOP, .id = id),
    };
    queue_order(crowd, orders[random_below(rng, sizeof orders / sizeof *orders)]);
}

static void run_simulation(crowd_fixture *crowd, int tick_count)
{
    populate_scene(crowd);
    for (int tick = 0; tick < tick_count; tick++) {
        queue_random_order(crowd);
        crowd->tick_us = 1000 * (1 + (uint32_t)random_below(&crowd->rng, 120));
        run_seconds(crowd, 0.001);
    }
}

static void test_bodies_stay_clear_of_each_other_and_of_walls(void **state)
{
    for (uint64_t seed = 2; seed <= 1 + get_seed_count(4); seed++)
        run_simulation(create_crowd(SIDE, SIDE, seed), 400);
}

static void assert_golden_hash(gw_vectors level)
{
    crowd_fixture *crowd = create_crowd(SIDE, SIDE, 1);
    gw_search_destroy(crowd->search);
    assert_status(gw_search_create(&(gw_search_def){.vectors = level}, &crowd->search), GW_OK);
    if (gw_search_vectors(crowd->search) != level)
        skip();
    run_simulation(crowd, 600);
    assert_int_equal(crowd->hash, GOLDEN_HASH);
}

static void test_golden_hash_with_portable_code(void **state)
{
    assert_golden_hash(GW_VECTORS_PORTABLE);
}

static void test_golden_hash_with_avx2(void **state)
{
    assert_golden_hash(GW_VECTORS_AVX2);
}

static void test_golden_hash_with_avx512(void **state)
{
    assert_golden_hash(GW_VECTORS_AVX512);
}

int main()
{
    const struct CMUnitTest tests[] = {
        crowd_test(test_bodies_stay_clear_of_each_other_and_of_walls),
        crowd_test(test_golden_hash_with_portable_code),
        crowd_test(test_golden_hash_with_avx2),
        crowd_test(test_golden_hash_with_avx512),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
