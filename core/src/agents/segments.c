#include "agents/segments.h"

uint32_t gw_segments_advance_portable(const gw_segments *segments,
                                      const gw_grid_transform *transform, double now_us,
                                      uint32_t first, uint32_t end, uint32_t *ended)
{
    // Copies, which the stores cannot alias, can stay in registers.
    const gw_segments columns = *segments;
    const gw_grid_transform world = *transform;
    for (uint32_t row = first; row < end; row++)
        gw_segment_write_position(&columns, &world, now_us, row);
    uint32_t count = 0;
    for (uint32_t row = first; row < end; row++) {
        ended[count] = row;
        count += gw_segment_is_finished(&columns, row, now_us);
    }
    return count;
}

gw_segments_kernel *gw_segments_select_kernel(gw_vectors vectors)
{
    static gw_segments_kernel *const kernels[GW_VECTORS_AVX512 + 1] = {
        [GW_VECTORS_PORTABLE] = gw_segments_advance_portable,
#ifdef __x86_64__
        [GW_VECTORS_AVX2] = gw_segments_advance_avx2,
        [GW_VECTORS_AVX512] = gw_segments_advance_avx512,
#endif
    };
    return kernels[vectors];
}

uint32_t gw_segments_remove(gw_segments *segments, uint32_t row)
{
    uint32_t last = --segments->count;
    segments->to_x[row] = segments->to_x[last];
    segments->to_y[row] = segments->to_y[last];
    segments->back_x[row] = segments->back_x[last];
    segments->back_y[row] = segments->back_y[last];
    segments->ends_us[row] = segments->ends_us[last];
    segments->progress_per_us[row] = segments->progress_per_us[last];
    segments->footprint_offsets[row] = segments->footprint_offsets[last];
    segments->cursors[row] = segments->cursors[last];
    segments->ids[row] = segments->ids[last];
    segments->x[row] = segments->x[last];
    segments->y[row] = segments->y[last];
    segments->headings[row] = segments->headings[last];
    return segments->cursors[row].slot;
}
