/// The settings, which mean the same for every format.
#include "assertions.h"

static void test_one_list_makes_the_rest_its_opposite(void **state)
{
    const char *row = "0,1,2,10,15,21,-1,-3";
    assert_grid(read_text(row, "walkable=1,10-20"), "#.#..###");
    assert_grid(read_text(row, "blocked=1,10-20"), ".#.##...");
    assert_grid(read_text(row, "blocked=-3--1 blocked=0"), "#.....##");
    assert_grid(read_text("#-|.ac", "blocked=#-|"), "###...");
    assert_grid(read_text("#-|.ac", "walkable=.,a-b"), "###..#");
    assert_grid(read_text("[[true, false]]", "blocked=true"), "#.");
    assert_grid(read_text(row, "blocked=0-30 low=2 cost=15:2"), "##~#.#..");
}

static void test_value_with_no_terrain_is_rejected_with_the_values_found(void **state)
{
    assert_rejected(read_text("0,1,1,7", ""),
                    "the value 7 a terrain: list every floor in walkable=");
    assert_rejected(read_text("0,1,1,7", "walkable=1 blocked=0"), "0 (1), 1 (2), 7 (1)");
    assert_rejected(read_text("[[0,1],[O,1]]", "blocked=1"), "the value 'O'");
    assert_rejected(read_text("#..\n#.#", ""), "'#' (3), '.' (3)");
}

static void test_weighted_value_keeps_its_number_as_its_terrain_byte(void **state)
{
    maps_options options = split_settings("cost=3:1.5,300:4,400-500:4,9:1");
    const char text[] = "1,3,300,450,9";
    maps_grid grid;
    maps_error error;
    assert_true(maps_read_bytes("m", text, strlen(text), &options, &grid, &error));
    assert_memory_equal(grid.def.cells, ((uint8_t[]){GW_FLOOR, 3, 255, 255, GW_FLOOR}), 5);
    assert_true(grid.def.settings.costs[3] == 1.5F && grid.def.settings.costs[255] == 4);
    maps_grid_free(&grid);
}

static void test_grid_is_transposed_and_then_flipped(void **state)
{
    assert_grid(read_text("012\n110", "transpose=true"), "#./../~#");
    assert_grid(read_text("012\n110", "flip_y"), "..#/#.~");
    assert_grid(read_text("012\n110", "flip_y=on transpose=1"), "~#/../#.");
    assert_grid(read_text("012\n110", "flip_y=no"), "#.~/..#");
}

static void test_world_settings_reach_the_map(void **state)
{
    gw_map_settings s =
        read_text("1", "cell_size=0.5 origin=-0.5,2 max_range=100 index=walk2,fly1,fly16").settings;
    assert_true(s.cell_size == 0.5 && s.origin_x == -0.5 && s.origin_y == 2 && s.max_range == 100);
    assert_true(!s.index_off && s.index_walkers == 0x2 && s.index_flyers == 0x8001);
    assert_true(read_text("3", "cost=3:0.1").settings.costs[3] == GW_MIN_TERRAIN_COST);
    assert_int_equal(read_text("1", "index=always,walk2,none").settings.index_diagonals,
                     1 << GW_DIAGONALS_ALWAYS | 1 << GW_DIAGONALS_NONE);
    assert_true(read_text("1", "index=off").settings.index_off);
}

static void test_invalid_setting_is_rejected_with_its_syntax(void **state)
{
    static const char *const cases[][2] = {
        {"cellsize=2", "no setting \"cellsize\"; the settings are cell_size, origin"},
        {"cell_size=0,5", "cell_size takes a number above 0, as in cell_size=0.5"},
        {"cell_size=0", "cell_size takes"},
        {"cell_size=nan", "cell_size takes"},
        {"cell_size=1 cell_size=2", "cell_size is set twice"},
        {"origin=1", "origin takes two numbers"},
        {"origin=1,2,3", "origin takes two numbers"},
        {"max_range=1e99", "max_range takes"},
        {"index=walk17", "index takes"},
        {"walkable=", "walkable takes"},
        {"walkable=9-1", "walkable takes"},
        {"walkable=floor", "walkable takes"},
        {"cost=3", "cost takes"},
        {"cost=3:0.09", "cost takes"},
        {"flip_y=maybe", "flip_y takes true or false"},
        {"walkable=1-5 blocked=5", "the value 5 two terrains"},
        {"low=4 cost=4:2", "the value 4 two terrains"},
        {"layer=Walls", "layer does not apply to this format (text grid)"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_rejected(read_text("1", cases[i][0]), cases[i][1]);
}

static void test_every_example_in_the_help_is_accepted(void **state)
{
    const maps_setting *setting = nullptr;
    for (size_t i = 0; (setting = maps_get_setting(i)); i++) {
        char text[100];
        snprintf(text, sizeof text, "%s=%s", setting->name, setting->example);
        bool is_raw = strstr("width height header_bytes", setting->name);
        // Settings are parsed before the file.
        assert_rejected(read_text("", text), is_raw ? "needs both" : "the file is empty");
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_one_list_makes_the_rest_its_opposite),
        cmocka_unit_test(test_value_with_no_terrain_is_rejected_with_the_values_found),
        cmocka_unit_test(test_weighted_value_keeps_its_number_as_its_terrain_byte),
        cmocka_unit_test(test_grid_is_transposed_and_then_flipped),
        cmocka_unit_test(test_world_settings_reach_the_map),
        cmocka_unit_test(test_invalid_setting_is_rejected_with_its_syntax),
        cmocka_unit_test(test_every_example_in_the_help_is_accepted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
