/// Byte streams that are fragmented, interrupted or malformed.
#include "support/fixture.h"

#include <gridwalk/status.h>

#include <sys/socket.h>

static void append_scene_requests(request_buffer *requests)
{
    append_command(requests, "scene copy room epoch=1");
    append_command(requests, "block copy 1 4 3 1 1");
    append_command(requests, "barrier copy 0.5 3.5 8.5 3.5");
    append_command(requests, "drop copy");
}

static void assert_scene_replies(test_client *client)
{
    assert_string_equal(client_receive(client)->scene->name, "copy");
    assert_int_equal(client_receive(client)->statuses->statuses.data[0], GW_OK);
    assert_int_equal(client_receive(client)->barriers->statuses.data[0], GW_BLOCKED);
    assert_int_equal(client_receive(client)->body_case, GRIDWALK__V1__RESPONSE__BODY_DONE);
}

static void frames_may_be_split_at_any_byte(void **state)
{
    fixture *test = start_server(state, "--threads 1");
    test_client *synchronizer = connect_other(test);
    const request_buffer *requests = &test->requests;
    append_scene_requests(&test->requests);
    for (size_t split_offset = 1; split_offset < requests->size; split_offset++) {
        client_write(&test->client, requests->bytes, split_offset);
        // The one loop has read the first part by the time it answers this.
        assert_command(synchronizer, "OK", "health");
        client_write(&test->client, requests->bytes + split_offset, requests->size - split_offset);
        assert_scene_replies(&test->client);
    }
    for (size_t i = 0; i < requests->size; i++) {
        client_write(&test->client, requests->bytes + i, 1);
        assert_command(synchronizer, "OK", "health");
    }
    assert_scene_replies(&test->client);
}

static void replies_keep_their_order_whatever_their_size_and_thread(void **state)
{
    // About the size of the loop's buffers, and of a long frame's initial capacity.
    static const size_t sizes[] = {1, 8189, 0, 8190, 8191, 2, 8192, 70000, 3, 300000, 65535, 1};
    enum { COUNT = sizeof sizes / sizeof *sizes };
    fixture *test = start_server(state, "--loop-work-us 1");
    for (size_t i = 0; i < COUNT; i++) {
        append_barrier_checks(&test->requests, "room", sizes[i]);
        append_scene_requests(&test->requests);
    }
    client_flush_requests(&test->client, &test->requests);
    for (size_t i = 0; i < COUNT; i++) {
        ProtobufCBinaryData statuses = client_receive(&test->client)->barriers->statuses;
        assert_int_equal(statuses.len, sizes[i]);
        for (size_t k = 0; k < statuses.len; k++)
            assert_int_equal(statuses.data[k], GW_CLEAR);
        assert_scene_replies(&test->client);
    }
}

static void a_client_that_half_closes_gets_every_reply(void **state)
{
    fixture *test = start_server(state, "--half-close-ms 60000");
    append_open_map(&test->requests, "field", 2048);
    append_command(&test->requests, "read field");
    append_scene_requests(&test->requests);
    client_flush_requests(&test->client, &test->requests);
    shutdown(test->client.socket, SHUT_WR);
    assert_int_equal(client_receive(&test->client)->map->width, 2048);
    assert_int_equal(client_receive(&test->client)->region->cells.len, 2048 * 2048);
    assert_scene_replies(&test->client);
    assert_null(client_try_receive(&test->client));
}

static void a_thousand_resets_leak_nothing(void **state)
{
    enum { RESET_COUNT = 1000 };
    fixture *test = start_server(state, "--loop-work-us 1");
    test_client *client = &test->client;
    assert_command(client, "OK", "scene copy room");
    append_command(&test->requests, "path copy 0 0 8 0");
    append_command(&test->requests, "tick copy 50");
    append_barrier_checks(&test->requests, "copy", 200);
    for (size_t i = 0; i < RESET_COUNT; i++) {
        test_client *sender = connect_other(test);
        client_write(sender, test->requests.bytes, 1 + i * 37 % test->requests.size);
        client_reset(sender);
    }
    wait_for_counter(client, "connections_accepted", RESET_COUNT + 1);
    WAIT_UNTIL(get_stats(client)->connections == 1);
    assert_command(client, "FOUND", "path copy 0 0 8 0");
}

