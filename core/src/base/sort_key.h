/// Keys for a `gw_heap` that order items by a distance, and then by an index or an id.
#pragma once

#include <stdint.h>

/// `distance` must not be negative, and is compared as a float. The low 32 bits hold `value`.
static inline uint64_t gw_make_sort_key(double distance, uint32_t value)
{
    union {
        float number;
        uint32_t bits;
    } rounded = {(float)distance};
    return (uint64_t)rounded.bits << 32 | value;
}
