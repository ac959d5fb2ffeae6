/// Tiled maps, in both syntaxes.
#include "assertions.h"

#include <math.h>

/// Returns a TMX map of 16-pixel tiles that contains `body`. It is valid until the next call.
static const char *format_tmx(const char *orientation, int width, int height, const char *body)
{
    static char text[4096];
    snprintf(text, sizeof text,
             "<map orientation='%s' width='%d' height='%d' tilewidth='%d' tileheight='16'>\n"
             "%s</map>",
             orientation, width, height, strcmp(orientation, "isometric") == 0 ? 32 : 16, body);
    return text;
}

#define ROW(body) format_tmx("orthogonal", 3, 1, body)
#define DATA(name, attributes, data)                                                               \
    "<layer name='" name "' width='3' height='1'><data " attributes ">" data "</data></layer>"
#define LAYER(name, csv) DATA(name, "encoding='csv'", csv)
#define OBJECTS(orientation, objects)                                                              \
    read_text(format_tmx(orientation, 4, 4, "<objectgroup name='o'>" objects "</objectgroup>"),    \
              "objects=o")

static void test_every_encoding_gives_the_same_grid_whatever_the_flip_flags(void **state)
{
    static const char *const settings[] = {
        "",           "layer=elements",    "layer=base64", "layer=packed/zlib",
        "layer=GZIP", "layer=packed/zstd", "blocked=2",    "property=collides",
    };
    for (size_t i = 0; i < COUNT(settings); i++)
        assert_grid(read_fixture("tiled/layers.tmx", settings[i]), CRYPT);
    assert_grid(read_fixture("tiled/layers.tmj", ""), CRYPT);
    assert_grid(read_fixture("tiled/layers.tmj", "layer=zlib"), CRYPT);
    assert_grid(read_fixture("tiled/layers.tmj", "property=collides"), CRYPT);
}

static void test_infinite_map_spans_all_chunks_and_keeps_its_origin(void **state)
{
    read_result result = read_fixture("tiled/infinite.tmx", "cell_size=2 origin=100,0");
    assert_grid(result, CRYPT "/....../......");
    assert_true(result.settings.origin_x == 94 && result.settings.origin_y == -4);
    result = read_fixture("tiled/infinite.tmx", "flip_y");
    assert_true(result.settings.origin_x == -3 && result.settings.origin_y == -4);
    result = read_fixture("tiled/infinite.tmj", "property=collides");
    assert_grid(result, CRYPT);
    assert_true(result.settings.origin_x == 16 && result.settings.origin_y == 0);
}

static void test_property_blocks_on_one_layer_or_on_all(void **state)
{
    assert_grid(read_fixture("tiled/external_sets.tmx", "property=collides"), CRYPT);
    assert_grid(read_fixture("tiled/external_sets.tmx", "property=collides layer=Props"),
                "....../....../#....#/##.###");
    assert_rejected(read_fixture("tiled/external_sets.tmx", "property=solid"),
                    "no tile has the property \"solid\"; there are: \"collides\"");
}

static void test_bytes_open_no_tileset_and_need_none_for_a_layer(void **state)
{
    const char *map = ROW("<tileset firstgid='1' source='" FIXTURES
                          "/tiled/sets/stone.tsx'/>" LAYER("a", "0,2,0"));
    assert_grid(read_text(map, "layer=a"), ".#.");
    assert_rejected(read_text(map, "property=collides"), "a map sent as bytes opens no file");
}

