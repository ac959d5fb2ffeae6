/// LDtk projects and their level files. Collision is in IntGrid layers, where 0 is empty.
#include "formats.h"
#include "name_selector.h"
#include "source_file.h"

static const default_rule empty_is_floor = {
    "empty cells are floor", UNLISTED_REJECTED, 1, {{0, 0, GW_FLOOR}}};

static const tree_node *get_first_item(const tree_node *parent, const char *array_name)
{
    return tree_get_first_item(parent, array_name, "");
}

static bool is_level(const tree_node *node)
{
    return tree_get(node, "layerInstances");
}

bool is_ldtk(const map_input *input)
{
    return is_level(input->root) ||
           (tree_get(input->root, "jsonVersion") && tree_get(input->root, "defs"));
}

static void add_level_candidates(name_selector *levels, const tree_node *world)
{
    const char *world_name = tree_get_text(world, "identifier");
    for (const tree_node *level = get_first_item(world, "levels"); level; level = level->next) {
        const char *name = tree_get_text(level, "identifier");
        string_builder path = {};
        string_append(&path, "%.400s%s%.400s", world_name, *world_name ? "/" : "", name);
        selector_add_candidate(levels, level, name, path.text);
    }
}

static const tree_node *select_level(parse_context *context, const map_input *input)
{
    name_selector levels = {.setting = "level", .requested_name = input->settings->level};
    if (is_level(input->root)) {
        const char *name = tree_get_text(input->root, "identifier");
        selector_add_candidate(&levels, input->root, name, name);
    }
    add_level_candidates(&levels, input->root);
    for (const tree_node *world = get_first_item(input->root, "worlds"); world; world = world->next)
        add_level_candidates(&levels, world);
    const tree_node *level = selector_get_match(context, &levels, "level");
    if (is_level(level))
        return level;
    const tree_node *reference = tree_require(context, level, "externalRelPath");
    return tree_open(context,
                     resolve_relative_path(context, context->label, tree_get_content(reference)),
                     reference->location);
}

static const tree_node *select_layer(parse_context *context, const tree_node *level,
                                     const char *requested_name)
{
    name_selector layers = {.setting = "layer", .requested_name = requested_name};
    for (const tree_node *layer = get_first_item(level, "layerInstances"); layer;
         layer = layer->next) {
        const char *name = tree_get_text(layer, "__identifier");
        if (tree_text_equals(layer, "__type", "IntGrid"))
            selector_add_candidate(&layers, layer, name, name);
    }
    return selector_get_match(context, &layers, "IntGrid layer");
}

/// If the project defines several values, the only one that a level uses may be a ladder.
static bool defines_several_values(const tree_node *project, const char *layer_name)
{
    const tree_node *layer = get_first_item(tree_get(project, "defs"), "layers");
    while (layer && !tree_text_equals(layer, "identifier", layer_name))
        layer = layer->next;
    const tree_node *value = get_first_item(layer, "intGridValues");
    return value && value->next;
}

static cell_value *get_layer_values(parse_context *context, const tree_node *layer, size_t count)
{
    context_consume_work(context, layer->location, count);
    uint32_t *values =
        tree_get_integers(context, tree_require(context, layer, "intGridCsv"), count);
    for (size_t i = 0; i < count; i++) {
        if (values[i] > VALUE_LIMIT)
            context_fail(context, layer->location,
                         "an IntGrid value is negative or has more than 9 digits");
    }
    return (cell_value *)values;
}

/// Replaces the grid's values with those of `layer`, after merging any previous layer.
static void read_layer(parse_context *context, const read_settings *settings,
                       const tree_node *layer, raw_grid *grid)
{
    const char *name = tree_get_text(layer, "__identifier");
    int64_t width = tree_get_integer(context, layer, "__cWid");
    int64_t height = tree_get_integer(context, layer, "__cHei");
    raw_grid_check_size(context, layer->location, width, height);
    if (grid->values && (width != grid->width || height != grid->height))
        context_fail(context, layer->location,
                     "the layer \"%.100s\" is %d x %d, but the previous one is %d x %d", name,
                     (int)width, (int)height, grid->width, grid->height);
    if (grid->values)
        raw_grid_merge_layer(context, grid, settings);
    grid->width = (int32_t)width;
    grid->height = (int32_t)height;
    grid->values = get_layer_values(context, layer, raw_grid_count_cells(grid));
    grid->location = layer->location;
    raw_grid_check_offset(context, settings, layer->location, name,
                          tree_get_double(context, layer, "__pxTotalOffsetX"),
                          tree_get_double(context, layer, "__pxTotalOffsetY"));
    string_append(&grid->selection, ", layer \"%.100s\"", name);
}

void read_ldtk(parse_context *context, const map_input *input, raw_grid *grid)
{
    const read_settings *settings = input->settings;
    const tree_node *level = select_level(context, input);
    string_append(&grid->selection, "level \"%.100s\"", tree_get_text(level, "identifier"));
    grid->rule = &any_tile_blocks;
    for (size_t i = 0; i < settings->layer_count; i++)
        read_layer(context, settings, select_layer(context, level, settings->layers[i]), grid);
    if (!settings->layer_count) {
        const tree_node *layer = select_layer(context, level, nullptr);
        bool is_ambiguous =
            defines_several_values(input->root, tree_get_text(layer, "__identifier"));
        grid->rule = is_ambiguous ? &empty_is_floor : &one_tile_blocks;
        read_layer(context, settings, layer, grid);
    }
}
