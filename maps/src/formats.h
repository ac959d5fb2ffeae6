/// The readers. Each format has a predicate that detects it and a function that reads its values.
#pragma once

#include "raw_grid.h"
#include "tree/tree.h"

typedef struct map_input {
    const source_file *source;
    const tree_node *root; ///< The parsed document if the file is XML or JSON, otherwise null.
    const read_settings *settings;
} map_input;

// Binary formats.

bool is_raw_bytes(const map_input *input);
void read_raw_bytes(parse_context *context, const map_input *input, raw_grid *grid);

bool is_png(const map_input *input);
void read_png(parse_context *context, const map_input *input, raw_grid *grid);

bool is_gat(const map_input *input);
void read_gat(parse_context *context, const map_input *input, raw_grid *grid);

bool is_map_cache(const map_input *input);
void read_map_cache(parse_context *context, const map_input *input, raw_grid *grid);

bool is_mir(const map_input *input);
void read_mir(parse_context *context, const map_input *input, raw_grid *grid);

// Text formats.

bool is_moving_ai(const map_input *input);
void read_moving_ai(parse_context *context, const map_input *input, raw_grid *grid);

bool is_tiled_xml(const map_input *input);
bool is_tiled_json(const map_input *input);
void read_tiled(parse_context *context, const map_input *input, raw_grid *grid);

bool is_ldtk(const map_input *input);
void read_ldtk(parse_context *context, const map_input *input, raw_grid *grid);

bool is_road_data(const map_input *input);
void read_road_data(parse_context *context, const map_input *input, raw_grid *grid);

/// The fallbacks for any other document, and for any other text.
void read_json_grid(parse_context *context, const map_input *input, raw_grid *grid);
void read_text_grid(parse_context *context, const map_input *input, raw_grid *grid);

/// Equivalent to maps_read_file. On failure, `*is_not_a_map` distinguishes a tileset, a photograph
/// or prose from an invalid map.
[[nodiscard]] bool read_candidate_file(const char *path, const maps_options *options,
                                       maps_grid *grid, maps_error *error, bool *is_not_a_map);
