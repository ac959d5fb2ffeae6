#include "grid/line_band.h"

#ifdef __x86_64__

#include <immintrin.h>

#define KERNEL [[gnu::target("avx2,bmi,bmi2")]]

/// As the portable one, four rows at a time.
KERNEL GW_INLINE bool band_intersects_wall(const uint64_t *rows, gw_band band)
{
    enum { LANES = 4 };
    __m256i slope = _mm256_set1_epi64x(band.slope);
    __m256i zero = _mm256_setzero_si256();
    __m256i lane_offsets =
        _mm256_add_epi64(_mm256_blend_epi32(zero, slope, 0xCC),
                         _mm256_blend_epi32(zero, _mm256_slli_epi64(slope, 1), 0xF0));
    __m256i stride = _mm256_slli_epi64(slope, 2);
    __m256i low = _mm256_add_epi64(_mm256_set1_epi64x((int64_t)band.low), lane_offsets);
    __m256i high = _mm256_add_epi64(_mm256_set1_epi64x((int64_t)band.high), lane_offsets);
    __m256i row_count = _mm256_set1_epi64x(band.row_count);
    __m256i walls = zero;
#pragma GCC unroll 8
    for (int64_t y = 0; y < GW_BAND_ROWS; y += LANES) {
        __m256i active = _mm256_cmpgt_epi64(row_count, _mm256_setr_epi64x(y, y + 1, y + 2, y + 3));
        __m256i from_low = _mm256_sllv_epi64(active, _mm256_srli_epi64(low, GW_COLUMN_BITS));
        __m256i past_high =
            _mm256_sllv_epi64(_mm256_set1_epi64x(-2), _mm256_srli_epi64(high, GW_COLUMN_BITS));
        __m256i ignored = _mm256_or_si256(past_high, _mm256_loadu_si256((const void *)&rows[y]));
        walls = _mm256_or_si256(walls, _mm256_andnot_si256(ignored, from_low));
        low = _mm256_add_epi64(low, stride);
        high = _mm256_add_epi64(high, stride);
    }
    return !_mm256_testz_si256(walls, _mm256_set1_epi64x((int64_t)gw_get_band_columns(band)));
}

#include "grid/line_kernel_body.h"

const gw_line_kernels gw_avx2_kernels = {line_is_passable, segment_is_passable, test_line_batch};

#endif
