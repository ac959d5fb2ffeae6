/// Raw bytes, and the binary formats of Ragnarok Online and Legend of Mir.
#include "assertions.h"

/// Reads a fixture without its last `removed_bytes`, and with `replacement` at `offset`.
static read_result read_edited(const char *name, const char *settings, size_t removed_bytes,
                               size_t offset, const char *replacement)
{
    char path[1024], bytes[1024];
    snprintf(path, sizeof path, "%s/%s", FIXTURES, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    for (; *replacement; replacement++)
        bytes[offset++] = *replacement;
    return read_bytes(bytes, size - removed_bytes, settings);
}

static void test_each_fixture_has_the_same_grid(void **state)
{
    assert_grid(read_fixture("raw/crypt.bytes", "width=6 height=4 header_bytes=4"), CRYPT);
    assert_grid(read_fixture("gat/crypt.gat", ""), CRYPT);
    assert_grid(read_fixture("map_cache/map_cache.dat", "level=crypt"), CRYPT);
    assert_grid(read_fixture("mir/type_0.map", ""), CRYPT);
    assert_grid(read_fixture("mir/type_1.map", ""), CRYPT);
}

static void test_raw_file_must_match_its_settings_exactly(void **state)
{
    assert_grid(read_bytes("\0\xFF", 2, "width=1 height=2 blocked=255"), "./#");
    assert_rejected(read_fixture("raw/crypt.bytes", "width=6 height=4"),
                    "has 28 bytes, but a 0-byte header and 6 x 4 1-byte cells need exactly 24");
    assert_rejected(read_fixture("raw/crypt.bytes", "width=28"), "needs both width= and height=");
    assert_rejected(read_fixture("raw/crypt.bytes", "width=8193 height=1"), "width takes");
    assert_rejected(read_fixture("raw/crypt.bytes", ""), "add width= and height=");
    assert_rejected(read_text("#.", "width=2 height=1 blocked=#"), "numbers from 0 to 255");
}

static void test_gat_cell_has_the_terrain_of_its_type(void **state)
{
    enum { FIRST_TYPE = 30 };
    assert_int_equal(read_edited("gat/crypt.gat", "", 0, FIRST_TYPE, "\5").drawing[0], '~');
    assert_rejected(read_edited("gat/crypt.gat", "", 0, FIRST_TYPE, "\7"), "the value 7");
    assert_rejected(read_edited("gat/crypt.gat", "", 0, FIRST_TYPE + 3, "\x7F"), "0x7F000001");
    assert_grid(read_fixture("gat/crypt.gat", "low=3"), "#####./#.~#../#.~..#/##.###");
}

static void test_map_cache_needs_the_name_of_one_map(void **state)
{
    assert_grid(read_fixture("map_cache/map_cache.dat", "level=twelve_bytes"), ".~");
    assert_rejected(read_fixture("map_cache/map_cache.dat", ""),
                    "add level= to say which map to read: \"twelve_bytes\", \"crypt\"");
    assert_rejected(read_fixture("map_cache/map_cache.dat", "level=cave"), "no map is named");
    assert_rejected(read_edited("map_cache/map_cache.dat", "level=twelve_bytes", 0, 20, "\3"),
                    "does not decompress to exactly 3 x 1 cells");
}

static void test_truncated_file_is_rejected(void **state)
{
    assert_rejected(read_edited("gat/crypt.gat", "", 1, 0, ""), "need exactly 494");
    assert_rejected(read_edited("gat/crypt.gat", "", 484, 0, ""), "within its 14-byte header");
    assert_rejected(read_edited("map_cache/map_cache.dat", "level=crypt", 1, 0, ""),
                    "ends within map 2 of 2");
    assert_rejected(read_edited("mir/type_0.map", "", 1, 0, ""), "binary data in no supported");
    assert_rejected(read_edited("mir/type_1.map", "", 1, 0, ""), "need exactly 414");
    assert_rejected(read_edited("mir/type_1.map", "", 380, 0, ""), "within its 54-byte header");
}

static void test_other_mir_types_are_rejected_by_name(void **state)
{
    static const struct {
        char bytes[128];
        size_t size;
        const char *expected;
    } cases[] = {
        {"\1\0\1\0", 52 + 14, "type 2 (Shanda)"},
        {"\1\0\1\0", 52 + 36, "type 3 (Shanda 2012)"},
        {"\x15Mir2 AntiHack", 100, "type 4 (WeMade AntiHack)"},
        {{[22] = 2, [24] = 2}, 28 + 3 + 4 * 14, "type 5 (WeMade Mir 3)"},
        {"\x0F(C) SNDA, MIR3.", 100, "type 6 (Shanda Mir 3)"},
        {"\x0DLegend of mir", 100, "type 7 (3/4 Heroes)"},
        {"\1\0C#", 100, "type 100 (Crystal C#)"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_rejected(read_bytes(cases[i].bytes, cases[i].size, ""), cases[i].expected);
}

static void test_text_that_starts_like_a_signature_is_text(void **state)
{
    assert_grid(read_text("GRATE ROOM, east wing\n011\n010\n", ""), "#../#.#");
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_fixture_has_the_same_grid),
        cmocka_unit_test(test_raw_file_must_match_its_settings_exactly),
        cmocka_unit_test(test_gat_cell_has_the_terrain_of_its_type),
        cmocka_unit_test(test_map_cache_needs_the_name_of_one_map),
        cmocka_unit_test(test_truncated_file_is_rejected),
        cmocka_unit_test(test_other_mir_types_are_rejected_by_name),
        cmocka_unit_test(test_text_that_starts_like_a_signature_is_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
