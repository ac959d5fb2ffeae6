/// Resolves the templates and tiles of Tiled objects, and selects objects by the `objects` setting.
#include "setting_syntax.h"
#include "tiled.h"

#include <string.h>

constexpr int MAX_OBJECT_NAMES = 64;

const tree_node *tiled_get_first_object(const tiled_layer *layer)
{
    return layer->has_tiles ? nullptr : tree_get_first_item(layer->node, "objects", "object");
}

const tree_node *tiled_get_field_owner(const tiled_object *object, const char *name)
{
    return tree_get(object->node, name) ? object->node : object->template_node;
}

/// Sets `object->template_node`, and returns the template or null.
static const tiled_document *resolve_template(tiled_map *map, tiled_object *object,
                                              bool is_required)
{
    const tree_node *reference = tree_get(object->node, "template");
    if (!reference)
        return nullptr;
    const tiled_document *template =
        tiled_open_document(map, map->context->label, reference, is_required);
    if (template->root)
        object->template_node = tree_require(map->context, template->root, "object");
    return template;
}

/// The id in a template is relative to the template's own tileset reference, not to the map's.
static void resolve_tile(tiled_map *map, tiled_object *object, const tiled_document *template,
                         bool is_required)
{
    parse_context *context = map->context;
    const tree_node *owner = tiled_get_field_owner(object, "gid");
    object->is_tile = tree_get(owner, "gid");
    if (!object->is_tile)
        return;
    uint32_t flagged_id = (uint32_t)tree_get_integer(context, owner, "gid");
    object->flip_flags = flagged_id & ~(uint32_t)TILE_ID_MASK;
    int64_t id = flagged_id & TILE_ID_MASK;
    const tiled_document *tileset = nullptr;
    if (template && owner == object->template_node) {
        const tree_node *reference = tree_require(context, template->root, "tileset");
        tileset = tiled_open_document(map, template->path,
                                      tree_require(context, reference, "source"), is_required);
        id -= tree_get_integer(context, reference, "firstgid");
    } else {
        tileset_reference *reference = tiled_find_reference(map, id);
        tileset = reference ? tiled_open_tileset(map, reference) : nullptr;
        id -= reference ? reference->first_id : 0;
    }
    object->tileset = tileset ? tileset->root : nullptr;
    object->tile = tiled_find_tile(tileset, id);
}

tiled_object tiled_resolve_object(tiled_map *map, const tree_node *node, bool requires_template)
{
    tiled_object object = {.node = node};
    const tiled_document *template = resolve_template(map, &object, requires_template);
    resolve_tile(map, &object, template, requires_template);
    return object;
}

static const char *get_own_class(const tree_node *node)
{
    return tree_get_text(node, tree_get(node, "class") ? "class" : "type"); // "class" in Tiled 1.9.
}

/// The class is inherited from the template, and then from the tile. Only the files that decide it
/// are opened.
static const char *get_class(tiled_map *map, const tree_node *node, bool requires_template)
{
    tiled_object object = {.node = node};
    if (*get_own_class(node))
        return get_own_class(node);
    const tiled_document *template = resolve_template(map, &object, requires_template);
    if (*get_own_class(object.template_node))
        return get_own_class(object.template_node);
    resolve_tile(map, &object, template, requires_template);
    return get_own_class(object.tile.node);
}

static const char *get_name(tiled_map *map, const tree_node *node, bool requires_template)
{
    tiled_object object = {.node = node};
    if (!tree_get(node, "name"))
        resolve_template(map, &object, requires_template);
    return tree_get_text(tiled_get_field_owner(&object, "name"), "name");
}

static bool is_object_layer_named(const tiled_layer *layer, const char *name)
{
    return !layer->has_tiles && (strcmp(layer->name, name) == 0 || strcmp(layer->path, name) == 0);
}

[[noreturn]] static void fail_unmatched_name(tiled_map *map, const char *name)
{
    string_builder choices = {};
    for (size_t i = 0; i < map->layer_count; i++)
        string_append_choice(&choices, map->layers[i].has_tiles ? "" : map->layers[i].path);
    for (size_t i = 0; i < map->layer_count; i++) {
        const tree_node *node = tiled_get_first_object(&map->layers[i]);
        for (; node; node = tree_get_next_item(node)) {
            string_append_choice(&choices, get_class(map, node, false));
            string_append_choice(&choices, get_name(map, node, false));
        }
    }
    context_fail(map->context, nullptr,
                 "no object layer, class or name is \"%.100s\"; there are: %s", name,
                 string_get_choices(&choices));
}

static void block_named_objects(tiled_map *map, const char *name)
{
    bool names_layer = false;
    for (size_t i = 0; i < map->layer_count; i++)
        names_layer |= is_object_layer_named(&map->layers[i], name);
    bool has_match = names_layer;
    for (size_t i = 0; i < map->layer_count; i++) {
        const tiled_layer *layer = &map->layers[i];
        bool selects_layer = is_object_layer_named(layer, name);
        const tree_node *node = tiled_get_first_object(layer);
        for (; node; node = tree_get_next_item(node)) {
            // A map that selects a layer may be deployed without the other layers' templates.
            if (!selects_layer && strcmp(get_name(map, node, !names_layer), name) != 0 &&
                strcmp(get_class(map, node, !names_layer), name) != 0)
                continue;
            tiled_object object = tiled_resolve_object(map, node, true);
            tiled_rasterize_object(map, layer, &object);
            has_match = true;
        }
    }
    if (!has_match)
        fail_unmatched_name(map, name);
}

void tiled_block_objects(tiled_map *map, const char *names)
{
    char *list = context_format_string(map->context, "%s", names);
    int name_count = 0;
    for (const char *name = nullptr; (name = setting_next_item(&list));) {
        if (++name_count > MAX_OBJECT_NAMES)
            context_fail(map->context, nullptr, "objects= has more than the limit of %d names",
                         MAX_OBJECT_NAMES);
        block_named_objects(map, name);
    }
    if (!name_count)
        fail_unmatched_name(map, names);
}
