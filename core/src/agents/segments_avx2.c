/// `gw_segment_write_position` for four rows at once.
#include "agents/segments.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 [[gnu::target("avx2,popcnt")]]

enum { LANES = 4 };

/// By mask: the lanes that are set in it, first.
static const uint8_t set_lanes[1 << LANES][LANES] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
};

AVX2 static inline __m128i load_bytes(const uint8_t *column)
{
    int32_t bytes;
    memcpy(&bytes, column, sizeof bytes);
    return _mm_cvtepu8_epi32(_mm_cvtsi32_si128(bytes));
}

AVX2 static inline __m256d load_integers(const int32_t *column)
{
    return _mm256_cvtepi32_pd(_mm_loadu_si128((const __m128i *)column));
}

AVX2 static inline __m128 to_world_coordinates(__m256d fractions, __m256d footprint_offset,
                                               double cell_size, double origin)
{
    __m256d low = _mm256_floor_pd(fractions * (1.0 / GW_FRACTIONS)) * (double)GW_FRACTIONS + 1.0;
    fractions = _mm256_min_pd(_mm256_max_pd(fractions, low), low + (GW_FRACTIONS - 2.0));
    return _mm256_cvtpd_ps((fractions + footprint_offset) * (cell_size * (1.0 / GW_FRACTIONS)) +
                           origin);
}

AVX2 uint32_t gw_segments_advance_avx2(const gw_segments *segments,
                                       const gw_grid_transform *transform, double now_us,
                                       uint32_t first, uint32_t end, uint32_t *ended)
{
    const gw_segments columns = *segments;
    const gw_grid_transform world = *transform;
    uint32_t count = 0;
    uint32_t row = first;
    for (; row + LANES <= end; row += LANES) {
        __m256d remaining_us = _mm256_loadu_pd(columns.ends_us + row) - now_us;
        __m256d progress = remaining_us * _mm256_loadu_pd(columns.progress_per_us + row);
        progress = _mm256_max_pd(progress, _mm256_setzero_pd());
        progress = _mm256_min_pd(progress, _mm256_set1_pd(GW_SEGMENT_PROGRESS - 1));
        __m128i odd = _mm256_cvttpd_epi32(progress) | _mm_set1_epi32(1);
        __m256d remaining = _mm256_cvtepi32_pd(odd) * (1 / GW_SEGMENT_PROGRESS);
        __m128i halves = load_bytes(columns.footprint_offsets + row);
        __m256d footprint_offset = _mm256_cvtepi32_pd(_mm_slli_epi32(halves, GW_FRACTION_BITS - 1));
        __m256d x =
            load_integers(columns.to_x + row) + load_integers(columns.back_x + row) * remaining;
        __m256d y =
            load_integers(columns.to_y + row) + load_integers(columns.back_y + row) * remaining;
        _mm_storeu_ps(columns.x + row,
                      to_world_coordinates(x, footprint_offset, world.cell_size, world.origin_x));
        _mm_storeu_ps(columns.y + row,
                      to_world_coordinates(y, footprint_offset, world.cell_size, world.origin_y));

        __m256d tolerance = _mm256_set1_pd(GW_SEGMENT_TOLERANCE_US);
        unsigned finished =
            (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(remaining_us, tolerance, _CMP_LT_OQ));
        __m128i rows = _mm_add_epi32(load_bytes(set_lanes[finished]), _mm_set1_epi32((int)row));
        _mm_storeu_si128((__m128i *)(ended + count), rows);
        count += (uint32_t)__builtin_popcount(finished);
    }
    _mm256_zeroupper();
    return count +
           gw_segments_advance_portable(segments, transform, now_us, row, end, ended + count);
}
#endif
