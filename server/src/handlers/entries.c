#include "handlers/entries.h"

#include "base/work_costs.h"

#include <gridwalk/wire_settings.h>

static status_code list_indexed_movers(request_context *self, const gw_map_info *map,
                                       Gridwalk__V1__MapInfo *info)
{
    size_t count = 0;
    for (int rule = 0; rule < GW_DIAGONALS_COUNT; rule++)
        count += (size_t)(__builtin_popcount(map->indexed_walkers[rule]) +
                          __builtin_popcount(map->indexed_flyers[rule]));
    info->indexed_movers = request_new_messages(self, &gridwalk__v1__mover__descriptor, count);
    for (int rule = 0; rule < GW_DIAGONALS_COUNT && !self->arena.failed; rule++) {
        for (int flies = 0; flies <= 1; flies++) {
            unsigned sizes = flies ? map->indexed_flyers[rule] : map->indexed_walkers[rule];
            for (; sizes; sizes &= sizes - 1) {
                Gridwalk__V1__Mover *mover = info->indexed_movers[info->n_indexed_movers++];
                mover->size = (uint32_t)__builtin_ctz(sizes) + 1;
                mover->flies = flies;
                mover->diagonals = (Gridwalk__V1__Diagonals)rule;
            }
        }
    }
    return request_get_memory_status(self);
}

status_code describe_map(request_context *self, const entry *source, Gridwalk__V1__MapInfo *info)
{
    const gw_map_info *map = gw_map_describe(source->map);
    info->name = request_copy_string(self, source->map_name);
    info->width = map->width;
    info->height = map->height;
    info->hash = map->hash;
    info->walkable = map->walkable;
    info->regions = map->regions;
    info->indexed = map->indexed;
    gw_wire_settings *wire_settings = REQUEST_NEW_ARRAY(self, gw_wire_settings, 1);
    if (wire_settings)
        info->settings = gw_settings_to_wire(&map->settings, wire_settings);
    return list_indexed_movers(self, map, info);
}

status_code describe_scene(request_context *self, const entry *scene, Gridwalk__V1__SceneInfo *info)
{
    info->name = request_copy_string(self, scene->name);
    info->map = request_copy_string(self, scene->map_name);
    info->map_hash = gw_map_describe(scene->map)->hash;
    info->epoch = scene->epoch;
    info->idle_ms = scene->idle_ms;
    info->agents = (uint32_t)scene->agents;
    info->obstacles = (uint32_t)scene->obstacles;
    info->links = (uint32_t)scene->links;
    info->next_tick = scene->next_tick;
    info->busy_us = scene->busy_ns / NS_PER_US;
    info->memory_bytes = sizeof *scene + memory_get_used_bytes(&scene->memory);
    return request_get_memory_status(self);
}

bool can_free_within_budget(const request_context *self, const entry *source)
{
    // A scene may hold the last reference to its map.
    const gw_map_info *map = gw_map_describe(source->map);
    uint64_t map_bytes = (uint64_t)map->width * (uint64_t)map->height * MAP_BYTES_PER_CELL;
    return request_fits_budget(self, (map_bytes + memory_get_used_bytes(&source->memory)) /
                                         FREED_BYTES_PER_WORK);
}

static status_code check_removal(request_context *self, const entry *found, entry_kind kind)
{
    if (kind == ENTRY_MAP && found->kind != ENTRY_MAP)
        return convert_registry_result(self, kind, REGISTRY_RACED);
    // A higher epoch may drop the scene of a lower one.
    if (kind == ENTRY_SCENE &&
        (found->kind != ENTRY_SCENE || request_compare_epoch(self, found) == STATUS(STALE_EPOCH)))
        return request_check_writable(self, found);
    return can_free_within_budget(self, found) ? GW_OK : GW_OVER_BUDGET;
}

status_code remove_entry(request_context *self, entry_kind kind)
{
    const char *name = self->request->name;
    for (;;) {
        entry *found = request_find_entry(self, name);
        if (!found)
            return request_check_name(self, name);
        status_code status = check_removal(self, found, kind);
        bool has_raced = status == GW_OK &&
                         registry_swap(&self->service->registry, found, nullptr) == REGISTRY_RACED;
        entry_release(found);
        if (!has_raced)
            return status;
    }
}

status_code convert_registry_result(request_context *self, entry_kind kind, registry_result result)
{
    bool is_map = kind == ENTRY_MAP;
    switch (result) {
    case REGISTRY_DONE:
        return GW_OK;
    case REGISTRY_RACED:
        return request_fail(self, STATUS(NAME_TAKEN), "\"%s\" is the name of a %s",
                            self->request->name, is_map ? "scene" : "map");
    case REGISTRY_FULL:
        return request_reject(self, is_map ? SETTING_MAX_MAPS : SETTING_MAX_SCENES,
                              is_map ? "cannot load another map" : "cannot create another scene");
    default:
        return GW_OUT_OF_MEMORY;
    }
}

typedef struct entry_listing {
    request_context *context;
    dynamic_array *messages;
    status_code status;
} entry_listing;

static void describe_entry(void *context, entry *source)
{
    entry_listing *list = context;
    if (list->status != GW_OK)
        return;
    bool is_map = source->kind == ENTRY_MAP;
    void *info = request_new_message(list->context, is_map ? &gridwalk__v1__map_info__descriptor
                                                           : &gridwalk__v1__scene_info__descriptor);
    if (!info)
        list->status = GW_OUT_OF_MEMORY;
    else if (is_map)
        list->status = describe_map(list->context, source, info);
    else
        list->status = describe_scene(list->context, source, info);
    if (list->status == GW_OK)
        list->status =
            dynamic_array_append(list->context, list->messages, (void *)&info, sizeof info);
}

status_code describe_entries(request_context *self, entry_kind kind, dynamic_array *messages)
{
    registry *name_registry = &self->service->registry;
    size_t count = name_registry->counts[ENTRY_MAP] + name_registry->counts[ENTRY_SCENE];
    if (!request_fits_budget(self, count * WORK_PER_LISTED_ENTRY))
        return GW_OVER_BUDGET;
    entry_listing list = {self, messages, GW_OK};
    registry_visit(name_registry, kind, describe_entry, &list);
    return list.status;
}
