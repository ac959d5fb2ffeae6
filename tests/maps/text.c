/// Text grids, MovingAI files and JSON arrays of rows.
#include "assertions.h"

static void test_each_fixture_has_the_same_grid(void **state)
{
    assert_grid(read_fixture("text/digits.txt", ""), CRYPT);
    assert_grid(read_fixture("text/sheet.csv", ""), CRYPT);
    assert_grid(read_fixture("text/unicode_sheet.txt", ""), CRYPT);
    assert_grid(read_fixture("text/tiled_export.csv", "walkable=-1"), CRYPT);
    assert_grid(read_fixture("text/drawing.txt", "blocked=#"), CRYPT);
    assert_grid(read_fixture("text/Crypt.java", "blocked=1"), CRYPT);
    assert_grid(read_text("m = new byte[][] {new byte[] {0, 1},\n new byte[]{1, 1}};", ""),
                "#./..");
    assert_grid(read_fixture("text/strings.js", "walkable=."), CRYPT);
    assert_grid(read_fixture("moving_ai/crypt.map", ""), CRYPT);
    assert_grid(read_fixture("json_grid/road.json", ""), CRYPT);
    assert_grid(read_fixture("json_grid/rows.json", ""), CRYPT);
}

static void test_grid_reads_the_same_however_it_was_saved(void **state)
{
    static const char *const encodings[] = {
        "01120\n11001",
        "01120\r11001\r",
        "\uFEFF01120\r\n\r\n11001\r\n\r\n",
        "  01120  \n  11001\t\n",
        "\"01120\"\n\"11001\"\n",
        "0,1,1,2,0,\n1,1,0,0,1,,,\n,,,,\n",
        "0;1;1;2;0\n1;1;0;0;1\n",
        "0\t1\t1\t2\t0\t\n1\t1\t0\t0\t1\t\n",
        "0 1  1 2 0\n 1 1 0 0 1\n",
        "| 0 | 1 | 1 | 2 | 0 |\n| 1 | 1 | 0 | 0 | 1 |\n",
        "\"0\", \"1\", \"1\", \"2\", \"0\"\n'1','1','0','0','1'\n",
        ",0,1,1,2,0\n,1,1,0,0,1\n",
        "0.0,1.0,1.0,2.0,0.0\n1e0,1.000e+00,0,0,+1\n",
        "FALSE,TRUE,true,2,False\n1,1,0,0,1\n",
        "sep=,\nLevel 3 (draft),,,,\n\nA,B,C,D,E\n0,1,1,2,0\n1,1,0,0,1\nSaved by the editor\n",
        "地图 1\n01120\n11001\n",
        "# A comment, 1, 2, 3, 4\n0,1,1,2,0 // north\n/* and\nsouth */ 1,1,0,0,1 # too\n",
        "[[0,1,1,2,0],[1,1,0,0,1]]",
        "[\n [\n  0,\n  1,\n  1,\n  2,\n  0\n ],\n [1,1,0,0,1],\n]",
        "// [[9]]\nint[][] m = new int[2][5] {{0, 1, 1, 2, 0}, /* 9 */ {1, 1, 0, 0, 1,}};",
        "grid = np.array([[0, 1, 1, 2, 0],  # north\n [1, 1, 0, 0, 1]])",
        "[[0 1 1 2 0]\n [1 1 0 0 1]]",
        "const map = [\n  0, 1, 1, 2, 0,\n  1, 1, 0, 0, 1\n];\n",
        "[0,1,1,2,0],\n[1,1,0,0,1]\n",
        "[\"01120\", \"11001\"]",
        "\"\",0,1,1,2,0,\"\"\n\"\",\"\",\"\"\n\"\",1,1,0,0,\"1\",\"\"\n",
        "local grid = {{0,1,1,2,0}, {1,1,0,0,1}}\nlocal spawn = {x = 1, y = 2}\n",
    };
    for (size_t i = 0; i < COUNT(encodings); i++)
        assert_grid(read_text(encodings[i], ""), "#..~#/..##.");
}

static void test_rows_with_one_gap_throughout_read_as_rows_with_many(void **state)
{
    static const char *const numbers[] = {"0", "1", "-1", "395", "007", "1.0", "999999999"};
    static const char *const gaps[] = {",", ", ", " ,", ",/**/", ",\t"};
    unsigned short seed[3] = {4, 5, 6};
    for (size_t iteration = 0; iteration < 2000; iteration++) {
        const char *quote = iteration % 2 ? "'" : "";
        char text[1024], drawing[41] = "", *end = text;
        for (size_t x = 0, style = iteration; x < 40; x++) {
            size_t choice = (size_t)nrand48(seed) % COUNT(numbers);
            style += nrand48(seed) % 8 == 0;
            end +=
                sprintf(end, "%s%s%s%s", quote, numbers[choice], quote, gaps[style % COUNT(gaps)]);
            drawing[x] = "#.~#~.#"[choice];
        }
        assert_grid(read_text(text, "walkable=1 low=-1,7 blocked=0,395,999999999"), drawing);
    }
}

