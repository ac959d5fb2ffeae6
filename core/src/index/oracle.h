/// The distance oracle: one interface to every path index.
///
/// Distances are those of the grid that was indexed. They are lower bounds in any scene that has
/// only blocked cells or raised costs.
#pragma once

#include "index/separator/oracle.h"
#include "index/subgoal/index.h"

/// The index of one layer and one diagonal rule. At most one member is set.
typedef struct gw_path_index {
    const gw_subgoal_index *subgoal;
    const gw_separator_tree *tree;
} gw_path_index;

static inline bool gw_path_index_exists(gw_path_index index)
{
    return index.subgoal || index.tree;
}

/// Terrain costs make distances asymmetric.
typedef enum gw_oracle_direction { GW_TO_TARGET, GW_FROM_TARGET } gw_oracle_direction;

/// Names the scratch of an oracle. Define a static one for each oracle that is live at once.
typedef struct gw_oracle_storage {
    gw_scratch_key subgoal;
    gw_tree_oracle_storage tree;
} gw_oracle_storage;

/// Answers many queries that share one end, the target.
typedef struct gw_oracle {
    gw_path_index index;
    union {
        gw_subgoal_query subgoal;
        gw_tree_oracle tree;
    };
} gw_oracle;

/// The oracle is valid until `storage` is next used. It charges its work to the path budget. Every
/// cell passed to these functions must be passable in the indexed grid.
[[nodiscard]] gw_status gw_oracle_init(gw_oracle *oracle, gw_search *search, gw_path_index index,
                                       const gw_oracle_storage *storage, gw_cell target,
                                       gw_oracle_direction direction);

/// Writes GW_NO_COST if `cell` and the target are not connected.
[[nodiscard]] gw_status gw_oracle_get_distance(gw_oracle *oracle, gw_cell cell, gw_cost *distance);

/// Finds a cheapest path from `start` in `gw_cell_path_scratch`. The direction must be
/// GW_TO_TARGET. GW_FOUND, GW_UNREACHABLE or an error.
[[nodiscard]] gw_status gw_oracle_find_path(gw_oracle *oracle, gw_cell start, gw_cell_path *path);
