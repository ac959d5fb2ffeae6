/// Limits, memory and hostile files.
#include "assertions.h"
#include "limited_allocator.h"

#include <zlib.h>

/// The allocator's limit of 1 MiB shows that no grid was allocated.
static void assert_rejected_before_allocation(const void *bytes, size_t size, const char *cause)
{
    limited_allocator memory = {.max_bytes = 1 << 20, .remaining_allocations = SIZE_MAX};
    maps_options options = {.allocator = {resize_within_limits, &memory}};
    maps_grid grid;
    maps_error error;
    assert_false(maps_read_bytes("m", bytes, size, &options, &grid, &error));
    assert_contains(error.text, cause);
}

/// The result is valid until the next call.
static const char *repeat_text(const char *head, const char *part, size_t count, const char *tail)
{
    static char text[1 << 17];
    assert_true(strlen(head) + count * strlen(part) + strlen(tail) < sizeof text);
    char *end = stpcpy(text, head);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, part);
    stpcpy(end, tail);
    return text;
}

static void test_side_past_the_limit_is_rejected_before_allocation(void **state)
{
    static const char *const texts[] = {
        "type octile\nheight 8193\nwidth 8192\nmap\n",
        "<map orientation='orthogonal' width='4000000000' height='4000000000'>"
        "<layer name='collision'/></map>",
        "<map orientation='orthogonal' infinite='1'><layer name='collision'><data>"
        "<chunk x='0' y='0' width='16' height='16'/><chunk x='9000' y='9000' width='16' "
        "height='16'/></data></layer></map>",
        "{\"layerInstances\": [{\"__type\": \"IntGrid\", \"__cWid\": 9000, \"__cHei\": 9000}]}",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_rejected_before_allocation(texts[i], strlen(texts[i]), "from 1 to 8192 cells");

    uint8_t png[] =
        "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x20\x01\0\0\x20\0\x08\0\0\0\0....\0\0\0\0IDAT";
    uLong checksum = crc32(0, png + 12, 17);
    for (int i = 0; i < 4; i++)
        png[29 + i] = (uint8_t)(checksum >> (24 - 8 * i));
    assert_rejected_before_allocation(png, sizeof png - 1, "the grid is 8193 x 8192");
    assert_rejected_before_allocation("GRAT\1\2\0\x20\0\0\0\x20\0\0", 14,
                                      "need exactly 1342177294");
    assert_rejected_before_allocation("GRAT\1\2\xFF\xFF\xFF\xFF\0\x20\0\0", 14,
                                      "the grid is 4294967295 x 8192");
    const char mir[54] = "\x10Map 2010 Ver 1.0\0\0\0\0\x01\x20\0\0\0\x20";
    assert_rejected_before_allocation(mir, sizeof mir, "the grid is 8193 x 8192");
    const char cache[] = "\x1E\0\0\0\1\0\0\0field\0\0\0\0\0\0\0\x01\x20\0\x20\2\0\0\0\x78\x9C";
    assert_rejected_before_allocation(cache, sizeof cache - 1, "the grid is 8193 x 8192");
    assert_rejected_before_allocation(png, 20, "bad PNG: the file is truncated");
}

static void test_text_is_read_up_to_the_limit_and_no_further(void **state)
{
    static const char *const cells[] = {"1", "1,", "1\n"};
    for (size_t i = 0; i < COUNT(cells); i++) {
        const char *text = repeat_text("", cells[i], GW_MAX_SIDE, "");
        maps_grid grid;
        maps_error error;
        assert_true(maps_read_bytes("m", text, strlen(text), nullptr, &grid, &error));
        assert_int_equal(grid.report.walkable, GW_MAX_SIDE);
        maps_grid_free(&grid);
        assert_rejected(read_text(repeat_text("", cells[i], GW_MAX_SIDE + 1, ""), ""), "1 to 8192");
    }
}

static void test_oversized_file_is_rejected_unread(void **state)
{
    assert_rejected_before_allocation("", (size_t)MAPS_MAX_FILE_BYTES + 1,
                                      "larger than the limit of 512 MiB");
}

static void test_deep_nesting_is_rejected(void **state)
{
    assert_rejected(read_text(repeat_text("<map>", "<group>", 5000, ""), ""), "limit of 64");
    assert_rejected(read_text(repeat_text("{\"a\":", "[", 5000, ""), ""), "limit of 64");
}

static void test_entities_are_rejected_and_a_named_dtd_is_not_fetched(void **state)
{
    assert_rejected(read_text("<!DOCTYPE map [<!ENTITY a 'aaaa'>]><map>&a;</map>", ""), "DOCTYPE");
    assert_grid(read_text("<!DOCTYPE map SYSTEM 'absent.dtd'><map orientation='orthogonal' "
                          "width='1' height='1'><layer name='collision' width='1' height='1'>"
                          "<data><tile/></data></layer></map>",
                          ""),
                ".");
}

static void test_shapes_cannot_request_unbounded_work(void **state)
{
    const char *text = repeat_text("<map orientation='orthogonal' width='1' height='8192' "
                                   "tilewidth='1' tileheight='1'><objectgroup name='o'><object>"
                                   "<polygon points='0,8192",
                                   " 0,0", 30000, "'/></object></objectgroup></map>");
    assert_rejected(read_text(text, "objects=o"), "more than the limit of");
}

static void test_only_regular_files_are_read(void **state)
{
    assert_rejected(read_fixture("text", ""), "it is a directory");
    assert_rejected(read_fixture("absent.txt", ""),
                    "absent.txt: cannot read the file: No such file");
}

static void test_error_is_one_line_of_valid_text_whatever_it_quotes(void **state)
{
    assert_rejected(read_text("0,1\n\x1B\xFF\xC3\xA9,1\n0,1\n", ""), "m:2: \"??é\" is not");
    assert_rejected(read_text("<map orientation='a&#10;b'/>", ""), "the map is a?b:");
}

static void test_each_allocation_may_fail_and_nothing_leaks(void **state)
{
    static const char *const cases[][2] = {
        {FIXTURES "/text/unicode_sheet.txt", "transpose walkable=1"},
        {FIXTURES "/moving_ai/crypt.map", ""},
        {FIXTURES "/tiled/layers.tmx", "property=collides"},
        {FIXTURES "/tiled/objects.tmj", "objects=wall"},
        {FIXTURES "/ldtk/worlds.ldtk", "level=Crypt layer=Walls"},
        {FIXTURES "/png/palette.png", ""},
        {FIXTURES "/tiled/templates.tmx", "objects=wall shapes layer=Props"},
        {FIXTURES "/map_cache/map_cache.dat", "level=crypt"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bool succeeded = false;
        for (size_t allocation_count = 0; !succeeded; allocation_count++) {
            limited_allocator memory = {.max_bytes = SIZE_MAX,
                                        .remaining_allocations = allocation_count};
            maps_options options = split_settings(cases[i][1]);
            options.allocator = (gw_allocator){resize_within_limits, &memory};
            maps_grid grid;
            maps_error error;
            succeeded = maps_read_file(cases[i][0], &options, &grid, &error);
            assert_true(succeeded ? allocation_count > 0 : error.out_of_memory);
            maps_grid_free(&grid);
            assert_int_equal(memory.bytes, 0);
        }
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_side_past_the_limit_is_rejected_before_allocation),
        cmocka_unit_test(test_text_is_read_up_to_the_limit_and_no_further),
        cmocka_unit_test(test_oversized_file_is_rejected_unread),
        cmocka_unit_test(test_deep_nesting_is_rejected),
        cmocka_unit_test(test_entities_are_rejected_and_a_named_dtd_is_not_fetched),
        cmocka_unit_test(test_shapes_cannot_request_unbounded_work),
        cmocka_unit_test(test_only_regular_files_are_read),
        cmocka_unit_test(test_error_is_one_line_of_valid_text_whatever_it_quotes),
        cmocka_unit_test(test_each_allocation_may_fail_and_nothing_leaks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
