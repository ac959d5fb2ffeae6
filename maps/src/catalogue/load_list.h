/// The map files that a catalogue's arguments resolve to, listed before any of them is read.
#pragma once

#include "parse_context.h"

#include <gridwalk/maps/catalogue.h>

typedef struct map_source {
    char *name, *path;
    const char *location; ///< Its section in a maps.ini, or null.
    const char **settings;
    size_t setting_count, setting_capacity;
    const char *directory;         ///< Set if a directory scan found it, so it may not be a map.
    const char *adjacent_manifest; ///< Set if it is an argument in a directory with a maps.ini.
    bool skipped;
} map_source;

/// Initialize it to zero.
typedef struct load_list {
    map_source *maps;
    size_t count, capacity;
} load_list;

/// Returns a new zeroed item, which is valid until the next call.
map_source *load_list_append(parse_context *context, load_list *list);

/// Returns the last component of `path`.
const char *get_file_name(const char *path);

void load_list_add_arguments(parse_context *context, load_list *list,
                             const maps_catalogue_def *def);

/// Appends the sections of a maps.ini, and validates their settings.
void load_list_add_manifest(parse_context *context, load_list *list, source_file *manifest);

/// Fails if two maps that are not skipped have the same name. Files from a directory scan count
/// only with `includes_discovered`, which requires that they are known to be maps.
void load_list_check_names(parse_context *context, const load_list *list, bool includes_discovered);
