/// The long simulation, through the library.
#include "simulation.h"

static void run_in_process(void *search, const test_world *random_world, const gw_tick *tick,
                           gw_tick_result *result)
{
    assert_status(gw_scene_tick(search, random_world->scene, tick, result), GW_OK);
}

/// `*state` points to the SIMD level.
static void test_simd_level_reproduces_the_golden_hash(void **state)
{
    gw_vectors level = *(const gw_vectors *)*state;
    gw_search *search;
    assert_status(gw_search_create(&(gw_search_def){.vectors = level}, &search), GW_OK);
    bool is_supported = gw_search_vectors(search) == level;
    if (is_supported)
        assert_golden_simulation(run_in_process, search);
    gw_search_destroy(search);
    if (!is_supported)
        skip();
}

#define LEVEL_TEST(level)                                                                          \
    {                                                                                              \
        .name = "test_golden_hash_at_" #level,                                                     \
        .test_func = test_simd_level_reproduces_the_golden_hash, .initial_state = &(gw_vectors)    \
        {                                                                                          \
            GW_VECTORS_##level                                                                     \
        }                                                                                          \
    }

int main()
{
    const struct CMUnitTest tests[] = {LEVEL_TEST(PORTABLE), LEVEL_TEST(AVX2), LEVEL_TEST(AVX512)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