static void an_invalid_frame_does_not_affect_the_next(void **state)
{
    fixture *test = start_server(state, "");
    append_frame(&test->requests, "\xff\xff\xff", 3);
    append_frame(&test->requests, "", 0);
    append_frame(&test->requests, "\x08\x07\xfa\x07\x00", 5); // Id 7, and an unknown body.
    append_scene_requests(&test->requests);
    assert_error(send_requests(test, &test->client), STATUS(MALFORMED), "");
    assert_error(client_receive(&test->client), STATUS(UNKNOWN_REQUEST), "");
    assert_error(client_receive(&test->client), STATUS(UNKNOWN_REQUEST), "");
    assert_int_equal(test->client.last->id, 7);
    assert_scene_replies(&test->client);
}

static void assert_over_decode_ratio(fixture *test, const uint8_t *message, size_t size)
{
    append_frame(&test->requests, message, size);
    assert_error(send_requests(test, &test->client), STATUS(OVER_LIMIT), "max_decode_ratio");
    assert_command(&test->client, "CLEAR", "barrier room 0 0 1 1");
}

static void messages_that_amplify_memory_are_rejected(void **state)
{
    enum { SIZE = 1 << 20 };
    static uint8_t message[SIZE];
    fixture *test = start_server(state, "");
    // A Hello that holds a mebibyte of unknown fields.
    for (size_t i = 0; i < SIZE; i += 2)
        memcpy(message + i, (uint8_t[]){0x78, 0}, 2);
    memcpy(message, (uint8_t[]){0x92, 0x01, 0xfa, 0xff, 0xbf, 0x00}, 6);
    assert_over_decode_ratio(test, message, SIZE);

    // A FindPaths whose options are repeated, which protobuf-c would merge in quadratic memory.
    for (size_t i = 4; i + 8 <= SIZE; i += 8)
        memcpy(message + i, (uint8_t[]){0x12, 6, 0x4a, 4, 1, 0, 0, 0}, 8);
    memcpy(message, (uint8_t[]){0x2a, 0xf8, 0xff, 0x3f}, 4);
    append_frame(&test->requests, message, SIZE - 4);
    assert_error(send_requests(test, &test->client), STATUS(MALFORMED), "");
    assert_int_equal(get_counter(&test->client, "refusals.max_decode_ratio"), 1);
}

static void a_message_field_that_occurs_twice_is_rejected_at_any_depth(void **state)
{
    static const struct {
        const char *field, *message;
        size_t size;
    } cases[] = {
        // check_barriers {mover {size: 3} mover {flies: true}}
        {"\"mover\"", "\x12\x04room\x22\x08\x12\x02\x08\x03\x12\x02\x10\x01", 16},
        // find_paths {options {mover {size: 3} mover {flies: true}}}
        {"\"mover\"", "\x12\x04room\x2a\x0a\x12\x08\x0a\x02\x08\x03\x0a\x02\x10\x01", 18},
        // check_barriers {} check_barriers {}
        {"\"check_barriers\"", "\x12\x04room\x22\x00\x22\x00", 10},
    };
    fixture *test = start_server(state, "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        append_frame(&test->requests, cases[i].message, cases[i].size);
        assert_error(send_requests(test, &test->client), STATUS(MALFORMED), "");
        assert_contains(test->client.last->error->message, cases[i].field);
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(frames_may_be_split_at_any_byte),
        SERVER_TEST(replies_keep_their_order_whatever_their_size_and_thread),
        SERVER_TEST(a_client_that_half_closes_gets_every_reply),
        SERVER_TEST(a_thousand_resets_leak_nothing),
        SERVER_TEST(an_invalid_frame_does_not_affect_the_next),
        SERVER_TEST(messages_that_amplify_memory_are_rejected),
        SERVER_TEST(a_message_field_that_occurs_twice_is_rejected_at_any_depth),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
