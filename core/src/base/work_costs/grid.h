/// The work costs of grid/.
#pragma once

constexpr int GW_WORK_LABEL_TILE = 1000;
constexpr int GW_WORK_JOIN_TILE = 40;
constexpr int GW_WORK_CREATE_REGIONS = 2000;
constexpr int GW_WORK_TEST_LINE = 10;
constexpr int GW_WORK_TRAVERSE_CELL = 3;
constexpr int GW_WORK_LINE_CELLS_PER_UNIT = 4;
