/// The arithmetic of pairs.c, for eight neighbors at once.
#include "agents/crowd/pairs.h"

#include "agents/crowd/vector.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL [[gnu::target("avx2,popcnt")]]

typedef float float_lanes [[gnu::vector_size(32)]];
typedef int32_t integer_lanes [[gnu::vector_size(32)]];

KERNEL GW_INLINE float_lanes load_floats(const float *column)
{
    return _mm256_loadu_ps(column);
}

KERNEL GW_INLINE integer_lanes load_masks(const uint32_t *column)
{
    return (integer_lanes)_mm256_loadu_si256((const __m256i *)column);
}

/// What the groups of one particle share, in every lane.
typedef struct subject {
    uint32_t index;
    float_lanes x, y, velocity_x, velocity_y, speed_square;
} subject;

KERNEL GW_INLINE subject load_subject(const gw_broad_phase *columns, uint32_t particle)
{
    float_lanes vx = _mm256_set1_ps(columns->velocity_x[particle]);
    float_lanes vy = _mm256_set1_ps(columns->velocity_y[particle]);
    return (subject){particle,
                     _mm256_set1_ps(columns->x[particle]),
                     _mm256_set1_ps(columns->y[particle]),
                     vx,
                     vy,
                     vx * vx + vy * vy};
}

/// Appends the pair of `particle` with `first + lane` for each lane that is set in `mask`.
KERNEL GW_INLINE uint32_t append_pairs(gw_pair_list *list, uint32_t count, uint32_t particle,
                                       uint32_t first, uint32_t mask)
{
    // By a mask of four lanes: the lanes that are set.
    alignas(16) static const int32_t lanes[16][4] = {
        {},  {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
    };
    __m128i low = _mm_add_epi32(_mm_set1_epi32((int32_t)first),
                                _mm_load_si128((const __m128i *)lanes[mask & 15]));
    __m128i high = _mm_add_epi32(_mm_set1_epi32((int32_t)first + 4),
                                 _mm_load_si128((const __m128i *)lanes[mask >> 4]));
    _mm256_storeu_si256((__m256i *)(list->firsts + count), _mm256_set1_epi32((int32_t)particle));
    _mm_storeu_si128((__m128i *)(list->seconds + count), low);
    _mm_storeu_si128((__m128i *)(list->seconds + count + __builtin_popcount(mask & 15)), high);
    return count + (uint32_t)__builtin_popcount(mask);
}

KERNEL GW_INLINE uint32_t get_mask(integer_lanes lanes)
{
    return (uint32_t)_mm256_movemask_ps((__m256)lanes);
}

KERNEL GW_INLINE integer_lanes select_eligible(const gw_broad_phase *columns, uint32_t particle,
                                               uint32_t first)
{
    integer_lanes others = (integer_lanes){0, 1, 2, 3, 4, 5, 6, 7} + (int32_t)first;
    float reach = gw_max_float(columns->reaches[particle], columns->base_reach);
    float_lanes reaches =
        _mm256_max_ps(load_floats(columns->reaches + first), _mm256_set1_ps(columns->base_reach));
    integer_lanes is_owned =
        (reaches < reach) | ((reaches == reach) & (others > (int32_t)particle));
    integer_lanes is_ignored =
        ((load_masks(columns->collides + first) & (int32_t)columns->groups[particle]) == 0) |
        ((load_masks(columns->groups + first) & (int32_t)columns->collides[particle]) == 0);
    return is_owned & ~is_ignored;
}

KERNEL GW_INLINE integer_lanes select_threats(const gw_broad_phase *columns,
                                              const subject *particle, uint32_t first,
                                              float_lanes dx, float_lanes dy)
{
    float_lanes other_x = load_floats(columns->velocity_x + first);
    float_lanes other_y = load_floats(columns->velocity_y + first);
    float_lanes vx = particle->velocity_x - other_x;
    float_lanes vy = particle->velocity_y - other_y;
    float_lanes speed_square = vx * vx + vy * vy;
    float_lanes approach = vx * dx + vy * dy;
    float_lanes miss = vx * dy - vy * dx;
    float_lanes passing = (columns->radii[particle->index] + load_floats(columns->radii + first)) *
                          GW_PASSING_DISTANCE_RATIO;
    float_lanes excess = other_x * other_x + other_y * other_y - particle->speed_square;
    integer_lanes is_convoy = (particle->velocity_x * other_x + particle->velocity_y * other_y >
                               GW_CONVOY_COSINE * particle->speed_square) &
                              ((float_lanes)((integer_lanes)excess & INT32_MAX) <
                               GW_CONVOY_SPEED_TOLERANCE * particle->speed_square);
    return (approach > 0) & (approach < speed_square * GW_THREAT_HORIZON) &
           (miss * miss < passing * passing * speed_square) & ~is_convoy;
}

KERNEL GW_INLINE gw_pair_counts test_group(const gw_broad_phase *columns, const subject *particle,
                                           gw_spatial_run run, gw_pair_batch *batch,
                                           gw_pair_counts counts)
{
    uint32_t index = particle->index;
    float_lanes dx = load_floats(columns->x + run.first) - particle->x;
    float_lanes dy = load_floats(columns->y + run.first) - particle->y;
    float_lanes square = dx * dx + dy * dy;
    float_lanes reach = columns->reaches[index] + load_floats(columns->reaches + run.first);

    integer_lanes is_near = (square < reach * reach) & ((integer_lanes){0, 1, 2, 3, 4, 5, 6, 7} <
                                                        (int32_t)(run.end - run.first));
    if (!columns->is_uniform)
        is_near &= select_eligible(columns, index, run.first);
    if (!columns->finds_threats)
        return (gw_pair_counts){.contacts = append_pairs(&batch->contacts, counts.contacts, index,
                                                         run.first, get_mask(is_near))};
    float_lanes extent = columns->extents[index] + load_floats(columns->extents + run.first);
    uint32_t contacts = get_mask(is_near & (square < extent * extent));
    uint32_t threats = get_mask(is_near & select_threats(columns, particle, run.first, dx, dy));
    return (gw_pair_counts){
        append_pairs(&batch->contacts, counts.contacts, index, run.first, contacts),
        append_pairs(&batch->threats, counts.threats, index, run.first, threats)};
}

#include "agents/crowd/pairs_body.h"

KERNEL void gw_find_pairs_avx2(const gw_broad_phase *broad_phase, gw_pair_batch *batch)
{
    find_pairs(broad_phase, batch);
}
#endif
