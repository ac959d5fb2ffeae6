/// Pictures, as text and as PNG.
#include "assertions.h"

#include <unistd.h>

static const uint8_t cells[] = {1, 1, 1, 1, 1, 1, //
                                1, 0, 0, 1, 2, 2, //
                                0, 0, 1, 1, 2, 3};
static const gw_map_def sample_grid = {
    6, 3, cells, {.cell_size = 2, .origin_x = -2, .costs[3] = 2}, {}};

static void assert_prints(maps_picture picture, maps_terminal terminal, const char *expected)
{
    char text[1024] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    assert_true(maps_picture_print(&picture, terminal, out));
    fclose(out);
    assert_string_equal(text, expected);
}

static void test_path_is_drawn_where_the_settings_put_it(void **state)
{
    const gw_point path[] = {{-1, 1}, {5, 1}, {5, 5}};
    assert_prints((maps_picture){&sample_grid, path, 3, false}, (maps_terminal){},
                  "S***..\n"
                  ".##*~~\n"
                  "##.G~,\n");
}

static void test_line_may_leave_the_map(void **state)
{
    const gw_point line[] = {{3, 3}, {1e30F, 3}};
    assert_prints((maps_picture){&sample_grid, line, 2, true}, (maps_terminal){},
                  "......\n"
                  ".#Sxxx\n"
                  "##..~,\n");
}

static void test_grid_too_large_is_scaled_down_and_prints_its_scale(void **state)
{
    assert_prints((maps_picture){.grid = &sample_grid}, (maps_terminal){.columns = 3},
                  "++~\n(each character is 2 x 4 cells; + is partly wall, % mostly)\n");
}

static void test_thin_wall_or_passage_survives_scaling(void **state)
{
    const uint8_t row[] = {1, 1, 1, 1, 1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0};
    const gw_map_def strip = {.width = COUNT(row), .height = 1, .cells = row};
    assert_prints((maps_picture){.grid = &strip}, (maps_terminal){.columns = 4},
                  ".+%#\n(each character is 4 x 8 cells; + is partly wall, % mostly)\n");
}

static void test_colour_puts_two_rows_in_a_line(void **state)
{
    const gw_map_def column = {.width = 1, .height = 3, .cells = (uint8_t[]){0, 1, 2}};
    assert_prints((maps_picture){.grid = &column}, (maps_terminal){.colour = true},
                  "\x1B[38;5;236m\x1B[48;5;253m▀\x1B[0m\n\x1B[38;5;74m▀\x1B[0m\n");
}

static void test_saved_picture_shows_the_grid_enlarged(void **state)
{
    char path[] = "/tmp/gridwalk-picture-XXXXXX";
    close(mkstemp(path));
    maps_error error;
    assert_true(maps_picture_save(&(maps_picture){.grid = &sample_grid}, path, &error));
    maps_options options = split_settings("mask=brightness");
    maps_grid reloaded;
    bool succeeded = maps_read_file(path, &options, &reloaded, &error);
    unlink(path);
    assert_true(succeeded);
    int32_t zoom = reloaded.def.width / sample_grid.width;
    assert_true(zoom > 100 && reloaded.def.height == sample_grid.height * zoom);
    for (int32_t i = 0; i < sample_grid.width * sample_grid.height; i++) {
        int32_t corner =
            i / sample_grid.width * zoom * reloaded.def.width + i % sample_grid.width * zoom;
        assert_int_equal(reloaded.def.cells[corner] == GW_WALL, cells[i] == GW_WALL);
    }
    maps_grid_free(&reloaded);
}

static void test_picture_that_cannot_be_saved_reports_the_cause(void **state)
{
    maps_error error;
    assert_false(
        maps_picture_save(&(maps_picture){.grid = &sample_grid}, FIXTURES "/no/a.png", &error));
    assert_contains(error.text, "a.png: cannot write the file: No such file or directory");
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_path_is_drawn_where_the_settings_put_it),
        cmocka_unit_test(test_line_may_leave_the_map),
        cmocka_unit_test(test_grid_too_large_is_scaled_down_and_prints_its_scale),
        cmocka_unit_test(test_thin_wall_or_passage_survives_scaling),
        cmocka_unit_test(test_colour_puts_two_rows_in_a_line),
        cmocka_unit_test(test_saved_picture_shows_the_grid_enlarged),
        cmocka_unit_test(test_picture_that_cannot_be_saved_reports_the_cause),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
