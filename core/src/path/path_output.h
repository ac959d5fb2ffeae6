/// Converts a cell path to points in the requested shape.
#pragma once

#include "path/path_query.h"

extern const gw_scratch_key gw_path_point_scratch, gw_path_link_scratch;

/// Appends the points and links of `cell_path` to the output scratch, and fills in `path`, to whose
/// flags it adds. A smooth path runs between the exact `ends`.
[[nodiscard]] gw_status gw_write_path(const gw_path_query *query, const gw_cell_path *cell_path,
                                      gw_segment ends, gw_path *path);

/// Drops every point of a clear polyline that it can do without. Its ends stay.
[[nodiscard]] gw_status gw_smooth_path(const gw_path_query *query, gw_fixed *points,
                                       uint32_t *count);
