/// The load generator's percentiles against those of a sorted list.
#include "../core/support/test.h"

#include "../../clients/cli/load/histogram.h"

#include <math.h>
#include <stdlib.h>

static int compare_values(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void test_quantile_is_upper_bound_within_one_percent(void **state)
{
    constexpr int COUNT = 20000;
    static uint64_t values[COUNT];
    static histogram halves[2];
    test_rng generator = {1};
    for (int i = 0; i < COUNT; i++) {
        values[i] = (uint64_t)random_below(&generator, 1 << 30) << 34;
        values[i] >>= random_below(&generator, 64);
        histogram_add(&halves[i % 2], values[i]);
    }
    histogram_merge(&halves[0], &halves[1]);
    qsort(values, COUNT, sizeof *values, compare_values);
    for (int thousandths = 1; thousandths <= 1000; thousandths++) {
        double fraction = thousandths / 1000.0;
        uint64_t expected = values[(size_t)ceil(fraction * COUNT) - 1];
        uint64_t actual = histogram_get_quantile(&halves[0], fraction);
        assert_true(actual >= expected && actual - expected <= expected / 100);
    }
    assert_true(histogram_get_quantile(&halves[0], 1) == values[COUNT - 1]);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_quantile_is_upper_bound_within_one_percent),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
