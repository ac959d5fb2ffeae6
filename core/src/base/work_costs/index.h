/// The work costs of index/.
#pragma once

constexpr int GW_WORK_VISIT_SUBGOAL = 60;
constexpr int GW_WORK_SUBGOAL_EDGE = 2;

constexpr int GW_WORK_TREE_SOURCE = 20;
constexpr int GW_WORK_TREE_NODE = 40;
constexpr int GW_TREE_ENTRIES_PER_WORK = 8; ///< Matrix entries read for one unit of work.
constexpr int GW_WORK_TREE_SHORTCUT = 30;
constexpr int GW_WORK_TREE_SPLIT = 20;
