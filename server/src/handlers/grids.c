#include "handlers/grids.h"

#include "base/work_costs.h"
#include "handlers/columns.h"
#include "handlers/commands.h"

#include <gridwalk/compression.h>
#include <gridwalk/wire_settings.h>

static status_code decompress_cells(request_context *self, const Gridwalk__V1__Grid *grid,
                                    size_t cell_count, ProtobufCBinaryData *cells)
{
    if (grid->cells.len)
        return request_fail(self, STATUS(BAD_REQUEST),
                            "a Grid must have cells or compressed_cells, not both");
    *cells = allocate_bytes(self, cell_count);
    if (self->arena.failed)
        return GW_OUT_OF_MEMORY;
    if (gw_decompress(grid->compressed_cells, *cells))
        return GW_OK;
    return request_fail(self, STATUS(BAD_MAP),
                        "compressed_cells is not a Zstandard frame of %zu bytes (width x height)",
                        cell_count);
}

status_code create_map_from_grid(request_context *self, const Gridwalk__V1__Grid *grid,
                                 gw_map **map)
{
    if (grid->width < 1 || grid->width > GW_MAX_SIDE || grid->height < 1 ||
        grid->height > GW_MAX_SIDE)
        return GW_BAD_MAP_SIZE;
    size_t cell_count = (size_t)grid->width * (size_t)grid->height;
    ProtobufCBinaryData cells = grid->cells;
    status_code status = grid->compressed_cells.len
                             ? decompress_cells(self, grid, cell_count, &cells)
                             : check_column_size(self, "cells", cells.len, cell_count);
    gw_map_def def = {grid->width, grid->height, cells.data,
                      .allocator = memory_make_allocator(&self->service->state_memory)};
    if (status == GW_OK)
        status = gw_settings_from_wire(grid->settings, &def.settings);
    return status == GW_OK ? gw_map_create(&def, map) : status;
}

status_code handle_read_map(request_context *self)
{
    const gw_map_info *map = gw_map_describe(self->entry->map);
    size_t cell_count = (size_t)map->width * (size_t)map->height;
    if (!request_fits_budget(self, cell_count * WORK_PER_COMPRESSED_BYTE))
        return GW_OVER_BUDGET;
    ProtobufCBinaryData cells = allocate_bytes(self, cell_count);
    uint8_t *compressed = REQUEST_NEW_ARRAY(self, uint8_t, gw_get_compressed_capacity(cell_count));
    gw_wire_settings *wire_settings = REQUEST_NEW_ARRAY(self, gw_wire_settings, 1);
    if (self->arena.failed)
        return GW_OUT_OF_MEMORY;
    gw_status status = gw_scene_read(gw_map_scene(self->entry->map),
                                     (gw_rect){0, 0, map->width, map->height}, cells.data);
    if (status != GW_OK)
        return status;
    Gridwalk__V1__Grid *reply = self->reply;
    reply->width = map->width;
    reply->height = map->height;
    reply->settings = gw_settings_to_wire(&map->settings, wire_settings);
    reply->compressed_cells = make_bytes(compressed, gw_compress(cells, compressed));
    return reply->compressed_cells.len ? GW_OK : GW_OUT_OF_MEMORY;
}
