/// Reads a grid from a file or from the server, and prints it.
#pragma once

#include "session.h"

#include <gridwalk/maps/picture.h>

/// The caller frees `grid` with `maps_grid_free`.
[[nodiscard]] bool read_grid_file(const char *path, gw_tokens settings, maps_grid *grid,
                                  cli_error *error);

/// Fetches a map, or a scene with its obstacles. The caller frees `grid->cells`.
[[nodiscard]] bool fetch_grid(cli_session *session, const char *name, gw_map_def *grid,
                              cli_error *error);

[[nodiscard]] bool build_unindexed_map(const gw_map_def *grid, gw_map **map, cli_error *error);

/// Prints the picture to fit the terminal, in colour if the output is a terminal.
[[nodiscard]] bool print_picture(const maps_picture *picture, cli_error *error);