static void test_no_layer_or_tile_is_guessed(void **state)
{
    assert_rejected(read_text(ROW(LAYER("Walls", "0,1,0") "<objectgroup name='Things'/>"), ""),
                    "Tile layers: \"Walls\". Object layers: \"Things\"");
    assert_rejected(read_text(ROW(LAYER("collision", "0,1,0") LAYER("Barrier", "0,1,0")), ""),
                    "more than one tile layer");
    assert_rejected(read_text(ROW(LAYER("collision", "0,1,2")), ""), "0 (1), 1 (1), 2 (1)");
    assert_grid(read_text(ROW(LAYER("collision", "0,1,2")), "low=2"), ".#~");
    assert_grid(read_text(ROW(LAYER("collision", "0,1,2")), "layer=collision"), ".##");

    const char *duplicate_names =
        ROW("<group name='up'>" LAYER("a", "1,0,0") "</group><group "
                                                    "name='down'>" LAYER("a", "0,0,1") "</group>");
    assert_rejected(read_text(duplicate_names, "layer=a"), "there are: \"up/a\", \"down/a\"");
    assert_rejected(read_text(duplicate_names, "layer=b"), "no tile layer is named \"b\"");
    assert_grid(read_text(duplicate_names, "layer=down/a"), "..#");
}

