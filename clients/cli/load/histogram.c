#include "histogram.h"

#include <math.h>

void histogram_merge(histogram *destination, const histogram *source)
{
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++)
        destination->buckets[i] += source->buckets[i];
    destination->count += source->count;
    destination->max = source->max > destination->max ? source->max : destination->max;
}

static uint64_t get_bucket_max(uint64_t bucket)
{
    uint64_t power = bucket >> HISTOGRAM_BITS;
    uint64_t shift = power > 0 ? power - 1 : 0;
    return ((bucket - (shift << HISTOGRAM_BITS) + 1) << shift) - 1;
}

uint64_t histogram_get_quantile(const histogram *self, double fraction)
{
    uint64_t rank = (uint64_t)ceil(fraction * (double)self->count);
    uint64_t bucket = 0;
    for (uint64_t cumulative_count = self->buckets[0];
         cumulative_count < rank && bucket + 1 < HISTOGRAM_BUCKETS;)
        cumulative_count += self->buckets[++bucket];
    return get_bucket_max(bucket) < self->max ? get_bucket_max(bucket) : self->max;
}