static void test_drawing_reads_the_same_however_it_was_saved(void **state)
{
    static const char *const encodings[] = {
        "#..~\n.S#.\n",
        "#..~  \r\n\r\n.S#.  \r\n",
        "Old mine\n#..~\n.S#.\n",
        "#,.,.,~\n.,S,#,.\n",
        "Mine, east\n#, ., ., ~,\n., S, #, .,\n,,,,\n",
        "Old mine, east\n#..~\n.S#.\n",
        "# . . ~\n. S # .\n",
        "\"#..~\",\n\".S#.\",\n",
        "{{'#','.','.','~'},{'.','S','#','.'}}",
        "█··~\n·S█·\n",
    };
    for (size_t i = 0; i < COUNT(encodings); i++)
        assert_grid(read_text(encodings[i], "blocked=#,█ low=~"), "#..~/..#.");
    assert_grid(read_text("#,.#\n#.,#\n", "walkable=.,comma"), "#..#/#..#");
    assert_rejected(read_text("#..#,\n#..#,\n", "blocked=#"), "list any comma");
    assert_rejected(read_text("X,X,X,X,X,X\nX,,,,,X\n", "blocked=X"), "follows an empty cell");
    assert_rejected(read_text("#####\n# # #\n# # #\n", "blocked=#"), "m:1: \"#####\" is");
    assert_grid(read_text("# # \n    \n", "walkable=space"), "#.#./....");
}

