#include "terrain/map_indexes.h"

#include "index/landmarks.h"
#include "index/separator/separator_tree.h"
#include "index/subgoal/index.h"

/// What all separator trees of one map may take: about five seconds, and 384 MiB.
static const gw_tree_budget map_tree_budget = {.work = INT64_C(1) << 34, .bytes = 384 << 20};

static bool has_index(const gw_layer *layer, gw_diagonals diagonals)
{
    return layer->subgoal_indexes[diagonals] || layer->separator_trees[diagonals];
}

/// Does nothing if the layer has an index. Without low ground, flyers share the walkers' layer.
static gw_status build_tree(gw_map *map, gw_layer *layer, gw_diagonals diagonals,
                            gw_tree_budget *budget)
{
    if (has_index(layer, diagonals))
        return GW_OK;
    gw_weighted_grid grid = {&layer->passable, layer->cost_classes, map->step_costs, diagonals};
    return gw_separator_tree_build(&map->allocator, &grid, budget,
                                   &layer->separator_trees[diagonals]);
}

/// The subgoal graph is the faster index, but it takes every cell for floor. So it gets a weighted
/// layer only if the tree is over its limits, and only if its distances are lower bounds there.
static gw_status build_index(gw_map *map, gw_layer *layer, gw_diagonals diagonals,
                             gw_tree_budget *budget)
{
    bool is_weighted = layer->weighted_tile_count;
    gw_status status = is_weighted ? build_tree(map, layer, diagonals, budget) : GW_OK;
    if (status == GW_OK && !has_index(layer, diagonals) && !layer->cheap_tile_count)
        status = gw_subgoal_index_build(&map->allocator, &layer->passable, diagonals,
                                        &layer->subgoal_indexes[diagonals]);
    return status == GW_OK && !is_weighted ? build_tree(map, layer, diagonals, budget) : status;
}

static gw_status index_mover(gw_map *map, gw_mover mover, gw_tree_budget *budget)
{
    gw_layer *layer = gw_map_get_layer(map, (int32_t)mover.size, mover.flies);
    if (!layer)
        return GW_OUT_OF_MEMORY;
    const gw_regions *regions;
    gw_status status = gw_layer_get_regions(nullptr, layer, GW_CONNECTIVITY_4, &regions);
    if (status != GW_OK || map->info.settings.index_off)
        return status;
    status = build_index(map, layer, mover.diagonals, budget);
    if (has_index(layer, mover.diagonals)) {
        uint16_t *masks = mover.flies ? map->info.indexed_flyers : map->info.indexed_walkers;
        masks[mover.diagonals] |= (uint16_t)(1U << (mover.size - 1));
    }
    return status;
}

static gw_status index_movers(gw_map *map, gw_diagonals diagonals, gw_tree_budget *budget)
{
    const gw_map_settings *settings = &map->info.settings;
    gw_status status = GW_OK;
    for (uint32_t size = 1; size <= GW_MAX_MOVER_SIZE && status == GW_OK; size++) {
        if (size == 1 || settings->index_walkers >> (size - 1) & 1)
            status = index_mover(map, (gw_mover){size, false, diagonals}, budget);
        if (status == GW_OK && settings->index_flyers >> (size - 1) & 1)
            status = index_mover(map, (gw_mover){size, true, diagonals}, budget);
    }
    return status;
}

/// Returns a cell of the region that has most of the floor, if one does, by majority vote.
static gw_cell find_main_region(const gw_map *map, gw_layer *walker)
{
    const gw_regions *regions = gw_layer_get_cached_regions(walker, GW_CONNECTIVITY_4);
    gw_cell candidate = {};
    int32_t lead = 0;
    for (gw_cell cell = {}; cell.y < map->info.height; cell.y++) {
        for (cell.x = 0; cell.x < map->info.width; cell.x++) {
            if (!gw_bitgrid_is_passable(&walker->passable, cell))
                continue;
            candidate = lead ? candidate : cell;
            lead += gw_get_region(regions, cell) == gw_get_region(regions, candidate) ? 1 : -1;
        }
    }
    return candidate;
}

/// Landmarks help where walls make paths long, and their memory grows with the floor.
static gw_status build_landmarks(gw_map *map, gw_layer *walker)
{
    constexpr uint64_t MAX_FLOOR_CELLS = 1 << 19;
    const gw_subgoal_index *index = walker->subgoal_indexes[GW_DIAGONALS_STRICT];
    if (!index || !index->subgoal_count || walker->weighted_tile_count ||
        map->info.walkable > MAX_FLOOR_CELLS)
        return GW_OK;
    map->landmarks =
        gw_landmarks_build(&map->allocator, &walker->passable, find_main_region(map, walker));
    return map->landmarks ? GW_OK : GW_OUT_OF_MEMORY;
}

gw_status gw_map_build_indexes(gw_map *map)
{
    uint32_t rules = map->info.settings.index_diagonals | 1U << GW_DIAGONALS_STRICT;
    if (rules >> GW_DIAGONALS_COUNT)
        return GW_BAD_ENUM;
    gw_tree_budget budget = map_tree_budget;
    for (int diagonals = 0; diagonals < GW_DIAGONALS_COUNT; diagonals++) {
        gw_status status =
            rules >> diagonals & 1 ? index_movers(map, (gw_diagonals)diagonals, &budget) : GW_OK;
        if (status != GW_OK)
            return status;
    }
    gw_layer *walker = gw_map_get_layer(map, 1, false);
    map->info.regions = gw_layer_get_cached_regions(walker, GW_CONNECTIVITY_4)->count;
    map->info.indexed = map->info.indexed_walkers[GW_DIAGONALS_STRICT] & 1;
    return build_landmarks(map, walker);
}
