#include "formats.h"
#include "load_list.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct loader {
    const maps_catalogue_def *def;
    maps_catalogue *catalogue; ///< Has one entry per item of `list`, until removal.
    load_list list;
    pthread_mutex_t lock; ///< Guards the following fields, and serializes the callbacks.
    size_t started_count, finished_count;
    bool is_stopped;
} loader;

static void fail_entry(maps_entry *entry, const char *path, const char *cause)
{
    string_builder message = {};
    string_append(&message, "%.400s: %s", path, cause);
    string_copy_sanitized(&message, entry->error.text, sizeof entry->error.text);
    entry->map = nullptr;
}

static void create_map(maps_entry *entry, const maps_grid *grid)
{
    entry->report = grid->report;
    gw_status status = gw_map_create(&grid->def, &entry->map);
    if (status != GW_OK)
        fail_entry(entry, entry->path, gw_status_message(status));
    entry->error.out_of_memory = status == GW_OUT_OF_MEMORY;
}

/// Returns the error message of `entry` without its "PATH:LINE: " prefix.
static const char *get_error_cause(const maps_entry *entry)
{
    const char *text = entry->error.text;
    size_t length = strlen(entry->path);
    if (strncmp(text, entry->path, length) != 0)
        return text;
    return text + length + strspn(text + length, ":0123456789") + 1;
}

/// A message that asks for a setting contains "name=". A server takes settings only from maps.ini.
static void append_settings_hint(maps_entry *entry, const map_source *source)
{
    if (source->location || !strchr(get_error_cause(entry), '='))
        return;
    string_builder message = {};
    string_append(&message, "%.600s. ", entry->error.text);
    if (source->adjacent_manifest)
        string_append(&message, "A file named alone has no settings: name %.200s instead",
                      source->adjacent_manifest);
    else
        string_append(&message,
                      "Settings go in a maps.ini, under the lines [%.48s] and file=%.200s",
                      entry->name, get_file_name(entry->path));
    string_copy_sanitized(&message, entry->error.text, sizeof entry->error.text);
}

static void load_entry(const maps_catalogue_def *def, map_source *source, maps_entry *entry)
{
    maps_options options = {source->settings, source->setting_count, def->allocator};
    maps_grid grid;
    bool is_not_a_map = false;
    if (read_candidate_file(entry->path, &options, &grid, &entry->error, &is_not_a_map))
        create_map(entry, &grid);
    else if (is_not_a_map && source->directory)
        source->skipped = true;
    else
        append_settings_hint(entry, source);
    maps_grid_free(&grid);
}

static void report_entry(loader *load, const map_source *source, const maps_entry *entry)
{
    const maps_catalogue_def *def = load->def;
    load->finished_count++;
    if (source->skipped) {
        if (def->on_skip)
            def->on_skip(def->context, entry->path, get_error_cause(entry));
        return;
    }
    if (def->on_progress &&
        !def->on_progress(def->context, entry, load->finished_count, load->list.count))
        load->is_stopped = true;
    if (!entry->map && !def->keep_going)
        load->is_stopped = true;
}

static void *load_until_done(void *argument)
{
    loader *load = argument;
    pthread_mutex_lock(&load->lock);
    while (!load->is_stopped && load->started_count < load->list.count) {
        size_t i = load->started_count++;
        if (load->list.maps[i].skipped) {
            load->finished_count++;
            continue;
        }
        pthread_mutex_unlock(&load->lock);
        load_entry(load->def, &load->list.maps[i], &load->catalogue->entries[i]);
        pthread_mutex_lock(&load->lock);
        report_entry(load, &load->list.maps[i], &load->catalogue->entries[i]);
    }
    pthread_mutex_unlock(&load->lock);
    return nullptr;
}

