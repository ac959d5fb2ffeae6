#include "base/work_costs.h"
#include "handlers/columns.h"
#include "handlers/commands.h"
#include "handlers/entries.h"
#include "handlers/grids.h"

#include <inttypes.h>
#include <string.h>

static status_code check_hash(request_context *self, const gw_map *map)
{
    const Gridwalk__V1__CreateScene *create = self->request->create_scene;
    uint64_t hash = gw_map_describe(map)->hash;
    if (!create->map_hash || create->map_hash == hash)
        return GW_OK;
    return request_fail(self, STATUS(HASH_MISMATCH),
                        "map \"%s\" has the hash %016" PRIx64 ", not %016" PRIx64, create->map,
                        hash, create->map_hash);
}

static status_code retain_named_map(request_context *self, gw_map **map)
{
    const char *name = self->request->create_scene->map;
    entry *found = request_find_entry(self, name);
    if (!found)
        return request_fail_unknown_name(self, name);
    if (found->kind == ENTRY_MAP)
        *map = gw_map_retain(found->map);
    entry_release(found);
    if (*map)
        return GW_OK;
    return request_fail(self, STATUS(NO_SUCH_NAME),
                        "\"%s\" is a scene, and scenes are made from maps", name);
}

typedef struct hash_search {
    uint64_t hash;
    gw_map *map;
} hash_search;

static void retain_if_hash_matches(void *context, entry *candidate)
{
    hash_search *search = context;
    if (!search->map && gw_map_describe(candidate->map)->hash == search->hash)
        search->map = gw_map_retain(candidate->map);
}

/// Shares a map with the requested hash, so that many scenes of one grid build one index.
static status_code retain_or_build_map(request_context *self, gw_map **map)
{
    const Gridwalk__V1__CreateScene *create = self->request->create_scene;
    if (!create->map_hash)
        return request_fail(self, STATUS(BAD_REQUEST), "a CreateScene with a grid needs map_hash");
    status_code status = request_check_name(self, create->map);
    if (status != GW_OK)
        return status;
    hash_search search = {.hash = create->map_hash};
    registry_visit(&self->service->registry, ENTRY_MAP, retain_if_hash_matches, &search);
    if (!search.map)
        registry_visit(&self->service->registry, ENTRY_SCENE, retain_if_hash_matches, &search);
    *map = search.map;
    return *map ? GW_OK : create_map_from_grid(self, create->grid, map);
}

/// Handles a request to create a scene that its epoch has already created.
static status_code handle_retry(request_context *self, entry *scene)
{
    if (strcmp(scene->map_name, self->request->create_scene->map) != 0)
        return request_fail(self, STATUS(NAME_TAKEN),
                            "scene \"%s\" exists with this epoch, and was made from map \"%s\"",
                            scene->name, scene->map_name);
    entry_touch(scene, clock_now_ns());
    status_code status = check_hash(self, scene->map);
    return status == GW_OK ? describe_scene(self, scene, self->reply) : status;
}

static status_code check_replaceable(request_context *self, const entry *old_entry)
{
    uint64_t epoch = self->request->epoch;
    if (old_entry->kind != ENTRY_SCENE)
        return convert_registry_result(self, ENTRY_SCENE, REGISTRY_RACED);
    if (!epoch)
        return request_fail(self, STATUS(NAME_TAKEN),
                            "scene \"%s\" exists: drop it, or create it with a higher epoch",
                            old_entry->name);
    if (epoch < old_entry->epoch)
        return request_check_writable(self, old_entry);
    return can_free_within_budget(self, old_entry) ? GW_OK : GW_OVER_BUDGET;
}

static status_code create_entry(request_context *self, entry **new_entry)
{
    const Gridwalk__V1__CreateScene *query = self->request->create_scene;
    service *server_state = self->service;
    if (server_state->draining)
        return request_fail(self, STATUS(DRAINING),
                            "the server is shutting down: create the scene on another");
    gw_map *map = nullptr;
    status_code status =
        query->grid ? retain_or_build_map(self, &map) : retain_named_map(self, &map);
    if (status == GW_OK)
        status = check_hash(self, map);
    if (status == GW_OK)
        *new_entry = entry_create_scene(&server_state->state_memory, self->request->name,
                                        query->map, map, &server_state->settings);
    gw_map_release(map);
    if (!*new_entry)
        return status == GW_OK ? GW_OUT_OF_MEMORY : status;
    (*new_entry)->epoch = self->request->epoch;
    (*new_entry)->idle_ms = query->idle_ms;
    return describe_scene(self, *new_entry, self->reply);
}

/// Sets `*has_raced` if another request changed the name first.
static status_code create_or_replace(request_context *self, entry *old_entry, bool *has_raced)
{
    if (old_entry && old_entry->epoch && old_entry->epoch == self->request->epoch)
        return handle_retry(self, old_entry);
    entry *new_entry = nullptr;
    status_code status = old_entry ? check_replaceable(self, old_entry) : GW_OK;
    if (status == GW_OK)
        status = create_entry(self, &new_entry);
    if (new_entry && status == GW_OK) {
        registry_result result = registry_swap(&self->service->registry, old_entry, new_entry);
        *has_raced = result == REGISTRY_RACED;
        if (!*has_raced)
            status = convert_registry_result(self, ENTRY_SCENE, result);
        service_schedule_expiry(self->service,
                                entry_get_expiry_ns(new_entry, new_entry->last_used_ns));
    }
    entry_release(new_entry);
    return status;
}

status_code handle_create_scene(request_context *self)
{
    status_code status = request_check_name(self, self->request->name);
    for (bool has_raced = status == GW_OK; has_raced;) {
        has_raced = false;
        entry *old_entry = request_find_entry(self, self->request->name);
        status = create_or_replace(self, old_entry, &has_raced);
        entry_release(old_entry);
    }
    return status;
}

status_code handle_drop_scene(request_context *self)
{
    return remove_entry(self, ENTRY_SCENE);
}

status_code handle_keep_alive(request_context *self)
{
    const Gridwalk__V1__KeepAlive *query = self->request->keep_alive;
    status_code status = request_admit_batch(self, query->n_scenes, WORK_PER_LOOKUP);
    if (status != GW_OK)
        return status;
    uint8_t *statuses = REQUEST_NEW_ARRAY(self, uint8_t, query->n_scenes);
    if (!statuses)
        return GW_OUT_OF_MEMORY;
    uint64_t now_ns = clock_now_ns();
    for (size_t i = 0; i < query->n_scenes; i++) {
        entry *scene = request_find_entry(self, query->scenes[i]);
        bool is_scene = scene && scene->kind == ENTRY_SCENE;
        statuses[i] =
            (uint8_t)(is_scene ? request_compare_epoch(self, scene) : STATUS(NO_SUCH_NAME));
        if (statuses[i] == GW_OK)
            entry_touch(scene, now_ns);
        entry_release(scene);
    }
    Gridwalk__V1__Statuses *reply = self->reply;
    reply->statuses = make_bytes(statuses, query->n_scenes);
    return GW_OK;
}

status_code handle_list_scenes(request_context *self)
{
    Gridwalk__V1__SceneList *reply = self->reply;
    dynamic_array scenes = {};
    status_code status = describe_entries(self, ENTRY_SCENE, &scenes);
    SET_COLUMN(reply, scenes, scenes.values, scenes.size_bytes / sizeof(void *));
    return status;
}
