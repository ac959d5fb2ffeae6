/// Deadlines, dropped scenes, and long requests that share their threads.
#include "base/work_costs.h"
#include "support/fixture.h"

#include <signal.h>

static void a_query_fails_at_the_default_deadline_and_its_connection_continues(void **state)
{
    fixture *test = start_endless_server(state, "--query-deadline-ms 50");
    test_client *client = &test->client;
    assert_command(client, "OK", "scene game room");
    append_endless_request(&test->requests, ENDLESS_QUERY, "game", 0);
    append_command(&test->requests, "tick game 50 number=1");
    assert_error(send_requests(test, client), STATUS(DEADLINE_EXCEEDED), "query_deadline_ms");
    assert_int_equal(client_receive(client)->body_case, GRIDWALK__V1__RESPONSE__BODY_TICK);
    assert_int_equal(get_counter(client, "refusals.query_deadline_ms"), 1);
}

static void a_request_may_shorten_or_extend_its_deadline(void **state)
{
    fixture *test = start_endless_server(state, "--query-deadline-ms 200");
    test_client *client = &test->client;
    append_endless_request(&test->requests, ENDLESS_QUERY, "room", 600000);
    client_flush_requests(connect_other(test), &test->requests);
    append_endless_request(&test->requests, ENDLESS_QUERY, "room", 1);
    assert_error(send_requests(test, client), STATUS(DEADLINE_EXCEEDED), "");
    assert_contains(client->last->error->message, "deadline_ms (1)");
    append_endless_request(&test->requests, ENDLESS_QUERY, "room", 0);
    assert_error(send_requests(test, client), STATUS(DEADLINE_EXCEEDED), "query_deadline_ms");
    assert_false(client_has_reply(&test->other));
}

static void a_query_times_out_in_a_scene_queue_but_a_write_or_listing_waits(void **state)
{
    static const char *const commands[] = {"tick busy 50", "agents busy"};
    fixture *test = start_endless_server(state, "--query-deadline-ms 100");
    test_client waiters[COUNT_OF(commands)];
    begin_endless_request(test, connect_other(test), ENDLESS_TICK, "busy");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        client_connect(&waiters[i], test->server.port);
        append_command(&test->requests, commands[i]);
        client_flush_requests(&waiters[i], &test->requests);
    }
    for (int i = 0; i < 2; i++)
        assert_command(&test->client, "DEADLINE_EXCEEDED", "barrier busy 0 0 1 1");
    assert_false(client_has_reply(&test->other));
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_false(client_has_reply(&waiters[i]));
        client_close(&waiters[i]);
    }
}

static void dropping_a_scene_cancels_its_tick_and_the_requests_that_wait(void **state)
{
    fixture *test = start_endless_server(state, "--threads 1");
    test_client waiter;
    begin_endless_request(test, connect_other(test), ENDLESS_TICK, "busy");
    client_connect(&waiter, test->server.port);
    append_command(&test->requests, "health");
    append_command(&test->requests, "place busy 1 0.5 0.5");
    send_requests(test, &waiter);
    assert_command(&test->client, "OK", "drop busy");
    assert_error(client_receive(&test->other), STATUS(NO_SUCH_NAME), "");
    assert_error(client_receive(&waiter), STATUS(NO_SUCH_NAME), "");
    client_close(&waiter);
}

static void dropping_a_scene_cancels_a_tick_whose_client_has_disconnected(void **state)
{
    fixture *test = start_endless_server(state, "");
    begin_endless_request(test, connect_other(test), ENDLESS_TICK, "busy");
    client_reset(&test->other);
    wait_for_counter(&test->client, "connections_closed.reset", 1);
    assert_int_equal(get_counter(&test->client, "errors.NO_SUCH_NAME"), 0);
    assert_command(&test->client, "OK", "drop busy");
    WAIT_UNTIL(get_counter(&test->client, "errors.NO_SUCH_NAME") +
                   get_counter(&test->client, "abandoned_requests") ==
               1);
}

static void endless_ticks_delay_neither_long_batches_nor_sigterm(void **state)
{
    constexpr int TICK_COUNT = 12; // Four times as many as the long pool runs at once.
    // Its frame is too long to decode in the short pool.
    constexpr size_t LONG_BATCH_ITEMS =
        MAX_SHORT_POOL_WORK / WORK_PER_DECODED_BYTE / sizeof(gw_segment) + 1;
    fixture *test = start_endless_server(state, "--threads 1 --grace-ms 600000");
    for (int i = 0; i < TICK_COUNT; i++) {
        char name[16];
        snprintf(name, sizeof name, "busy%d", i);
        begin_endless_request(test, connect_other(test), ENDLESS_TICK, name);
        client_reset(&test->other);
    }
    append_barrier_checks(&test->requests, "room", LONG_BATCH_ITEMS);
    assert_int_equal(send_requests(test, &test->client)->barriers->statuses.len, LONG_BATCH_ITEMS);
    assert_int_equal(get_counter(&test->client, "lane_requests.long"), 1);
    assert_int_equal(get_counter(&test->client, "requests.tick"), 0);
    client_close(&test->client);
    kill(test->server.id, SIGTERM);
    assert_int_equal(process_wait(&test->server), 0);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_query_fails_at_the_default_deadline_and_its_connection_continues),
        SERVER_TEST(a_request_may_shorten_or_extend_its_deadline),
        SERVER_TEST(a_query_times_out_in_a_scene_queue_but_a_write_or_listing_waits),
        SERVER_TEST(dropping_a_scene_cancels_its_tick_and_the_requests_that_wait),
        SERVER_TEST(dropping_a_scene_cancels_a_tick_whose_client_has_disconnected),
        SERVER_TEST(endless_ticks_delay_neither_long_batches_nor_sigterm),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
