/// Opens tilesets and templates, and finds the tile that a global id refers to.
#include "source_file.h"
#include "tiled.h"

#include <stdlib.h>
#include <string.h>

static int compare_references(const void *left, const void *right)
{
    const tileset_reference *a = left, *b = right;
    return (a->first_id > b->first_id) - (a->first_id < b->first_id);
}

static int compare_tiles(const void *left, const void *right)
{
    const tiled_tile *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

void tiled_list_tilesets(tiled_map *map)
{
    parse_context *context = map->context;
    size_t capacity = 0;
    const tree_node *node = tree_get_first_item(map->root, "tilesets", "tileset");
    for (; node; node = tree_get_next_item(node)) {
        if (map->reference_count == TILED_MAX_PARTS)
            context_fail(context, node->location, "there are more than the limit of %d tilesets",
                         TILED_MAX_PARTS);
        map->references = context_grow_array(context, map->references, &capacity,
                                             map->reference_count + 1, sizeof *map->references);
        map->references[map->reference_count++] = (tileset_reference){
            .first_id = tree_get_integer(context, node, "firstgid"), .node = node};
    }
    if (map->reference_count)
        qsort(map->references, map->reference_count, sizeof *map->references, compare_references);
}

typedef struct tile_list {
    tiled_tile *tiles;
    size_t count, capacity;
} tile_list;

static void append_tile(parse_context *context, tile_list *list, tiled_tile tile)
{
    list->tiles =
        context_grow_array(context, list->tiles, &list->capacity, list->count + 1, sizeof tile);
    list->tiles[list->count++] = tile;
}

/// Before Tiled 1.2, JSON had the objects "tiles" and "tileproperties", keyed by tile id.
static void append_keyed_tiles(parse_context *context, tile_list *list, const tree_node *object,
                               bool has_properties)
{
    if (!object || object->kind != TREE_OBJECT)
        return;
    for (const tree_node *node = object->first; node; node = node->next) {
        tiled_tile tile = {};
        *(has_properties ? &tile.properties : &tile.node) = node;
        if (!parse_integer(node->name, node->name + strlen(node->name), &tile.id))
            context_fail(context, node->location, "\"%.40s\" is not a tile id", node->name);
        append_tile(context, list, tile);
    }
}

static void index_tiles(parse_context *context, tiled_document *tileset)
{
    tile_list list = {};
    const tree_node *node = tree_get_first_item(tileset->root, "tiles", "tile");
    for (; node; node = tree_get_next_item(node)) {
        int64_t id = tree_get_integer(context, node, "id");
        append_tile(context, &list, (tiled_tile){id, node, tree_get(node, "properties")});
    }
    append_keyed_tiles(context, &list, tree_get(tileset->root, "tiles"), false);
    append_keyed_tiles(context, &list, tree_get(tileset->root, "tileproperties"), true);
    if (list.count)
        qsort(list.tiles, list.count, sizeof *list.tiles, compare_tiles);
    tileset->tiles = list.tiles;
    tileset->tile_count = list.count;
}

static tiled_document *find_or_add_document(tiled_map *map, char *path, const char *location)
{
    parse_context *context = map->context;
    context_consume_work(context, location, map->document_count);
    for (size_t i = 0; i < map->document_count; i++) {
        if (strcmp(map->documents[i]->path, path) == 0) {
            context_free(context, path);
            return map->documents[i];
        }
    }
    if (map->document_count == TILED_MAX_PARTS)
        context_fail(context, location, "the map references more than the limit of %d files",
                     TILED_MAX_PARTS);
    map->documents = context_grow_array(context, map->documents, &map->document_capacity,
                                        map->document_count + 1, sizeof(tiled_document *));
    tiled_document *document = context_allocate(context, 1, sizeof *document);
    document->path = path;
    map->missing_document_count++;
    return map->documents[map->document_count++] = document;
}

const tiled_document *tiled_open_document(tiled_map *map, const char *base_file,
                                          const tree_node *reference, bool is_required)
{
    parse_context *context = map->context;
    char *path = resolve_relative_path(context, base_file, tree_get_content(reference));
    tiled_document *document = find_or_add_document(map, path, reference->location);
    if (!document->root && (is_required || source_can_open(context, document->path))) {
        document->root = tree_open(context, document->path, reference->location);
        index_tiles(context, document);
        map->missing_document_count--;
    }
    return document;
}

const tiled_document *tiled_open_tileset(tiled_map *map, tileset_reference *reference)
{
    if (reference->tileset)
        return reference->tileset;
    const tree_node *path = tree_get(reference->node, "source");
    if (path)
        return reference->tileset = tiled_open_document(map, map->context->label, path, true);
    tiled_document *embedded = context_allocate(map->context, 1, sizeof *embedded);
    embedded->root = reference->node;
    index_tiles(map->context, embedded);
    return reference->tileset = embedded;
}

tileset_reference *tiled_find_reference(tiled_map *map, int64_t global_id)
{
    size_t end = map->reference_count;
    context_consume_work(map->context, nullptr, end);
    while (end && map->references[end - 1].first_id > global_id)
        end--;
    return end ? &map->references[end - 1] : nullptr;
}

tiled_tile tiled_find_tile(const tiled_document *tileset, int64_t local_id)
{
    tiled_tile tile = {.id = local_id};
    if (!tileset || !tileset->tile_count)
        return tile;
    const tiled_tile *first = tileset->tiles, *last = first + tileset->tile_count - 1;
    const tiled_tile *match =
        bsearch(&tile, first, tileset->tile_count, sizeof tile, compare_tiles);
    if (!match)
        return tile;
    // A keyed tileset has two adjacent entries for a tile with both data and properties.
    for (const tiled_tile *entry = match - (match > first); entry <= match + (match < last);
         entry++) {
        if (entry->id != local_id)
            continue;
        tile.node = entry->node ? entry->node : tile.node;
        tile.properties = entry->properties ? entry->properties : tile.properties;
    }
    return tile;
}
