/// The state and the limits that the phases of building a separator tree share.
#pragma once

#include "base/search.h"
#include "index/separator/separator_tree.h"

// A build that would exceed one of these limits, or its budget, ends with GW_LIMIT.
constexpr int64_t GW_TREE_MAX_GRID_CELLS = 1 << 24;
constexpr uint32_t GW_TREE_MAX_PASSABLE_CELLS = 1 << 21;
constexpr uint32_t GW_TREE_MAX_FRONT_SIZE = 4096;

typedef struct gw_tree_builder {
    const gw_allocator *allocator;
    gw_tree_budget *budget;
    gw_search *search; ///< For its scratch buffers.
    gw_separator_tree *tree;
    uint32_t cell_count;      ///< The passable cells.
    int32_t stride;           ///< Of the next two arrays, which have an element for each grid cell.
    uint16_t *steps;          ///< The passable steps, as a neighbor mask.
    uint32_t *labels;         ///< For each phase's own use.
    gw_buffer boundary_cells; ///< The `gw_packed_cell` of each element of `parent_indexes`.
    gw_buffer stored_waypoints;
    uint32_t stored_path_count, stored_waypoint_count;
} gw_tree_builder;

static inline int32_t gw_get_grid_offset(const gw_tree_builder *builder, gw_cell cell)
{
    return cell.y * builder->stride + cell.x;
}

/// A connected set of cells, in row-major order.
typedef struct gw_piece {
    const gw_packed_cell *cells;
    uint32_t count;
} gw_piece;

/// Finds a short line of cells that splits `piece`, which has more than four cells, into parts of
/// similar size. Sets `is_separator[i]` for each cell `i`. Adds to `scanned_count`.
[[nodiscard]] gw_status gw_find_separator(gw_search *search, gw_piece piece, bool *is_separator,
                                          int64_t *scanned_count);

/// Creates the nodes, their fronts and `cell_nodes` from `tree->cells`, which it reorders.
[[nodiscard]] gw_status gw_dissect_grid(gw_tree_builder *builder);

/// Whether a piece has so few paths through it that they are worth storing.
bool gw_should_store_paths(uint32_t cell_count, uint32_t boundary_size);

/// Stores the paths of a node whose matrices are done. `boundary_table` has their distances.
[[nodiscard]] gw_status gw_store_paths(gw_tree_builder *builder, uint32_t node_index,
                                       const gw_tree_distance *boundary_table);

/// Computes the matrices and the stored paths of all nodes.
[[nodiscard]] gw_status gw_compute_matrices(gw_tree_builder *builder);
