#include "index/separator/min_plus.h"

/// Lists the rows that are not dominated, and returns their count. Two rows cannot dominate each
/// other, because all step costs are positive.
GW_INLINE uint32_t select_rows(gw_tree_matrix matrix, const gw_min_plus_product *product)
{
    const gw_tree_distance *vector = product->vector;
    gw_tree_distance bound = product->bound;
    gw_row_term *terms = product->terms;
    uint32_t term_count = 0;
    gw_tree_distance previous = GW_TREE_INFINITY;
    for (uint32_t row = 0; row < matrix.row_count; row++) {
        gw_tree_distance next = row + 1 < matrix.row_count ? vector[row + 1] : GW_TREE_INFINITY;
        gw_tree_distance via_neighbor =
            gw_min_distance(previous + gw_read_matrix(matrix, 2 * (size_t)row),
                            next + gw_read_matrix(matrix, 2 * (size_t)row + 1));
        previous = vector[row];
        terms[term_count].row = row;
        term_count += previous < gw_min_distance(via_neighbor, bound);
    }
    return term_count;
}

static uint32_t multiply_wide(const gw_min_plus_kernels *kernels, gw_tree_matrix matrix,
                              const gw_min_plus_product *product)
{
    matrix.is_wide = true;
    uint32_t term_count = select_rows(matrix, product);
    gw_fill_with_infinity(product->result, term_count ? product->column_count : 0);
    const gw_tree_distance *entries = matrix.entries;
    for (const gw_row_term *term = product->terms; term < product->terms + term_count; term++)
        kernels->relax_row(product->result, &entries[gw_get_row_offset(matrix, term->row)],
                           product->vector[term->row], product->column_count);
    return term_count;
}

uint32_t gw_multiply_min_plus(const gw_min_plus_kernels *kernels, gw_tree_matrix matrix,
                              const gw_min_plus_product *product)
{
    if (matrix.is_wide)
        return multiply_wide(kernels, matrix, product);
    uint32_t term_count = select_rows(matrix, product);
    if (!term_count)
        return 0;
    // Relative to the least distance, the sums fit in 32 bits. A row that is GW_NARROW_LIMIT above
    // it loses to that distance's row in every column, so it can be clamped.
    gw_row_term *terms = product->terms;
    gw_tree_distance base = GW_TREE_INFINITY;
    for (uint32_t i = 0; i < term_count; i++)
        base = gw_min_distance(base, product->vector[terms[i].row]);
    for (uint32_t i = 0; i < term_count; i++)
        terms[i].addend =
            (uint32_t)gw_min_distance(product->vector[terms[i].row] - base, GW_NARROW_LIMIT);
    gw_narrow_product narrow = {
        .rows = (const uint32_t *)matrix.entries + gw_get_row_offset(matrix, 0),
        .stride = matrix.column_count,
        .terms = terms,
        .term_count = term_count,
        .base = base,
    };
    kernels->multiply_narrow(&narrow, product->result, product->column_count);
    return term_count;
}
