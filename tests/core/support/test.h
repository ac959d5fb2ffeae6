/// cmocka, with what it needs included before it, and seeded random numbers.
#pragma once

#include <gridwalk/gridwalk.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define assert_status(actual, expected)                                                            \
    assert_string_equal(gw_status_name(actual), gw_status_name(expected))

/// How many seeds a property test tries. GRIDWALK_SEEDS, which may be a fraction, multiplies
/// `usual`.
static inline uint64_t get_seed_count(uint64_t usual)
{
    const char *factor = getenv("GRIDWALK_SEEDS");
    return factor ? 1 + (uint64_t)((double)(usual - 1) * strtod(factor, nullptr)) : usual;
}

typedef struct test_rng {
    uint64_t state;
} test_rng;

/// From 0 up to, but not including, `bound`.
static inline int32_t random_below(test_rng *self, int32_t bound)
{
    self->state = self->state * 6364136223846793005U + 1442695040888963407U;
    return (int32_t)((self->state >> 33) * (uint64_t)bound >> 31);
}

static inline bool random_one_in(test_rng *self, int32_t times)
{
    return random_below(self, times) == 0;
}
