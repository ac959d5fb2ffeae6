#include "index/separator/kernels.h"

static uint32_t min_narrow(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static void multiply_narrow(const gw_narrow_product *product, gw_tree_distance *result,
                            uint32_t count)
{
    constexpr uint32_t BLOCK_SIZE = 8; // A constant trip count lets the compiler vectorize.
    for (uint32_t column = 0; column < count; column += BLOCK_SIZE) {
        uint32_t minima[BLOCK_SIZE];
        memset(minima, UINT8_MAX, sizeof minima);
        for (uint32_t t = 0; t < product->term_count; t++) {
            gw_row_term term = product->terms[t];
            const uint32_t *entries = &product->rows[term.row * product->stride + column];
            for (uint32_t i = 0; i < BLOCK_SIZE; i++)
                minima[i] = min_narrow(minima[i], entries[i] + term.addend);
        }
        for (uint32_t i = 0; i < BLOCK_SIZE; i++)
            result[column + i] = product->base + minima[i];
    }
}

static void relax_row(gw_tree_distance *row, const gw_tree_distance *source,
                      gw_tree_distance addend, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        row[i] = gw_min_distance(row[i], source[i] + addend);
}

static uint32_t find_min_sum(const uint32_t *a, const uint32_t *b, uint32_t count)
{
    uint32_t minimum = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++)
        minimum = min_narrow(minimum, a[i] + b[i]);
    return minimum;
}

static uint32_t find_index(const uint16_t *values, uint32_t count, uint32_t value)
{
    uint32_t index = 0;
    while (index < count && values[index] != value)
        index++;
    return index;
}

const gw_min_plus_kernels gw_portable_min_plus_kernels = {multiply_narrow, relax_row, find_min_sum,
                                                          find_index};
