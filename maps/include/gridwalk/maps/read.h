/// Reads a map in any of the formats of docs/maps.md. Every function is thread-safe.
#pragma once

#include <gridwalk/map.h>

/// Input past these limits is rejected before memory is allocated for it. GW_MAX_SIDE bounds the
/// grid.
enum {
    MAPS_MAX_FILE_BYTES = 512 << 20, ///< Of a map and the files that it references, together.
    MAPS_MAX_NESTING = 64,           ///< Of XML elements, JSON values and brackets.
    MAPS_MAX_NODES = 10000000,       ///< XML or JSON items. An array of JSON integers is one.
};

/// The cause of a failed call.
typedef struct maps_error {
    /// One line of UTF-8: "FILE:LINE: cause", without the parts that do not apply.
    char text[1024];
    bool out_of_memory; ///< An allocation failed. The input may be valid.
} maps_error;

/// The help text of a setting.
typedef struct maps_setting {
    const char *name;    ///< "cell_size"
    const char *example; ///< "0.5"
    const char *meaning; ///< A short description.
} maps_setting;

/// Returns the setting at `index`, or null past the last one.
const maps_setting *maps_get_setting(size_t index);

/// How to read a map. All zeros means no settings, and the C library's allocator.
typedef struct maps_options {
    const char *const *settings; ///< Each is "name=value". An unknown name is an error.
    size_t setting_count;
    /// Serves every allocation of a read, the parsers' included, so it can bound the read's memory.
    /// Only the small, fixed-size contexts of zstd and iconv come from the C library.
    gw_allocator allocator;
} maps_options;

/// How a map was interpreted, for the user to verify.
typedef struct maps_report {
    const char *format;       ///< A constant, such as "text grid" or "Tiled TMX".
    char rule[256];           ///< Such as `layer "Collision": any tile blocks`.
    uint64_t walkable;        ///< The number of walkable cells.
    double walkable_fraction; ///< `walkable` divided by the number of cells.
} maps_report;

typedef struct maps_grid {
    gw_map_def def; ///< Ready for gw_map_create, with the read's allocator. Owns `def.cells`.
    maps_report report;
} maps_grid;

/// Reads the file at `path`, and the tilesets, templates or levels that the settings need.
/// The content determines the format, not the extension. On failure `grid` is empty.
[[nodiscard]] bool maps_read_file(const char *path, const maps_options *options, maps_grid *grid,
                                  maps_error *error);

/// Reads a map from memory, and names it `label` in errors. Opens no file that it references.
[[nodiscard]] bool maps_read_bytes(const char *label, const void *bytes, size_t size,
                                   const maps_options *options, maps_grid *grid, maps_error *error);

/// Accepts a grid that is all zeros, or whose read failed.
void maps_grid_free(maps_grid *grid);
