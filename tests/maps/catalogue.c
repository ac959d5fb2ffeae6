/// Directories and maps.ini files. Each test runs in its own empty directory.
#include "assertions.h"

#include <ftw.h>
#include <gridwalk/maps/catalogue.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct load_fixture {
    maps_catalogue_def def;
    maps_catalogue catalogue;
    maps_error error;
    char directory[32];
    char skip_log[2048];
    size_t progress_calls, cancel_at;
} load_fixture;

static bool on_progress(void *context, const maps_entry *entry, size_t done, size_t total)
{
    load_fixture *fixture = context;
    return ++fixture->progress_calls != fixture->cancel_at;
}

static void on_skip(void *context, const char *path, const char *reason)
{
    load_fixture *fixture = context;
    size_t used = strlen(fixture->skip_log);
    snprintf(fixture->skip_log + used, sizeof fixture->skip_log - used, "%s: %s\n", path, reason);
}

static int enter_directory(void **state)
{
    static load_fixture fixture;
    fixture = (load_fixture){
        .def = {.threads = 3, .on_progress = on_progress, .on_skip = on_skip, .context = &fixture},
        .directory = "/tmp/gridwalk-maps-XXXXXX"};
    *state = &fixture;
    return mkdtemp(fixture.directory) ? chdir(fixture.directory) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

static int remove_directory(void **state)
{
    load_fixture *fixture = *state;
    maps_catalogue_free(&fixture->catalogue);
    return nftw(fixture->directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

/// Returns the names of the maps, with '!' after one that failed, or else the error.
static const char *load_maps(load_fixture *fixture, const char *arguments)
{
    static char names[1024];
    maps_options words = split_settings(arguments);
    fixture->def.arguments = words.settings;
    fixture->def.argument_count = words.setting_count;
    maps_catalogue_free(&fixture->catalogue);
    if (!maps_catalogue_load(&fixture->def, &fixture->catalogue, &fixture->error)) {
        assert_int_equal(fixture->catalogue.count, 0);
        return fixture->error.text;
    }
    char *end = stpcpy(names, "");
    for (size_t i = 0; i < fixture->catalogue.count; i++) {
        const maps_entry *entry = &fixture->catalogue.entries[i];
        end += sprintf(end, "%s%s%s", i ? " " : "", entry->name, entry->map ? "" : "!");
    }
    return names;
}

static const gw_map_info *get_map_info(const load_fixture *fixture, size_t index)
{
    return gw_map_describe(fixture->catalogue.entries[index].map);
}

static void test_each_bundled_map_is_one_region(void **state)
{
    load_fixture *fixture = *state;
    assert_int_equal(symlink(BUNDLED_MAPS, "bundled"), 0);
    assert_string_equal(load_maps(fixture, "bundled"), "tanks town dungeon");
    assert_true(get_map_info(fixture, 0)->settings.cell_size == 32);
    assert_true(get_map_info(fixture, 1)->settings.cell_size == 0.5);
    assert_true(get_map_info(fixture, 1)->settings.max_range == 100);
    assert_true(get_map_info(fixture, 2)->width == 512 && get_map_info(fixture, 2)->height == 512);
    for (size_t i = 0; i < fixture->catalogue.count; i++)
        assert_int_equal(get_map_info(fixture, i)->regions, 1);
}

static void test_manifest_gives_names_files_and_settings(void **state)
{
    load_fixture *fixture = *state;
    assert_int_equal(symlink(FIXTURES, "f"), 0);
    assert_string_equal(load_maps(fixture, "f/manifest/maps.ini"), "crypt Tiled crypt turned");
    assert_true(get_map_info(fixture, 0)->settings.origin_y == -0.5 &&
                get_map_info(fixture, 0)->walkable == 10);
    assert_int_equal(get_map_info(fixture, 1)->walkable, 10);
    assert_int_equal(get_map_info(fixture, 2)->width, 4);
}

static void test_directory_loads_its_maps_and_names_the_rest(void **state)
{
    load_fixture *fixture = *state;
    write_file("b.csv", "0,1\n");
    assert_int_equal(symlink(FIXTURES "/gat/crypt.gat", "c.gat"), 0);
    write_file("flare.txt",
               "[header]\nwidth=2\n[layer]\ndata=\n0,1,\n0,0\n[layer]\ndata=\n0,0,\n0,0\n");
    write_file("a.v2.TXT", "01\n");
    write_file("b.csv.bak", "1,1\n");
    write_file("README.txt", "Maps for the second act.\n\n1. Open them in Tiled.\n2. Save.\n");
    write_file("items.csv", "id,name,price\n1,sword,20\n2,shield,15\n");
    write_file("package.json", "{\"name\": \"game\"}");
    write_file("stone.xml", "<tileset name='stone'/>");
    write_file(".hidden.txt", "x");
    assert_int_equal(symlink(FIXTURES "/png/coloured.png", "b.png"), 0);
    assert_int_equal(mkdir("old", 0700), 0);
    assert_string_equal(load_maps(fixture, "."), "a.v2 b c");
    assert_int_equal(fixture->progress_calls, 3);
    assert_contains(fixture->skip_log, "./flare.txt: this is a Flare map");
    assert_contains(fixture->skip_log, "./b.csv.bak: its extension is not");
    assert_contains(fixture->skip_log, "./b.png: this is not a black-and-white mask");
    assert_contains(fixture->skip_log, "./stone.xml: this is a Tiled tileset");
    assert_contains(fixture->skip_log, "./old: it is a directory");
    assert_contains(fixture->skip_log, "./README.txt: ");
    assert_contains(load_maps(fixture, "b.png"), "b.png: this is not a black-and-white mask");
    assert_string_equal(load_maps(fixture, "old"), "old: the directory contains no map");
    write_file("old/notes.txt", "Nothing is here.\nLook above.\n");
    assert_string_equal(load_maps(fixture, "b.csv old"), "old: the directory contains no map");
}

static void test_directory_with_a_manifest_loads_only_what_it_lists(void **state)
{
    write_file("a.txt", "1");
    write_file("b.txt", "1");
    write_file("maps.ini", "\xEF\xBB\xBF[only]\r\nfile=b.txt\r\n");
    assert_string_equal(load_maps(*state, "./"), "only");
}

static void test_one_invalid_map_stops_a_start_but_not_a_reload(void **state)
{
    load_fixture *fixture = *state;
    write_file("a.txt", "11\n");
    write_file("b.txt", "11\n1\n");
    write_file("c.txt", "");
    write_file("d.txt", "11\n");
    assert_string_equal(load_maps(fixture, "."),
                        "./b.txt:2: this row has 1 cells, but the first has 2");
    fixture->def.keep_going = true;
    assert_string_equal(load_maps(fixture, "."), "a b! c! d");
    assert_string_equal(fixture->catalogue.entries[2].error.text, "./c.txt: the file is empty");
    assert_int_equal(mkdir("old", 0700), 0);
    assert_string_equal(load_maps(fixture, "old a.txt"), "old! a");
    assert_string_equal(fixture->catalogue.entries[0].error.text,
                        "old: the directory contains no map");
}

static void test_two_maps_of_one_name_are_rejected(void **state)
{
    write_file("a.txt", "1");
    write_file("a.csv", "1");
    assert_contains(load_maps(*state, "."), "two maps are named \"a\"");
    assert_contains(load_maps(*state, "a.txt a.csv"), "two maps are named \"a\"");
}

static void test_error_in_a_manifest_names_its_line(void **state)
{
    static const char *const cases[][2] = {
        {"[a]\nfile=a.txt\n\ncel_size=2\n", "maps.ini:4: there is no setting \"cel_size\""},
        {"[a]\nfile=a.txt\norigin=x\n", "maps.ini:3: cannot use \"origin=x\""},
        {"[a]\nfile=a.txt\nblocked=X # O\n", "maps.ini:3: cannot use \"blocked=X # O\""},
        {"[a]\nfile=a.txt\ntranspose\n", "maps.ini:3: expected [name] or setting=value"},
        {"[a]\nfile=a.txt\n\vtranspose\n\n\n", "maps.ini:3: expected [name] or setting=value"},
        {"[a]\nfile=a.txt\n\forigin=x\n", "maps.ini:3: cannot use \"origin=x\""},
        {"[a]\nfile=a.txt\n[b\n", "maps.ini:3: expected [name]"},
        {"[a]\nfile=a.txt\nfile=a.txt\n", "maps.ini:3: file is set twice"},
        {"[a]\n[b]\nfile=a.txt\n", "maps.ini:1: this section needs file="},
        {"[a]\nfile=a.txt\n[a]\nfile=a.txt\n", "two maps are named \"a\""},
        {"cell_size=2\n[a]\nfile=a.txt\n", "maps.ini:1: a setting must follow"},
        {"[a_name_so_long_that_the_parser_would_cut_its_end_off]\nfile=a.txt\n", "1 to 48 bytes"},
        {"; Nothing yet.\n", "maps.ini: the file lists no map"},
        {"[a]\nfile=b.txt\n", "b.txt: cannot read the file"},
        {"[a]\nfile=a.txt\norigin=1e30,0\n", "a.txt: cell_size must be"},
    };
    write_file("a.txt", "1");
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_file("maps.ini", cases[i][0]);
        assert_contains(load_maps(*state, "maps.ini"), cases[i][1]);
    }
}

static void test_comment_may_follow_a_value_and_a_hash_may_be_a_wall(void **state)
{
    static const char *const lines[] = {
        "blocked = #,X",
        "blocked = X, #",
        "blocked = # , X # the walls",
        "blocked = #X ; the walls",
        "blocked = X, # # a wall",
        "walkable = . # 地面",
    };
    write_file("a ; b # cd.txt", "#.X.\n#...\n");
    for (size_t i = 0; i < COUNT(lines); i++) {
        char text[200];
        snprintf(text, sizeof text, "[a] # one\nfile = 'a ; b # cd.txt' # two\n%s\n", lines[i]);
        write_file("maps.ini", text);
        assert_string_equal(load_maps(*state, "."), "a");
        assert_int_equal(get_map_info(*state, 0)->walkable, 5);
    }
}

static void test_long_list_is_read_to_its_end(void **state)
{
    char text[8192], *end = stpcpy(text, "[a]\nfile = a.txt\nblocked = 1");
    for (int id = 2; id <= 1000; id++)
        end += sprintf(end, ", %d", id);
    write_file("maps.ini", text);
    write_file("a.txt", "0,1000,1001\n");
    assert_string_equal(load_maps(*state, "."), "a");
    assert_int_equal(get_map_info(*state, 0)->walkable, 2);
}

static void test_file_that_needs_settings_says_where_they_go(void **state)
{
    write_file("a.txt", "0,7\n");
    assert_contains(load_maps(*state, "."), "maps.ini, under the lines [a] and file=a.txt");
    assert_contains(load_maps(*state, "a.txt blocked=7"), "settings go in a maps.ini");
    assert_int_equal(symlink(BUNDLED_MAPS, "bundled"), 0);
    assert_contains(load_maps(*state, "bundled/town.txt"), "name bundled/maps.ini instead");
}

static void test_progress_can_cancel_a_load(void **state)
{
    load_fixture *fixture = *state;
    write_file("a.txt", "1");
    write_file("b.txt", "1");
    fixture->def.threads = 1;
    fixture->cancel_at = 1;
    assert_contains(load_maps(fixture, "."), "cancelled");
    assert_int_equal(fixture->progress_calls, 1);
}

#define IN_DIRECTORY(test) cmocka_unit_test_setup_teardown(test, enter_directory, remove_directory)

int main()
{
    const struct CMUnitTest tests[] = {
        IN_DIRECTORY(test_each_bundled_map_is_one_region),
        IN_DIRECTORY(test_manifest_gives_names_files_and_settings),
        IN_DIRECTORY(test_directory_loads_its_maps_and_names_the_rest),
        IN_DIRECTORY(test_directory_with_a_manifest_loads_only_what_it_lists),
        IN_DIRECTORY(test_one_invalid_map_stops_a_start_but_not_a_reload),
        IN_DIRECTORY(test_two_maps_of_one_name_are_rejected),
        IN_DIRECTORY(test_error_in_a_manifest_names_its_line),
        IN_DIRECTORY(test_comment_may_follow_a_value_and_a_hash_may_be_a_wall),
        IN_DIRECTORY(test_long_list_is_read_to_its_end),
        IN_DIRECTORY(test_file_that_needs_settings_says_where_they_go),
        IN_DIRECTORY(test_progress_can_cancel_a_load),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
