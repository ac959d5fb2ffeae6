/// LDtk projects and PNG masks.
#include "assertions.h"

static void test_project_with_one_level_layer_and_value_needs_no_setting(void **state)
{
    assert_grid(read_fixture("ldtk/simple.ldtk", ""), CRYPT);
}

static void test_no_level_layer_or_value_is_guessed(void **state)
{
    assert_rejected(read_fixture("ldtk/worlds.ldtk", ""),
                    "add level= to say which level to read: \"Under/Crypt\", \"Under/Shaft\"");
    assert_rejected(read_fixture("ldtk/worlds.ldtk", "level=Crypt"), "\"Walls\", \"Light\"");
    assert_rejected(read_fixture("ldtk/worlds.ldtk", "level=Shaft"), "the value 2");
    assert_rejected(read_fixture("ldtk/simple.ldtk", "layer=Entities"),
                    "no IntGrid layer is named");
}

static void test_level_file_is_read_through_its_project_or_alone(void **state)
{
    assert_grid(read_fixture("ldtk/worlds.ldtk", "level=Under/Crypt layer=Walls blocked=1"), CRYPT);
    assert_grid(read_fixture("ldtk/worlds/Crypt.ldtkl", "layer=Walls"),
                "#####./#..#../#.#..#/##.###");
}

static void test_several_layers_are_merged_if_their_sizes_match(void **state)
{
#define INT_GRID(name, width, cells)                                                               \
    "{\"__identifier\": \"" name "\", \"__type\": \"IntGrid\", \"__cHei\": 1, \"__cWid\": " width  \
    ", \"intGridCsv\": [" cells "]}"
    const char *level = "{\"layerInstances\": [" INT_GRID("a", "3", "1,0,0") "," INT_GRID(
        "b", "3", "0,0,1") "," INT_GRID("c", "1", "0") "]}";
    assert_grid(read_text(level, "layer=a layer=b"), "#.#");
    assert_rejected(read_text(level, "layer=a layer=c"),
                    "\"c\" is 1 x 1, but the previous one is 3 x 1");
}

static void test_layer_must_have_all_its_cells(void **state)
{
    assert_rejected(read_text("{\"layerInstances\": [{\"__type\": \"IntGrid\", \"__cWid\": 2,\n"
                              "\"__cHei\": 2, \"intGridCsv\": [0, 1, 0]}]}",
                              ""),
                    "m:2: this array has 3 cells, but should have 4");
}

static void test_black_and_white_needs_no_setting_in_any_pixel_format(void **state)
{
    assert_grid(read_fixture("png/one_bit.png", ""), CRYPT);
    assert_grid(read_fixture("png/palette.png", ""), CRYPT);
    assert_grid(read_fixture("png/interlaced_16_bit.png", ""), CRYPT);
}

static void test_other_pictures_need_a_mask(void **state)
{
    assert_rejected(read_fixture("png/alpha.png", ""), "10 are transparent");
    assert_rejected(read_fixture("png/coloured.png", ""), "add mask=brightness");
    assert_grid(read_fixture("png/alpha.png", "mask=alpha"), CRYPT);
    assert_grid(read_fixture("png/palette_alpha.png", "mask=alpha"), CRYPT);
    assert_grid(read_fixture("png/coloured.png", "mask=brightness"), CRYPT);
}

static void test_grey_is_listed_by_its_stored_level_whatever_the_gamma(void **state)
{
    assert_grid(read_fixture("png/grey.png", "walkable=100 blocked=40"), CRYPT);
}

static void test_offset_ldtk_layer_needs_ignore_offset(void **state)
{
    const char *level =
        "{\"layerInstances\": [{\"__type\": \"IntGrid\", \"__cWid\": 2, \"__cHei\": 1,"
        "\"__pxTotalOffsetY\": -8, \"intGridCsv\": [0, 1]}]}";
    assert_rejected(read_text(level, ""), "has an offset of 0,-8 pixels");
    assert_grid(read_text(level, "ignore_offset=true"), ".#");
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_project_with_one_level_layer_and_value_needs_no_setting),
        cmocka_unit_test(test_no_level_layer_or_value_is_guessed),
        cmocka_unit_test(test_level_file_is_read_through_its_project_or_alone),
        cmocka_unit_test(test_several_layers_are_merged_if_their_sizes_match),
        cmocka_unit_test(test_layer_must_have_all_its_cells),
        cmocka_unit_test(test_black_and_white_needs_no_setting_in_any_pixel_format),
        cmocka_unit_test(test_other_pictures_need_a_mask),
        cmocka_unit_test(test_grey_is_listed_by_its_stored_level_whatever_the_gamma),
        cmocka_unit_test(test_offset_ldtk_layer_needs_ignore_offset),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
