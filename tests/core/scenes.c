#include "support/scene_fixture.h"
#include "support/world.h"

#include <math.h>
#include <string.h>

static gw_status get_path_status(void **state, gw_scene *scene, int goal_x, gw_mover mover)
{
    gw_path path;
    return gw_path_find(get_search(state), scene,
                        (gw_segment){get_centre(0, 0), get_centre(goal_x, 0)},
                        &(gw_path_options){.mover = mover}, &path);
}

static void assert_row(const gw_scene *scene, const char *expected)
{
    uint8_t bytes[16];
    char row[17] = {};
    int32_t width = (int32_t)strlen(expected);
    assert_status(gw_scene_read(scene, (gw_rect){0, 0, width, 1}, bytes), GW_OK);
    for (int32_t x = 0; x < width; x++)
        row[x] = "#.~"[bytes[x]];
    assert_string_equal(row, expected);
}

static void test_most_restrictive_cover_wins_and_removal_restores(void **state)
{
    gw_scene *scene = create_test_scene(state, ".#~...\n");
    gw_scene *other = create_sibling_scene(state, scene);
    put_wall(scene, 7, (gw_rect){2, 0, 2, 1});
    assert_status(gw_scene_put_obstacle(scene, &(gw_obstacle){8, GW_LOW, {.rect = {1, 0, 4, 1}}}),
                  GW_OK);
    assert_row(scene, ".###~.");
    assert_row(other, ".#~...");
    assert_status(gw_scene_remove_obstacle(scene, 7), GW_OK);
    assert_row(scene, ".#~~~.");
    put_wall(scene, 8, (gw_rect){5, 0, 1, 1});
    assert_row(scene, ".#~..#");
    assert_status(gw_scene_remove_obstacle(scene, 7), GW_OK);
    assert_int_equal(gw_scene_obstacle_count(scene), 1);
    assert_int_equal(gw_scene_obstacle_at(scene, 0)->id, 8);
}

static void test_cell_is_blocked_until_its_last_obstacle_is_removed(void **state)
{
    enum { OBSTACLE_COUNT = 1025 };
    gw_scene *scene = create_test_scene(state, "....\n");
    for (uint32_t id = 0; id < OBSTACLE_COUNT; id++)
        put_wall(scene, id, (gw_rect){1, 0, 1 + (int32_t)id % 2, 1});
    for (uint32_t id = OBSTACLE_COUNT; id-- > 0;) {
        assert_row(scene, id ? ".##." : ".#..");
        assert_status(gw_scene_remove_obstacle(scene, id), GW_OK);
    }
    assert_row(scene, "....");
}

static void test_connectivity_follows_each_edit(void **state)
{
    gw_scene *scene = create_test_scene(state, ".#.\n");
    const gw_area middle = {.rect = {1, 0, 1, 1}};
    assert_status(get_path_status(state, scene, 2, (gw_mover){}), GW_UNREACHABLE);
    assert_status(gw_scene_set_cells(scene, &middle, GW_FLOOR), GW_OK);
    assert_status(get_path_status(state, scene, 2, (gw_mover){}), GW_FOUND);
    assert_status(gw_scene_put_obstacle(scene, &(gw_obstacle){1, GW_LOW, middle}), GW_OK);
    assert_status(get_path_status(state, scene, 2, (gw_mover){}), GW_UNREACHABLE);
    assert_status(get_path_status(state, scene, 2, (gw_mover){.flies = true}), GW_FOUND);
    assert_status(gw_scene_set_cells(scene, &middle, GW_WALL), GW_OK);
    assert_status(get_path_status(state, scene, 2, (gw_mover){.flies = true}), GW_UNREACHABLE);
}

static void test_invalid_edit_names_its_cause_and_changes_nothing(void **state)
{
    gw_scene *scene = create_test_scene(state, "...\n");
    const gw_cell cells[] = {{0, 0}, {3, 0}};
    const gw_area invalid_areas[] = {{.cells = cells, .cell_count = 2},
                                     {.rect = {0, 0, 0, 1}},
                                     {.rect = {1, 0, INT32_MAX, 1}},
                                     {.rect = {-1, 0, 2, 1}}};
    for (size_t i = 0; i < sizeof invalid_areas / sizeof *invalid_areas; i++) {
        assert_status(gw_scene_set_cells(scene, &invalid_areas[i], GW_WALL), GW_BAD_AREA);
        assert_status(gw_scene_put_obstacle(scene, &(gw_obstacle){1, GW_WALL, invalid_areas[i]}),
                      GW_BAD_AREA);
    }
    const gw_area valid_area = {.rect = {0, 0, 1, 1}};
    assert_status(gw_scene_set_cells(scene, &valid_area, GW_FIRST_COSTLY), GW_BAD_TERRAIN);
    assert_status(gw_scene_put_obstacle(scene, &(gw_obstacle){1, GW_FLOOR, valid_area}),
                  GW_BAD_COVER);
    assert_status(gw_scene_set_cells(gw_map_scene(gw_scene_map(scene)), &valid_area, GW_WALL),
                  GW_READ_ONLY);
    assert_row(scene, "...");
}

