/// A copy-on-write overlay on a map: the terrain that a scene has set, and its obstacle counts.
#pragma once

#include "terrain/obstacle_counts.h"
#include "terrain/tile.h"

#include <gridwalk/scene.h>

/// A tile that the scene has written to.
typedef struct gw_tile_override {
    int32_t tile;
    uint64_t version;                       ///< Of the overlay, when this last changed.
    struct gw_tile_override *older, *newer; ///< A list in the order of the last change.
    gw_terrain_tile *terrain;               ///< Null while it is the map's.
    struct gw_obstacle_fragment
        *open_fragment; ///< Null except while an obstacle is being added here.
    gw_obstacle_counts obstacle_counts;
} gw_tile_override;

typedef struct gw_terrain_overlay {
    const gw_map *map;
    const gw_allocator *allocator;
    uint64_t version;             ///< Rises with each edit; zero if there has been none.
    uint64_t edited_cell_count;   ///< The cells whose terrain byte is not the map's.
    gw_tile_override **overrides; ///< By tile; null until the first edit.
    gw_tile_override *newest; ///< From here, `older` leads through the changes since any version.
} gw_terrain_overlay;

/// Receives the cells of an area that lie in one row of one tile. Returns whether to continue.
typedef bool gw_span_visitor(void *context, int32_t tile, int32_t row, uint32_t cells);

[[nodiscard]] gw_status gw_check_area(const gw_map *map, const gw_area *area);

/// False if the visitor gave up.
bool gw_area_visit(const gw_map *map, const gw_area *area, gw_span_visitor *visit, void *context);

/// Returns the override of `tile`, or null.
static inline gw_tile_override *gw_overlay_find_tile(const gw_terrain_overlay *overlay,
                                                     int32_t tile)
{
    return overlay->overrides ? overlay->overrides[tile] : nullptr;
}

/// Returns the override of `tile`, and creates an empty one if there is none. Null if allocation
/// fails.
[[nodiscard]] gw_tile_override *gw_overlay_create_tile(gw_terrain_overlay *overlay, int32_t tile);

/// Frees what an edit allocated before it ran out of memory.
void gw_overlay_free_unused(gw_terrain_overlay *overlay);

/// Records that `override` has changed.
void gw_overlay_mark_changed(gw_terrain_overlay *overlay, gw_tile_override *override);

const gw_terrain_tile *gw_overlay_get_terrain(const gw_terrain_overlay *overlay, int32_t tile);

/// Writes the cells of `tile` that are passable for a mover of size 1.
void gw_overlay_read_passable(const gw_terrain_overlay *overlay, int32_t tile, bool flies,
                              uint32_t rows[GW_TILE]);

void gw_overlay_destroy(gw_terrain_overlay *overlay);
