/// `gw_filter_runs_portable`, eight agents at a time and with the same arithmetic.
#include "agents/query/disc_filter.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 gnu::target("avx2,bmi,bmi2,popcnt")

typedef struct disc_vectors {
    __m256d x, y, radius;
} disc_vectors;

/// A bit for each of the four agents from `index` that touches the disc.
[[AVX2]] static inline uint32_t test_four(const gw_agent_columns *columns, size_t index,
                                          const disc_vectors *disc)
{
    __m256d dx = _mm256_cvtps_pd(_mm_loadu_ps(columns->x + index)) - disc->x;
    __m256d dy = _mm256_cvtps_pd(_mm_loadu_ps(columns->y + index)) - disc->y;
    __m256d max_distance = _mm256_cvtps_pd(_mm_loadu_ps(columns->radii + index)) + disc->radius;
    return (uint32_t)_mm256_movemask_pd(
        _mm256_cmp_pd(dx * dx + dy * dy, max_distance * max_distance, _CMP_LE_OQ));
}

[[AVX2]] static inline uint32_t get_equal_lanes(__m256i a, __m256i b)
{
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b)));
}

// By a mask of eight lanes: the index of each selected lane in turn, a byte each.
#define SELECT(mask, lane)                                                                         \
    ((uint64_t)((mask) >> (lane) & 1) * (lane)                                                     \
     << 8 * __builtin_popcount((mask) & ((1 << (lane)) - 1)))
#define ROW(m)                                                                                     \
    (SELECT(m, 1) | SELECT(m, 2) | SELECT(m, 3) | SELECT(m, 4) | SELECT(m, 5) | SELECT(m, 6) |     \
     SELECT(m, 7))
#define ROWS_4(m) ROW(m), ROW((m) + 1), ROW((m) + 2), ROW((m) + 3)
#define ROWS_16(m) ROWS_4(m), ROWS_4((m) + 4), ROWS_4((m) + 8), ROWS_4((m) + 12)
#define ROWS_64(m) ROWS_16(m), ROWS_16((m) + 16), ROWS_16((m) + 32), ROWS_16((m) + 48)
static const uint64_t selected_lanes[] = {ROWS_64(0), ROWS_64(64), ROWS_64(128), ROWS_64(192)};

[[AVX2]] void gw_filter_runs_avx2(const gw_agent_columns *source, const gw_spatial_run *runs,
                                  size_t run_count, const gw_disc_query *query, gw_slot_list *list)
{
    const gw_agent_columns columns = *source; // Local copies cannot alias the stores.
    gw_slot_list result = *list;
    disc_vectors disc = {_mm256_set1_pd(query->centre.x), _mm256_set1_pd(query->centre.y),
                         _mm256_set1_pd(query->radius)};
    __m256i groups = _mm256_set1_epi32((int32_t)query->groups);
    __m256i no_group = _mm256_set1_epi32(!query->groups); // No masked value equals 1 if it is set.
    __m256i excluded_slot = _mm256_set1_epi32((int32_t)query->excluded_slot);
    for (size_t run_index = 0; run_index < run_count; run_index++) {
        gw_spatial_run run = runs[run_index];
        for (size_t i = run.first; i < run.end; i += GW_FILTER_LANES) {
            uint32_t touching = test_four(&columns, i, &disc) | test_four(&columns, i + 4, &disc)
                                                                    << 4;
            touching =
                _bzhi_u32(touching, (uint32_t)(run.end - i < GW_FILTER_LANES ? run.end - i
                                                                             : GW_FILTER_LANES));
            __m256i slots = _mm256_loadu_si256((const void *)(columns.slots + i));
            __m256i shared = _mm256_loadu_si256((const void *)(columns.groups + i)) & groups;
            uint32_t accepted = touching & ~(get_equal_lanes(shared, no_group) |
                                             get_equal_lanes(slots, excluded_slot));
            __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadu_si64(&selected_lanes[accepted]));
            _mm256_storeu_si256((void *)(result.slots + result.count),
                                _mm256_permutevar8x32_epi32(slots, lanes));
            result.count += (uint32_t)__builtin_popcount(accepted);
            result.unfiltered_count += (uint32_t)__builtin_popcount(touching);
        }
        result.work += gw_get_run_work(run);
    }
    *list = result;
}
#endif
