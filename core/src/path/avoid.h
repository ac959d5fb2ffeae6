/// Masks the cells of `avoid` in a query's views.
#pragma once

#include "path/path_query.h"

/// Exempts the cells that the mover covers at `query->start`, and replaces any earlier mask.
[[nodiscard]] gw_status gw_avoid_apply(gw_path_query *query);

/// Gets the regions of the mover's grid, with the cells of `avoid` masked.
[[nodiscard]] gw_status gw_query_get_regions(gw_path_query *query, const gw_regions **regions);