static void test_ambiguous_text_is_rejected_with_its_line(void **state)
{
    static const char *const cases[][2] = {
        {"011\n\n01\n", "m:3: this row has 2 cells, but the first has 3"},
        {"0,1,1\r0,1,1,1\r", "m:2: this row has 4 cells"},
        {"3 2\n0 1 1\n0 1 1\n", "but the first has 2; if that line gives the size"},
        {"O,1,1,0\n0,1,1,0\n", "m:1: \"O\" is not an integer"},
        {"#N/A,1,1\n0,1,1\n", "m:1: \"#N/A\" is not"},
        {"01l0\n0110\n", "m:1: \"01l0\" is not"},
        {"0110\n0110\n01x0\n", "m:3: \"01x0\" is not"},
        {"0110\nsecond floor\n0110\n", "m:2: \"second\" is not"},
        {"0,1,1\n0,0.5,1\n", "m:2: \"0.5\" is not"},
        {"0,,1\n1,,1\n", "follows an empty cell"},
        {"\"0\",\"\",\"1\"\n\"1\",\"\",\"1\"\n", "follows an empty cell"},
        {"0 \"\" 1\n1 \"\" 1\n", "follows an empty cell"},
        {"0\t\t1\n1\t\t1\n", "follows an empty cell"},
        {",1,1\n1,1,\n", "m:2: this row starts with 0 empty cells"},
        {"1,0;0,0\n0,0;1,0\n", "follows another separator"},
        {"m = [0,1,1,0,\n1,1,0,0,\n1,1,1,1];", "m:1: \"m\" is not"},
        {"[0,1,1,0]", "a flat array has no width"},
        {"((0,1),(1,0))", "follows a bracket"},
        {"[[0,1],\n[1]]", "m:2: this row has 1 cells"},
        {"[[0,1],[1,0]", "closing bracket"},
        {"[[0,1],[1,0", "not closed"},
        {"[[[0,1]]]", "more than two deep"},
        {"a = [[0,1]]\nb = [[1,0]]", "m:2: a second table starts here"},
        {"0,1,2,3\n0,1,1,0\n1,1,0,0\n", "the first row numbers the columns"},
        {"A,B,C,D\nX,.,.,X\n", "the first row numbers the columns"},
        {"1,0,1\n2,1,1\n3,1,0\n4,0,0\n", "the first column numbers the rows"},
        {"Crypt\n#...#\n#...#\n", "m:1: this line may be a title or a row"},
        {"0,99999999999\n0,1\n", "m:1: \"99999999999\" is not"},
        {" \r\n", "m: the file is empty"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_rejected(read_text(cases[i][0], ""), cases[i][1]);
}

static void test_unsupported_format_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"return {\n luaversion = \"5.1\",\n layers = {\n  {\n   data = {\n    0, 1,\n    1, "
         "1\n   }\n  },\n  {\n   data = {\n    0, 0,\n    0, 0\n   }\n  }\n }\n}\n",
         "Tiled's Lua export"},
        {"[header]\nwidth=2\n\n[layer]\ndata=\n0,1,\n0,0\n\n[layer]\ndata=\n0,0,\n0,0\n",
         "a Flare map"},
        {"[gd_scene format=3]\n[node name=\"a\", type=\"TileMap\"]\n", "a Godot scene"},
        {"grid = {\n 0, 1,\n 1, 1\n}\nspawns = {\n 4, 5\n}\n", "m:5: a second table starts here"},
        {"names = {\"wall\", \"floor\"}\ngrid = {{0, 1}, {1, 1}}\n",
         "m:2: a second table starts here"},
        {"size = {w = 2, h = 2}\ngrid = {{0, 1},\n{1}}\n", "m:3: this row has 1 cells"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_rejected(read_text(cases[i][0], ""), cases[i][1]);
}

static void test_report_counts_ignored_lines(void **state)
{
    read_result result = read_text("Old mine\n011\n012\n", "");
    assert_string_equal(result.report.format, "text grid");
    assert_string_equal(result.report.rule,
                        "1 line of other text ignored: 0 is wall, 1 is floor, 2 is low");
    assert_int_equal(result.report.walkable, 3);
    assert_true(result.report.walkable_fraction == 0.5);
}

static void test_moving_ai_file_must_match_its_header(void **state)
{
    assert_grid(read_text("type octile\r\nwidth 2\r\nheight 1\r\nmap\r\n.W\r\n", "low=W"), ".~");
    assert_rejected(read_text("type octile\nheight 2\nwidth 2\nmap\n..\n", ""), "there are 1 rows");
    assert_rejected(read_text("type octile\nheight 1\nwidth 3\nmap\n..\n", ""), "m:5: this row");
    assert_rejected(read_text("type octile\nheight 1\nwidth 2\nmap\n.?\n", ""), "the value '?'");
    assert_rejected(read_text("type octile\nheight 1\ndepth 2\nmap\n", ""), "m:3: expected");
}

static void test_only_square_road_data_is_read(void **state)
{
    assert_grid(read_text("// A note.\n{\"type\": 1, \"roadDataArr\": [[0, 1]]}", ""), ".#");
    assert_rejected(read_text("map = {type: 1, roadDataArr: [[0, 1]]}", ""), "in plain JSON");
    assert_rejected(read_text("{\"type\": 0, \"roadDataArr\": [[0]]}", ""), "staggered");
    assert_rejected(read_text("{\"type\": 2, \"roadDataArr\": [[0]]}", ""), "hexagonal");
    assert_rejected(read_text("{\"roadDataArr\": [[0]]}", ""), "\"type\" is missing");
    assert_rejected(read_text("{\"type\": 1, \"roadDataArr\": [[0, 1],\n[0]]}", ""),
                    "m:2: this row");
    assert_rejected(read_text("{\"type\": 1, \"roadDataArr\": [[0, null]]}", ""), "not \"null\"");
}

static void test_json_must_be_complete_and_contain_one_grid(void **state)
{
    assert_rejected(read_text("{\"a\": [[0]], \"b\": [[1]]}", ""), "both \"a\" and \"b\"");
    assert_rejected(read_text("{\"a\": [[0]],\n\"b\" 1}", ""), "m:2: bad JSON");
    assert_rejected(read_text("{\"a\": [[0]]", ""), "is truncated");
    assert_rejected(read_text("{\"a\": [[0]]} x", ""), "bad JSON");
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_fixture_has_the_same_grid),
        cmocka_unit_test(test_grid_reads_the_same_however_it_was_saved),
        cmocka_unit_test(test_rows_with_one_gap_throughout_read_as_rows_with_many),
        cmocka_unit_test(test_drawing_reads_the_same_however_it_was_saved),
        cmocka_unit_test(test_ambiguous_text_is_rejected_with_its_line),
        cmocka_unit_test(test_unsupported_format_is_named),
        cmocka_unit_test(test_report_counts_ignored_lines),
        cmocka_unit_test(test_moving_ai_file_must_match_its_header),
        cmocka_unit_test(test_only_square_road_data_is_read),
        cmocka_unit_test(test_json_must_be_complete_and_contain_one_grid),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
