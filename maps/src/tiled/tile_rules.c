/// The settings `property` and `shapes`, which select blocking tiles by their data in the tileset.
#include "setting_syntax.h"
#include "tiled.h"

#include <string.h>
#include <strings.h>

/// The setting `property`, and what the search for it has encountered.
typedef struct property_filter {
    parse_context *context;
    const char *setting; ///< "NAME" or "NAME=VALUE", or null.
    const char *name;
    const char *value; ///< Null if the property is a boolean.
    bool has_name_match, has_value_match;
    string_builder other_names, other_values;
} property_filter;

static property_filter create_filter(parse_context *context, const char *setting)
{
    property_filter filter = {.context = context, .setting = setting};
    if (setting) {
        char *value = context_format_string(context, "%s", setting);
        filter.name = setting_unquote(strsep(&value, "="));
        filter.value = value ? setting_unquote(value) : nullptr;
    }
    return filter;
}

static bool is_true(const property_filter *filter, const tree_node *value)
{
    const char *text = tree_get_content(value);
    if (strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0)
        return true;
    if (*text && strcasecmp(text, "false") != 0 && strcmp(text, "0") != 0)
        context_fail(filter->context, value->location,
                     "the property \"%.100s\" is \"%.40s\", not true or false: give the value that "
                     "blocks, as in property=%.100s=%.40s",
                     filter->setting, text, filter->setting, text);
    return false;
}

/// Numbers are compared by value, and text without regard to ASCII letter case.
static bool are_values_equal(const char *a, const char *b)
{
    double a_number = 0, b_number = 0;
    if (parse_double(a, a + strlen(a), &a_number) && parse_double(b, b + strlen(b), &b_number))
        return a_number == b_number;
    return strcasecmp(a, b) == 0;
}

typedef enum property_match { PROPERTY_ABSENT, PROPERTY_DIFFERS, PROPERTY_MATCHES } property_match;

static property_match match_property(property_filter *filter, const char *name,
                                     const tree_node *value)
{
    if (strcmp(name, filter->setting) == 0) { // A boolean, whose name may itself contain '='.
        filter->has_name_match = filter->has_value_match = true;
        return is_true(filter, value) ? PROPERTY_MATCHES : PROPERTY_DIFFERS;
    }
    if (!filter->value || strcmp(name, filter->name) != 0) {
        string_append_choice(&filter->other_names, name);
        return PROPERTY_ABSENT;
    }
    filter->has_name_match = true;
    if (!are_values_equal(tree_get_content(value), filter->value)) {
        string_append_choice(&filter->other_values, tree_get_content(value));
        return PROPERTY_DIFFERS;
    }
    filter->has_value_match = true;
    return PROPERTY_MATCHES;
}

static property_match match_properties(property_filter *filter, const tree_node *properties)
{
    enum { WORK_PER_PROPERTY = 16 };
    property_match result = PROPERTY_ABSENT;
    if (!filter->setting || !properties)
        return result;
    for (const tree_node *node = properties->first; node; node = node->next) {
        context_consume_work(filter->context, node->location, WORK_PER_PROPERTY);
        bool is_member = node->kind == TREE_SCALAR; // "name": value, as before Tiled 1.2.
        property_match match = is_member ? match_property(filter, node->name, node)
                                         : match_property(filter, tree_get_text(node, "name"),
                                                          tree_get(node, "value"));
        result = match > result ? match : result;
    }
    return result;
}

/// An object's property overrides its template's, which overrides its tile's.
static bool has_blocking_property(property_filter *filter, const tiled_object *object)
{
    property_match match = match_properties(filter, tree_get(object->node, "properties"));
    if (match == PROPERTY_ABSENT)
        match = match_properties(filter, tree_get(object->template_node, "properties"));
    if (match == PROPERTY_ABSENT)
        match = match_properties(filter, object->tile.properties);
    return match == PROPERTY_MATCHES;
}

const tree_node *tiled_get_first_shape(tiled_tile tile)
{
    return tree_get_first_item(tree_get(tile.node, "objectgroup"), "objects", "object");
}

/// Returns the global ids of the blocking tiles. Sets `*has_shapes` if `shapes` selects any.
static value_set find_blocking_ids(tiled_map *map, property_filter *filter, bool *has_shapes)
{
    value_set ids = {};
    for (size_t i = 0; i < map->reference_count; i++) {
        const tiled_document *tileset = tiled_open_tileset(map, &map->references[i]);
        context_consume_work(map->context, nullptr, 16 * tileset->tile_count);
        // A tileset that has grown since the map was saved must not claim the next one's ids.
        int64_t end_id = i + 1 < map->reference_count ? map->references[i + 1].first_id : INT64_MAX;
        for (size_t index = 0; index < tileset->tile_count; index++) {
            tiled_tile tile = tileset->tiles[index];
            bool has_shape = map->settings->shapes && tiled_get_first_shape(tile);
            *has_shapes |= has_shape;
            bool is_blocking =
                match_properties(filter, tile.properties) == PROPERTY_MATCHES || has_shape;
            int64_t id = map->references[i].first_id + tile.id;
            if (is_blocking && id > 0 && id < end_id && id <= TILE_ID_MASK)
                value_set_add(map->context, &ids, (value_range){(int32_t)id, (int32_t)id, GW_WALL});
        }
    }
    value_set_finalize(map->context, &ids);
    return ids;
}

static void block_tile_objects(tiled_map *map, const tiled_layer *layer, property_filter *filter,
                               bool *has_shapes)
{
    // Few templates are of blocking tiles, so a map may be deployed without them. The report counts
    // the missing files. They are required if the layer is named, and for `shapes`.
    bool requires_templates = layer->is_selected || map->settings->shapes;
    const tree_node *node = tiled_get_first_object(layer);
    for (; node; node = tree_get_next_item(node)) {
        tiled_object object = tiled_resolve_object(map, node, requires_templates);
        if (object.is_tile && has_blocking_property(filter, &object)) {
            tiled_rasterize_object(map, layer, &object);
        } else if (map->settings->shapes && tiled_get_first_shape(object.tile)) {
            *has_shapes = true;
            tiled_rasterize_tile_shapes(map, layer, &object);
        }
    }
}

/// A setting that matches no tile is probably misspelt, and would make the whole map floor.
static void check_matches(const tiled_map *map, const property_filter *filter, bool has_shapes)
{
    if (filter->setting && !filter->has_name_match)
        context_fail(map->context, nullptr, "no tile has the property \"%.100s\"; there are: %s",
                     filter->name, string_get_choices(&filter->other_names));
    if (filter->setting && !filter->has_value_match)
        context_fail(map->context, nullptr,
                     "no tile has the value \"%.100s\" in the property \"%.100s\"; there are: %s",
                     filter->value, filter->name, string_get_choices(&filter->other_values));
    if (map->settings->shapes && !has_shapes)
        context_fail(map->context, nullptr, "shapes is set, but no tile has a collision shape");
}

void tiled_apply_tile_rules(tiled_map *map)
{
    property_filter filter = create_filter(map->context, map->settings->property);
    bool has_shapes = false;
    value_set blocking_ids = find_blocking_ids(map, &filter, &has_shapes);
    for (size_t i = 0; i < map->layer_count; i++) {
        const tiled_layer *layer = &map->layers[i];
        if (map->settings->layer_count && !layer->is_selected)
            continue;
        if (layer->has_tiles)
            tiled_read_tiles(map, layer, &blocking_ids);
        else
            block_tile_objects(map, layer, &filter, &has_shapes);
    }
    check_matches(map, &filter, has_shapes);
}
