#include "terrain/layer.h"

#include "base/assert.h"
#include "base/search.h"
#include "index/separator/separator_tree.h"
#include "index/subgoal/index.h"
#include "terrain/footprint.h"
#include "terrain/terrain_state.h"

/// The bits of `tile_flags`. UNLABELLED has one for each connectivity, whose regions are stale
/// there.
enum {
    CHANGED = 1,
    IMPROVED = 2,
    REWEIGHTED = 4,
    UNLABELLED = 8,
    ALL_UNLABELLED = UNLABELLED | UNLABELLED << 1
};

static size_t count_tiles(const gw_layer *layer)
{
    return (size_t)layer->passable.tiles_x * (size_t)layer->passable.tiles_y;
}

static int get_slot_index(int32_t size, bool flies)
{
    return (size - 1) * 2 + flies;
}

static int64_t get_tile_work(const gw_map *map, int32_t size)
{
    return (int64_t)(size == 1 ? GW_WORK_DERIVE_TILE : GW_WORK_ERODE_TILE) *
           (map->has_costs ? GW_WORK_WEIGHTED_TILE_FACTOR : 1);
}

// Deriving one tile

static void free_cost_classes(gw_layer *layer, size_t tile)
{
    if (!layer->base || layer->cost_classes[tile] != layer->base->cost_classes[tile])
        gw_free(layer->allocator, layer->cost_classes[tile]);
}

/// Clears from `rows`, the passable cells of a fork's `tile`, those that are not improved.
/// Overwrites `base_rows`, the passable cells of the base.
static void keep_improved(const gw_layer *layer, const gw_map *map, int32_t tile,
                          uint32_t rows[restrict GW_TILE], uint32_t base_rows[restrict GW_TILE])
{
    const uint8_t *classes = layer->cost_classes ? layer->cost_classes[tile] : nullptr;
    const uint8_t *base_classes = layer->cost_classes ? layer->base->cost_classes[tile] : nullptr;
    for (int offset = 0; classes != base_classes && offset < GW_TILE_CELLS; offset++)
        if (map->step_costs[classes ? classes[offset] : 0][0] <
            map->step_costs[base_classes ? base_classes[offset] : 0][0])
            base_rows[offset / GW_TILE] &= ~(1U << offset % GW_TILE);
    for (int y = 0; y < GW_TILE; y++)
        rows[y] &= ~base_rows[y];
}

void gw_layer_read_improved(const gw_layer *layer, const gw_map *map, int32_t tile,
                            uint32_t rows[GW_TILE])
{
    gw_cell origin = gw_get_tile_origin(tile, layer->passable.tiles_x);
    uint32_t base_rows[GW_TILE];
    gw_bitgrid_read_tile(&layer->passable, origin, rows);
    gw_bitgrid_read_tile(&layer->base->passable, origin, base_rows);
    keep_improved(layer, map, tile, rows, base_rows);
}

bool gw_layer_tile_is_improved(const gw_layer *layer, int32_t tile)
{
    return layer->tile_flags[tile] & IMPROVED;
}

/// Sets or clears `flag` for a fork's `tile`, and keeps the count of the tiles that have it.
static void set_difference(gw_layer *layer, int32_t tile, uint8_t flag, bool value,
                           int32_t *tile_count)
{
    uint8_t *flags = &layer->tile_flags[tile];
    *tile_count += value - ((*flags & flag) != 0);
    *flags = (uint8_t)(value ? *flags | flag : *flags & ~flag);
}

/// Updates the flags of a fork's `tile`, which has just changed.
static void compare_with_base(gw_layer *layer, const gw_map *map, int32_t tile)
{
    gw_cell origin = gw_get_tile_origin(tile, layer->passable.tiles_x);
    uint32_t rows[GW_TILE];
    uint32_t base_rows[GW_TILE];
    gw_bitgrid_read_tile(&layer->passable, origin, rows);
    gw_bitgrid_read_tile(&layer->base->passable, origin, base_rows);
    set_difference(layer, tile, CHANGED, memcmp(rows, base_rows, sizeof rows) != 0,
                   &layer->changed_tile_count);
    bool reweighted =
        layer->cost_classes && layer->cost_classes[tile] != layer->base->cost_classes[tile];
    set_difference(layer, tile, REWEIGHTED, reweighted, &layer->reweighted_tile_count);

    keep_improved(layer, map, tile, rows, base_rows);
    uint32_t improved = 0;
    for (int y = 0; y < GW_TILE; y++)
        improved |= rows[y];
    layer->improved_version += improved || gw_layer_tile_is_improved(layer, tile);
    set_difference(layer, tile, IMPROVED, improved, &layer->improved_tile_count);
}

