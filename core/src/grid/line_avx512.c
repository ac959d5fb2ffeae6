#include "grid/line_band.h"

#ifdef __x86_64__

#include <immintrin.h>

#define KERNEL [[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,bmi,bmi2")]]

/// As the portable one, eight rows at a time.
KERNEL GW_INLINE bool band_intersects_wall(const uint64_t *rows, gw_band band)
{
    enum { LANES = 8, A_AND_NEITHER_B_NOR_C = 0x10 };
    __m512i slope = _mm512_set1_epi64(band.slope);
    __m512i lane_offsets = _mm512_mullo_epi64(slope, _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7));
    __m512i stride = _mm512_slli_epi64(slope, 3);
    __m512i low = _mm512_add_epi64(_mm512_set1_epi64((int64_t)band.low), lane_offsets);
    __m512i high = _mm512_add_epi64(_mm512_set1_epi64((int64_t)band.high), lane_offsets);
    uint32_t active = _bzhi_u32(UINT32_MAX, (uint32_t)band.row_count);
    __m512i walls = _mm512_setzero_si512();
#pragma GCC unroll 4
    for (int y = 0; y < GW_BAND_ROWS; y += LANES) {
        __m512i from_low =
            _mm512_sllv_epi64(_mm512_set1_epi64(-1), _mm512_srli_epi64(low, GW_COLUMN_BITS));
        __m512i past_high =
            _mm512_sllv_epi64(_mm512_set1_epi64(-2), _mm512_srli_epi64(high, GW_COLUMN_BITS));
        __m512i blocked = _mm512_ternarylogic_epi64(
            from_low, past_high, _mm512_loadu_si512(&rows[y]), A_AND_NEITHER_B_NOR_C);
        walls = _mm512_mask_or_epi64(walls, (__mmask8)(active >> y), walls, blocked);
        low = _mm512_add_epi64(low, stride);
        high = _mm512_add_epi64(high, stride);
    }
    return _mm512_test_epi64_mask(walls, _mm512_set1_epi64((int64_t)gw_get_band_columns(band)));
}

#include "grid/line_kernel_body.h"

const gw_line_kernels gw_avx512_kernels = {line_is_passable, segment_is_passable, test_line_batch};

#endif
