/// Resolves a server's arguments (map files, directories and maps.ini files) to named maps.
#pragma once

#include <gridwalk/maps/read.h>

/// One map of a catalogue.
typedef struct maps_entry {
    char *name;         ///< Its section in maps.ini, or its file name without the extension.
    char *path;         ///< The file that it was read from.
    gw_map *map;        ///< Null if it failed. Retain it to outlive the catalogue.
    maps_report report; ///< Valid if `map` is set.
    maps_error error;   ///< Valid if `map` is null.
} maps_entry;

typedef struct maps_catalogue {
    maps_entry *entries; ///< In argument order, and by name within a directory.
    size_t count;
} maps_catalogue;

typedef struct maps_catalogue_def {
    /// Each is a map file, a file that ends in ".ini", or a directory. A directory resolves to its
    /// maps.ini if it has one, and otherwise to every map directly in it.
    const char *const *arguments;
    size_t argument_count;
    unsigned threads;       ///< Maps to load at once. Default 1, the caller's own thread.
    gw_allocator allocator; ///< Serves the reads and the maps, from several threads at once.
    /// For a reload: an invalid map or an empty directory becomes an entry with an error, and the
    /// other maps load.
    bool keep_going;

    /// The callbacks may be null. They run on the loading threads, one at a time. `on_progress`
    /// follows each map that loads or fails, after `done` of `total` files. It returns false to
    /// cancel the load.
    bool (*on_progress)(void *context, const maps_entry *entry, size_t done, size_t total);
    /// A directory contains a file that is not a map, such as a tileset.
    void (*on_skip)(void *context, const char *path, const char *reason);
    void *context;
} maps_catalogue_def;

/// Loads every map. Fails, leaving `catalogue` empty, on an invalid maps.ini, a duplicate name or,
/// unless `keep_going`, an invalid map or a directory with no map.
[[nodiscard]] bool maps_catalogue_load(const maps_catalogue_def *def, maps_catalogue *catalogue,
                                       maps_error *error);

/// Releases each map and frees the entries.
void maps_catalogue_free(maps_catalogue *catalogue);
