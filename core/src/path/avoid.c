#include "path/avoid.h"

/// Blocks every cell from which the mover's footprint would cover `cell`.
static bool block_footprints(gw_masked_view *masked, const gw_allocator *arena, gw_cell cell)
{
    int32_t size = (int32_t)masked->view.mover.size;
    for (int32_t y = gw_max(cell.y - size + 1, 0); y <= cell.y; y++) {
        for (int32_t x = gw_max(cell.x - size + 1, 0); x <= cell.x; x++) {
            if (!gw_bitgrid_block(&masked->passable, arena, (gw_cell){x, y}))
                return false;
            masked->masked_tiles[gw_get_tile_index((gw_cell){x, y}, masked->passable.tiles_x)] = 1;
        }
    }
    return true;
}

static gw_status mask_view(gw_path_query *query, gw_masked_view *masked, gw_box exempt)
{
    const gw_path_options *options = query->options;
    const gw_bitgrid *layer = &masked->view.layer->passable;
    int64_t footprint = (int64_t)masked->view.mover.size * masked->view.mover.size;
    if (!gw_consume_path_budget(query->search,
                                (int64_t)options->avoid_count * footprint * GW_WORK_AVOID_CELL +
                                    (int64_t)(layer->tiles_x + layer->tiles_y) * GW_TILE))
        return GW_OVER_BUDGET;

    masked->regions = nullptr;
    masked->masked_tiles =
        gw_allocate_zeroed(&query->arena, (size_t)layer->tiles_x * (size_t)layer->tiles_y);
    if (!masked->masked_tiles || !gw_bitgrid_fork(&masked->passable, &query->arena, layer))
        return GW_OUT_OF_MEMORY;
    masked->view.passable = &masked->passable;
    gw_box map = {{0, 0}, {masked->view.transform.width - 1, masked->view.transform.height - 1}};
    for (size_t i = 0; i < options->avoid_count; i++) {
        gw_cell cell = options->avoid[i];
        if (gw_box_contains(map, cell) && !gw_box_contains(exempt, cell) &&
            !block_footprints(masked, &query->arena, cell))
            return GW_OUT_OF_MEMORY;
    }
    return GW_OK;
}

gw_status gw_avoid_apply(gw_path_query *query)
{
    int32_t extent = (int32_t)query->movement.view.mover.size - 1;
    gw_box footprint = {query->start, {query->start.x + extent, query->start.y + extent}};
    query->arena = gw_arena_start_allocator(&query->search->arena);
    gw_status status = mask_view(query, &query->movement, footprint);
    if (status == GW_OK && query->options->need_sight)
        status = mask_view(query, &query->sight, footprint);
    return status;
}

gw_status gw_query_get_regions(gw_path_query *query, const gw_regions **regions)
{
    gw_masked_view *movement = &query->movement;
    gw_connectivity connectivity = gw_query_get_connectivity(query);
    gw_status status =
        gw_layer_get_regions(query->search, movement->view.layer, connectivity, regions);
    if (status != GW_OK || !movement->masked_tiles)
        return status;
    if (!movement->regions) {
        gw_region_source source = {*regions, movement->masked_tiles, 1};
        if (!gw_consume_path_budget(query->search,
                                    gw_get_regions_work(&movement->passable, &source)))
            return GW_OVER_BUDGET;
        movement->regions =
            gw_regions_create(&query->arena, &movement->passable, connectivity, &source);
    }
    *regions = movement->regions;
    return *regions ? GW_OK : GW_OUT_OF_MEMORY;
}
