/// Derived layers are freed when a memory limit is reached.
#include "support/fixture.h"

constexpr int MAP_SIDE = 1024;

static fixture *start_with_large_map(void **state, const char *arguments)
{
    fixture *test = start_server(state, arguments);
    append_open_map(&test->requests, "field", MAP_SIDE);
    assert_int_equal(send_requests(test, &test->client)->body_case,
                     GRIDWALK__V1__RESPONSE__BODY_MAP);
    return test;
}

static bool finds_path(fixture *test, const char *name, int size)
{
    return strstr(send_command(&test->client, "path %s 20 20 40 30 size=%d", name, size), "FOUND");
}

static void a_scene_at_its_limit_frees_its_layers_for_the_next_mover(void **state)
{
    fixture *test = start_with_large_map(state, "--max-scene-memory 1M");
    assert_command(&test->client, "OK", "scene game field");
    for (int i = 0; i < 8; i++)
        assert_command(&test->client, "OK", "block game %d 0 %d %d 1", i, 100 + 128 * i,
                       MAP_SIDE - 40);
    uint64_t bytes = 0, peak_bytes = 0;
    for (int size = 1; bytes == peak_bytes; size++) {
        assert_true(size <= GW_MAX_MOVER_SIZE && finds_path(test, "game", size));
        bytes = get_stats(&test->client)->costliest[0]->memory_bytes;
        peak_bytes = MAX(peak_bytes, bytes);
    }
    assert_int_equal(get_counter(&test->client, "reclaims"), 0); // No other entry was affected.
}

static void a_full_server_frees_the_layers_of_its_maps_and_scenes(void **state)
{
    fixture *test = start_with_large_map(state, "--max-memory 10M --threads 1");
    assert_command(&test->client, "OK", "scene game field");
    for (int size = 1; get_counter(&test->client, "reclaims") == 0; size++) {
        assert_true(size <= GW_MAX_MOVER_SIZE);
        assert_true(finds_path(test, size % 2 ? "game" : "field", size));
    }
    assert_int_equal(get_counter(&test->client, "errors.OUT_OF_MEMORY"), 0);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_scene_at_its_limit_frees_its_layers_for_the_next_mover),
        SERVER_TEST(a_full_server_frees_the_layers_of_its_maps_and_scenes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
