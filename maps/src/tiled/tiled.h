/// The state shared by the parts of the Tiled reader. Each part reads both XML and JSON.
#pragma once

#include "formats.h"

enum {
    TILE_ID_MASK = 0x0FFFFFFF, ///< The top four bits of a global tile id are flip flags.
    TILED_MAX_PARTS = 10000,   ///< Of layers, of tilesets, and of referenced files.
};

typedef struct tiled_layer {
    const tree_node *node;
    const char *name;
    const char *path;          ///< `name` preceded by the names of its groups.
    bool has_tiles;            ///< Otherwise it is an object layer.
    bool is_selected;          ///< A `layer` setting names it.
    double offset_x, offset_y; ///< In pixels, including the offsets of its groups.
} tiled_layer;

/// A tile that has data of its own in its tileset.
typedef struct tiled_tile {
    int64_t id;                         ///< Local to the tileset.
    const tree_node *node, *properties; ///< Either may be null.
} tiled_tile;

/// A tileset or an object template.
typedef struct tiled_document {
    const char *path;      ///< Null for an embedded tileset.
    const tree_node *root; ///< Null if an optional file cannot be opened.
    tiled_tile *tiles;     ///< Sorted by id.
    size_t tile_count;
} tiled_document;

/// A range of global tile ids, and its tileset.
typedef struct tileset_reference {
    int64_t first_id;
    const tree_node *node;
    const tiled_document *tileset; ///< Null until it is first used.
} tileset_reference;

typedef struct tiled_map {
    parse_context *context;
    const tree_node *root;
    const read_settings *settings;
    raw_grid *grid;
    tiled_layer *layers;
    size_t layer_count, layer_capacity;
    tileset_reference *references; ///< Sorted by `first_id`.
    size_t reference_count;
    tiled_document **documents; ///< The referenced files, each parsed once.
    size_t document_count, document_capacity;
    size_t missing_document_count;
} tiled_map;

// tiles.c

/// Allocates the grid, with the size in the header or the bounds of an infinite map's chunks.
void tiled_create_grid(tiled_map *map);

/// Copies the tile ids of `layer` to the grid or, given `blocking_ids`, blocks the cells that have
/// one of those ids.
void tiled_read_tiles(tiled_map *map, const tiled_layer *layer, const value_set *blocking_ids);

// decode.c

typedef struct tiled_encoding {
    const char *encoding, *compression;
} tiled_encoding;

/// Decodes exactly `count` tile ids. The caller may free `*scratch` when it is done with them.
const uint32_t *tiled_decode(parse_context *context, tiled_encoding format,
                             const tree_node *payload, size_t count, void **scratch);

// tilesets.c

void tiled_list_tilesets(tiled_map *map);

/// Returns the file that the node `reference` names, relative to `base_file`. Unless `is_required`,
/// a file that cannot be opened has a null root.
const tiled_document *tiled_open_document(tiled_map *map, const char *base_file,
                                          const tree_node *reference, bool is_required);

const tiled_document *tiled_open_tileset(tiled_map *map, tileset_reference *reference);

/// Returns the reference whose range contains `global_id`, or null.
tileset_reference *tiled_find_reference(tiled_map *map, int64_t global_id);

/// Returns the tile `local_id`. Its nodes are null if `tileset` is null or has no data for it.
tiled_tile tiled_find_tile(const tiled_document *tileset, int64_t local_id);

// objects.c

/// An object with its template and its tile resolved.
typedef struct tiled_object {
    const tree_node *node;
    const tree_node *template_node; ///< Null if it has no template.
    bool is_tile;
    uint32_t flip_flags;
    const tree_node *tileset; ///< Null if it is unknown.
    tiled_tile tile;
} tiled_object;

/// Returns null for a tile layer.
const tree_node *tiled_get_first_object(const tiled_layer *layer);

/// Unless `requires_template`, an object whose template cannot be opened is returned without it.
tiled_object tiled_resolve_object(tiled_map *map, const tree_node *node, bool requires_template);

/// Returns the node that has the field `name`: the object's own, or else its template's.
const tree_node *tiled_get_field_owner(const tiled_object *object, const char *name);

/// Blocks the cells that the objects selected by the list `names` overlap.
void tiled_block_objects(tiled_map *map, const char *names);

// geometry.c

/// Blocks the cells that `object` overlaps.
void tiled_rasterize_object(tiled_map *map, const tiled_layer *layer, const tiled_object *object);

/// Blocks the cells that the collision shapes of a tile object's tile overlap.
void tiled_rasterize_tile_shapes(tiled_map *map, const tiled_layer *layer,
                                 const tiled_object *object);

// tile_rules.c

/// Returns the first collision shape of `tile`, or null.
const tree_node *tiled_get_first_shape(tiled_tile tile);

/// Applies the settings `property` and `shapes` to tile layers and tile objects.
void tiled_apply_tile_rules(tiled_map *map);
