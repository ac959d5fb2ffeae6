#include "grid/line_band.h"

#define KERNEL

GW_INLINE bool band_intersects_wall(const uint64_t *rows, gw_band band)
{
    uint64_t walls = 0;
    for (int32_t y = 0; y < band.row_count; y++) {
        uint64_t from_low = UINT64_MAX << (band.low >> GW_COLUMN_BITS);
        uint64_t past_high = (UINT64_MAX - 1) << (band.high >> GW_COLUMN_BITS);
        walls |= from_low & ~(past_high | rows[y]);
        band.low += (uint64_t)band.slope;
        band.high += (uint64_t)band.slope;
    }
    return walls & gw_get_band_columns(band);
}

#include "grid/line_kernel_body.h"

const gw_line_kernels gw_portable_kernels = {line_is_passable, segment_is_passable,
                                             test_line_batch};
