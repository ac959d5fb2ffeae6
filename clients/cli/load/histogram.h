/// A log-linear histogram of latencies, with a relative error under 1%.
#pragma once

#include <stdint.h>

/// Each power of two has 2^7 buckets.
enum { HISTOGRAM_BITS = 7, HISTOGRAM_BUCKETS = (64 - HISTOGRAM_BITS + 1) << HISTOGRAM_BITS };

typedef struct histogram {
    uint64_t count, max;
    uint64_t buckets[HISTOGRAM_BUCKETS];
} histogram;

static inline void histogram_add(histogram *self, uint64_t value)
{
    int shift = 63 - HISTOGRAM_BITS - __builtin_clzll(value | 1 << HISTOGRAM_BITS);
    self->buckets[((uint64_t)shift << HISTOGRAM_BITS) + (value >> shift)]++;
    self->count++;
    self->max = value > self->max ? value : self->max;
}

void histogram_merge(histogram *destination, const histogram *source);

/// Returns an upper bound of the quantile at `fraction`.
uint64_t histogram_get_quantile(const histogram *self, double fraction);