static bool has_cheap_cell(const gw_map *map, const uint8_t *classes)
{
    bool found = false;
    for (int offset = 0; classes && map->last_cheap_class && offset < GW_TILE_CELLS; offset++)
        found |= (uint8_t)(classes[offset] - 1) < map->last_cheap_class;
    return found;
}

static bool derive_cost_classes(gw_layer *layer, const gw_terrain_overlay *overlay, int32_t tile)
{
    uint8_t cost_classes[GW_TILE_CELLS];
    uint8_t *stored = nullptr;
    if (gw_footprint_get_cost_classes(overlay, tile, layer->size, cost_classes)) {
        if (layer->cost_classes[tile] &&
            !memcmp(layer->cost_classes[tile], cost_classes, sizeof cost_classes))
            return true;
        uint8_t *base_classes = layer->base ? layer->base->cost_classes[tile] : nullptr;
        bool as_base = base_classes && !memcmp(base_classes, cost_classes, sizeof cost_classes);
        stored = as_base ? base_classes
                         : gw_duplicate(layer->allocator, cost_classes, sizeof cost_classes);
        if (!stored)
            return false;
    }
    layer->weighted_tile_count += (stored != nullptr) - (layer->cost_classes[tile] != nullptr);
    layer->cheap_tile_count += has_cheap_cell(overlay->map, stored) -
                               has_cheap_cell(overlay->map, layer->cost_classes[tile]);
    free_cost_classes(layer, (size_t)tile);
    layer->cost_classes[tile] = stored;
    if (layer->base)
        compare_with_base(layer, overlay->map, tile);
    return true;
}

static void invalidate_regions(gw_layer *layer, int32_t tile)
{
    layer->tile_flags[tile] |= ALL_UNLABELLED;
    for (int connectivity = 0; connectivity < GW_CONNECTIVITY_COUNT; connectivity++)
        if (layer->regions[connectivity])
            layer->stale_regions[connectivity] =
                atomic_exchange(&layer->regions[connectivity], nullptr);
}

static bool derive_tile(gw_layer *layer, const gw_terrain_overlay *overlay, int32_t tile)
{
    gw_cell origin = gw_get_tile_origin(tile, layer->passable.tiles_x);
    uint32_t rows[GW_TILE];
    uint32_t old_rows[GW_TILE];
    gw_footprint_get_passable(overlay, tile, layer->size, layer->flies, rows);
    gw_bitgrid_read_tile(&layer->passable, origin, old_rows);
    if (memcmp(rows, old_rows, sizeof rows) != 0) {
        if (!gw_bitgrid_write_tile(&layer->passable, layer->allocator, origin, rows))
            return false;
        if (layer->base) {
            compare_with_base(layer, overlay->map, tile);
            invalidate_regions(layer, tile);
        }
    }
    return !layer->cost_classes || derive_cost_classes(layer, overlay, tile);
}

// A map's layers

static gw_layer *derive_layer(gw_map *map, int32_t size, bool flies)
{
    gw_layer *layer = gw_allocate(&map->allocator, sizeof *layer);
    if (!layer)
        return nullptr;
    *layer = (gw_layer){.size = size, .flies = flies, .allocator = &map->allocator};
    bool succeeded =
        gw_bitgrid_create(&layer->passable, layer->allocator, map->tiles_x, map->tiles_y);
    if (succeeded && map->has_costs) {
        layer->cost_classes =
            gw_allocate_zeroed(layer->allocator, count_tiles(layer) * sizeof(void *));
        succeeded = layer->cost_classes != nullptr;
    }
    for (int32_t tile = 0; succeeded && tile < map->tiles_x * map->tiles_y; tile++)
        succeeded = derive_tile(layer, &(gw_terrain_overlay){.map = map}, tile);
    if (succeeded)
        return layer;
    gw_layer_destroy(layer);
    return nullptr;
}

/// Where nothing is low, flyers share the walkers' layer, and its index.
static _Atomic(gw_layer *) *get_map_slot(gw_map *map, int32_t size, bool flies)
{
    return &map->layers[get_slot_index(size, flies && map->has_low)];
}

gw_layer *gw_map_get_layer(gw_map *map, int32_t size, bool flies)
{
    _Atomic(gw_layer *) *slot = get_map_slot(map, size, flies);
    gw_layer *published = atomic_load(slot);
    if (published)
        return published;
    gw_layer *layer = derive_layer(map, size, flies);
    if (!layer || atomic_compare_exchange_strong(slot, &published, layer))
        return layer;
    gw_layer_destroy(layer); // Another thread published first.
    return published;
}

// A scene's layers

