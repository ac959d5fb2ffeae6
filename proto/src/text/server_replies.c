/// The replies about the server, its maps and its list of scenes.
#include "command.h"

json_t *gw_convert_done_reply(const gw_command *, const void *)
{
    return gw_reply_create(GW_OK, json_object());
}

static json_t *convert_scene_info(const Gridwalk__V1__SceneInfo *scene)
{
    json_t *fields =
        json_pack("{so so so}", "name", gw_json_from_text(scene->name), "map",
                  gw_json_from_text(scene->map), "hash", gw_json_from_hash(scene->map_hash));
    fields = gw_json_set_number(fields, "epoch", scene->epoch);
    fields = gw_json_set_number(fields, "idle_ms", scene->idle_ms);
    fields = gw_json_set_number(fields, "agents", scene->agents);
    fields = gw_json_set_number(fields, "obstacles", scene->obstacles);
    fields = gw_json_set_number(fields, "links", scene->links);
    fields = gw_json_set_number(fields, "next_tick", scene->next_tick);
    fields = gw_json_set_number(fields, "busy_us", scene->busy_us);
    return gw_json_set_number(fields, "memory_bytes", scene->memory_bytes);
}

static json_t *convert_scene_list(Gridwalk__V1__SceneInfo *const *scenes, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = gw_json_append(list, convert_scene_info(scenes[i]));
    return list;
}

json_t *gw_convert_scene_reply(const gw_command *, const void *body)
{
    const Gridwalk__V1__SceneInfo *scene = body;
    json_t *fields = json_pack("{so}", "hash", gw_json_from_hash(scene->map_hash));
    return gw_reply_create(GW_OK, gw_json_set_number(fields, "next_tick", scene->next_tick));
}

json_t *gw_convert_scenes_reply(const gw_command *, const void *body)
{
    const Gridwalk__V1__SceneList *list = body;
    return gw_reply_create(
        GW_OK, json_pack("{so}", "scenes", convert_scene_list(list->scenes, list->n_scenes)));
}

static const Gridwalk__V1__MapSettings *get_settings(const Gridwalk__V1__MapInfo *map)
{
    static const Gridwalk__V1__MapSettings defaults = GRIDWALK__V1__MAP_SETTINGS__INIT;
    return map->settings ? map->settings : &defaults;
}

json_t *gw_json_from_map_info(const Gridwalk__V1__MapInfo *map)
{
    const Gridwalk__V1__MapSettings *settings = get_settings(map);
    json_t *max_range =
        settings->max_range > 0 ? gw_json_from_float(settings->max_range) : json_null();
    json_t *fields =
        json_pack("{so si si sf s[ff] so}", "name", gw_json_from_text(map->name), "width",
                  map->width, "height", map->height, "cell_size", settings->cell_size, "origin",
                  settings->origin_x, settings->origin_y, "max_range", max_range);
    fields = gw_json_set_number(fields, "walkable", map->walkable);
    fields = gw_json_set_number(fields, "regions", map->regions);
    fields = gw_json_set(fields, "indexed", json_boolean(map->indexed));
    return gw_json_set(fields, "hash", gw_json_from_hash(map->hash));
}

static json_t *convert_mover(const Gridwalk__V1__Mover *mover)
{
    const char *diagonals =
        gw_get_enum_name(&gridwalk__v1__diagonals__descriptor, (int)mover->diagonals);
    return json_pack("{sI sb so}", "size", (json_int_t)mover->size, "flies", mover->flies,
                     "diagonals", gw_json_from_lower_case_enum(diagonals));
}

json_t *gw_convert_map_reply(const gw_command *, const void *body)
{
    const Gridwalk__V1__MapInfo *map = body;
    const Gridwalk__V1__MapSettings *settings = get_settings(map);
    json_t *costs = json_array();
    for (size_t i = 0; i < settings->n_costs; i++) {
        const Gridwalk__V1__TerrainCost *entry = settings->costs[i];
        costs = gw_json_append(costs, json_pack("{sI so}", "terrain", (json_int_t)entry->terrain,
                                                "cost", gw_json_from_float(entry->cost)));
    }
    json_t *movers = json_array();
    for (size_t i = 0; i < map->n_indexed_movers; i++)
        movers = gw_json_append(movers, convert_mover(map->indexed_movers[i]));
    json_t *fields = gw_json_set(gw_json_from_map_info(map), "costs", costs);
    return gw_reply_create(GW_OK, gw_json_set(fields, "indexed_movers", movers));
}

json_t *gw_convert_maps_reply(const gw_command *, const void *body)
{
    const Gridwalk__V1__MapList *list = body;
    json_t *maps = json_array();
    for (size_t i = 0; i < list->n_maps; i++)
        maps = gw_json_append(maps, gw_json_from_map_info(list->maps[i]));
    return gw_reply_create(GW_OK, json_pack("{so}", "maps", maps));
}

static json_t *convert_named_values(Gridwalk__V1__NamedValue *const *values, size_t count)
{
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        object = gw_json_set_number(object, values[i]->name, values[i]->value);
    return object;
}

json_t *gw_convert_welcome_reply(const gw_command *, const void *body)
{
    const Gridwalk__V1__Welcome *welcome = body;
    json_t *fields = json_pack("{so so}", "version", gw_json_from_text(welcome->version), "boot_id",
                               gw_json_from_hash(welcome->boot_id));
    fields = gw_json_set_number(fields, "uptime_ms", welcome->uptime_ms);
    json_t *limits = convert_named_values(welcome->limits, welcome->n_limits);
    return gw_reply_create(GW_OK, gw_json_set(fields, "limits", limits));
}

json_t *gw_convert_health_reply(const gw_command *, const void *body)
{
    const Gridwalk__V1__Health *health = body;
    if (!health->ready)
        return gw_reply_create_error("NOT_READY", "an event loop is unresponsive");
    json_t *fields = gw_json_set_number(json_object(), "uptime_ms", health->uptime_ms);
    return gw_reply_create(GW_OK,
                           gw_json_set(fields, "boot_id", gw_json_from_hash(health->boot_id)));
}

json_t *gw_convert_stats_reply(const gw_command *, const void *body)
{
    const Gridwalk__V1__Stats *stats = body;
    json_t *fields = gw_json_set_number(json_object(), "uptime_ms", stats->uptime_ms);
    fields = gw_json_set_number(fields, "cpu_us", stats->cpu_us);
    fields = gw_json_set_number(fields, "threads", stats->threads);
    fields = gw_json_set_number(fields, "connections", stats->connections);
    fields = gw_json_set_number(fields, "maps", stats->maps);
    fields = gw_json_set_number(fields, "scenes", stats->scenes);
    fields = gw_json_set_number(fields, "agents", stats->agents);
    fields = gw_json_set_number(fields, "memory_bytes", stats->memory_bytes);
    fields =
        gw_json_set(fields, "counters", convert_named_values(stats->counters, stats->n_counters));
    fields =
        gw_json_set(fields, "costliest", convert_scene_list(stats->costliest, stats->n_costliest));
    return gw_reply_create(GW_OK, fields);
}
