/// Each limit, set low and exceeded.
#include "support/fixture.h"

#include <gridwalk/status.h>

#include <poll.h>
#include <sys/socket.h>

/// Checks the error, and that it was counted once.
static void assert_rejection(test_client *observer, const response *reply, const char *limit)
{
    char name[64];
    assert_error(reply, STATUS(OVER_LIMIT), limit);
    snprintf(name, sizeof name, "refusals.%s", limit);
    assert_int_equal(get_counter(observer, name), 1);
}

static void hello_lists_the_limits_and_a_flag_overrides_a_variable(void **state)
{
    test_client *client =
        &start_server(state, "GRIDWALK_MAX_MAPS=7 GRIDWALK_MAX_SCENES=1 --max-scenes 8")->client;
    assert_contains(send_command(client, "hello"), "\"max_maps\":7");
    assert_contains(client->last_json, "\"max_scenes\":8");
}

static void a_frame_over_the_limit_ends_its_connection_after_earlier_replies(void **state)
{
    fixture *test = start_server(state, "--max-frame-bytes 1K");
    test_client *sender = connect_other(test);
    append_barrier_checks(&test->requests, "room", 60);
    append_barrier_checks(&test->requests, "room", 6000);
    assert_int_equal(send_requests(test, sender)->barriers->statuses.len, 60);
    assert_rejection(&test->client, client_receive(sender), "max_frame_bytes");
    assert_null(client_try_receive(sender));
}

static void a_batch_over_the_limit_is_rejected_entirely(void **state)
{
    fixture *test = start_server(state, "--max-batch-items 10");
    test_client *client = &test->client;
    append_barrier_checks(&test->requests, "room", 10);
    assert_int_equal(send_requests(test, client)->barriers->statuses.len, 10);
    assert_command(client, "OK", "scene copy room");
    append_agent_placement(&test->requests, "copy", 1, 11);
    assert_rejection(client, send_requests(test, client), "max_batch_items");
    assert_contains(send_command(client, "agents copy"), "\"agents\":[]");
    append_barrier_checks(&test->requests, "room", 11);
    assert_error(send_requests(test, client), STATUS(OVER_LIMIT), "max_batch_items");
}