static gw_layer *fork_layer(gw_layer *base, const gw_allocator *allocator, bool flies)
{
    gw_layer *layer = gw_allocate(allocator, sizeof *layer);
    if (!layer)
        return nullptr;
    *layer = (gw_layer){.weighted_tile_count = base->weighted_tile_count,
                        .cheap_tile_count = base->cheap_tile_count,
                        .size = base->size,
                        .flies = flies,
                        .allocator = allocator,
                        .base = base,
                        .tile_flags = gw_allocate_zeroed(allocator, count_tiles(base))};
    bool succeeded =
        layer->tile_flags && gw_bitgrid_fork(&layer->passable, allocator, &base->passable);
    if (succeeded && base->cost_classes) {
        layer->cost_classes =
            gw_duplicate(allocator, base->cost_classes, count_tiles(base) * sizeof(void *));
        succeeded = layer->cost_classes != nullptr;
    }
    if (succeeded)
        return layer;
    gw_layer_destroy(layer);
    return nullptr;
}

/// A large footprint extends into `tile` from the tiles before it.
static bool derive_affected_tiles(gw_layer *layer, const gw_terrain_overlay *overlay, int32_t tile)
{
    int32_t tiles_x = layer->passable.tiles_x;
    int32_t margin = layer->size > 1;
    for (int32_t y = gw_max(tile / tiles_x - margin, 0); y <= tile / tiles_x; y++)
        for (int32_t x = gw_max(tile % tiles_x - margin, 0); x <= tile % tiles_x; x++)
            if (!derive_tile(layer, overlay, y * tiles_x + x))
                return false;
    return true;
}

static gw_status sync_layer(gw_search *search, gw_layer *layer, const gw_terrain_overlay *overlay)
{
    GW_ASSERT(layer->base && layer->version < overlay->version);
    const gw_tile_override *oldest = overlay->newest;
    while (oldest->older && oldest->older->version > layer->version)
        oldest = oldest->older;
    // Oldest first, so that what is done stays done if the budget or the memory runs out.
    int64_t work = get_tile_work(overlay->map, layer->size) * (layer->size > 1 ? 4 : 1);
    for (const gw_tile_override *override = oldest; override; override = override->newer) {
        if (!gw_consume_budget(search, work))
            return GW_OVER_BUDGET;
        if (!derive_affected_tiles(layer, overlay, override->tile))
            return GW_OUT_OF_MEMORY;
        layer->version = override->version;
    }
    return GW_OK;
}

static void lock_layers(gw_map *map)
{
    while (atomic_flag_test_and_set_explicit(&map->layer_lock, memory_order_acquire)) {
    }
}

static void unlock_layers(gw_map *map)
{
    atomic_flag_clear_explicit(&map->layer_lock, memory_order_release);
}

/// Gets the map's layer, and derives it if it does not exist.
static gw_status get_map_layer(gw_search *search, gw_map *map, int32_t size, bool flies,
                               gw_layer **layer)
{
    *layer = atomic_load_explicit(get_map_slot(map, size, flies), memory_order_acquire);
    if (*layer)
        return GW_OK;
    if (!gw_consume_budget(search, get_tile_work(map, size) * map->tiles_x * map->tiles_y))
        return GW_OVER_BUDGET;
    *layer = gw_map_get_layer(map, size, flies);
    return *layer ? GW_OK : GW_OUT_OF_MEMORY;
}

/// As `get_map_layer`, and adds a reference, which `gw_map_trim` respects.
static gw_status acquire_map_layer(gw_search *search, gw_map *map, int32_t size, bool flies,
                                   gw_layer **layer)
{
    for (*layer = nullptr; !*layer;) {
        gw_layer *unreferenced;
        gw_status status = get_map_layer(search, map, size, flies, &unreferenced);
        if (status != GW_OK)
            return status;
        lock_layers(map);
        *layer = atomic_load(get_map_slot(map, size, flies)); // Null if it has just been trimmed.
        if (*layer)
            (*layer)->ref_count++;
        unlock_layers(map);
    }
    return GW_OK;
}

GW_NOINLINE gw_status update_scene_layer(gw_search *search, gw_terrain_state *terrain, int32_t size,
                                         bool flies, gw_layer **layer)
{
    gw_layer **slot = &terrain->layers[get_slot_index(size, flies)];
    gw_status status = *slot ? GW_OK : acquire_map_layer(search, terrain->map, size, flies, slot);
    *layer = *slot;
    if (status != GW_OK || !terrain->overlay.version)
        return status;
    if (!(*layer)->base) {
        *layer = fork_layer(*slot, &terrain->allocator, flies);
        if (!*layer)
            return GW_OUT_OF_MEMORY;
        *slot = *layer;
    }
    return sync_layer(search, *layer, &terrain->overlay);
}

