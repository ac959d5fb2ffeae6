#include "index/separator/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

#define KERNEL [[gnu::target("avx2,bmi,bmi2")]]

constexpr uint32_t NARROW_LANES = 8;
constexpr uint32_t WIDE_LANES = 4;
constexpr uint32_t MAX_BLOCK_VECTORS = 4;

KERNEL GW_INLINE __m256i load_vector(const void *source)
{
    return _mm256_loadu_si256(source);
}

/// Computes `vector_count` vectors of columns, from `column` on, in registers.
KERNEL GW_INLINE void multiply_block(const gw_narrow_product *product, gw_tree_distance *result,
                                     uint32_t column, uint32_t vector_count)
{
    __m256i minima[MAX_BLOCK_VECTORS];
#pragma GCC unroll 4
    for (size_t i = 0; i < vector_count; i++)
        minima[i] = _mm256_set1_epi32(-1);
    for (uint32_t t = 0; t < product->term_count; t++) {
        const uint32_t *entries = &product->rows[product->terms[t].row * product->stride + column];
        __m256i addend = _mm256_set1_epi32((int32_t)product->terms[t].addend);
#pragma GCC unroll 4
        for (size_t i = 0; i < vector_count; i++)
            minima[i] = _mm256_min_epu32(
                minima[i], _mm256_add_epi32(addend, load_vector(&entries[i * NARROW_LANES])));
    }
    __m256i base = _mm256_set1_epi64x(product->base);
#pragma GCC unroll 4
    for (size_t i = 0; i < vector_count; i++) {
        gw_tree_distance *output = &result[column + i * NARROW_LANES];
        __m256i low = _mm256_cvtepu32_epi64(_mm256_castsi256_si128(minima[i]));
        __m256i high = _mm256_cvtepu32_epi64(_mm256_extracti128_si256(minima[i], 1));
        _mm256_storeu_si256((void *)output, _mm256_add_epi64(base, low));
        _mm256_storeu_si256((void *)(output + WIDE_LANES), _mm256_add_epi64(base, high));
    }
}

KERNEL static void multiply_narrow(const gw_narrow_product *product, gw_tree_distance *result,
                                   uint32_t count)
{
    uint32_t column = 0;
    for (; column + 2 * NARROW_LANES < count; column += MAX_BLOCK_VECTORS * NARROW_LANES)
        multiply_block(product, result, column, MAX_BLOCK_VECTORS);
    if (column < count)
        multiply_block(product, result, column, 2);
}

KERNEL static void relax_row(gw_tree_distance *row, const gw_tree_distance *source,
                             gw_tree_distance addend, uint32_t count)
{
    __m256i addends = _mm256_set1_epi64x(addend);
    uint32_t i = 0;
    for (; i + WIDE_LANES <= count; i += WIDE_LANES) {
        __m256i current = load_vector(&row[i]);
        __m256i sums = _mm256_add_epi64(addends, load_vector(&source[i]));
        _mm256_storeu_si256((void *)&row[i],
                            _mm256_blendv_epi8(current, sums, _mm256_cmpgt_epi64(current, sums)));
    }
    for (; i < count; i++)
        row[i] = gw_min_distance(row[i], source[i] + addend);
}

KERNEL static uint32_t find_min_sum(const uint32_t *a, const uint32_t *b, uint32_t count)
{
    __m256i minima = _mm256_set1_epi32(-1);
    __m256i lane_ends = _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 8);
    for (uint32_t i = 0; i < count; i += NARROW_LANES) {
        __m256i past_end = _mm256_cmpgt_epi32(lane_ends, _mm256_set1_epi32((int32_t)(count - i)));
        __m256i sums = _mm256_add_epi32(load_vector(&a[i]), load_vector(&b[i]));
        minima = _mm256_min_epu32(minima, _mm256_or_si256(sums, past_end));
    }
    __m128i folded =
        _mm_min_epu32(_mm256_castsi256_si128(minima), _mm256_extracti128_si256(minima, 1));
    folded = _mm_min_epu32(folded, _mm_shuffle_epi32(folded, _MM_SHUFFLE(1, 0, 3, 2)));
    folded = _mm_min_epu32(folded, _mm_shuffle_epi32(folded, _MM_SHUFFLE(2, 3, 0, 1)));
    return (uint32_t)_mm_cvtsi128_si32(folded);
}

KERNEL static uint32_t find_index(const uint16_t *values, uint32_t count, uint32_t value)
{
    __m256i key = _mm256_set1_epi16((int16_t)value);
    for (uint32_t i = 0; i < count; i += sizeof key / sizeof *values) {
        int matches = _mm256_movemask_epi8(_mm256_cmpeq_epi16(key, load_vector(&values[i])));
        if (matches)
            return i + _tzcnt_u32((uint32_t)matches) / 2;
    }
    return count;
}

const gw_min_plus_kernels gw_avx2_min_plus_kernels = {multiply_narrow, relax_row, find_min_sum,
                                                      find_index};

#endif
