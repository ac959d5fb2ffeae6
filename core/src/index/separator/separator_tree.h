/// The separator tree: an exact path index for any terrain costs and any diagonal rule.
///
/// Nested dissection splits each connected piece of the grid along a short line of cells, its
/// separator. A node's front is the boundary of its piece (the adjacent cells, all in ancestors'
/// separators) followed by its separator. The node stores the distances within the piece between
/// each separator cell and each cell of the front, as a dense min-plus matrix.
#pragma once

#include "base/assert.h"
#include "grid/cost.h"
#include "grid/steps.h"

/// The graph to index. A step costs what `step_costs` gives for the class of the cell it enters.
typedef struct gw_weighted_grid {
    const gw_bitgrid *passable;
    uint8_t *const *cost_classes;   ///< By tile, then by cell. Null at either level is class 0.
    const gw_cost (*step_costs)[2]; ///< By class: straight, then diagonal.
    gw_diagonals diagonals;
} gw_weighted_grid;

/// A cost divided by the tree's `cost_unit`.
typedef int64_t gw_tree_distance;

/// Greater than any distance. The sum of two does not overflow.
constexpr gw_tree_distance GW_TREE_INFINITY = INT64_C(1) << 61;
/// The entries of a narrow matrix are below this, so that the sum of two fits in 32 bits.
constexpr gw_tree_distance GW_NARROW_LIMIT = INT64_C(1) << 31;

/// Whether distances are measured along paths that leave a cell, or that arrive at it.
typedef enum gw_tree_direction { GW_TREE_FORWARD, GW_TREE_BACKWARD } gw_tree_direction;

static inline gw_tree_direction gw_reverse_direction(gw_tree_direction direction)
{
    return direction == GW_TREE_FORWARD ? GW_TREE_BACKWARD : GW_TREE_FORWARD;
}

typedef struct gw_tree_node {
    uint32_t parent;
    uint32_t first_child, child_count; ///< Children are adjacent, and follow their parent.
    uint32_t first_cell;               ///< Of its separator, in `cells`.
    uint32_t first_boundary;           ///< In `parent_indexes`. Siblings' ranges are adjacent.
    uint32_t matrices[2];              ///< By direction: the offset in `matrix_words`.
    uint32_t first_stored_path; ///< If `has_stored_paths`: one for each pair of boundary cells.
    uint16_t boundary_size, separator_size;
    bool has_stored_paths;
    bool is_wide; ///< Its matrix entries have 64 bits, not 32.
} gw_tree_node;

/// A cheapest path through a piece, between two cells of its boundary.
typedef struct gw_stored_path {
    gw_tree_distance distance;
    uint32_t first_waypoint, waypoint_count; ///< Without the cell where it starts.
} gw_stored_path;

/// The root has an empty front, and one child for each connected region.
constexpr uint32_t GW_TREE_ROOT = 0;

typedef struct gw_separator_tree {
    gw_weighted_grid grid;
    gw_cost cost_unit; ///< The greatest common divisor of the step costs in use.
    gw_tree_distance step_distances[GW_TERRAIN_COUNT][2]; ///< `grid.step_costs` in that unit.
    bool is_uniform; ///< All cells have one cost class, so both directions share a matrix.
    uint32_t node_count, max_front_size;
    gw_tree_node *nodes;
    gw_packed_cell *cells; ///< Each separator is a range of these, in row-major order.
    uint16_t
        *parent_indexes;    ///< For each boundary cell of a node, its index in the parent's front.
    uint32_t *matrix_words; ///< Equal matrices are stored once.
    uint32_t *tile_offsets; ///< By tile with a passable cell: its range in `cell_nodes`.
    uint32_t *cell_nodes;   ///< For each passable cell, the node whose separator contains it.
    /// For each grid cell, row by row: the passable steps to cells of its own cost class.
    uint8_t *uniform_steps;
    gw_stored_path *stored_paths;
    gw_packed_cell *stored_waypoints;
} gw_separator_tree;

/// Limits on builds. They are counted, not measured, so a map has the same indexes on any machine.
typedef struct gw_tree_budget {
    int64_t work; ///< In min-plus operations.
    size_t bytes; ///< For matrices and stored paths.
} gw_tree_budget;

/// Builds the tree of `grid`, whose arrays must outlive it, and charges `budget`. Returns GW_OK and
/// a null `tree` if that runs out, or if the grid exceeds the limits in `index/separator/build.h`.
[[nodiscard]] gw_status gw_separator_tree_build(const gw_allocator *allocator,
                                                const gw_weighted_grid *grid,
                                                gw_tree_budget *budget, gw_separator_tree **tree);

/// Accepts null.
void gw_separator_tree_destroy(gw_separator_tree *tree, const gw_allocator *allocator);

static inline uint8_t gw_get_cost_class(const gw_weighted_grid *grid, gw_cell cell)
{
    const uint8_t *tile = grid->cost_classes
                              ? grid->cost_classes[gw_get_tile_index(cell, grid->passable->tiles_x)]
                              : nullptr;
    return tile ? tile[gw_get_offset_in_tile(cell)] : 0;
}

/// The bit of `uniform_steps` for a direction other than GW_NO_DIRECTION.
static inline uint32_t gw_get_uniform_step_bit(uint32_t direction)
{
    return 1U << (direction - (direction > GW_NO_DIRECTION));
}

static inline uint32_t gw_get_front_size(const gw_tree_node *node)
{
    return (uint32_t)node->boundary_size + node->separator_size;
}

static inline gw_cell gw_get_separator_cell(const gw_separator_tree *tree, const gw_tree_node *node,
                                            uint32_t row)
{
    return gw_unpack_cell(tree->cells[node->first_cell + row]);
}

/// A cell as an index in the front of a node.
typedef struct gw_tree_vertex {
    uint32_t node, index;
} gw_tree_vertex;

/// Returns `cell`, which must be passable, in the node whose separator contains it.
static inline gw_tree_vertex gw_locate_tree_vertex(const gw_separator_tree *tree, gw_cell cell)
{
    uint32_t tile_offset =
        tree->tile_offsets[gw_get_tile_index(cell, tree->grid.passable->tiles_x)];
    uint32_t node_index = tree->cell_nodes[tile_offset + (uint32_t)gw_get_offset_in_tile(cell)];
    const gw_tree_node *node = &tree->nodes[node_index];
    uint32_t row = 0;
    while (!gw_cells_equal(gw_get_separator_cell(tree, node, row), cell))
        row++;
    return (gw_tree_vertex){node_index, node->boundary_size + row};
}
