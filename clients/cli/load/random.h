/// Seeded random numbers, so that a load test can be repeated.
#pragma once

#include <stdint.h>

/// Returns a number below `bound`, from the high bits of a linear congruential generator.
static inline uint32_t random_below(uint64_t *rng, uint32_t bound)
{
    *rng = *rng * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*rng >> 32) * bound >> 32);
}
