/// Maps: immutable grids that any number of threads and scenes share.
#pragma once

#include <gridwalk/status.h>

enum { GW_DIAGONALS_COUNT = GW_DIAGONALS_ALWAYS + 1 };

/// How a grid lies in the world, and what its bytes cost.
typedef struct gw_map_settings {
    double cell_size;          ///< World units along a cell's side. Default 1.
    double origin_x, origin_y; ///< Where cell (0, 0) has its lowest corner.
    float max_range;           ///< For barrier checks that name none. Default: no limit.
    /// By terrain byte, from GW_FIRST_COSTLY up. Zero is no entry: that byte is refused.
    float costs[GW_TERRAIN_COUNT];
    /// Builds no path index. Paths are as short, and slower to find.
    bool index_off;
    /// Movers to index beside the size-1 walker: bit `size - 1` of each mask.
    uint16_t index_walkers, index_flyers;
    /// Diagonal rules to index for those movers beside the strict one: bit `1 << gw_diagonals`.
    uint32_t index_diagonals;
} gw_map_settings;

typedef struct gw_map_def {
    int32_t width, height;
    const uint8_t *cells; ///< `width * height` terrain bytes, row by row. They are copied.
    gw_map_settings settings;
    /// Serves the map and all that is derived from it, from whichever thread queries it.
    gw_allocator allocator;
} gw_map_def;

typedef struct gw_map_info {
    int32_t width, height;
    gw_map_settings settings; ///< With defaults filled in.
    uint64_t hash;            ///< Of the size, the cells and the settings that change answers.
    uint64_t walkable;        ///< Cells where a size-1 walker can stand.
    uint32_t regions;         ///< Separate areas that those cells form.
    bool indexed;             ///< False if `index_off`, or if an index would cost too much.
    /// The movers that have an index: by `gw_diagonals`, bit `size - 1` of each mask.
    uint16_t indexed_walkers[GW_DIAGONALS_COUNT], indexed_flyers[GW_DIAGONALS_COUNT];
} gw_map_info;

/// Checks `def` and builds the map with its index, which can take seconds on a large one.
GW_API GW_NODISCARD gw_status gw_map_create(const gw_map_def *def, gw_map **map);

/// Adds a reference, and returns `map`. Each scene holds one. Safe from any thread.
GW_API gw_map *gw_map_retain(gw_map *map);

/// Drops a reference; the last one frees the map. Safe from any thread, and with null.
GW_API void gw_map_release(gw_map *map);

/// Frees the layers that queries have derived for movers, unless a scene still uses them: see
/// `gw_scene_trim`. They are derived again when needed, and no result changes. Scenes of the map
/// may be in use meanwhile, but no query may be running on `gw_map_scene(map)`.
GW_API void gw_map_trim(gw_map *map);

/// Valid as long as the map.
GW_API const gw_map_info *gw_map_describe(const gw_map *map);

/// The map as a scene, for queries. Threads may share it; writes to it give GW_READ_ONLY.
GW_API gw_scene *gw_map_scene(gw_map *map);
