/// Paths on indexed maps, through the public API, for each cost table and diagonal rule.
#include "support/indexed_world.h"

#include "support/path_oracle.h"

#include <math.h>

static gw_point pick_floor_point(test_world *source)
{
    gw_cell cell = pick_floor_cell(source);
    return (gw_point){(float)cell.x + 0.5F, (float)cell.y + 0.5F};
}

static gw_diagonals get_diagonals(uint64_t seed)
{
    return (gw_diagonals)(seed % GW_DIAGONALS_COUNT);
}

/// One flood checks the paths to many cells, which rare errors in an index need.
static void assert_paths_from_one_start(gw_search *search, test_world *source, gw_mover mover)
{
    static reference model;
    static double costs[WORLD_MAX_CELLS];
    reference_init(&model, source, mover);
    gw_cell start = pick_floor_cell(source);
    if (reference_get_cost(&model, start) == 0)
        return;
    reference_run_dijkstra(&model, start, costs);
    for (int32_t i = random_below(&source->rng, 7); i < source->width * source->height; i += 7) {
        gw_cell goal = {i % source->width, i / source->width};
        gw_segment ends = {reference_get_centre(&model, start), reference_get_centre(&model, goal)};
        gw_path path;
        gw_status status =
            gw_path_find(search, source->scene, ends, &(gw_path_options){.mover = mover}, &path);
        assert_int_equal(status == GW_FOUND, isfinite(costs[i]) != 0);
        if (status == GW_FOUND && fabs(path.cost - costs[i]) > 1e-3)
            fail_msg("cost is %f, expected %f", path.cost, costs[i]);
        for (uint32_t j = 1; j < path.count; j++) {
            gw_point from = path.points[j - 1];
            gw_point to = path.points[j];
            assert_true(reference_line_is_clear(&model, from, to));
            assert_true(mover.diagonals != GW_DIAGONALS_NONE || from.x == to.x || from.y == to.y);
        }
    }
}

static void put_random_obstacle(test_world *source, uint32_t id)
{
    gw_cell cell = pick_floor_cell(source);
    gw_rect rect = {cell.x, cell.y, cell.x + 3 <= source->width ? 3 : 1, 1};
    gw_obstacle obstacle = {.id = id, .cover = GW_WALL, .area.rect = rect};
    assert_status(gw_scene_put_obstacle(source->scene, &obstacle), GW_OK);
    for (int32_t x = rect.x; x < rect.x + rect.width; x++)
        source->covers[id][rect.y * source->width + x] = GW_WALL;
}

static void test_subgoal_graph_is_exact_for_each_diagonal_rule(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(48); seed++) {
        gw_mover mover = {.diagonals = get_diagonals(seed)};
        test_world *source = create_indexed_world(seed, COSTS_UNIFORM, mover.diagonals);
        for (int round = 0; round < 3; round++)
            assert_paths_from_one_start(*state, source, mover);
        for (uint32_t id = 0; id < WORLD_OBSTACLES; id++)
            put_random_obstacle(source, id);
        assert_paths_from_one_start(*state, source, mover);
        world_destroy(source);
    }
}

static void assert_random_query(gw_search *search, test_world *source, gw_diagonals diagonals)
{
    test_rng *rng = &source->rng;
    gw_segment ends = {.from = pick_floor_point(source)};
    ends.to = random_one_in(rng, 4) ? world_choose_point(source) : pick_floor_point(source);
    gw_cell avoided = pick_floor_cell(source);
    gw_path_options options = {.mover.diagonals = diagonals, .avoid = &avoided};
    options.shape = (gw_shape)random_below(rng, 4);
    options.partial = random_one_in(rng, 3);
    options.stop_range = random_one_in(rng, 2) ? (float)random_below(rng, 40) / 4 : 0;
    options.need_sight = random_one_in(rng, 5);
    options.max_cost = random_one_in(rng, 8) ? (float)random_below(rng, 150) : 0;
    options.avoid_count = random_one_in(rng, 6);
    gw_path path;
    gw_status status = gw_path_find(search, source->scene, ends, &options, &path);
    assert_correct_path(source, ends, &options, status, &path);
}

static void test_every_option_is_exact_through_obstacles_and_edits(void **state)
{
    for (uint64_t seed = 0; seed < get_seed_count(48); seed++) {
        cost_table costs = (cost_table)(seed / GW_DIAGONALS_COUNT % COST_TABLE_COUNT);
        test_world *source = create_indexed_world(seed, costs, get_diagonals(seed));
        for (uint32_t round = 0; round < 24; round++) {
            if (round >= 6 && round < 6 + WORLD_OBSTACLES)
                put_random_obstacle(source, round - 6);
            else if (round >= 18)
                assert_status(world_edit(source), GW_OK);
            assert_random_query(*state, source, get_diagonals(seed));
        }
        world_destroy(source);
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_subgoal_graph_is_exact_for_each_diagonal_rule),
        cmocka_unit_test(test_every_option_is_exact_through_obstacles_and_edits),
    };
    return cmocka_run_group_tests(tests, create_search_fixture, destroy_search_fixture);
}
