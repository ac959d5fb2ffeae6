/// The regions, or connected components, of a bit grid.
///
/// Each tile labels its own components, and union-find joins them across the tiles' borders. So an
/// edit relabels a tile or two and joins again, and never floods the grid.
#pragma once

#include "base/work_costs.h"
#include "grid/bitgrid.h"

/// Whether diagonal neighbors are connected.
typedef enum gw_connectivity {
    GW_CONNECTIVITY_4,
    GW_CONNECTIVITY_8,
    GW_CONNECTIVITY_COUNT
} gw_connectivity;

/// The component of each run of passable cells, in a tile with several components.
typedef struct gw_tile_components {
    uint32_t run_starts[GW_TILE];
    uint16_t first_run[GW_TILE];
    uint16_t component_of_run[];
} gw_tile_components;

typedef struct gw_region_tile {
    gw_tile_components *components; ///< Null if there is at most one component.
    uint32_t first_component;       ///< In the numbering of all tiles' components.
    uint16_t component_count;
    bool owned; ///< Otherwise `components` belongs to the regions that these were copied from.
} gw_region_tile;

typedef struct gw_regions {
    gw_connectivity connectivity;
    int32_t tiles_x, tiles_y;
    uint32_t count;
    uint32_t *region_of_component;
    gw_region_tile tiles[];
} gw_regions;

/// What regions can be derived from: those of a grid that differs only in the marked tiles.
typedef struct gw_region_source {
    const gw_regions *regions;
    const uint8_t *tile_flags; ///< By tile.
    uint8_t flag;              ///< The bit that says that a tile differs.
} gw_region_source;

/// Labels all of `grid`, or with a `source`, shares the tiles that do not differ from its regions,
/// which must then outlive the result. Returns null if allocation fails.
[[nodiscard]] gw_regions *gw_regions_create(const gw_allocator *allocator, const gw_bitgrid *grid,
                                            gw_connectivity connectivity,
                                            const gw_region_source *source);

/// Takes over the tiles that `destination` shares with its source, so that the source can be
/// destroyed.
void gw_regions_take_shared_tiles(gw_regions *destination, gw_regions *source);

/// Accepts null.
void gw_regions_destroy(gw_regions *regions, const gw_allocator *allocator);

/// The counted work of `gw_regions_create` after a small edit.
static inline int64_t gw_get_regions_min_work(const gw_bitgrid *grid)
{
    return (int64_t)grid->tiles_x * grid->tiles_y * GW_WORK_JOIN_TILE + GW_WORK_CREATE_REGIONS;
}

/// The counted work of `gw_regions_create`.
int64_t gw_get_regions_work(const gw_bitgrid *grid, const gw_region_source *source);

/// `cell` must be passable.
static inline uint32_t gw_get_component(const gw_regions *regions, gw_cell cell)
{
    const gw_region_tile *tile = &regions->tiles[gw_get_tile_index(cell, regions->tiles_x)];
    if (!tile->components)
        return tile->first_component;
    int32_t y = cell.y & (GW_TILE - 1);
    int runs = __builtin_popcount(tile->components->run_starts[y] << (~cell.x & (GW_TILE - 1)));
    return tile->first_component +
           tile->components->component_of_run[tile->components->first_run[y] + runs - 1];
}

/// Equal for two passable cells exactly if they are connected.
static inline uint32_t gw_get_region(const gw_regions *regions, gw_cell cell)
{
    return regions->region_of_component[gw_get_component(regions, cell)];
}

/// One region; or if `members` is not null, each region for which that is true.
typedef struct gw_region_set {
    uint32_t region;
    const bool *members;
} gw_region_set;

static inline bool gw_region_set_contains(gw_region_set set, uint32_t region)
{
    return set.members ? set.members[region] : region == set.region;
}

/// Whether any cell of the tile is in `set`.
bool gw_region_intersects_tile(const gw_regions *regions, gw_region_set set, int32_t tile);

/// Clears from `rows`, the passable cells of a tile, those that are not in `set`.
void gw_region_filter_tile(const gw_regions *regions, gw_region_set set, int32_t tile,
                           uint32_t rows[GW_TILE]);
