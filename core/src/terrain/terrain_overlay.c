#include "terrain/terrain_overlay.h"

#include "terrain/map.h"

static bool rect_is_on_map(const gw_map *map, gw_rect rect)
{
    return rect.x >= 0 && rect.y >= 0 && rect.width > 0 && rect.height > 0 &&
           rect.width <= map->info.width - rect.x && rect.height <= map->info.height - rect.y;
}

gw_status gw_check_area(const gw_map *map, const gw_area *area)
{
    if (!area->cell_count)
        return rect_is_on_map(map, area->rect) ? GW_OK : GW_BAD_AREA;
    for (size_t i = 0; i < area->cell_count; i++)
        if (!rect_is_on_map(map, (gw_rect){area->cells[i].x, area->cells[i].y, 1, 1}))
            return GW_BAD_AREA;
    return GW_OK;
}

static bool visit_rect(const gw_map *map, gw_rect rect, gw_span_visitor *visit, void *context)
{
    for (int32_t x = rect.x, width; x < rect.x + rect.width; x += width) {
        width = gw_min(GW_TILE - x % GW_TILE, rect.x + rect.width - x);
        uint32_t cells = (uint32_t)gw_low_bits(width) << x % GW_TILE;
        for (int32_t y = rect.y; y < rect.y + rect.height; y++)
            if (!visit(context, gw_get_tile_index((gw_cell){x, y}, map->tiles_x), y % GW_TILE,
                       cells))
                return false;
    }
    return true;
}

bool gw_area_visit(const gw_map *map, const gw_area *area, gw_span_visitor *visit, void *context)
{
    if (!area->cell_count)
        return visit_rect(map, area->rect, visit, context);
    for (size_t i = 0; i < area->cell_count; i++)
        if (!visit_rect(map, (gw_rect){area->cells[i].x, area->cells[i].y, 1, 1}, visit, context))
            return false;
    return true;
}

static size_t count_tiles(const gw_terrain_overlay *overlay)
{
    return (size_t)overlay->map->tiles_x * (size_t)overlay->map->tiles_y;
}

gw_tile_override *gw_overlay_create_tile(gw_terrain_overlay *overlay, int32_t tile)
{
    if (!overlay->overrides)
        overlay->overrides =
            gw_allocate_zeroed(overlay->allocator, count_tiles(overlay) * sizeof(void *));
    if (!overlay->overrides)
        return nullptr;
    gw_tile_override **override = &overlay->overrides[tile];
    if (!*override && (* override = gw_allocate(overlay->allocator, sizeof **override)))
        **override = (gw_tile_override){.tile = tile};
    return *override;
}

static void free_override(gw_terrain_overlay *overlay, size_t tile)
{
    gw_tile_override *override = overlay->overrides[tile];
    gw_free(overlay->allocator, override->terrain);
    gw_free(overlay->allocator, override->obstacle_counts.digits);
    gw_free(overlay->allocator, override);
    overlay->overrides[tile] = nullptr;
}

void gw_overlay_free_unused(gw_terrain_overlay *overlay)
{
    for (size_t tile = 0; overlay->overrides && tile < count_tiles(overlay); tile++) {
        gw_tile_override *override = overlay->overrides[tile];
        if (override && override->terrain &&
            !memcmp(override->terrain->bytes, overlay->map->terrain[tile].bytes, GW_TILE_CELLS)) {
            gw_free(overlay->allocator, override->terrain);
            override->terrain = nullptr;
        }
        if (override && !override->version)
            free_override(overlay, tile);
    }
}

void gw_overlay_mark_changed(gw_terrain_overlay *overlay, gw_tile_override *override)
{
    override->version = ++overlay->version;
    if (override == overlay->newest)
        return;
    if (override->newer)
        override->newer->older = override->older;
    if (override->older)
        override->older->newer = override->newer;
    override->older = overlay->newest;
    override->newer = nullptr;
    if (overlay->newest)
        overlay->newest->newer = override;
    overlay->newest = override;
}

const gw_terrain_tile *gw_overlay_get_terrain(const gw_terrain_overlay *overlay, int32_t tile)
{
    const gw_tile_override *override = gw_overlay_find_tile(overlay, tile);
    return override && override->terrain ? override->terrain : &overlay->map->terrain[tile];
}

void gw_overlay_read_passable(const gw_terrain_overlay *overlay, int32_t tile, bool flies,
                              uint32_t rows[GW_TILE])
{
    const gw_terrain_tile *terrain = gw_overlay_get_terrain(overlay, tile);
    memcpy(rows, flies ? terrain->flyable : terrain->walkable, sizeof terrain->walkable);
    const gw_tile_override *override = gw_overlay_find_tile(overlay, tile);
    for (int y = 0; override && y < GW_TILE; y++)
        rows[y] &= ~(flies ? override->obstacle_counts.any.flyers[y]
                           : override->obstacle_counts.any.walkers[y]);
}

void gw_overlay_destroy(gw_terrain_overlay *overlay)
{
    for (size_t tile = 0; overlay->overrides && tile < count_tiles(overlay); tile++)
        if (overlay->overrides[tile])
            free_override(overlay, tile);
    gw_free(overlay->allocator, overlay->overrides);
}