/// The calling thread loads maps too, so the load completes even if pthread_create fails.
static void load_in_parallel(parse_context *context, loader *load)
{
    size_t thread_count =
        load->def->threads < load->list.count ? load->def->threads : load->list.count;
    pthread_t *threads = context_allocate(context, thread_count, sizeof *threads);
    size_t count = 0;
    while (count + 1 < thread_count &&
           pthread_create(&threads[count], nullptr, load_until_done, load) == 0)
        count++;
    load_until_done(load);
    while (count)
        pthread_join(threads[--count], nullptr);
}

static void create_entries(parse_context *context, const load_list *list, maps_catalogue *catalogue)
{
    catalogue->entries = calloc(list->count + 1, sizeof *catalogue->entries);
    if (!catalogue->entries)
        context_fail_out_of_memory(context);
    for (size_t i = 0; i < list->count; i++) {
        maps_entry *entry = &catalogue->entries[catalogue->count++];
        entry->name = strdup(list->maps[i].name);
        entry->path = strdup(list->maps[i].path);
        if (!entry->name || !entry->path)
            context_fail_out_of_memory(context);
    }
}

static void free_entry(maps_entry *entry)
{
    gw_map_release(entry->map);
    free(entry->name);
    free(entry->path);
}

/// Maps start in list order, so the first failure does not depend on thread scheduling.
[[noreturn]] static void fail_with_first_error(parse_context *context, const loader *load)
{
    for (size_t i = 0; i < load->started_count && !load->def->keep_going; i++) {
        const maps_entry *entry = &load->catalogue->entries[i];
        if (!entry->map && !load->list.maps[i].skipped) {
            context->error->out_of_memory = entry->error.out_of_memory;
            context_fail(context, nullptr, "%s", entry->error.text);
        }
    }
    context_fail(context, nullptr, "map loading was cancelled");
}

/// If a directory contains no map, its last entry carries the error.
static void check_empty_directories(parse_context *context, loader *load)
{
    load_list *list = &load->list;
    bool has_map = false;
    for (size_t i = 0; i < list->count; i++) {
        const char *directory = list->maps[i].directory;
        has_map |= !list->maps[i].skipped;
        if (i + 1 < list->count && list->maps[i + 1].directory == directory)
            continue;
        if (!has_map) {
            maps_entry *entry = &load->catalogue->entries[i];
            fail_entry(entry, directory, "the directory contains no map");
            list->maps[i].skipped = false;
            if (!load->def->keep_going)
                context_fail(context, nullptr, "%s", entry->error.text);
        }
        has_map = false;
    }
}

static void remove_skipped_entries(const load_list *list, maps_catalogue *catalogue)
{
    catalogue->count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->maps[i].skipped)
            free_entry(&catalogue->entries[i]);
        else
            catalogue->entries[catalogue->count++] = catalogue->entries[i];
    }
}

static void load_catalogue(parse_context *context, void *argument)
{
    loader *load = argument;
    load_list_add_arguments(context, &load->list, load->def);
    load_list_check_names(context, &load->list, false);
    create_entries(context, &load->list, load->catalogue);
    load_in_parallel(context, load);
    if (load->is_stopped)
        fail_with_first_error(context, load);
    load_list_check_names(context, &load->list, true);
    check_empty_directories(context, load);
    remove_skipped_entries(&load->list, load->catalogue);
}

bool maps_catalogue_load(const maps_catalogue_def *def, maps_catalogue *catalogue,
                         maps_error *error)
{
    *catalogue = (maps_catalogue){};
    loader load = {.def = def, .catalogue = catalogue, .lock = PTHREAD_MUTEX_INITIALIZER};
    parse_context context = {.error = error};
    bool loaded = context_try(&context, load_catalogue, &load);
    context_destroy(&context);
    pthread_mutex_destroy(&load.lock);
    if (!loaded)
        maps_catalogue_free(catalogue);
    return loaded;
}

void maps_catalogue_free(maps_catalogue *catalogue)
{
    for (size_t i = 0; i < catalogue->count; i++)
        free_entry(&catalogue->entries[i]);
    free(catalogue->entries);
    *catalogue = (maps_catalogue){};
}