static void test_data_must_decode_to_exactly_the_layer(void **state)
{
    static const char *const cases[][2] = {
        {LAYER("a", "0,1"), "m:2: the data does not contain exactly the 3 tiles"},
        {LAYER("a", "0,1,0,1"), "exactly the 3 tiles"},
        {LAYER("a", "0,x,0"), "tile 2 of the data"},
        {DATA("a", "", "<tile/>"), "exactly the 3 tiles"},
        {DATA("a", "encoding='base64'", "AAAAAA=="), "exactly the 3 tiles"},
        {DATA("a", "encoding='base64'", "AA*A"), "not valid base64"},
        {DATA("a", "encoding='base64' compression='zlib'", "eJxjYEAFAAAQAAE="), "the size differs"},
        {DATA("a", "encoding='base64' compression='zstd'", "AAAA"), "does not decompress"},
        {DATA("a", "encoding='base64' compression='lzma'", "AAAA"), "not zlib, gzip or zstd"},
        {"<layer name='a' width='1' height='3'><data/></layer>", "the layer is not 3 x 1"},
        {"<layer name='a'>", "m:2: bad XML: mismatched tag"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_rejected(read_text(ROW(cases[i][0]), "layer=a"), cases[i][1]);
}

static void test_base64_may_be_wrapped_anywhere(void **state)
{
    const char *data = "AQAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAAIAAAAAAAAAAQAAAA==";
    for (int split = 0; data[split]; split++) {
        char body[200];
        snprintf(
            body, sizeof body,
            "<layer name='a' width='10' height='1'><data encoding='base64'>%.*s\n%s</data></layer>",
            split, data, data + split);
        assert_grid(read_text(format_tmx("orthogonal", 10, 1, body), "layer=a low=2"),
                    "#..#...~.#");
    }
}

static void test_only_square_lattices_are_read(void **state)
{
    assert_grid(read_text(format_tmx("isometric", 3, 1, LAYER("barrier", "0,1,0")), ""), ".#.");
    assert_rejected(read_text(format_tmx("staggered", 3, 1, ""), ""), "the map is staggered");
    assert_rejected(read_text(format_tmx("hexagonal", 3, 1, ""), ""), "the map is hexagonal");
}

static void test_objects_are_chosen_by_layer_class_or_name(void **state)
{
    assert_grid(read_fixture("tiled/objects.tmx", "objects=wall"), CRYPT);
    assert_grid(read_fixture("tiled/objects.tmj", "objects=wall"), CRYPT);
    assert_grid(read_fixture("tiled/objects.tmx", "objects=Things"), "#####./##.#../#....#/##.###");
    assert_grid(read_fixture("tiled/objects.tmx", "objects=spawn,wall"),
                "#####./##.#../#....#/##.###");
    assert_rejected(read_fixture("tiled/objects.tmx", "objects=rock"),
                    "there are: \"Things\", \"spawn\", \"wall\"");
    assert_rejected(OBJECTS("orthogonal", "<object template='wall.tx'/>"),
                    "needs the file \"wall.tx\"");
    assert_rejected(OBJECTS("orthogonal", "<object><capsule/></object>"),
                    "capsules are not supported");
}

static void test_shape_blocks_the_cells_that_it_overlaps_and_not_those_it_touches(void **state)
{
    assert_grid(OBJECTS("orthogonal", "<object x='15' y='16' width='17' height='16'/>"),
                "..../##../..../....");
    assert_grid(OBJECTS("orthogonal", "<object x='-99' y='60' width='999' height='999'/>"),
                "..../..../..../####");
    assert_grid(OBJECTS("orthogonal", "<object><polygon points='0,0 64,0 0,64'/></object>"),
                "####/###./##../#...");
    assert_grid(OBJECTS("orthogonal", "<object x='10' y='10' width='44' height='44'>"
                                      "<ellipse/></object>"),
                ".##./####/####/.##.");
    assert_grid(OBJECTS("orthogonal", "<object y='32'><polyline points='0,0 32,0'/></object>"),
                "..../..../##../....");
    assert_grid(OBJECTS("isometric", "<object x='16' y='0' width='32' height='16'/>"),
                ".##./..../..../....");
}

static void test_tile_object_is_aligned_by_its_tileset(void **state)
{
    const char *body =
        "<tileset firstgid='1'/><tileset firstgid='9' objectalignment='topright'/>"
        "<objectgroup name='o'><object gid='2' x='32' y='16' width='16' height='16'/>"
        "<object gid='9' x='32' y='16' width='32' height='16'/></objectgroup>";
    assert_grid(read_text(format_tmx("orthogonal", 3, 2, body), "objects=o"), "..#/##.");
}

static void test_tile_object_has_its_tiles_class_unless_it_has_its_own(void **state)
{
    const char *map = ROW("<tileset firstgid='5'><tile id='1' type='wall'/></tileset><objectgroup>"
                          "<object gid='6' y='16'/><object gid='6' x='16' y='16' type='rug'/>"
                          "<object gid='5' x='32' y='16' type='wall'/></objectgroup>");
    assert_grid(read_text(map, "objects=wall"), "#.#");
}

#define OFFSET_GROUP(layer) "<group name='g' offsetx='16'>" layer "</group>"
#define SOLID_TILE_1                                                                               \
    "<tileset firstgid='1'><tile id='0'><properties><property name='solid' "                       \
    "value='true'/></properties></tile></tileset>"

static void test_offset_layer_that_blocks_needs_ignore_offset(void **state)
{
    const char *cause = "\"g/collision\" has an offset of 16,0 pixels";
    const char *map = ROW(SOLID_TILE_1 OFFSET_GROUP(LAYER("collision", "1,0,0")));
    assert_rejected(read_text(map, ""), cause);
    assert_rejected(read_text(map, "property=solid"), cause);
    assert_grid(read_text(map, "ignore_offset"), "#..");

    map = ROW(SOLID_TILE_1 LAYER("walls", "1,0,0") OFFSET_GROUP(LAYER("roofs", "0,2,0")));
    assert_grid(read_text(map, "property=solid"), "#..");
    map = ROW(OFFSET_GROUP("<objectgroup name='o'><object width='16' height='16'/></objectgroup>"));
    assert_grid(read_text(map, "objects=o"), ".#.");
    map = ROW("<tileset firstgid='1' name='trees'><tileoffset x='4' y='0'/></tileset>"
              "<objectgroup name='o'><object gid='1' y='16'/></objectgroup>");
    assert_grid(read_text(map, "objects=o"), "##.");
    assert_grid(read_text(map, "objects=o ignore_offset"), "#..");
}

static void test_cell_blocks_if_it_does_on_any_selected_layer(void **state)
{
    const char *map = ROW(LAYER("a", "1,0,2") LAYER("b", "2,0,0") LAYER("c", "0,1,0"));
    assert_grid(read_text(map, "layer=a layer=b"), "#.#");
    assert_grid(read_text(map, "layer=a layer=b low=2"), "#.~");
    assert_grid(read_text(map, "layer=b layer=c low=2"), "~#.");
    assert_rejected(read_text(map, "layer=a layer=d"), "no tile layer is named \"d\"");
}

#define PROPERTY(name, value)                                                                      \
    "<properties><property name='" name "' value='" value "'/></properties>"
#define TILESET(tiles) "<tileset firstgid='1' tilewidth='16' tileheight='16'>" tiles "</tileset>"
#define TILE(id, content) "<tile id='" id "'>" content "</tile>"

static void test_property_is_matched_by_value(void **state)
{
    const char *map = ROW(TILESET(TILE("0", PROPERTY("kind", "2.0")) TILE(
        "1", PROPERTY("kind", "Water")) TILE("2", PROPERTY("a=b", "true"))) LAYER("l", "1,2,3"));
    assert_grid(read_text(map, "property=kind=2"), "#..");
    assert_grid(read_text(map, "property=kind=water"), ".#.");
    assert_grid(read_text(map, "property=a=b"), "..#");
    assert_rejected(read_text(map, "property=kind=lava"), "there are: \"2.0\", \"Water\"");
    assert_rejected(read_text(map, "property=kind"), "as in property=kind=2.0");
}

static void test_property_applies_to_tile_objects_which_may_override_it(void **state)
{
    const char *map = ROW(TILESET(TILE("0", PROPERTY("solid", "true"))) LAYER(
        "l", "0,0,0") "<objectgroup name='o'><object gid='1' y='16'/>"
                      "<object gid='1' x='16' y='16'>" PROPERTY(
                          "solid", "false") "</object>"
                                            "<object gid='2' x='32' y='16'>" PROPERTY(
                                                "solid", "true") "</object></objectgroup>");
    assert_grid(read_text(map, "property=solid"), "#.#");
    assert_grid(read_text(map, "property=solid layer=o"), "#.#");
    assert_grid(read_text(map, "property=solid layer=l"), "...");
}

static void test_tile_object_without_a_size_has_its_tiles(void **state)
{
    const char *body = "<tileset firstgid='1' tilewidth='32' tileheight='32'>" TILE(
        "1", "<image width='16' height='48'/>") "</tileset><objectgroup name='o'>"
                                                "<object gid='1' y='48'/><object gid='2' x='48' "
                                                "y='48'/></objectgroup>";
    assert_grid(read_text(format_tmx("orthogonal", 4, 3, body), "objects=o"), "...#/##.#/##.#");
}

#define SHAPE "<objectgroup><object x='1' y='1' width='4' height='4'/></objectgroup>"

static void test_collision_shape_blocks_its_cell_or_its_area_in_a_tile_object(void **state)
{
    const char *map = ROW(TILESET(TILE("0", SHAPE) TILE("1", "<objectgroup/>")) LAYER("a", "1,2,0")
                              LAYER("b", "0,0,1"));
    assert_grid(read_text(map, "shapes"), "#.#");
    assert_grid(read_text(map, "shapes layer=b"), "..#");
    assert_rejected(read_text(ROW(LAYER("a", "1,2,0")), "shapes"), "no tile has a collision shape");

    const char *body = TILESET(TILE(
        "0",
        SHAPE)) "<objectgroup>"
                "<object gid='1' y='32' width='32' height='32'/>"
                "<object gid='3221225473' x='32' y='32' width='32' height='32'/></objectgroup>";
    assert_grid(read_text(format_tmx("orthogonal", 4, 2, body), "shapes"), "#.../...#");
}

static void test_template_supplies_what_its_instance_omits(void **state)
{
    assert_grid(read_fixture("tiled/templates.tmx", "objects=wall"), CRYPT);
    assert_grid(read_fixture("tiled/templates.tmx", "objects=Props"), CRYPT);
    assert_grid(read_fixture("tiled/templates.tmx", "objects=pillar"),
                "....../#..#../#...../#.....");
    assert_grid(read_fixture("tiled/templates.tmx", "property=solid"),
                "....../...#../....../......");
}

static void test_missing_template_that_no_setting_selects_is_reported(void **state)
{
    const char *map = ROW(SOLID_TILE_1 LAYER(
        "a", "1,0,0") "<objectgroup name='o'><object template='npc.tx'/></objectgroup>");
    read_result result = read_text(map, "property=solid");
    assert_grid(result, "#..");
    assert_contains(result.report.rule, "1 missing template file");
    assert_rejected(read_text(map, "property=solid layer=o"), "npc.tx");
}

constexpr int SIDE = 12;
constexpr int SAMPLES = 24;

typedef struct rotated_shape {
    double x, y, width, height, degrees;
    bool ellipse;
} rotated_shape;

/// Returns true if `shape`, grown by `margin` pixels, contains a sample point of `cell`.
static bool overlaps_cell(rotated_shape shape, int cell, double margin)
{
    double sine = sin(shape.degrees * M_PI / 180), cosine = cos(shape.degrees * M_PI / 180);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        div_t coordinates = div(cell, SIDE), sample = div(i, SAMPLES);
        double dx = 16 * (coordinates.rem + (sample.rem + 0.5) / SAMPLES) - shape.x;
        double dy = 16 * (coordinates.quot + (sample.quot + 0.5) / SAMPLES) - shape.y;
        double u = (dx * cosine + dy * sine - shape.width / 2) / (shape.width / 2 + margin);
        double v = (dy * cosine - dx * sine - shape.height / 2) / (shape.height / 2 + margin);
        if ((shape.ellipse ? hypot(u, v) : fmax(fabs(u), fabs(v))) < 1)
            return true;
    }
    return false;
}

static void test_rotated_shapes_agree_with_sampling(void **state)
{
    unsigned short seed[3] = {1, 2, 3};
    for (int iteration = 0; iteration < 60; iteration++) {
        rotated_shape shape = {.ellipse = iteration % 2};
        double *numbers[] = {&shape.x, &shape.y, &shape.width, &shape.height, &shape.degrees};
        for (size_t i = 0; i < COUNT(numbers); i++)
            *numbers[i] = 20 + erand48(seed) * (numbers[i] == &shape.degrees ? 360 : 130);
        char body[300];
        snprintf(body, sizeof body,
                 "<objectgroup name='o'><object x='%f' y='%f' width='%f' height='%f' rotation='%f'>"
                 "%s</object></objectgroup>",
                 shape.x, shape.y, shape.width, shape.height, shape.degrees,
                 shape.ellipse ? "<ellipse/>" : "");
        read_result result = read_text(format_tmx("orthogonal", SIDE, SIDE, body), "objects=o");
        assert_true(result.succeeded);
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            bool blocked = result.drawing[cell + cell / SIDE] == '#';
            assert_int_equal(overlaps_cell(shape, cell, blocked ? 1.5 : -0.01), blocked);
        }
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_encoding_gives_the_same_grid_whatever_the_flip_flags),
        cmocka_unit_test(test_infinite_map_spans_all_chunks_and_keeps_its_origin),
        cmocka_unit_test(test_property_blocks_on_one_layer_or_on_all),
        cmocka_unit_test(test_bytes_open_no_tileset_and_need_none_for_a_layer),
        cmocka_unit_test(test_no_layer_or_tile_is_guessed),
        cmocka_unit_test(test_data_must_decode_to_exactly_the_layer),
        cmocka_unit_test(test_base64_may_be_wrapped_anywhere),
        cmocka_unit_test(test_only_square_lattices_are_read),
        cmocka_unit_test(test_objects_are_chosen_by_layer_class_or_name),
        cmocka_unit_test(test_shape_blocks_the_cells_that_it_overlaps_and_not_those_it_touches),
        cmocka_unit_test(test_tile_object_is_aligned_by_its_tileset),
        cmocka_unit_test(test_tile_object_has_its_tiles_class_unless_it_has_its_own),
        cmocka_unit_test(test_offset_layer_that_blocks_needs_ignore_offset),
        cmocka_unit_test(test_cell_blocks_if_it_does_on_any_selected_layer),
        cmocka_unit_test(test_property_is_matched_by_value),
        cmocka_unit_test(test_property_applies_to_tile_objects_which_may_override_it),
        cmocka_unit_test(test_tile_object_without_a_size_has_its_tiles),
        cmocka_unit_test(test_collision_shape_blocks_its_cell_or_its_area_in_a_tile_object),
        cmocka_unit_test(test_template_supplies_what_its_instance_omits),
        cmocka_unit_test(test_missing_template_that_no_setting_selects_is_reported),
        cmocka_unit_test(test_rotated_shapes_agree_with_sampling),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