gw_status gw_layer_get(gw_search *search, gw_terrain_state *terrain, int32_t size, bool flies,
                       gw_layer **layer)
{
    if (terrain->read_only)
        return get_map_layer(search, terrain->map, size, flies, layer);
    *layer = terrain->layers[get_slot_index(size, flies)];
    if (*layer && (*layer)->version == terrain->overlay.version)
        return GW_OK;
    return update_scene_layer(search, terrain, size, flies, layer);
}

void gw_release_layers(gw_terrain_state *terrain)
{
    for (int i = 0; i < GW_LAYER_COUNT; i++) {
        gw_layer *layer = terrain->layers[i];
        if (!layer)
            continue;
        gw_layer *base = layer->base ? layer->base : layer;
        if (layer != base)
            gw_layer_destroy(layer);
        terrain->layers[i] = nullptr;
        lock_layers(terrain->map);
        GW_ASSERT(base->ref_count);
        base->ref_count--;
        unlock_layers(terrain->map);
    }
}

void gw_map_trim(gw_map *map)
{
    for (int i = 0; i < GW_LAYER_COUNT; i++) {
        lock_layers(map);
        gw_layer *layer = atomic_load(&map->layers[i]);
        bool unused = layer && !layer->is_permanent && !layer->ref_count;
        if (unused)
            atomic_store(&map->layers[i], nullptr);
        unlock_layers(map);
        if (unused)
            gw_layer_destroy(layer);
    }
}

// Connectivity

static gw_status label_map_layer(gw_search *search, gw_layer *layer, gw_connectivity connectivity)
{
    if (atomic_load(&layer->regions[connectivity]))
        return GW_OK;
    if (search && !gw_consume_budget(search, gw_get_regions_work(&layer->passable, nullptr)))
        return GW_OVER_BUDGET;
    gw_regions *regions =
        gw_regions_create(layer->allocator, &layer->passable, connectivity, nullptr);
    if (!regions)
        return GW_OUT_OF_MEMORY;
    gw_regions *published = nullptr;
    if (!atomic_compare_exchange_strong(&layer->regions[connectivity], &published, regions))
        gw_regions_destroy(regions, layer->allocator);
    return GW_OK;
}

static gw_status label_fork(gw_search *search, gw_layer *layer, gw_connectivity connectivity)
{
    gw_regions *stale_regions = layer->stale_regions[connectivity];
    gw_region_source source = {stale_regions ? stale_regions : layer->base->regions[connectivity],
                               layer->tile_flags, (uint8_t)(UNLABELLED << connectivity)};
    if (!gw_consume_budget(search, gw_get_regions_work(&layer->passable, &source)))
        return GW_OVER_BUDGET;
    gw_regions *regions =
        gw_regions_create(layer->allocator, &layer->passable, connectivity, &source);
    if (!regions)
        return GW_OUT_OF_MEMORY;
    if (stale_regions)
        gw_regions_take_shared_tiles(regions, stale_regions);
    gw_regions_destroy(stale_regions, layer->allocator);
    layer->stale_regions[connectivity] = nullptr;
    layer->regions[connectivity] = regions;
    for (size_t tile = 0; tile < count_tiles(layer); tile++)
        layer->tile_flags[tile] &= (uint8_t)~source.flag;
    return GW_OK;
}

gw_status gw_layer_get_regions(gw_search *search, gw_layer *layer, gw_connectivity connectivity,
                               const gw_regions **regions)
{
    gw_status status = label_map_layer(search, layer->base ? layer->base : layer, connectivity);
    if (status == GW_OK && !gw_layer_get_cached_regions(layer, connectivity))
        status = label_fork(search, layer, connectivity);
    *regions = gw_layer_get_cached_regions(layer, connectivity);
    return status;
}

void gw_layer_destroy(gw_layer *layer)
{
    if (!layer)
        return;
    const gw_allocator *allocator = layer->allocator;
    for (size_t tile = 0; layer->cost_classes && tile < count_tiles(layer); tile++)
        free_cost_classes(layer, tile);
    for (int connectivity = 0; connectivity < GW_CONNECTIVITY_COUNT; connectivity++) {
        gw_regions_destroy(layer->regions[connectivity], allocator);
        gw_regions_destroy(layer->stale_regions[connectivity], allocator);
    }
    for (int diagonals = 0; diagonals < GW_DIAGONALS_COUNT; diagonals++) {
        gw_subgoal_index_destroy(layer->subgoal_indexes[diagonals], allocator);
        gw_separator_tree_destroy(layer->separator_trees[diagonals], allocator);
    }
    gw_bitgrid_destroy(&layer->passable, allocator);
    gw_free(allocator, layer->cost_classes);
    gw_free(allocator, layer->tile_flags);
    gw_free(allocator, layer);
}
