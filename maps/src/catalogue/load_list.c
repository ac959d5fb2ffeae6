#include "load_list.h"

#include "source_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/// The extensions of the files that a directory scan opens.
static const char *const map_extensions[] = {".txt",  ".csv",  ".tsv", ".map", ".grid",
                                             ".js",   ".java", ".tmx", ".tmj", ".json",
                                             ".ldtk", ".xml",  ".png", ".gat"};

map_source *load_list_append(parse_context *context, load_list *list)
{
    list->maps = context_grow_array(context, list->maps, &list->capacity, list->count + 1,
                                    sizeof *list->maps);
    list->maps[list->count] = (map_source){};
    return &list->maps[list->count++];
}

const char *get_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/// Returns the suffix of `path` from its last dot, or an empty string.
static const char *get_extension(const char *path)
{
    const char *name = get_file_name(path), *dot = strrchr(name, '.');
    return dot && dot > name ? dot : name + strlen(name);
}

static bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static map_source *add_file(parse_context *context, load_list *list, const char *path)
{
    map_source *map = load_list_append(context, list);
    const char *name = get_file_name(path);
    map->name = context_format_string(context, "%.*s", (int)(get_extension(path) - name), name);
    map->path = context_format_string(context, "%s", path);
    return map;
}

static void add_file_argument(parse_context *context, load_list *list, const char *path)
{
    if (strchr(path, '=') && !strchr(path, '/') && access(path, F_OK) != 0)
        context_fail(context, nullptr,
                     "no file is called \"%.200s\"; a map's settings go in a maps.ini", path);
    const char *manifest = resolve_relative_path(context, path, "maps.ini");
    add_file(context, list, path)->adjacent_manifest =
        access(manifest, F_OK) == 0 ? manifest : nullptr;
}

static void add_manifest(parse_context *context, load_list *list, const char *path)
{
    context->label = path;
    load_list_add_manifest(context, list, source_open(context, path, nullptr));
}

static const char *get_skip_reason(const char *path)
{
    if (is_directory(path))
        return "it is a directory";
    for (size_t i = 0; i < sizeof map_extensions / sizeof *map_extensions; i++) {
        if (strcasecmp(get_extension(path), map_extensions[i]) == 0)
            return nullptr;
    }
    return "its extension is not that of a map";
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/// Returns the sorted paths of the entries of `directory`.
static char **list_directory(parse_context *context, const char *directory, size_t *count)
{
    struct dirent **entries = nullptr;
    int entry_count = scandir(directory, &entries, is_visible, alphasort);
    if (entry_count < 0)
        context_fail(context, nullptr, "cannot list the directory: %s", strerror(errno));
    *count = (size_t)entry_count;
    const char *slash = directory[strlen(directory) - 1] == '/' ? "" : "/";
    char **paths = (char **)context_allocate(context, *count, sizeof *paths);
    for (size_t i = 0; i < *count; i++) {
        paths[i] = context_format_string(context, "%s%s%s", directory, slash, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return paths;
}

static void add_directory(parse_context *context, load_list *list, const char *directory,
                          const maps_catalogue_def *def)
{
    context->label = directory;
    size_t count = 0, initial_count = list->count;
    char **paths = list_directory(context, directory, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(get_file_name(paths[i]), "maps.ini") == 0) {
            add_manifest(context, list, paths[i]);
            return;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const char *reason = get_skip_reason(paths[i]);
        if (!reason)
            add_file(context, list, paths[i])->directory = directory;
        else if (def->on_skip)
            def->on_skip(def->context, paths[i], reason);
    }
    if (list->count == initial_count) { // Handled like a directory whose files are all skipped.
        map_source *placeholder = add_file(context, list, directory);
        placeholder->directory = directory;
        placeholder->skipped = true;
    }
}

void load_list_add_arguments(parse_context *context, load_list *list, const maps_catalogue_def *def)
{
    for (size_t i = 0; i < def->argument_count; i++) {
        const char *path = def->arguments[i];
        if (is_directory(path))
            add_directory(context, list, path, def);
        else if (strcasecmp(get_extension(path), ".ini") == 0)
            add_manifest(context, list, path);
        else
            add_file_argument(context, list, path);
        context->label = nullptr;
    }
}

static int compare_names(const void *left, const void *right)
{
    const map_source *a = left, *b = right;
    return strcmp(a->name, b->name);
}

void load_list_check_names(parse_context *context, const load_list *list, bool includes_discovered)
{
    map_source *sorted = context_allocate(context, list->count, sizeof *sorted);
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (!list->maps[i].skipped && (includes_discovered || !list->maps[i].directory))
            sorted[count++] = list->maps[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_names);
    for (size_t i = 1; i < count; i++) {
        if (compare_names(&sorted[i - 1], &sorted[i]) == 0)
            context_fail(context, sorted[i].location, "two maps are named \"%s\": %s and %s",
                         sorted[i].name, sorted[i - 1].path, sorted[i].path);
    }
}
