/// Lists the layers of a Tiled map, and reads those that the settings select.
#include "tiled.h"

#include "name_selector.h"

#include <string.h>
#include <strings.h>

static const char *const collision_names[] = {"collision", "collisions", "collidable", "barrier",
                                              "碰撞"};

static const default_rule all_floor = {.summary = "the rest is floor", .unlisted = UNLISTED_FLOOR};

bool is_tiled_xml(const map_input *input)
{
    return input->root && strcmp(input->root->name, "map") == 0;
}

bool is_tiled_json(const map_input *input)
{
    return tree_text_equals(input->root, "type", "map") ||
           (tree_get(input->root, "layers") && tree_get(input->root, "tilewidth"));
}

static bool is_kind(const tree_node *node, const char *xml_tag, const char *json_type)
{
    return node->kind == TREE_ELEMENT ? strcmp(node->name, xml_tag) == 0
                                      : tree_text_equals(node, "type", json_type);
}

static void append_layer(tiled_map *map, tiled_layer layer)
{
    if (map->layer_count == TILED_MAX_PARTS)
        context_fail(map->context, layer.node->location,
                     "there are more than the limit of %d layers", TILED_MAX_PARTS);
    map->layers = context_grow_array(map->context, map->layers, &map->layer_capacity,
                                     map->layer_count + 1, sizeof layer);
    map->layers[map->layer_count++] = layer;
}

// NOLINTNEXTLINE(misc-no-recursion): a tree is at most MAPS_MAX_NESTING deep.
static void list_layers(tiled_map *map, const tiled_layer *group)
{
    parse_context *context = map->context;
    const tree_node *node = group->node->kind == TREE_ELEMENT
                                ? group->node->first
                                : tree_get_first_item(group->node, "layers", "");
    for (; node; node = node->next) {
        bool is_group = is_kind(node, "group", "group");
        bool has_tiles = is_kind(node, "layer", "tilelayer");
        if (!is_group && !has_tiles && !is_kind(node, "objectgroup", "objectgroup"))
            continue;
        tiled_layer layer = {node, tree_get_text(node, "name"), .has_tiles = has_tiles};
        layer.path = context_format_string(context, "%.500s%s%.500s", group->path,
                                           *group->path ? "/" : "", layer.name);
        layer.offset_x = group->offset_x + tree_get_double(context, node, "offsetx");
        layer.offset_y = group->offset_y + tree_get_double(context, node, "offsety");
        if (is_group) {
            list_layers(map, &layer);
            context_free(context, (void *)layer.path);
        } else {
            append_layer(map, layer);
        }
    }
}

static bool has_tile_rule(const read_settings *settings)
{
    return settings->property || settings->shapes;
}

static void add_layer_candidates(const tiled_map *map, name_selector *selector, bool has_tiles)
{
    for (size_t i = 0; i < map->layer_count; i++) {
        const tiled_layer *layer = &map->layers[i];
        if (layer->has_tiles == has_tiles)
            selector_add_candidate(selector, layer, layer->name, layer->path);
    }
}

/// A tile rule also applies to the tile objects of an object layer, but a tile layer of the same
/// name takes precedence.
static void select_layer(tiled_map *map, const char *name)
{
    name_selector selector = {.setting = "layer", .requested_name = name};
    add_layer_candidates(map, &selector, true);
    bool tries_objects = !selector.best && has_tile_rule(map->settings);
    if (tries_objects)
        add_layer_candidates(map, &selector, false);
    const char *kind = tries_objects ? "layer" : "tile layer";
    tiled_layer *layer = (tiled_layer *)selector_get_match(map->context, &selector, kind);
    layer->is_selected = true;
}

static bool is_collision_name(const char *name)
{
    for (size_t i = 0; i < sizeof collision_names / sizeof *collision_names; i++) {
        if (strcasecmp(name, collision_names[i]) == 0)
            return true;
    }
    return false;
}

