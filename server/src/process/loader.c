#include "process/loader.h"

#include "base/log.h"

#include <gridwalk/maps/catalogue.h>

#include <libgen.h>
#include <limits.h>
#include <malloc.h>
#include <uv.h>

static bool log_progress(void *context, const maps_entry *item, size_t done, size_t total)
{
    const service *shared = context;
    if (item->map) {
        const gw_map_info *map = gw_map_describe(item->map);
        char walkable[16];
        snprintf(walkable, sizeof walkable, "%.1f%%", 100 * item->report.walkable_fraction);
        LOG(LOG_INFO, "map_loaded", LOG_TEXT("name", item->name), LOG_NUMBER("width", map->width),
            LOG_NUMBER("height", map->height), LOG_TEXT("form", item->report.format),
            LOG_TEXT("rule", item->report.rule), LOG_TEXT("walkable", walkable),
            LOG_NUMBER("indexed", map->indexed), LOG_NUMBER("done", done), LOG_NUMBER("of", total));
    }
    return !shared->draining;
}

static void log_skip(void *, const char *path, const char *reason)
{
    LOG(LOG_WARNING, "file_skipped", LOG_TEXT("path", path), LOG_TEXT("cause", reason));
}

static void log_failure(const maps_error *error)
{
    if (error->out_of_memory)
        LOG(LOG_ERROR, "map_failed", LOG_TEXT("cause", error->text),
            LOG_TEXT("limit", setting_get_name(SETTING_MAX_MEMORY)));
    else
        LOG(LOG_ERROR, "map_failed", LOG_TEXT("cause", error->text));
}

static bool publish_map(service *shared, const maps_entry *item)
{
    static const char *const causes[] = {
        [REGISTRY_RACED] = "a scene has its name",
        [REGISTRY_FULL] = "the map count has reached max_maps",
        [REGISTRY_NO_MEMORY] = "there is not enough memory",
    };
    if (!item->map) {
        log_failure(&item->error);
        return false;
    }
    const char *cause = "its name is too long, or is not printable UTF-8";
    if (entry_name_is_valid(item->name)) {
        entry *new_entry = entry_create_map(&shared->state_memory, item->name, item->map);
        cause =
            causes[new_entry ? registry_put_map(&shared->registry, new_entry) : REGISTRY_NO_MEMORY];
        entry_release(new_entry);
    }
    if (cause)
        LOG(LOG_ERROR, "map_failed", LOG_TEXT("path", item->path), LOG_TEXT("cause", cause));
    return !cause;
}

/// Their path relative to the executable is the same in the build tree and under any prefix.
static void find_bundled_maps(char directory[PATH_MAX])
{
    char executable[PATH_MAX] = "";
    size_t size = sizeof executable;
    uv_exepath(executable, &size);
    snprintf(directory, PATH_MAX, "%s/%s", dirname(executable), GRIDWALK_MAPS_FROM_BIN);
}

bool loader_run(service *shared, bool is_reload)
{
    char directory[PATH_MAX];
    const char *const bundled[] = {directory};
    maps_catalogue_def def = {
        .arguments = shared->settings.maps,
        .argument_count = shared->settings.map_count,
        .threads = (unsigned)service_get_setting(shared, SETTING_THREADS),
        .allocator = memory_make_allocator(&shared->state_memory),
        .keep_going = is_reload,
        .on_progress = log_progress,
        .on_skip = log_skip,
        .context = shared,
    };
    if (def.argument_count == 0) {
        find_bundled_maps(directory);
        def.arguments = bundled;
        def.argument_count = 1;
    }
    maps_catalogue catalogue;
    maps_error error;
    if (!maps_catalogue_load(&def, &catalogue, &error)) {
        if (!shared->draining)
            log_failure(&error);
        return false;
    }
    bool succeeded = true;
    for (size_t i = 0; i < catalogue.count; i++)
        succeeded = publish_map(shared, &catalogue.entries[i]) && succeeded;
    maps_catalogue_free(&catalogue);
    // The old maps and the builds' scratch are in the heaps of threads that have ended, where the C
    // library would keep them.
    malloc_trim(0);
    return succeeded;
}
