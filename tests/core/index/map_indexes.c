/// Which indexes a map builds, and that queries use them.
#include "support/indexed_world.h"

#include "base/search.h"
#include "terrain/map.h"

constexpr int32_t SIDE = 384;
constexpr int32_t CELL_COUNT = SIDE * SIDE;
constexpr uint8_t MUD = GW_FIRST_COSTLY;

static uint8_t cells[CELL_COUNT];

/// Floor, on which `percent` of the cells are `terrain`, except near two opposite corners.
static gw_map_def draw_noise(int32_t side, uint8_t terrain, int32_t percent)
{
    test_rng rng = {1};
    for (int32_t i = 0; i < side * side; i++) {
        int32_t diagonal = i % side + i / side;
        bool is_near_corner = diagonal < 8 || diagonal > 2 * side - 10;
        cells[i] = random_below(&rng, 100) < percent && !is_near_corner ? terrain : GW_FLOOR;
    }
    return (gw_map_def){.width = side, .height = side, .cells = cells, .settings.costs[MUD] = 3};
}

static gw_map *create_map(const gw_map_def *def)
{
    gw_map *map;
    assert_status(gw_map_create(def, &map), GW_OK);
    return map;
}

static void assert_strict_index(const gw_map_def *def, bool is_tree)
{
    gw_map *map = create_map(def);
    const gw_layer *layer = gw_map_get_layer(map, 1, false);
    assert_int_equal(layer->separator_trees[GW_DIAGONALS_STRICT] != nullptr, is_tree);
    assert_int_equal(layer->subgoal_indexes[GW_DIAGONALS_STRICT] != nullptr, !is_tree);
    assert_true(gw_map_describe(map)->indexed);
    gw_map_release(map);
}

static void test_layer_gets_one_index(void **state)
{
    gw_map_def def = draw_noise(64, GW_WALL, 5); // Its table has a cost that no cell uses.
    assert_strict_index(&def, false);
    def = draw_noise(64, MUD, 5);
    assert_strict_index(&def, true);
    def = draw_noise(SIDE, GW_WALL, 25); // Too many corners.
    assert_strict_index(&def, true);
}

static void test_description_lists_indexed_movers(void **state)
{
    gw_map_def def = draw_noise(32, MUD, 20);
    def.settings.index_walkers = 1 << 2;
    def.settings.index_flyers = 1 << 1;
    def.settings.index_diagonals = 1 << GW_DIAGONALS_ALWAYS;
    for (int index_off = 0; index_off < 2; index_off++) {
        def.settings.index_off = index_off;
        gw_map *map = create_map(&def);
        for (int rule = 0; rule < GW_DIAGONALS_COUNT; rule++) {
            bool is_indexed =
                !index_off && (rule == GW_DIAGONALS_STRICT || rule == GW_DIAGONALS_ALWAYS);
            assert_int_equal(gw_map_describe(map)->indexed_walkers[rule], is_indexed ? 0b101 : 0);
            assert_int_equal(gw_map_describe(map)->indexed_flyers[rule], is_indexed ? 0b010 : 0);
        }
        gw_map_release(map);
    }
}

static void test_unknown_diagonal_rule_is_rejected(void **state)
{
    gw_map_def def = draw_noise(16, GW_WALL, 0);
    def.settings.index_diagonals = 1 << GW_DIAGONALS_COUNT;
    gw_map *map;
    assert_status(gw_map_create(&def, &map), GW_BAD_ENUM);
    assert_null(map);
}

static void test_map_over_the_limits_loads_without_an_index(void **state)
{
    constexpr int32_t LARGE_SIDE = 1500;
    uint8_t *terrain = malloc((size_t)LARGE_SIDE * LARGE_SIDE);
    assert_non_null(terrain);
    memset(terrain, MUD, (size_t)LARGE_SIDE * LARGE_SIDE);
    gw_map_def def = {LARGE_SIDE, LARGE_SIDE, terrain, {.costs[MUD] = 0.5F}, {}};
    gw_map *map = create_map(&def);
    assert_false(gw_map_describe(map)->indexed);
    gw_path path;
    gw_segment ends = {{0.5F, 0.5F}, {100.5F, 0.5F}};
    assert_status(gw_path_find(*state, gw_map_scene(map), ends, &(gw_path_options){}, &path),
                  GW_FOUND);
    assert_true(path.cost == 50);
    gw_map_release(map);
    free(terrain);
}

/// Returns the counted work of a path between opposite corners, past an obstacle if `has_obstacle`.
static int64_t count_path_work(gw_search *search, gw_map *map, const gw_path_options *options,
                               bool has_obstacle)
{
    gw_scene *scene;
    assert_status(gw_scene_create(&(gw_scene_def){.map = map}, &scene), GW_OK);
    gw_obstacle obstacle = {.cover = GW_WALL, .area.rect = {0, 3, 12, 1}};
    if (has_obstacle)
        assert_status(gw_scene_put_obstacle(scene, &obstacle), GW_OK);
    float far = (float)gw_map_describe(map)->width - 0.5F;
    int64_t work_before = search->path_work;
    gw_path path;
    assert_status(
        gw_path_find(search, scene, (gw_segment){{0.5F, 0.5F}, {far, far}}, options, &path),
        GW_FOUND);
    gw_scene_destroy(scene);
    return search->path_work - work_before;
}

static void test_tree_saves_work_for_each_kind_of_goal(void **state)
{
    gw_map_def def = draw_noise(128, MUD, 40);
    gw_map *indexed = create_map(&def);
    def.settings.index_off = true;
    gw_map *unindexed = create_map(&def);
    const gw_path_options options[] = {
        {}, {.stop_range = 4}, {.stop_range = 4, .need_sight = true}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        for (int has_obstacle = 0; has_obstacle < 2; has_obstacle++)
            assert_true(count_path_work(*state, indexed, &options[i], has_obstacle) * 2 <
                        count_path_work(*state, unindexed, &options[i], has_obstacle));
    gw_map_release(indexed);
    gw_map_release(unindexed);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_layer_gets_one_index),
        cmocka_unit_test(test_description_lists_indexed_movers),
        cmocka_unit_test(test_unknown_diagonal_rule_is_rejected),
        cmocka_unit_test(test_map_over_the_limits_loads_without_an_index),
        cmocka_unit_test(test_tree_saves_work_for_each_kind_of_goal),
    };
    return cmocka_run_group_tests(tests, create_search_fixture, destroy_search_fixture);
}