static const tiled_layer *find_collision_layer(const tiled_map *map)
{
    const tiled_layer *match = nullptr;
    size_t match_count = 0;
    string_builder tile_layers = {}, object_layers = {};
    for (size_t i = 0; i < map->layer_count; i++) {
        const tiled_layer *layer = &map->layers[i];
        string_append_choice(layer->has_tiles ? &tile_layers : &object_layers, layer->path);
        if (layer->has_tiles && is_collision_name(layer->name)) {
            match = layer;
            match_count++;
        }
    }
    if (match_count != 1)
        context_fail(map->context, nullptr,
                     "%s tile layer has a name like \"collision\": add layer=, property=, shapes= "
                     "or objects= to say what blocks. Tile layers: %s. Object layers: %s",
                     match_count ? "more than one" : "no", string_get_choices(&tile_layers),
                     string_get_choices(&object_layers));
    return match;
}

static void check_orientation(parse_context *context, const tree_node *root)
{
    const tree_node *node = tree_require(context, root, "orientation");
    const char *orientation = tree_get_content(node);
    if (strcmp(orientation, "orthogonal") != 0 && strcmp(orientation, "isometric") != 0)
        context_fail(context, node->location,
                     "the map is %.40s: only orthogonal and isometric maps have square cells",
                     orientation);
}

/// Appends `description` and, unless it is null, `name` to the report.
static void report_selection(raw_grid *grid, const char *description, const char *name)
{
    string_append(&grid->selection, "%s%s", grid->selection.length ? ", " : "", description);
    if (name)
        string_append(&grid->selection, " \"%.100s\"", name);
}

/// Replaces the grid's values with the tile ids of `layer`, after merging any previous layer.
static void read_layer_values(tiled_map *map, const tiled_layer *layer)
{
    raw_grid *grid = map->grid;
    if (grid->location) {
        context_consume_work(map->context, layer->node->location, raw_grid_count_cells(grid));
        raw_grid_merge_layer(map->context, grid, map->settings);
        memset(grid->values, 0, raw_grid_count_cells(grid) * sizeof *grid->values);
    }
    tiled_read_tiles(map, layer, nullptr);
    grid->location = layer->node->location;
}

static void read_selected_layers(tiled_map *map)
{
    for (size_t i = 0; i < map->layer_count; i++) {
        const tiled_layer *layer = &map->layers[i];
        if (layer->is_selected && layer->has_tiles)
            read_layer_values(map, layer);
        if (layer->is_selected)
            report_selection(map->grid, "layer", layer->path);
    }
}

/// Applies the settings that block cells whatever their tile ids.
static void apply_blocking_rules(tiled_map *map)
{
    const read_settings *settings = map->settings;
    tiled_list_tilesets(map);
    if (has_tile_rule(settings))
        tiled_apply_tile_rules(map);
    if (settings->property)
        report_selection(map->grid, "wall at tiles with", settings->property);
    if (settings->shapes)
        report_selection(map->grid, "wall at tiles with collision shapes", nullptr);
    if (settings->objects) {
        tiled_block_objects(map, settings->objects);
        report_selection(map->grid, "wall under objects", settings->objects);
    }
    if (map->missing_document_count)
        string_append(&map->grid->selection, ", objects ignored for %zu missing template file%s",
                      map->missing_document_count, map->missing_document_count > 1 ? "s" : "");
}

void read_tiled(parse_context *context, const map_input *input, raw_grid *grid)
{
    const read_settings *settings = input->settings;
    tiled_map map = {.context = context, .root = input->root, .settings = settings, .grid = grid};
    check_orientation(context, input->root);
    list_layers(&map, &(tiled_layer){.node = input->root, .path = ""});
    for (size_t i = 0; i < settings->layer_count; i++)
        select_layer(&map, settings->layers[i]);

    bool has_blocking_rule = has_tile_rule(settings) || settings->objects;
    const tiled_layer *collision_layer = nullptr;
    if (!settings->layer_count && (settings->value_lists.length || !has_blocking_rule))
        collision_layer = find_collision_layer(&map);
    grid->rule = &all_floor;
    if (!has_tile_rule(settings) && (collision_layer || settings->layer_count))
        grid->rule = collision_layer ? &one_tile_blocks : &any_tile_blocks;

    tiled_create_grid(&map);
    if (collision_layer) {
        read_layer_values(&map, collision_layer);
        report_selection(grid, "layer", collision_layer->path);
    }
    read_selected_layers(&map);
    if (has_blocking_rule)
        apply_blocking_rules(&map);
}
