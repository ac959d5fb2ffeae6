/// The line tests, compiled once for each level of vector instructions.
#pragma once

#include "grid/bitgrid.h"

#include <gridwalk/search.h>

enum { GW_BATCH_LINES = 64 };

/// A block of barrier checks on one grid.
typedef struct gw_line_batch {
    const gw_bitgrid *grid;
    gw_grid_transform transform;
    double max_range;
    const gw_segment *segments;
    size_t count; ///< At most GW_BATCH_LINES.
} gw_line_batch;

typedef struct gw_line_kernels {
    /// Whether every cell that the line enters, or meets at a corner, is passable.
    bool (*line_is_passable)(const gw_bitgrid *grid, gw_fixed from, gw_fixed to);
    /// The same for a diagonal-first path between two cells of the map.
    bool (*segment_is_passable)(const gw_bitgrid *grid, gw_cell from, gw_cell to);
    /// Writes the status of each check by the strict rule, as far as its first band tells. Returns
    /// a bit for each line that is GW_CLEAR so far, but is longer than that.
    uint64_t (*test_line_batch)(const gw_line_batch *block, uint8_t *statuses);
} gw_line_kernels;

extern const gw_line_kernels gw_portable_kernels, gw_avx2_kernels, gw_avx512_kernels;

static inline const gw_line_kernels *gw_get_line_kernels([[maybe_unused]] gw_vectors simd_level)
{
#ifdef __x86_64__
    if (simd_level != GW_VECTORS_PORTABLE)
        return simd_level == GW_VECTORS_AVX512 ? &gw_avx512_kernels : &gw_avx2_kernels;
#endif
    return &gw_portable_kernels;
}

/// Returns the status of a barrier check if it does not depend on the grid, or else zero.
GW_INLINE int32_t gw_classify_trivial_line(const gw_grid_transform *transform, double max_range,
                                           gw_segment segment, gw_fixed *from, gw_fixed *to)
{
    bool from_on_map = gw_locate_point(transform, segment.from, from);
    bool to_on_map = gw_locate_point(transform, segment.to, to);
    bool from_is_finite = gw_point_is_finite(segment.from);
    bool to_is_finite = gw_point_is_finite(segment.to);
    bool too_far = (fabs((double)segment.to.x - segment.from.x) >= max_range) |
                   (fabs((double)segment.to.y - segment.from.y) >= max_range);
    // The rules are applied in reverse order of precedence, which needs no branch.
    int32_t status = gw_select(too_far, GW_OUT_OF_RANGE, 0);
    status =
        gw_select(gw_cells_equal(gw_fixed_to_cell(*from), gw_fixed_to_cell(*to)), GW_CLEAR, status);
    status = gw_select(from_on_map & to_on_map, status, GW_OFF_MAP);
    return gw_select(from_is_finite & to_is_finite, status, GW_NOT_FINITE);
}
