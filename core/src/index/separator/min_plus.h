/// A node's matrix, and its product with a vector in the min-plus semiring.
#pragma once

#include "index/separator/kernels.h"

/// One row for each separator cell and one column for each cell of the front. Forward, an entry is
/// the distance from the row's cell to the column's; backward, the reverse. All entries are finite.
///
/// The rows are preceded by a band of two entries a row: copies of the entries that lead to the
/// row's cell from the previous row's, and from the next row's.
typedef struct gw_tree_matrix {
    const void *entries;
    uint32_t row_count, column_count;
    bool is_wide;
} gw_tree_matrix;

GW_INLINE gw_tree_matrix gw_get_tree_matrix(const gw_separator_tree *tree, const gw_tree_node *node,
                                            gw_tree_direction direction)
{
    return (gw_tree_matrix){&tree->matrix_words[node->matrices[direction]], node->separator_size,
                            gw_get_front_size(node), node->is_wide};
}

/// The offset in `matrix.entries` of the first entry of `row`.
GW_INLINE size_t gw_get_row_offset(gw_tree_matrix matrix, uint32_t row)
{
    return 2 * (size_t)matrix.row_count + (size_t)row * matrix.column_count;
}

GW_INLINE gw_tree_distance gw_read_matrix(gw_tree_matrix matrix, size_t offset)
{
    return matrix.is_wide ? ((const gw_tree_distance *)matrix.entries)[offset]
                          : ((const uint32_t *)matrix.entries)[offset];
}

GW_INLINE gw_tree_distance gw_get_matrix_entry(gw_tree_matrix matrix, uint32_t row, uint32_t column)
{
    return gw_read_matrix(matrix, gw_get_row_offset(matrix, row) + column);
}

/// The product of a vector, with one distance a row, and the first `column_count` columns.
typedef struct gw_min_plus_product {
    const gw_tree_distance *vector;
    gw_tree_distance bound; ///< Rows whose distance is not below this are ignored.
    uint32_t column_count;
    gw_tree_distance *result; ///< Has capacity for GW_KERNEL_PADDING more than `column_count`.
    gw_row_term *terms;       ///< Receives the rows that were used. Has capacity for all.
} gw_min_plus_product;

/// Computes `product`, skipping each row that the row before or after it dominates. Returns the
/// number of terms. If it is zero, the result is infinite and has not been written.
uint32_t gw_multiply_min_plus(const gw_min_plus_kernels *kernels, gw_tree_matrix matrix,
                              const gw_min_plus_product *product);
