/// Places several arrays in one block.
///
/// Run the same GW_LAY_OUT statements twice: with a null `block` to measure `bytes`, and then with
/// a block of that size to assign the pointers.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct gw_layout {
    char *block;
    size_t bytes;
} gw_layout;

/// Returns the next `bytes` of the block, aligned to a cache line; null while measuring.
static inline void *gw_layout_take(gw_layout *layout, size_t bytes)
{
    constexpr size_t CACHE_LINE = 64;
    size_t offset = layout->bytes + (-(uintptr_t)layout->block & (CACHE_LINE - 1));
    // At least one spare line covers the alignment. An odd count of lines keeps the arrays of one
    // index out of the same cache set.
    layout->bytes += ((bytes / CACHE_LINE + 2) | 1) * CACHE_LINE;
    return layout->block ? layout->block + offset : nullptr;
}

#define GW_LAY_OUT(layout, array, count)                                                           \
    ((array) = gw_layout_take(layout, (count) * sizeof *(array)))
