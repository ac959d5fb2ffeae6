#include "terrain/footprint.h"

#include "base/assert.h"
#include "terrain/map.h"

/// A footprint extends into the 2 x 2 tiles from its own. Returns the tile of `quadrant` 0 to 3, or
/// -1 if it is not needed.
static int32_t get_quadrant_tile(const gw_map *map, int32_t tile, int32_t size, int quadrant)
{
    int32_t x = tile % map->tiles_x + quadrant % 2;
    int32_t y = tile / map->tiles_x + quadrant / 2;
    return (size > 1 || !quadrant) && x < map->tiles_x && y < map->tiles_y ? y * map->tiles_x + x
                                                                           : -1;
}

void gw_footprint_get_passable(const gw_terrain_overlay *overlay, int32_t tile, int32_t size,
                               bool flies, uint32_t rows[GW_TILE])
{
    GW_ASSERT(size >= 1 && size <= GW_MAX_MOVER_SIZE);
    if (size == 1) {
        gw_overlay_read_passable(overlay, tile, flies, rows);
        return;
    }
    uint64_t window[2 * GW_TILE] = {};
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        int32_t source = get_quadrant_tile(overlay->map, tile, size, quadrant);
        if (source < 0)
            continue;
        gw_overlay_read_passable(overlay, source, flies, rows);
        for (int y = 0; y < GW_TILE; y++)
            window[quadrant / 2 * GW_TILE + y] |= (uint64_t)rows[y] << (quadrant % 2 * GW_TILE);
    }
    // Erosion by doubling: where four overlapping squares fit, so does their union.
    for (int32_t side = 1, growth; side < size; side += growth) {
        growth = gw_min(side, size - side);
        for (int y = 0; y + growth < 2 * GW_TILE; y++) {
            uint64_t both = window[y] & window[y + growth];
            window[y] = both & both >> growth;
        }
    }
    for (int y = 0; y < GW_TILE; y++)
        rows[y] = (uint32_t)window[y];
}

/// Renumbers a cost class so that the numbers ascend with cost: class 0 moves above the cheap ones.
static uint8_t class_to_rank(const gw_map *map, uint8_t cost_class)
{
    return cost_class ? (uint8_t)(cost_class - (cost_class <= map->last_cheap_class))
                      : map->last_cheap_class;
}

static uint8_t rank_to_class(const gw_map *map, uint8_t rank)
{
    return rank == map->last_cheap_class ? 0 : (uint8_t)(rank + (rank < map->last_cheap_class));
}

static uint8_t max_rank(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

typedef uint8_t rank_window[2 * GW_TILE][2 * GW_TILE];

/// Writes one quadrant of `window`. Returns false instead if `tile` has no weighted cell.
static bool read_ranks(const gw_terrain_overlay *overlay, int32_t tile, int quadrant,
                       rank_window window)
{
    const gw_map *map = overlay->map;
    const gw_terrain_tile *terrain = gw_overlay_get_terrain(overlay, tile);
    if (!terrain->is_weighted)
        return false;
    const gw_tile_override *override = gw_overlay_find_tile(overlay, tile);
    for (int y = 0; y < GW_TILE; y++) {
        // A low obstacle costs a flyer the same as floor.
        uint32_t covered = override ? override->obstacle_counts.any.walkers[y] : 0;
        uint8_t *row = &window[quadrant / 2 * GW_TILE + y][quadrant % 2 ? GW_TILE : 0];
        for (int x = 0; x < GW_TILE; x++)
            row[x] = class_to_rank(
                map,
                covered >> x & 1 ? 0 : map->cost_class_of_byte[terrain->bytes[y * GW_TILE + x]]);
    }
    return true;
}

bool gw_footprint_get_cost_classes(const gw_terrain_overlay *overlay, int32_t tile, int32_t size,
                                   uint8_t classes[GW_TILE_CELLS])
{
    rank_window window;
    memset(window, class_to_rank(overlay->map, 0), sizeof window);
    bool weighted = false;
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        int32_t source = get_quadrant_tile(overlay->map, tile, size, quadrant);
        weighted |= source >= 0 && read_ranks(overlay, source, quadrant, window);
    }
    if (!weighted)
        return false;
    for (int32_t side = 1, growth; side < size; side += growth) {
        growth = gw_min(side, size - side);
        for (int y = 0; y + growth < GW_TILE + size; y++)
            for (int x = 0; x + growth < GW_TILE + size; x++)
                window[y][x] =
                    max_rank(max_rank(window[y][x], window[y][x + growth]),
                             max_rank(window[y + growth][x], window[y + growth][x + growth]));
    }
    uint8_t any = 0;
    for (int offset = 0; offset < GW_TILE_CELLS; offset++)
        any |= classes[offset] =
            rank_to_class(overlay->map, window[offset / GW_TILE][offset % GW_TILE]);
    return any;
}
