/// Copies tile layers to the grid, whole or as the chunks of an infinite map.
#include "tiled.h"

enum { MAX_CHUNK_POSITION = 1 << 24 };

/// XML keeps a layer's encoding and chunks in its <data>; JSON keeps them in the layer.
static const tree_node *get_layer_data(parse_context *context, const tiled_layer *layer)
{
    return layer->node->kind == TREE_ELEMENT ? tree_require(context, layer->node, "data")
                                             : layer->node;
}

static const tree_node *get_first_chunk(parse_context *context, const tiled_layer *layer)
{
    return tree_get_first_item(get_layer_data(context, layer), "chunks", "chunk");
}

static gw_rect get_chunk_area(parse_context *context, const tree_node *chunk)
{
    int64_t x = tree_get_integer(context, chunk, "x"), y = tree_get_integer(context, chunk, "y");
    int64_t width = tree_get_integer(context, chunk, "width"),
            height = tree_get_integer(context, chunk, "height");
    raw_grid_check_size(context, chunk->location, width, height);
    if (x < -MAX_CHUNK_POSITION || x > MAX_CHUNK_POSITION || y < -MAX_CHUNK_POSITION ||
        y > MAX_CHUNK_POSITION)
        context_fail(context, chunk->location, "a chunk is over %d tiles from the origin",
                     MAX_CHUNK_POSITION);
    return (gw_rect){(int32_t)x, (int32_t)y, (int32_t)width, (int32_t)height};
}

static void extend_bounds(gw_cell *min, gw_cell *max, gw_rect area)
{
    min->x = area.x < min->x ? area.x : min->x;
    min->y = area.y < min->y ? area.y : min->y;
    max->x = area.x + area.width > max->x ? area.x + area.width : max->x;
    max->y = area.y + area.height > max->y ? area.y + area.height : max->y;
}

void tiled_create_grid(tiled_map *map)
{
    parse_context *context = map->context;
    const tree_node *root = map->root;
    map->grid->is_infinite =
        tree_text_equals(root, "infinite", "1") || tree_text_equals(root, "infinite", "true");
    if (!map->grid->is_infinite) {
        raw_grid_create(context, map->grid, root->location,
                        tree_get_integer(context, root, "width"),
                        tree_get_integer(context, root, "height"));
        return;
    }
    gw_cell min = {INT32_MAX, INT32_MAX}, max = {INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < map->layer_count; i++) {
        const tree_node *chunk =
            map->layers[i].has_tiles ? get_first_chunk(context, &map->layers[i]) : nullptr;
        for (; chunk; chunk = tree_get_next_item(chunk))
            extend_bounds(&min, &max, get_chunk_area(context, chunk));
    }
    if (min.x > max.x)
        context_fail(context, root->location,
                     "the map is infinite and has no tiles, so it has no size");
    raw_grid_create(context, map->grid, root->location, max.x - min.x, max.y - min.y);
    map->grid->first = min;
}

static void copy_row(cell_value *cells, const uint32_t *ids, int32_t count)
{
    for (int32_t x = 0; x < count; x++)
        cells[x] = (cell_value)(ids[x] & TILE_ID_MASK);
}

/// Returns true if it blocked any cell.
static bool block_row(cell_value *cells, const uint32_t *ids, int32_t count,
                      const value_set *blocking_ids)
{
    bool is_blocking = false, has_blocked = false;
    for (int32_t x = 0; x < count; x++) {
        if (x == 0 || ids[x] != ids[x - 1])
            is_blocking = value_set_find(blocking_ids, (cell_value)(ids[x] & TILE_ID_MASK));
        if (is_blocking)
            cells[x] = VALUE_BLOCKED;
        has_blocked |= is_blocking;
    }
    return has_blocked;
}

/// `container` is a chunk, or the data of a whole layer.
static void read_area(tiled_map *map, const tiled_layer *layer, const tree_node *container,
                      gw_rect area, const value_set *blocking_ids)
{
    parse_context *context = map->context;
    const raw_grid *grid = map->grid;
    size_t count = (size_t)area.width * (size_t)area.height;
    context_consume_work(context, container->location, count);
    const tree_node *payload =
        container->kind == TREE_ELEMENT ? container : tree_require(context, container, "data");
    const tree_node *data = get_layer_data(context, layer);
    tiled_encoding format = {tree_get_text(data, "encoding"), tree_get_text(data, "compression")};
    void *scratch = nullptr;
    const uint32_t *ids = tiled_decode(context, format, payload, count, &scratch);
    bool has_walls = !blocking_ids; // The offset of a decorative layer is irrelevant.
    for (ptrdiff_t y = 0; y < area.height; y++, ids += area.width) {
        cell_value *cells =
            grid->values + (area.y - grid->first.y + y) * grid->width + (area.x - grid->first.x);
        if (blocking_ids)
            has_walls |= block_row(cells, ids, area.width, blocking_ids);
        else
            copy_row(cells, ids, area.width);
    }
    context_free(context, scratch);
    if (has_walls)
        raw_grid_check_offset(context, map->settings, layer->node->location, layer->path,
                              layer->offset_x, layer->offset_y);
}

void tiled_read_tiles(tiled_map *map, const tiled_layer *layer, const value_set *blocking_ids)
{
    parse_context *context = map->context;
    const raw_grid *grid = map->grid;
    const tree_node *data = get_layer_data(context, layer);
    if (grid->is_infinite) {
        for (const tree_node *chunk = get_first_chunk(context, layer); chunk;
             chunk = tree_get_next_item(chunk))
            read_area(map, layer, chunk, get_chunk_area(context, chunk), blocking_ids);
        return;
    }
    if (tree_get_integer(context, layer->node, "width") != grid->width ||
        tree_get_integer(context, layer->node, "height") != grid->height)
        context_fail(context, layer->node->location, "the layer is not %d x %d, as the map is",
                     grid->width, grid->height);
    read_area(map, layer, data, (gw_rect){0, 0, grid->width, grid->height}, blocking_ids);
}
