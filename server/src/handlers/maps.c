#include "base/log.h"
#include "handlers/columns.h"
#include "handlers/commands.h"
#include "handlers/entries.h"
#include "handlers/grids.h"
#include "request/wire.h"

#include <gridwalk/maps/read.h>

#include <string.h>

static status_code join_settings(request_context *self, const Gridwalk__V1__MapFile *file,
                                 maps_options *options)
{
    const char **assignments = REQUEST_NEW_ARRAY(self, const char *, file->n_settings);
    for (size_t i = 0; i < file->n_settings && !self->arena.failed; i++) {
        const Gridwalk__V1__Setting *pair = file->settings[i];
        if (!wire_string_has_no_nul(pair->name) || !wire_string_has_no_nul(pair->value))
            return request_fail(self, STATUS(BAD_MAP), "a setting contains a NUL character");
        size_t size = strlen(pair->name) + strlen(pair->value) + sizeof "=";
        char *assignment = REQUEST_NEW_ARRAY(self, char, size);
        if (assignment)
            snprintf(assignment, size, "%s=%s", pair->name, pair->value);
        assignments[i] = assignment;
    }
    options->settings = assignments;
    options->setting_count = file->n_settings;
    return request_get_memory_status(self);
}

static status_code create_map_from_file(request_context *self, const Gridwalk__V1__MapFile *file,
                                        gw_map **map)
{
    maps_options options = {.allocator = memory_make_allocator(&self->service->state_memory)};
    status_code status = join_settings(self, file, &options);
    if (status != GW_OK)
        return status;
    const char *label =
        entry_name_is_valid(file->file_name) ? file->file_name : self->request->name;
    const void *content = file->content.len ? file->content.data : (const void *)"";
    maps_grid grid;
    maps_error error;
    if (!maps_read_bytes(label, content, file->content.len, &options, &grid, &error))
        return error.out_of_memory ? GW_OUT_OF_MEMORY
                                   : request_fail(self, STATUS(BAD_MAP), "%s", error.text);
    status = gw_map_create(&grid.def, map);
    maps_grid_free(&grid);
    return status;
}

/// Avoids building a map that the registry would reject.
static status_code check_registry_capacity(request_context *self)
{
    const registry *name_registry = &self->service->registry;
    entry *old_entry = request_find_entry(self, self->request->name);
    registry_result result = REGISTRY_DONE;
    if (old_entry && old_entry->kind != ENTRY_MAP)
        result = REGISTRY_RACED;
    else if (!old_entry && name_registry->counts[ENTRY_MAP] >= name_registry->limits[ENTRY_MAP])
        result = REGISTRY_FULL;
    entry_release(old_entry);
    return convert_registry_result(self, ENTRY_MAP, result);
}

static status_code build_map(request_context *self, gw_map **map)
{
    const Gridwalk__V1__LoadMap *load = self->request->load_map;
    switch (load->source_case) {
    case GRIDWALK__V1__LOAD_MAP__SOURCE_GRID:
        return create_map_from_grid(self, load->grid, map);
    case GRIDWALK__V1__LOAD_MAP__SOURCE_FILE:
        return create_map_from_file(self, load->file, map);
    default:
        return request_fail(self, STATUS(BAD_REQUEST), "a LoadMap needs a grid or a file");
    }
}

static status_code register_map(request_context *self, gw_map *map)
{
    entry *new_entry = entry_create_map(&self->service->state_memory, self->request->name, map);
    status_code status = new_entry ? describe_map(self, new_entry, self->reply) : GW_OUT_OF_MEMORY;
    if (status == GW_OK)
        status = convert_registry_result(self, ENTRY_MAP,
                                         registry_put_map(&self->service->registry, new_entry));
    entry_release(new_entry);
    return status;
}

status_code handle_load_map(request_context *self)
{
    gw_map *map = nullptr;
    status_code status = request_check_name(self, self->request->name);
    if (status == GW_OK)
        status = check_registry_capacity(self);
    if (status == GW_OK)
        status = build_map(self, &map);
    if (status != GW_OK)
        return status;
    status = register_map(self, map);
    gw_map_release(map);
    if (status == GW_OK)
        LOG(LOG_INFO, "map_uploaded", LOG_TEXT("name", self->request->name));
    return status;
}

status_code handle_describe_map(request_context *self)
{
    return describe_map(self, self->entry, self->reply);
}

status_code handle_unload_map(request_context *self)
{
    return remove_entry(self, ENTRY_MAP);
}

status_code handle_list_maps(request_context *self)
{
    Gridwalk__V1__MapList *reply = self->reply;
    dynamic_array maps = {};
    status_code status = describe_entries(self, ENTRY_MAP, &maps);
    SET_COLUMN(reply, maps, maps.values, maps.size_bytes / sizeof(void *));
    return status;
}
