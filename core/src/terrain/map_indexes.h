/// Which path indexes a map builds.
#pragma once

#include "terrain/map.h"

/// Derives the layer of each mover that the settings name, builds its indexes, and records them and
/// the region count in `map->info`.
[[nodiscard]] gw_status gw_map_build_indexes(gw_map *map);
