/// The work costs of terrain/.
#pragma once

constexpr int GW_WORK_DERIVE_TILE = 300;
constexpr int GW_WORK_ERODE_TILE = 800;
constexpr int GW_WORK_WEIGHTED_TILE_FACTOR = 10;
