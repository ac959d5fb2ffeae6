/// `gw_segment_write_position` for eight rows at once.
#include "agents/segments.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX512 [[gnu::target("avx512f,avx512vl,popcnt")]]

enum { LANES = 8 };

AVX512 static inline __m512d load_integers(const int32_t *column)
{
    return _mm512_cvtepi32_pd(_mm256_loadu_si256((const __m256i *)column));
}

AVX512 static inline __m256 to_world_coordinates(__m512d fractions, __m512d footprint_offset,
                                                 double cell_size, double origin)
{
    __m512d cells = _mm512_roundscale_pd(fractions * (1.0 / GW_FRACTIONS), _MM_FROUND_FLOOR);
    __m512d low = cells * (double)GW_FRACTIONS + 1.0;
    fractions = _mm512_min_pd(_mm512_max_pd(fractions, low), low + (GW_FRACTIONS - 2.0));
    return _mm512_cvtpd_ps((fractions + footprint_offset) * (cell_size * (1.0 / GW_FRACTIONS)) +
                           origin);
}

AVX512 uint32_t gw_segments_advance_avx512(const gw_segments *segments,
                                           const gw_grid_transform *transform, double now_us,
                                           uint32_t first, uint32_t end, uint32_t *ended)
{
    const gw_segments columns = *segments;
    const gw_grid_transform world = *transform;
    const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    uint32_t count = 0;
    uint32_t row = first;
    for (; row + LANES <= end; row += LANES) {
        __m512d remaining_us = _mm512_loadu_pd(columns.ends_us + row) - now_us;
        __m512d progress = remaining_us * _mm512_loadu_pd(columns.progress_per_us + row);
        progress = _mm512_max_pd(progress, _mm512_setzero_pd());
        progress = _mm512_min_pd(progress, _mm512_set1_pd(GW_SEGMENT_PROGRESS - 1));
        __m256i odd = _mm512_cvttpd_epi32(progress) | _mm256_set1_epi32(1);
        __m512d remaining = _mm512_cvtepi32_pd(odd) * (1 / GW_SEGMENT_PROGRESS);
        __m256i halves = _mm256_cvtepu8_epi32(_mm_loadu_si64(columns.footprint_offsets + row));
        __m512d footprint_offset =
            _mm512_cvtepi32_pd(_mm256_slli_epi32(halves, GW_FRACTION_BITS - 1));
        __m512d x =
            load_integers(columns.to_x + row) + load_integers(columns.back_x + row) * remaining;
        __m512d y =
            load_integers(columns.to_y + row) + load_integers(columns.back_y + row) * remaining;
        _mm256_storeu_ps(columns.x + row, to_world_coordinates(x, footprint_offset, world.cell_size,
                                                               world.origin_x));
        _mm256_storeu_ps(columns.y + row, to_world_coordinates(y, footprint_offset, world.cell_size,
                                                               world.origin_y));

        __mmask8 finished =
            _mm512_cmp_pd_mask(remaining_us, _mm512_set1_pd(GW_SEGMENT_TOLERANCE_US), _CMP_LT_OQ);
        __m256i rows = _mm256_add_epi32(lanes, _mm256_set1_epi32((int)row));
        _mm256_storeu_si256((__m256i *)(ended + count),
                            _mm256_maskz_compress_epi32(finished, rows));
        count += (uint32_t)__builtin_popcount(finished);
    }
    _mm256_zeroupper();
    return count +
           gw_segments_advance_portable(segments, transform, now_us, row, end, ended + count);
}
#endif
