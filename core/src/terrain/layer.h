/// A layer is what is derived from the terrain for one size of walker or flyer.
///
/// A map's layers are derived once and shared between threads. A scene that has been edited forks
/// the ones that it uses, and synchronizes each at its next query.
#pragma once

#include "grid/regions.h"

#include <gridwalk/map.h>
#include <stdatomic.h>

enum { GW_LAYER_COUNT = 2 * GW_MAX_MOVER_SIZE };

struct gw_terrain_state;

typedef struct gw_layer {
    gw_bitgrid passable;
    /// By tile: the class of the highest cost under the mover in each cell, or null if all are
    /// class 0. Null itself if the map has no costs.
    uint8_t **cost_classes;
    _Atomic(gw_regions *) regions[GW_CONNECTIVITY_COUNT]; ///< Null until they are needed.
    /// Only a map's layer has indexes: at most one of these two for each diagonal rule.
    struct gw_subgoal_index *subgoal_indexes[GW_DIAGONALS_COUNT];
    struct gw_separator_tree *separator_trees[GW_DIAGONALS_COUNT];
    int32_t weighted_tile_count; ///< With a cell whose cost is not that of floor.
    int32_t cheap_tile_count;    ///< With a cell that costs less than floor.
    int32_t size;
    bool flies;
    const gw_allocator *allocator;

    // Only a map's layer has these.
    bool is_permanent;  ///< It was prepared with the map, and is never trimmed.
    uint32_t ref_count; ///< The scenes that use it. Guarded by the map's `layer_lock`.

    // A fork alone has these.
    struct gw_layer *base;
    uint64_t version;              ///< Of the scene's overlay, at the last synchronization.
    uint8_t *tile_flags;           ///< By tile: how it differs from the base.
    int32_t changed_tile_count;    ///< Whose passable cells differ.
    int32_t reweighted_tile_count; ///< Whose cost classes differ.
    int32_t improved_tile_count;   ///< With an improved cell: see `gw_layer_read_improved`.
    uint64_t improved_version;     ///< Incremented when such a tile changes.
    gw_regions *stale_regions[GW_CONNECTIVITY_COUNT]; ///< From before the last edits, to derive the
                                                      ///< next from.
} gw_layer;

/// The layer of `terrain` for a mover, up to date.
[[nodiscard]] gw_status gw_layer_get(gw_search *search, struct gw_terrain_state *terrain,
                                     int32_t size, bool flies, gw_layer **layer);

/// Derives a map's layer from its terrain and publishes it, unless that has been done.
[[nodiscard]] gw_layer *gw_map_get_layer(gw_map *map, int32_t size, bool flies);

/// Accepts null.
void gw_layer_destroy(gw_layer *layer);

/// Destroys the forks of `terrain`, and releases its references to the map's layers.
void gw_release_layers(struct gw_terrain_state *terrain);

/// Returns the map's layer that `layer` is, or is a fork of.
static inline const gw_layer *gw_layer_get_base(const gw_layer *layer)
{
    return layer->base ? layer->base : layer;
}

/// Whether every cell is as passable, and costs the same, as on the map.
static inline bool gw_layer_is_unchanged(const gw_layer *layer)
{
    return !layer->changed_tile_count && !layer->reweighted_tile_count;
}

/// Writes the improved cells of a fork's `tile`: those that are passable, and in the base are not
/// or cost more. Paths through them can beat the distances of the index.
void gw_layer_read_improved(const gw_layer *layer, const gw_map *map, int32_t tile,
                            uint32_t rows[GW_TILE]);

/// Whether a fork's `tile` has an improved cell.
bool gw_layer_tile_is_improved(const gw_layer *layer, int32_t tile);

/// The connectivity, if it is known without work; otherwise null.
static inline const gw_regions *gw_layer_get_cached_regions(gw_layer *layer,
                                                            gw_connectivity connectivity)
{
    gw_layer *owner = layer->base && !layer->changed_tile_count ? layer->base : layer;
    return atomic_load_explicit(&owner->regions[connectivity], memory_order_acquire);
}

/// `search` may be null, for work without a budget.
[[nodiscard]] gw_status gw_layer_get_regions(gw_search *search, gw_layer *layer,
                                             gw_connectivity connectivity,
                                             const gw_regions **regions);

/// Returns 0 for the cost of floor. `cell` must be on the map.
static inline uint8_t gw_layer_get_cost_class(const gw_layer *layer, gw_cell cell)
{
    const uint8_t *tile =
        layer->cost_classes ? layer->cost_classes[gw_get_tile_index(cell, layer->passable.tiles_x)]
                            : nullptr;
    return tile ? tile[gw_get_offset_in_tile(cell)] : 0;
}

/// Whether the 3 x 3 cells about `cell` are known to cost the same. At a tile's edge they are not.
static inline bool gw_layer_is_locally_uniform(const gw_layer *layer, gw_cell cell)
{
    if (!((cell.x + 1) & (GW_TILE - 2)) || !((cell.y + 1) & (GW_TILE - 2)))
        return false;
    const uint8_t *tile =
        layer->cost_classes ? layer->cost_classes[gw_get_tile_index(cell, layer->passable.tiles_x)]
                            : nullptr;
    if (!tile)
        return true;
    const uint8_t *middle = &tile[gw_get_offset_in_tile(cell)];
    uint8_t tile_flags = 0;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        tile_flags |= *middle ^ middle[(i / 3 - 1) * GW_TILE + i % 3 - 1];
    return !tile_flags;
}
