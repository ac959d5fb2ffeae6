/// Concurrent connections: which requests wait for which, and the absence of data races.
#include "support/fixture.h"

#include <gridwalk/status.h>

static void a_slow_request_blocks_only_its_own_scene(void **state)
{
    enum { WAITER_COUNT = 8 };
    fixture *test = start_endless_server(state, "--threads 1 --loop-work-us 100");
    test_client *client = &test->client, waiters[WAITER_COUNT];
    begin_endless_request(test, connect_other(test), ENDLESS_QUERY, "slow");
    for (size_t i = 0; i < WAITER_COUNT; i++) {
        client_connect(&waiters[i], test->server.port);
        assert_command(&waiters[i], "OK", "health");
        append_command(&test->requests, "barrier slow 0 0 3 0");
        client_flush_requests(&waiters[i], &test->requests);
    }
    // More requests wait for the scene than there are threads, yet work of every length completes.
    assert_command(client, "OK", "scene quick room");
    assert_command(client, "FOUND", "path quick 0 0 8 0");
    append_barrier_checks(&test->requests, "room", 50000);
    assert_int_equal(send_requests(test, client)->barriers->statuses.len, 50000);
    append_open_map(&test->requests, "field", 64);
    assert_int_equal(send_requests(test, client)->map->width, 64);
    assert_contains(send_command(client, "scenes"), "slow");
    assert_false(client_has_reply(&test->other) || client_has_reply(&waiters[0]));

    // The reset cancels the query, and the lock passes to each waiter in turn.
    client_reset(&test->other);
    for (size_t i = 0; i < WAITER_COUNT; i++) {
        assert_int_equal(client_receive(&waiters[i])->barriers->statuses.data[0], GW_CLEAR);
        client_close(&waiters[i]);
    }
    wait_for_counter(client, "abandoned_requests", 1);
    assert_int_equal(get_counter(client, "scene_waits"), WAITER_COUNT);
}

static void a_started_tick_finishes_after_its_client_disconnects(void **state)
{
    enum { AGENT_COUNT = 20 };
    fixture *test = start_server(state, "--loop-work-us 1");
    test_client *client = &test->client;
    append_maze(&test->requests, "maze", 257);
    send_requests(test, client);
    assert_command(client, "OK", "scene game maze");
    assert_command(client, "OK", "place game 100 0.5 256.5");
    for (int i = 0; i < AGENT_COUNT; i++) {
        assert_command(client, "OK", "place game %d %d.5 0.5 diagonals=none", i, i);
        assert_command(client, "OK", "follow game %d 100", i);
    }
    for (int number = 1; number <= 5; number++) {
        char line[64];
        snprintf(line, sizeof line, "tick game 50 number=%d", number);
        append_command(&test->requests, "health");
        append_command(&test->requests, line);
        send_requests(test, connect_other(test));
        client_reset(&test->other);
        // This would be rejected, or see half a tick, if the abandoned tick stayed paused.
        assert_command(client, "OK", "tick game 0");
        assert_command(client, "OK", "%s", line);
    }
}

static void connections_edit_tick_query_and_drop_one_scene_concurrently(void **state)
{
    enum { ROUND_COUNT = 150, COMMANDS_PER_ROLE = 4 };
    static const char *const roles[][COMMANDS_PER_ROLE] = {
        {"scene game room epoch=1", "scenes", "agents game", "drop game"},
        {"scene game room epoch=1 idle_ms=1", "block game 1 4 3 1 1", "unblock game 1", "stats"},
        {"scene game room epoch=1", "place game 1 0.5 0.5", "move game 1 8 0", "tick game 50"},
        {"scene game room epoch=1", "set game 4 0 1 1 1", "tick game 50", "set game 4 0 1 1 0"},
        {"path game 0 0 8 0", "path game 1 1 7 4 size=2", "keep game", "read game"},
        {"barrier game 0 3 8 3", "path room 0 0 8 0 flies=true", "ray game 0 0 8 0", "maps"},
    };
    enum { ROLE_COUNT = sizeof roles / sizeof *roles };
    fixture *test = start_server(state, "--threads 3 --loop-work-us 2");
    test_client clients[ROLE_COUNT];
    for (size_t i = 0; i < ROLE_COUNT; i++)
        client_connect(&clients[i], test->server.port);
    for (size_t i = 0; i < ROLE_COUNT; i++) {
        for (size_t k = 0; k < (size_t)ROUND_COUNT * COMMANDS_PER_ROLE; k++)
            append_command(&test->requests, roles[i][k % COMMANDS_PER_ROLE]);
        client_flush_requests(&clients[i], &test->requests);
    }
    for (size_t i = 0; i < ROLE_COUNT; i++) {
        for (size_t k = 0; k < (size_t)ROUND_COUNT * COMMANDS_PER_ROLE; k++)
            if (client_receive(&clients[i])->body_case == GRIDWALK__V1__RESPONSE__BODY_ERROR)
                assert_error(clients[i].last, STATUS(NO_SUCH_NAME), "");
        client_close(&clients[i]);
    }
    assert_true(get_counter(&test->client, "lane_requests.short") > 0);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_slow_request_blocks_only_its_own_scene),
        SERVER_TEST(a_started_tick_finishes_after_its_client_disconnects),
        SERVER_TEST(connections_edit_tick_query_and_drop_one_scene_concurrently),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
