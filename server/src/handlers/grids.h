/// Builds a map from the schema's Grid.
#pragma once

#include "request/context.h"

/// The caller releases `*map`. This can take seconds, so it belongs in the map pool.
[[nodiscard]] status_code create_map_from_grid(request_context *self,
                                               const Gridwalk__V1__Grid *grid, gw_map **map);
