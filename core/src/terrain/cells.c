/// Setting a scene's terrain, and reading it back.
#include "terrain/terrain_state.h"

typedef struct cell_edit {
    gw_terrain_overlay *overlay;
    uint8_t terrain_type;
} cell_edit;

static bool copy_terrain_on_write(void *context, int32_t tile, int32_t, uint32_t)
{
    gw_terrain_overlay *overlay = context;
    gw_tile_override *override = gw_overlay_create_tile(overlay, tile);
    if (override && !override->terrain)
        override->terrain =
            gw_duplicate(overlay->allocator, &overlay->map->terrain[tile], sizeof(gw_terrain_tile));
    return override && override->terrain;
}

static bool set_span(void *context, int32_t tile, int32_t row, uint32_t cells)
{
    const cell_edit *edit = context;
    gw_tile_override *override = gw_overlay_find_tile(edit->overlay, tile);
    int first = __builtin_ctz(cells);
    int end = GW_TILE - __builtin_clz(cells);
    const uint8_t *map_bytes = edit->overlay->map->terrain[tile].bytes;
    for (int offset = row * GW_TILE + first; offset < row * GW_TILE + end; offset++)
        edit->overlay->edited_cell_count +=
            (uint64_t)((edit->terrain_type != map_bytes[offset]) -
                       (override->terrain->bytes[offset] != map_bytes[offset]));
    memset(&override->terrain->bytes[row * GW_TILE + first], edit->terrain_type,
           (size_t)(end - first));
    gw_terrain_tile_derive_row(override->terrain, row);
    gw_overlay_mark_changed(edit->overlay, override);
    return true;
}

gw_status gw_scene_set_cells(gw_scene *scene, const gw_area *area, uint8_t terrain_type)
{
    gw_terrain_state *terrain = gw_get_terrain(scene);
    if (terrain->read_only)
        return GW_READ_ONLY;
    if (!gw_map_has_terrain_type(terrain->map, terrain_type))
        return GW_BAD_TERRAIN;
    gw_status status = gw_check_area(terrain->map, area);
    if (status != GW_OK)
        return status;
    if (!gw_area_visit(terrain->map, area, copy_terrain_on_write, &terrain->overlay)) {
        gw_overlay_free_unused(&terrain->overlay);
        return GW_OUT_OF_MEMORY;
    }
    gw_area_visit(terrain->map, area, set_span, &(cell_edit){&terrain->overlay, terrain_type});
    return GW_OK;
}

/// Reads `width` cells that lie in one tile.
static void read_span(const gw_terrain_overlay *overlay, gw_cell first, int32_t width,
                      uint8_t *bytes)
{
    int32_t tile = gw_get_tile_index(first, overlay->map->tiles_x);
    memcpy(bytes, &gw_overlay_get_terrain(overlay, tile)->bytes[gw_get_offset_in_tile(first)],
           (size_t)width);
    const gw_tile_override *override = gw_overlay_find_tile(overlay, tile);
    if (!override)
        return;
    uint32_t blocks_walkers =
        override->obstacle_counts.any.walkers[first.y % GW_TILE] >> first.x % GW_TILE;
    uint32_t blocks_flyers =
        override->obstacle_counts.any.flyers[first.y % GW_TILE] >> first.x % GW_TILE;
    for (int32_t i = 0; i < width; i++)
        if (blocks_walkers >> i & 1 && bytes[i] != GW_WALL)
            bytes[i] = blocks_flyers >> i & 1 ? GW_WALL : GW_LOW;
}

gw_status gw_scene_read(const gw_scene *scene, gw_rect rect, uint8_t *cells)
{
    const gw_terrain_state *terrain = gw_get_const_terrain(scene);
    gw_status status = gw_check_area(terrain->map, &(gw_area){.rect = rect});
    if (status != GW_OK)
        return status;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        for (int32_t x = rect.x, width; x < rect.x + rect.width; x += width, cells += width) {
            width = gw_min(GW_TILE - x % GW_TILE, rect.x + rect.width - x);
            read_span(&terrain->overlay, (gw_cell){x, y}, width, cells);
        }
    }
    return GW_OK;
}

/// Whether all of `rect` still has to be listed as `terrain`.
static bool is_edited_to(const uint8_t *bytes, const uint8_t *previous, gw_rect rect,
                         uint8_t terrain_type)
{
    if (rect.x + rect.width > GW_TILE || rect.y + rect.height > GW_TILE)
        return false;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        for (int32_t offset = y * GW_TILE + rect.x; offset < y * GW_TILE + rect.x + rect.width;
             offset++)
            if (bytes[offset] != terrain_type || previous[offset] == terrain_type)
                return false;
    return true;
}

/// Grows each edited cell into a block, rightward and then downward.
static void visit_tile_edits(const gw_map *map, const gw_tile_override *override,
                             gw_edit_visitor *visit, void *context)
{
    const uint8_t *bytes = override->terrain->bytes;
    uint8_t visited[GW_TILE_CELLS]; // The map, with the blocks so far applied.
    memcpy(visited, map->terrain[override->tile].bytes, sizeof visited);
    gw_cell origin = gw_get_tile_origin(override->tile, map->tiles_x);
    for (int32_t offset = 0; offset < GW_TILE_CELLS; offset++) {
        if (bytes[offset] == visited[offset])
            continue;
        gw_rect rect = {offset % GW_TILE, offset / GW_TILE, 1, 1};
        while (is_edited_to(bytes, visited, (gw_rect){rect.x + rect.width, rect.y, 1, 1},
                            bytes[offset]))
            rect.width++;
        while (is_edited_to(bytes, visited, (gw_rect){rect.x, rect.y + rect.height, rect.width, 1},
                            bytes[offset]))
            rect.height++;
        for (int32_t y = 0; y < rect.height; y++)
            memset(&visited[offset + y * GW_TILE], bytes[offset], (size_t)rect.width);
        visit(context, (gw_rect){origin.x + rect.x, origin.y + rect.y, rect.width, rect.height},
              bytes[offset]);
    }
}

void gw_scene_visit_edits(const gw_scene *scene, gw_edit_visitor *visit, void *context)
{
    const gw_terrain_state *terrain = gw_get_const_terrain(scene);
    for (const gw_tile_override *override = terrain->overlay.newest; override;
         override = override->older)
        if (override->terrain)
            visit_tile_edits(terrain->map, override, visit, context);
}
