/// The inner loops of the separator tree, once for each SIMD level. All give the same results.
#pragma once

#include "index/separator/separator_tree.h"

#include <gridwalk/search.h>

/// Where stated, a kernel reads or writes up to this many elements past the end of an array.
constexpr uint32_t GW_KERNEL_PADDING = 16;

/// A row of a matrix, and what to add to each of its entries.
typedef struct gw_row_term {
    uint32_t row, addend;
} gw_row_term;

typedef struct gw_narrow_product {
    const uint32_t *rows; ///< Padded.
    size_t stride;
    const gw_row_term *terms;
    uint32_t term_count;
    gw_tree_distance base;
} gw_narrow_product;

typedef struct gw_min_plus_kernels {
    /// Sets each of `count` columns of the padded `result` to `base` plus its least term.
    void (*multiply_narrow)(const gw_narrow_product *product, gw_tree_distance *result,
                            uint32_t count);
    /// Lowers each `row[i]` to `source[i] + addend`.
    void (*relax_row)(gw_tree_distance *row, const gw_tree_distance *source,
                      gw_tree_distance addend, uint32_t count);
    /// Returns the least `a[i] + b[i]`. Both arrays are padded.
    uint32_t (*find_min_sum)(const uint32_t *a, const uint32_t *b, uint32_t count);
    /// Returns the index of the first `value` in the padded `values`, or at least `count`.
    uint32_t (*find_index)(const uint16_t *values, uint32_t count, uint32_t value);
} gw_min_plus_kernels;

extern const gw_min_plus_kernels gw_portable_min_plus_kernels, gw_avx2_min_plus_kernels;

static inline const gw_min_plus_kernels *gw_get_min_plus_kernels([[maybe_unused]] gw_vectors level)
{
#ifdef __x86_64__
    if (level != GW_VECTORS_PORTABLE)
        return &gw_avx2_min_plus_kernels;
#endif
    return &gw_portable_min_plus_kernels;
}

GW_INLINE gw_tree_distance gw_min_distance(gw_tree_distance a, gw_tree_distance b)
{
    return a < b ? a : b;
}

GW_INLINE void gw_fill_with_infinity(gw_tree_distance *distances, size_t count)
{
    for (size_t i = 0; i < count; i++)
        distances[i] = GW_TREE_INFINITY;
}