static void the_decode_ratio_is_the_same_for_the_longest_frames(void **state)
{
    // These take about four times their 32 MB.
    enum { COUNT = 2000000 };
    static char *names[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        names[i] = "fourteen-bytes";
    Gridwalk__V1__KeepAlive keep = GRIDWALK__V1__KEEP_ALIVE__INIT;
    keep.scenes = names;
    keep.n_scenes = COUNT;
    test_client *client = &start_server(state, "--max-decode-ratio 5 --max-batch-items 1")->client;
    assert_rejection(client, client_call(client, REQUEST(nullptr, KEEP_ALIVE, keep_alive, &keep)),
                     "max_batch_items");
}

static void the_reply_limit_applies_to_queries_but_not_ticks(void **state)
{
    fixture *test = start_server(state, "--max-reply-bytes 1K");
    test_client *client = &test->client;
    append_maze(&test->requests, "maze", 65);
    send_requests(test, client);
    send_command(client, "read maze");
    assert_rejection(client, client->last, "max_reply_bytes");
    send_command(client, "path maze 0 0 0 64 shape=cells");
    assert_error(client->last, STATUS(TOO_MANY_POINTS), "max_reply_bytes");
    append_barrier_checks(&test->requests, "room", 2000);
    assert_error(send_requests(test, client), STATUS(OVER_LIMIT), "max_reply_bytes");
    assert_command(client, "OK", "scene copy room");
    append_agent_placement(&test->requests, "copy", 1, 2000);
    assert_int_equal(send_requests(test, client)->tick->statuses.len, 2000);
}

static void a_connection_over_the_limit_gets_an_error(void **state)
{
    fixture *test = start_server(state, "--max-connections 1");
    assert_command(&test->client, "OK", "health");
    assert_rejection(&test->client, client_receive(connect_other(test)), "max_connections");
    assert_null(client_try_receive(&test->other));
}

static void a_slow_sender_exceeds_the_frame_timeout(void **state)
{
    fixture *test = start_server(state, "--frame-timeout-ms 1500");
    test_client *sender = connect_other(test);
    append_barrier_checks(&test->requests, "room", 1);
    struct pollfd reply = {sender->socket, POLLIN, 0};
    for (size_t i = 0; i < test->requests.size && !reply.revents; i++) {
        client_write(sender, test->requests.bytes + i, 1);
        poll(&reply, 1, 1000);
    }
    // The first connection has been idle for as long, and has no deadline.
    assert_rejection(&test->client, client_receive(sender), "frame_timeout_ms");
    assert_null(client_try_receive(sender));
}

/// Requests far more than the socket's buffers hold.
static size_t request_large_replies(fixture *test, test_client *sender)
{
    enum { READ_COUNT = 400 };
    append_open_map(&test->requests, "field", 512);
    send_requests(test, sender);
    for (int i = 0; i < READ_COUNT; i++)
        append_command(&test->requests, "read field");
    client_flush_requests(sender, &test->requests);
    return READ_COUNT;
}

static void a_client_that_does_not_read_is_paused_and_loses_nothing(void **state)
{
    fixture *test = start_server(state, "--max-output-bytes 64K");
    size_t count = request_large_replies(test, connect_other(test));
    wait_for_counter(&test->client, "refusals.max_output_bytes", 1);
    assert_true(get_counter(&test->client, "requests.read_region") < count / 2);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(client_receive(&test->other)->region->cells.len, 512 * 512);
}

static void a_client_that_never_reads_exceeds_the_write_timeout(void **state)
{
    fixture *test = start_server(state, "--max-output-bytes 64K --write-timeout-ms 200");
    request_large_replies(test, connect_other(test));
    wait_for_counter(&test->client, "refusals.write_timeout_ms", 1);
    wait_for_counter(&test->client, "connections_closed.limit", 1);
}

static void a_request_is_cancelled_after_the_half_close_timeout(void **state)
{
    fixture *test = start_endless_server(state, "--half-close-ms 100");
    begin_endless_request(test, connect_other(test), ENDLESS_QUERY, "slow");
    client_close(&test->other);
    wait_for_counter(&test->client, "abandoned_requests", 1);
    assert_int_equal(get_counter(&test->client, "refusals.half_close_ms"), 1);
}

static void maps_are_limited_but_can_be_replaced(void **state)
{
    fixture *test = start_server(state, "--max-maps 1");
    append_open_map(&test->requests, "field", 4);
    assert_rejection(&test->client, send_requests(test, &test->client), "max_maps");
    append_open_map(&test->requests, "room", 4);
    assert_int_equal(send_requests(test, &test->client)->map->width, 4);
}

static void scenes_are_limited_and_none_is_evicted(void **state)
{
    test_client *client = &start_server(state, "--max-scenes 1")->client;
    assert_command(client, "OK", "scene first room epoch=1");
    send_command(client, "scene second room");
    assert_rejection(client, client->last, "max_scenes");
    assert_command(client, "OK", "scene first room epoch=2");
    assert_command(client, "OK", "drop first");
    assert_command(client, "OK", "scene second room");
}

static void agents_and_obstacles_are_limited_scene_by_scene(void **state)
{
    test_client *client = &start_server(state, "--max-agents 1 --max-obstacles 1")->client;
    for (int scene = 0; scene < 2; scene++) {
        assert_command(client, "OK", "scene s%d room", scene);
        assert_command(client, "OK", "place s%d 1 0.5 0.5", scene);
        assert_command(client, "TOO_MANY_AGENTS", "place s%d 2 0.5 0.5", scene);
        assert_command(client, "OK", "block s%d 1 2 2 1 1", scene);
        assert_command(client, "TOO_MANY_OBSTACLES", "block s%d 2 3 3 1 1", scene);
    }
    assert_int_equal(get_counter(client, "refusals.max_agents"), 2);
    assert_int_equal(get_counter(client, "refusals.max_obstacles"), 2);
}

/// Adds agents until the server has no memory for one.
static void fill_scene(fixture *test, const char *name)
{
    enum { BATCH_SIZE = 500 };
    for (uint32_t first = 1;; first += BATCH_SIZE) {
        assert_true(first < 1000000);
        append_agent_placement(&test->requests, name, first, BATCH_SIZE);
        const response *reply = send_requests(test, &test->client);
        if (reply->body_case == GRIDWALK__V1__RESPONSE__BODY_ERROR ||
            memchr(reply->tick->statuses.data, GW_OUT_OF_MEMORY, BATCH_SIZE))
            return;
    }
}

static void one_scene_cannot_exhaust_the_memory_of_the_others(void **state)
{
    fixture *test = start_server(state, "--max-scene-memory 1M");
    test_client *client = &test->client;
    assert_command(client, "OK", "scene greedy room");
    fill_scene(test, "greedy");
    assert_int_equal(get_counter(client, "refusals.max_scene_memory"), 1);
    assert_true(client->last->stats->costliest[0]->memory_bytes < (1 << 20) + 1024);
    assert_command(client, "OK", "tick greedy 50 number=1");
    assert_command(client, "OK", "scene modest room");
    assert_command(client, "OK", "place modest 1 0.5 0.5");
}

static void a_full_server_still_ticks_removes_and_drops(void **state)
{
    fixture *test = start_server(state, "--max-memory 8M --max-scene-memory 8M");
    test_client *client = &test->client;
    assert_command(client, "OK", "scene game room");
    assert_command(client, "OK", "place game 1 0.5 3.5");
    assert_command(client, "OK", "place game 2 8.5 0.5");
    assert_command(client, "OK", "follow game 1 2");
    assert_command(client, "OK", "block game 1 0 0 1 1");
    assert_command(client, "OK", "scene greedy room");
    fill_scene(test, "greedy");
    for (int i = 0; !strstr(send_command(client, "scene s%d room", i), "error"); i++)
        assert_true(i < 100000);
    assert_error(client->last, STATUS(OUT_OF_MEMORY), "max_memory");

    assert_contains(send_command(client, "tick game 1000 number=1"), "\"id\":1");
    assert_command(client, "OK", "unblock game 1");
    assert_command(client, "OK", "remove game 1");
    assert_command(client, "OK", "drop greedy");
    assert_command(client, "OK", "scene next room");
    assert_true(get_counter(client, "refusals.max_memory") >= 2);
}

static void a_frame_too_large_for_memory_is_rejected(void **state)
{
    fixture *test = start_server(state, "--max-memory 8M");
    append_open_map(&test->requests, "field", 3000);
    test_client *sender = connect_other(test);
    // The server may stop reading before all of it is sent.
    send(sender->socket, test->requests.bytes, test->requests.size, MSG_NOSIGNAL);
    assert_error(client_receive(sender), STATUS(OUT_OF_MEMORY), "max_memory");
    assert_command(&test->client, "CLEAR", "barrier room 0 0 1 1");
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(hello_lists_the_limits_and_a_flag_overrides_a_variable),
        SERVER_TEST(a_frame_over_the_limit_ends_its_connection_after_earlier_replies),
        SERVER_TEST(a_batch_over_the_limit_is_rejected_entirely),
        SERVER_TEST(the_decode_ratio_is_the_same_for_the_longest_frames),
        SERVER_TEST(the_reply_limit_applies_to_queries_but_not_ticks),
        SERVER_TEST(a_connection_over_the_limit_gets_an_error),
        SERVER_TEST(a_slow_sender_exceeds_the_frame_timeout),
        SERVER_TEST(a_client_that_does_not_read_is_paused_and_loses_nothing),
        SERVER_TEST(a_client_that_never_reads_exceeds_the_write_timeout),
        SERVER_TEST(a_request_is_cancelled_after_the_half_close_timeout),
        SERVER_TEST(maps_are_limited_but_can_be_replaced),
        SERVER_TEST(scenes_are_limited_and_none_is_evicted),
        SERVER_TEST(agents_and_obstacles_are_limited_scene_by_scene),
        SERVER_TEST(one_scene_cannot_exhaust_the_memory_of_the_others),
        SERVER_TEST(a_full_server_still_ticks_removes_and_drops),
        SERVER_TEST(a_frame_too_large_for_memory_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
