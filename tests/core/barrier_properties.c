/// Barrier checks on random worlds, at every SIMD level, against the reference traversal.
#include "support/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_COUNT = 150, LEVEL_COUNT = GW_VECTORS_AVX512 };

static gw_segment choose_segment(test_world *world)
{
    gw_segment segment = {.from = world_choose_point(world)};
    segment.to = world_choose_point(world);
    float offset = (float)((random_below(&world->rng, 81) - 40) * world->settings.cell_size);
    switch (random_below(&world->rng, 5)) {
    case 0: // Along a diagonal, which from a centre meets every corner.
        segment.to = (gw_point){segment.from.x + offset, segment.from.y + fabsf(offset)};
        break;
    case 1:
        segment.to = (gw_point){segment.from.x + offset / 4, segment.from.y - 3 * offset / 4};
        break;
    default:
        break;
    }
    return segment;
}

static void check_batch(test_world *world, gw_search *const *searches)
{
    static reference expected_view;
    gw_barrier_options options = {.mover = world_choose_mover(world)};
    if (random_one_in(&world->rng, 4))
        options.max_range = (float)(30 * world->settings.cell_size);
    reference_init(&expected_view, world, options.mover);
    gw_segment segments[LINE_COUNT];
    uint8_t expected[LINE_COUNT];
    for (size_t i = 0; i < LINE_COUNT; i++) {
        segments[i] = choose_segment(world);
        expected[i] = (uint8_t)reference_check_barrier(
            &expected_view, segments[i], options.max_range > 0 ? options.max_range : INFINITY);
    }
    for (int level = 0; level < LEVEL_COUNT; level++) {
        uint8_t statuses[LINE_COUNT];
        size_t count = LINE_COUNT - (size_t)random_below(&world->rng, 30);
        assert_status(gw_barrier_check_many(searches[level], world->scene, segments, count,
                                            &options, statuses),
                      GW_OK);
        assert_memory_equal(statuses, expected, count);
        for (size_t i = 0; i < count; i++) {
            gw_segment reversed = {segments[i].to, segments[i].from};
            assert_int_equal(gw_barrier_check(searches[level], world->scene, reversed, &options),
                             expected[i]);
        }
    }
}

static int create_searches(void **state)
{
    static gw_search *searches[LEVEL_COUNT];
    *state = searches;
    for (int level = 0; level < LEVEL_COUNT; level++)
        if (gw_search_create(&(gw_search_def){.vectors = (gw_vectors)(level + 1)},
                             &searches[level]) != GW_OK)
            return -1;
    return 0;
}

static int destroy_searches(void **state)
{
    for (int level = 0; level < LEVEL_COUNT; level++)
        gw_search_destroy(((gw_search **)*state)[level]);
    return 0;
}

static void test_barriers_agree_with_the_reference_in_both_directions(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(300); seed++) {
        test_world *world = world_create_varied(seed);
        for (int round = 0; round < 5; round++) {
            check_batch(world, *state);
            assert_status(world_edit(world), GW_OK);
        }
        world_destroy(world);
    }
}

/// A line across the largest map that meets a corner exactly, or misses it by the smallest
/// possible distance.
static void test_longest_lines_are_exact(void **state)
{
    constexpr int WIDTH = GW_MAX_SIDE;
    enum { HEIGHT = 4, WALL_X = WIDTH / 2 };
    static uint8_t cells[HEIGHT][WIDTH];
    memset(cells, GW_FLOOR, sizeof cells);
    cells[1][WALL_X] = GW_WALL;
    gw_map *map;
    gw_map_def def = {.width = WIDTH, .height = HEIGHT, .cells = cells[0]};
    assert_status(gw_map_create(&def, &map), GW_OK);
    const float fraction = 1.0F / 256;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        for (int shift = -1; shift <= 1; shift++) {
            // With no shift it passes through (WALL_X, 2), the wall's corner.
            gw_segment line = {{0.5F, 2 - fraction},
                               {WIDTH - 0.5F + (float)shift * fraction, 2 + fraction}};
            assert_status(gw_barrier_check(((gw_search **)*state)[level], gw_map_scene(map), line,
                                           &(gw_barrier_options){}),
                          shift < 0 ? GW_CLEAR : GW_BLOCKED);
        }
    }
    gw_map_release(map);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_barriers_agree_with_the_reference_in_both_directions),
        cmocka_unit_test(test_longest_lines_are_exact),
    };
    return cmocka_run_group_tests(tests, create_searches, destroy_searches);
}