static void test_obstacle_is_replaced_at_the_limit(void **state)
{
    gw_scene *scene;
    gw_scene_def def = {.map = gw_scene_map(create_test_scene(state, "..\n")), .max_obstacles = 1};
    assert_status(gw_scene_create(&def, &scene), GW_OK);
    put_wall(scene, 1, (gw_rect){0, 0, 1, 1});
    assert_status(gw_scene_put_obstacle(scene, &(gw_obstacle){2, GW_WALL, {.rect = {0, 0, 2, 1}}}),
                  GW_TOO_MANY_OBSTACLES);
    put_wall(scene, 1, (gw_rect){1, 0, 1, 1});
    assert_row(scene, ".#");
    gw_scene_destroy(scene);
}

static void copy_edit(void *copy, gw_rect rect, uint8_t terrain)
{
    assert_status(gw_scene_set_cells(copy, &(gw_area){.rect = rect}, terrain), GW_OK);
}

static void test_scene_is_rebuilt_from_its_edits_and_obstacles(void **state)
{
    static uint8_t bytes[WORLD_MAX_CELLS];
    for (uint64_t seed = 0; seed < 100; seed++) {
        test_world *world = world_create(seed, (world_def){.costs = true});
        for (int edit = 0; edit < 30; edit++)
            assert_status(world_edit(world), GW_OK);
        gw_scene *copy;
        assert_status(gw_scene_create(&(gw_scene_def){.map = gw_scene_map(world->scene)}, &copy),
                      GW_OK);
        gw_scene_visit_edits(world->scene, copy_edit, copy);
        for (uint32_t i = 0; i < gw_scene_obstacle_count(world->scene); i++)
            assert_status(gw_scene_put_obstacle(copy, gw_scene_obstacle_at(world->scene, i)),
                          GW_OK);
        assert_status(gw_scene_read(copy, (gw_rect){0, 0, world->width, world->height}, bytes),
                      GW_OK);
        for (int32_t offset = 0; offset < world->width * world->height; offset++)
            assert_int_equal(bytes[offset], world_get_terrain(world, offset % world->width,
                                                              offset / world->width));
        gw_scene_destroy(copy);
        world_destroy(world);
    }
}

static void test_invalid_map_names_its_cause(void **state)
{
    const uint8_t cells[] = {GW_FLOOR, 9};
    const struct {
        gw_map_def def;
        gw_status expected;
    } cases[] = {
        {{.width = 0, .height = 1}, GW_BAD_MAP_SIZE},
        {{.width = 1, .height = GW_MAX_SIDE + 1}, GW_BAD_MAP_SIZE},
        {{.width = 2, .height = 1}, GW_BAD_TERRAIN},
        {{.width = 2, .height = 1, .settings.costs[9] = 0.05F}, GW_BAD_TERRAIN_COST},
        {{.width = 1, .height = 1, .settings.costs[GW_FLOOR] = 2}, GW_BAD_TERRAIN_COST},
        {{.width = 1, .height = 1, .settings.cell_size = -1}, GW_BAD_SCALE},
        {{.width = 1, .height = 1, .settings.origin_y = 1e6}, GW_BAD_SCALE},
        {{.width = 1, .height = 1, .settings.origin_x = NAN}, GW_NOT_FINITE},
        {{.width = 1, .height = 1, .settings.max_range = -1}, GW_NEGATIVE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gw_map_def def = cases[i].def;
        def.cells = cells;
        gw_map *map;
        assert_status(gw_map_create(&def, &map), cases[i].expected);
        assert_null(map);
    }
}

static uint64_t get_map_hash(void **state, const char *picture, gw_map_settings settings)
{
    return gw_map_describe(gw_scene_map(create_test_scene_with_settings(state, picture, settings)))
        ->hash;
}

static void test_map_hash_covers_what_changes_results(void **state)
{
    const gw_map_info *info = gw_map_describe(gw_scene_map(create_test_scene(state, ".#3~.\n")));
    assert_int_equal(info->walkable, 3);
    assert_int_equal(info->regions, 3);
    assert_true(info->hash == get_map_hash(state, ".#3~.\n",
                                           (gw_map_settings){.cell_size = 1, .index_off = true}));
    assert_true(info->hash != get_map_hash(state, ".#3~.\n", (gw_map_settings){.cell_size = 2}));
    assert_true(info->hash != get_map_hash(state, ".#3..\n", (gw_map_settings){}));
    assert_true(info->hash != get_map_hash(state, ".#3~.#\n", (gw_map_settings){}));
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_most_restrictive_cover_wins_and_removal_restores),
        scene_test(test_cell_is_blocked_until_its_last_obstacle_is_removed),
        scene_test(test_connectivity_follows_each_edit),
        scene_test(test_invalid_edit_names_its_cause_and_changes_nothing),
        scene_test(test_obstacle_is_replaced_at_the_limit),
        scene_test(test_scene_is_rebuilt_from_its_edits_and_obstacles),
        scene_test(test_invalid_map_names_its_cause),
        scene_test(test_map_hash_covers_what_changes_results),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
