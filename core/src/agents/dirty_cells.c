#include "agents/dirty_cells.h"

/// The cells of a tile that lie in any of `columns` and any of `rows`.
typedef struct tile_region {
    uint32_t columns, rows;
} tile_region;

constexpr tile_region WHOLE_TILE = {UINT32_MAX, UINT32_MAX};

gw_tile_history *gw_find_tile_history(const gw_dirty_cells *dirty, int32_t tile)
{
    uint32_t index = gw_id_table_find(&dirty->history_indexes, (uint32_t)tile);
    return index == GW_NO_INDEX ? nullptr : (gw_tile_history *)dirty->histories.data + index;
}

gw_tile_history *gw_ensure_tile_history(gw_dirty_cells *dirty, const gw_allocator *allocator,
                                        int32_t tile)
{
    gw_tile_history *history = gw_find_tile_history(dirty, tile);
    if (history)
        return history;
    uint32_t index = dirty->history_indexes.count;
    history = gw_buffer_reserve(&dirty->histories, allocator, (index + 1) * sizeof *history);
    if (!history || !gw_id_table_reserve(&dirty->history_indexes, allocator))
        return nullptr;
    gw_id_table_set(&dirty->history_indexes, (uint32_t)tile, index);
    history += index;
    *history = (gw_tile_history){};
    memset(history->before_opening, 0xFF, sizeof history->before_opening);
    return history;
}

static gw_box get_region_box(const gw_map *map, int32_t tile, tile_region region)
{
    gw_cell origin = gw_get_tile_origin(tile, map->tiles_x);
    return (gw_box){
        {origin.x + __builtin_ctz(region.columns), origin.y + __builtin_ctz(region.rows)},
        {origin.x + GW_TILE - 1 - __builtin_clz(region.columns),
         origin.y + GW_TILE - 1 - __builtin_clz(region.rows)}};
}

static gw_box unite_boxes(gw_box a, gw_box b)
{
    return gw_box_extend(gw_box_extend(a, b.low), b.high);
}

static void add_blocked_region(gw_blocked_cells *blocked, const gw_map *map, int32_t tile,
                               tile_region region, uint64_t min_version)
{
    gw_box box = get_region_box(map, tile, region);
    gw_coarse_mask_add(&blocked->mask, &map->transform, box);
    blocked->box = blocked->any ? unite_boxes(blocked->box, box) : box;
    if (!blocked->any || min_version < blocked->min_version)
        blocked->min_version = min_version;
    blocked->any = true;
}

static void add_opened_region(gw_dirty_cells *dirty, const gw_map *map, int32_t tile,
                              tile_region region)
{
    gw_opened_cells *opened = &dirty->opened;
    gw_box box = get_region_box(map, tile, region);
    opened->bounds = opened->count ? unite_boxes(opened->bounds, box) : box;
    if (opened->count < GW_MAX_OPENED_BOXES)
        opened->boxes[opened->count] = box;
    opened->count += opened->count <= GW_MAX_OPENED_BOXES;
    dirty->improved_version = dirty->version;
}

/// Returns zero for the map's own terrain.
static uint64_t hash_terrain(const gw_terrain_state *terrain, int32_t tile)
{
    const uint8_t *bytes = gw_overlay_get_terrain(&terrain->overlay, tile)->bytes;
    const uint8_t *original = terrain->map->terrain[tile].bytes;
    uint64_t hash = 0;
    for (size_t i = 0; bytes != original && i < GW_TILE_CELLS; i++)
        if (bytes[i] != original[i])
            hash = gw_hash_mix(hash, i << 8 | bytes[i]);
    return hash;
}

static void add_row(tile_region *region, int32_t y, uint32_t cells)
{
    region->columns |= cells;
    region->rows |= (uint32_t)(cells != 0) << y;
}

static void compare_tile(gw_dirty_cells *dirty, const gw_terrain_state *terrain, int32_t tile,
                         gw_tile_history *history, bool is_validated)
{
    const gw_map *map = terrain->map;
    const uint32_t *original[] = {map->terrain[tile].walkable, map->terrain[tile].flyable};
    uint32_t passable[2][GW_TILE];
    tile_region blocked = {}, opened = {};
    uint32_t first_blocked = 0;
    for (int flies = 0; flies < 2; flies++) {
        gw_overlay_read_passable(&terrain->overlay, tile, flies, passable[flies]);
        for (int32_t y = 0; y < GW_TILE; y++) {
            uint32_t before =
                history->is_compared ? history->passable[flies][y] : original[flies][y];
            uint32_t maybe_before =
                history->is_compared || !dirty->has_lost_history ? before : UINT32_MAX;
            uint32_t now = passable[flies][y];
            add_row(&blocked, y, maybe_before & ~now);
            add_row(&opened, y, now & ~before);
            first_blocked |= maybe_before & ~now & history->before_opening[flies][y];
        }
    }
    if (blocked.rows)
        add_blocked_region(&dirty->blocked, map, tile, blocked,
                           first_blocked ? 0 : history->opening_version);
    if (opened.rows && history->is_compared) {
        memcpy(history->before_opening, history->passable, sizeof passable);
        history->opening_version = is_validated ? dirty->version : 0;
    }
    uint64_t terrain_hash = hash_terrain(terrain, tile);
    if (terrain_hash != history->terrain_hash) {
        dirty->opened.terrain_changed = true;
        opened = map->has_costs ? WHOLE_TILE : opened;
    }
    if (opened.rows)
        add_opened_region(dirty, map, tile, opened);
    memcpy(history->passable, passable, sizeof passable);
    history->terrain_hash = terrain_hash;
    history->is_compared = true;
}

void gw_sync_dirty_cells(gw_dirty_cells *dirty, const gw_terrain_state *terrain, bool is_validated)
{
    bool links_changed = terrain->links.version != dirty->links_version;
    if (terrain->overlay.version == dirty->overlay_version && !links_changed)
        return;
    dirty->version++;
    dirty->edited = true;
    if (links_changed) {
        dirty->links_changed = true;
        dirty->improved_version = dirty->version;
    }
    for (const gw_tile_override *changed = terrain->overlay.newest;
         changed && changed->version > dirty->overlay_version; changed = changed->older) {
        gw_tile_history *history =
            gw_ensure_tile_history(dirty, &terrain->allocator, changed->tile);
        if (history) {
            compare_tile(dirty, terrain, changed->tile, history, is_validated);
        } else {
            add_blocked_region(&dirty->blocked, terrain->map, changed->tile, WHOLE_TILE, 0);
            add_opened_region(dirty, terrain->map, changed->tile, WHOLE_TILE);
            dirty->opened.terrain_changed = dirty->has_lost_history = true;
        }
    }
    dirty->overlay_version = terrain->overlay.version;
    dirty->links_version = terrain->links.version;
}

void gw_clear_dirty_cells(gw_dirty_cells *dirty)
{
    dirty->edited = dirty->links_changed = dirty->opened.terrain_changed = false;
    dirty->blocked = (gw_blocked_cells){};
    dirty->opened.count = 0;
}

void gw_dirty_cells_destroy(gw_dirty_cells *dirty, const gw_allocator *allocator)
{
    gw_id_table_free(&dirty->history_indexes, allocator);
    gw_buffer_free(&dirty->histories, allocator);
}
