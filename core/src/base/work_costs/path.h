/// The work costs of path/.
#pragma once

constexpr int GW_WORK_BATCH_ITEM = 20;
constexpr int GW_WORK_BACKWARD_SEARCH_CELL = 110;
constexpr int GW_WORK_PLAN_PATH = 100;
constexpr int GW_WORK_GOAL_ROW = 5;
constexpr int GW_WORK_SUBGOAL_QUERY = 1000;
constexpr int GW_WORK_GOAL_BOUNDARY_CELL = 60;
constexpr int GW_WORK_EXPAND_NODE = 30;
constexpr int GW_WORK_WEIGH_NEIGHBORS = 70;
constexpr int GW_WORK_RELAX_EDGE = 5;
constexpr int GW_WORK_SUBGOAL_DISTANCE = 100;
constexpr int GW_WORK_JPS_DIAGONAL_CELL = 4;
constexpr int GW_WORK_AVOID_CELL = 8;
constexpr int GW_WORK_SHADOWCAST_INTERVAL = 15;
constexpr int GW_WORK_SHADOWCAST_COLUMNS_PER_UNIT = 8;
constexpr int GW_WORK_SKIP_TILE = 8;
constexpr int GW_WORK_SCAN_TILE = 300;
constexpr int GW_WORK_TEST_GOAL = 2;
constexpr int GW_WORK_TEST_GOAL_SIGHT = 20;
constexpr int GW_WORK_WRITE_POINT = 4;
constexpr int GW_WORK_WEIGHTED_LINE_FACTOR = 20;
constexpr int GW_WORK_UNREACHABLE = 300;
constexpr int GW_WORK_SLOW_UNREACHABLE = 4000;
constexpr int GW_WORK_BUILD_LINK = 100;
constexpr int GW_WORK_EXPAND_SHORTCUT_NODE = 100;
constexpr int GW_WORK_EXPAND_LINKED_NODE = 80;
constexpr int GW_WORK_LINK_ENDS_PER_UNIT = 4;
constexpr int GW_WORK_SORT_PORTAL = 8;
constexpr int GW_WORK_PORTAL_EDGE = 8;
constexpr int GW_WORK_PORTAL_STEP = 30;
constexpr int GW_WORK_PORTAL_LIMIT_PER_TILE = 8000; ///< A fraction of a search of every cell.
constexpr int GW_WORK_REGIONS_PER_UNIT = 4;
