/// Queries on a separator tree: exact costs and paths between any cell and a set of targets.
#pragma once

#include "grid/cell_path.h"
#include "index/separator/upward_search.h"

/// Names the scratch buffers of an oracle. Define a static one for each oracle that is live at
/// once.
typedef struct gw_tree_oracle_storage {
    gw_scratch_key keys[GW_UPWARD_KEY_COUNT + 2];
} gw_tree_oracle_storage;

/// Valid until another oracle is initialized with the same search and storage.
typedef struct gw_tree_oracle {
    gw_upward_search targets;
    /// By node: where `front_distances` has its front, if `gw_tree_oracle_get_cost` has needed it.
    struct gw_front_slot *slots;
    gw_tree_distance *front_distances;
    uint32_t front_distance_count, stamp;
} gw_tree_oracle;

/// With GW_TREE_BACKWARD, paths lead from a cell to its nearest target. With GW_TREE_FORWARD, they
/// lead from the nearest target to it.
void gw_tree_oracle_init(gw_tree_oracle *oracle, gw_search *search, const gw_separator_tree *tree,
                         gw_tree_direction direction, const gw_tree_oracle_storage *storage);

/// Adds a passable cell, before any query.
[[nodiscard]] static inline gw_status gw_tree_oracle_add_target(gw_tree_oracle *oracle,
                                                                gw_cell cell)
{
    return gw_upward_search_add_source(&oracle->targets, cell);
}

/// Sets `cost` for a passable cell, or to GW_NO_COST if no target is connected to it. Fronts are
/// computed from the root down and kept, so a cell near an earlier one takes a few nanoseconds.
[[nodiscard]] gw_status gw_tree_oracle_get_cost(gw_tree_oracle *oracle, gw_cell cell,
                                                gw_cost *cost);

/// Finds a cheapest path for a passable cell. It follows the first `kept_count` waypoints in the
/// scratch, which `path` does not include. Returns GW_FOUND, GW_UNREACHABLE or an error.
[[nodiscard]] gw_status gw_tree_oracle_find_path(gw_tree_oracle *oracle, gw_cell cell,
                                                 uint32_t kept_count, gw_cell_path *path);
