/// The planner's interface to an engine, and the engines. `planner.c` has their order.
#pragma once

#include "index/oracle.h"
#include "path/path_query.h"

/// What an engine returns to pass the query on to the next one.
constexpr gw_status GW_NEXT_ENGINE = GW_BLOCKED;

/// Whether an engine should try `query`. It may depend only on the scene's contents and the query:
/// never on time, or on what is cached.
typedef bool gw_engine_test(const gw_path_query *query);

/// Finds a cheapest path from the start, which is passable, to the goal. It may cost more than the
/// limit. GW_FOUND, GW_UNREACHABLE, GW_LIMIT, GW_NEXT_ENGINE or an error.
typedef gw_status gw_engine_function(gw_path_query *query, gw_cell_path *path);

/// Returns the map's index for the mover of `query`, whatever the scene has changed.
gw_path_index gw_query_get_index(const gw_path_query *query);

/// One search back from the goal that a group of starts shares: group.c.
gw_engine_test gw_can_share_search;
gw_engine_function gw_plan_by_shared_search;

/// The subgoal graph's path, repaired where obstacles block it: index_repair.c.
gw_engine_test gw_can_use_subgoals;
gw_engine_function gw_plan_by_subgoals;

/// The subgoal graph's path to the nearest boundary cell of a small range: index_range_goal.c.
gw_engine_test gw_can_use_subgoals_for_range;
gw_engine_function gw_plan_range_by_subgoals;

/// The separator tree's path, or where obstacles block it A* with its distances: tree_engine.c.
gw_engine_test gw_can_use_tree;
gw_engine_function gw_plan_by_tree;

/// Jump point search with the landmarks' bounds: landmark_engine.c.
gw_engine_test gw_can_use_landmarks;
gw_engine_function gw_plan_by_landmarks;

/// A search over links and shortcuts, with the index's distances between them: portal_engine.c.
gw_engine_test gw_can_use_shortcuts;
gw_engine_function gw_plan_by_indexed_portals;

/// A search over links, with paths from the other engines between them: portal_engine.c.
gw_engine_function gw_plan_by_unindexed_portals;

/// A* over neighbors and links: linked_astar.c.
gw_engine_function gw_plan_by_linked_astar;

/// The storage of the oracle of an engine that needs only one.
extern const gw_oracle_storage gw_engine_oracle_storage;
