/// Answers path queries one at a time: resolves their ends, plans, and writes the points.
#pragma once

#include "path/path_query.h"

/// All but the mover.
[[nodiscard]] gw_status gw_check_path_options(const gw_path_options *options);

/// Checks the options and initializes the views, for any number of `gw_query_run` calls.
[[nodiscard]] gw_status gw_query_init(gw_path_query *query, gw_search *search, gw_scene *scene,
                                      const gw_path_options *options);

/// As `gw_path_find`. The points and links follow those that `query` counts in the output scratch.
[[nodiscard]] gw_status gw_query_run(gw_path_query *query, gw_segment ends, gw_path *path);

/// As `gw_path_find_many`, but stops after the item that takes the `path_work` of this call past
/// `max_work`. Sets `answered_count`, which is at least 1 unless `count` is 0.
[[nodiscard]] gw_status gw_path_find_many_capped(gw_search *search, gw_scene *scene,
                                                 const gw_segment *ends, size_t count,
                                                 const gw_path_options *options, int64_t max_work,
                                                 gw_paths *paths, size_t *answered_count);
