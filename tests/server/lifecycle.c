/// Start-up, reloads, shutdown and the log.
#include "net/listener.h"
#include "support/fixture.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void the_bundled_maps_are_served_by_default(void **state)
{
    fixture *test = *state;
    process_start(&test->server, "");
    assert_contains(send_command(connect_other(test), "maps"), "dungeon");
}

static void a_bad_setting_stops_the_start_and_is_named(void **state)
{
    assert_start_fails(*state, "--max-scenes 10x", "--max-scenes", 2);
    assert_start_fails(*state, "--threads 0", "--threads", 2);
    assert_start_fails(*state, "GRIDWALK_MAX_MEMORY=-1", "GRIDWALK_MAX_MEMORY", 2);
    assert_start_fails(*state, "--max-frame-bytes 99999999999G", "--max-frame-bytes", 2);
    assert_start_fails(*state, "--log-format xml", "text or json", 2);
    assert_start_fails(*state, "--max-monsters 1", "--help", 2);
    assert_start_fails(*state, "--listen 127.0.0.1:70000", "HOST:PORT", 1);
    assert_start_fails(*state, "--max-memory 64K", "max_memory", 1);
}

static void a_bad_map_stops_the_start_with_its_file_and_line(void **state)
{
    assert_start_fails(*state, fixture_write_file(*state, "torn.txt", "111\n11\n111\n"),
                       "torn.txt:2", 1);
    assert_start_fails(*state, ROOM_MAP " " ROOM_MAP ".absent", "absent", 1);
}

static void a_port_in_use_stops_the_start(void **state)
{
    char arguments[64];
    snprintf(arguments, sizeof arguments, "--listen 127.0.0.1:%d",
             start_server(state, "")->server.port);
    fixture second = {};
    assert_start_fails(&second, arguments, "in use", 1);
}

static void sighup_replaces_valid_maps_and_leaves_scenes(void **state)
{
    fixture *test = *state;
    fixture_write_file(test, "yard.txt", "111\n111\n");
    test_client *client = &start_server(state, test->directory)->client;
    assert_command(client, "OK", "scene copy yard");
    fixture_write_file(test, "yard.txt", "101\n111\n");
    reload_server(test, "complete");
    assert_command(client, "BLOCKED", "barrier yard 0 0 2 0");
    assert_command(client, "CLEAR", "barrier copy 0 0 2 0");

    fixture_write_file(test, "yard.txt", "111\n11\n111\n");
    fixture_write_file(test, "shed.txt", "11\n11\n");
    fixture_write_file(test, "copy.txt", "000\n001\n");
    reload_server(test, "partial");
    assert_command(client, "BLOCKED", "barrier yard 0 0 2 0");
    assert_command(client, "CLEAR", "barrier shed 0 0 1 1");
    assert_command(client, "CLEAR", "barrier copy 0 0 2 0");
}

static void start_draining(fixture *test)
{
    assert_command(&test->client, "OK", "scene copy room epoch=1");
    assert_false(test->client.last->draining);
    kill(test->server.id, SIGTERM);
    assert_true(process_wait_for_log(&test->server, "draining"));
}

static void sigterm_drains_until_the_clients_disconnect(void **state)
{
    fixture *test = start_server(state, "--grace-ms 600000");
    start_draining(test);
    assert_command(&test->client, "OK", "tick copy 50");
    assert_true(test->client.last->draining);
    assert_command(&test->client, "DRAINING", "scene second room");
    assert_command(&test->client, "OK", "scene copy room epoch=1");
    send_command(connect_other(test), "health");
    assert_false(test->other.last->health->ready);
    client_close(&test->client);
    client_close(&test->other);
    assert_int_equal(process_wait(&test->server), 0);
}

static void the_end_of_the_grace_time_cancels_running_requests(void **state)
{
    fixture *test = start_endless_server(state, "--grace-ms 100");
    begin_endless_request(test, connect_other(test), ENDLESS_QUERY, "slow");
    start_draining(test);
    assert_int_equal(process_wait(&test->server), 0);
    assert_null(client_try_receive(&test->other));
}

static void a_second_signal_exits_immediately(void **state)
{
    fixture *test = start_server(state, "--grace-ms 600000");
    start_draining(test);
    kill(test->server.id, SIGINT);
    assert_int_equal(process_wait(&test->server), 128 + SIGINT);
}

static void a_restart_has_another_boot_id(void **state)
{
    fixture *test = start_server(state, "");
    assert_command(&test->client, "OK", "hello");
    process_stop(&test->server);
    char arguments[512];
    snprintf(arguments, sizeof arguments, "--listen 127.0.0.1:%d %s", test->server.port, ROOM_MAP);
    process_start(&test->server, arguments);
    assert_command(connect_other(test), "OK", "hello");
    assert_true(test->other.last->welcome->boot_id != test->client.last->welcome->boot_id);
}

#define INJECTING_SCENE "scene 'a\" level=error' room idle_ms=1"

static void a_name_cannot_forge_a_field_of_the_text_log(void **state)
{
    fixture *test = start_server(state, "");
    assert_command(&test->client, "OK", INJECTING_SCENE);
    assert_true(
        process_wait_for_log(&test->server, " info scene_expired name=\"a\\\" level=error\" "));
}

static void any_bytes_are_logged_as_one_line_of_text(void **state)
{
    assert_start_fails(*state, "--listen x\u2028\xc2\x9b", "address=\"x\\u2028\\u009B\"", 1);
    assert_start_fails(*state, "--log-format json --listen x\u2028", "\"x\\u2028\"", 1);
    assert_start_fails(*state, "--listen caf\xe9", "address=\"caf?\"", 1);
}

static void the_json_log_has_one_object_a_line(void **state)
{
    fixture *test = start_server(state, "--log-format json");
    assert_command(&test->client, "OK", INJECTING_SCENE);
    assert_true(process_wait_for_log(&test->server, "scene_expired"));
    json_t *event = json_loads(test->server.line, 0, nullptr);
    assert_string_equal(json_string_value(json_object_get(event, "name")), "a\" level=error");
    assert_string_equal(json_string_value(json_object_get(event, "level")), "info");
    json_decref(event);
}

/// Logs more than the pipe and the server's buffers hold, with no reader.
static void overflow_log(fixture *test)
{
    char name[MAX_NAME_BYTES] = {};
    memset(name, '"', sizeof name - 1); // Each quote is escaped, which doubles the line.
    while (get_counter(&test->client, "dropped_log_lines") == 0) {
        assert_true(get_counter(&test->client, "requests.load_map") < 20000);
        for (int i = 0; i < 200; i++)
            append_open_map(&test->requests, name, 1);
        client_flush_requests(&test->client, &test->requests);
        for (int i = 0; i < 200; i++)
            assert_int_equal(client_receive(&test->client)->body_case,
                             GRIDWALK__V1__RESPONSE__BODY_MAP);
    }
}

static void a_full_log_pipe_blocks_neither_connections_nor_signals(void **state)
{
    fixture *test = start_server(state, "--log-level debug");
    overflow_log(test);
    kill(test->server.id, SIGHUP);
    for (int i = 0; i < 3; i++)
        assert_command(connect_other(test), "CLEAR", "barrier room 0 0 1 1");
    kill(test->server.id, SIGTERM);
    siginfo_t exit_info = {};
    alarm(TEST_TIMEOUT_SECONDS);
    assert_int_equal(waitid(P_PID, (id_t)test->server.id, &exit_info, WEXITED | WNOWAIT), 0);
    alarm(0);
    assert_int_equal(process_wait(&test->server), 0);
}

static bool is_listening(const struct sockaddr_in *address)
{
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        abort();
    bool is_connected = connect(probe, (const struct sockaddr *)address, sizeof *address) == 0;
    close(probe);
    return is_connected;
}

static void closed_standard_descriptors_do_not_affect_serving_or_shutdown(void **state)
{
    // With no log to give the port, the test reserves one. SO_REUSEADDR lets the server bind it
    // too.
    listener reserved;
    struct sockaddr_in address = {};
    assert_true(listener_bind(&reserved, "127.0.0.1:0", nullptr));
    getsockname(reserved.socket, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    fixture *test = *state;
    char arguments[512];
    snprintf(arguments, sizeof arguments, "--log-level debug --listen %s %s", reserved.address,
             ROOM_MAP);
    test->server.closes_standard_descriptors = true;
    process_launch(&test->server, arguments);
    WAIT_UNTIL(is_listening(&address));
    listener_close(&reserved);
    test->server.port = ntohs(address.sin_port);
    assert_command(connect_other(test), "CLEAR", "barrier room 0 0 1 1");
    process_stop(&test->server);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(the_bundled_maps_are_served_by_default),
        SERVER_TEST(a_bad_setting_stops_the_start_and_is_named),
        SERVER_TEST(a_bad_map_stops_the_start_with_its_file_and_line),
        SERVER_TEST(a_port_in_use_stops_the_start),
        SERVER_TEST(sighup_replaces_valid_maps_and_leaves_scenes),
        SERVER_TEST(sigterm_drains_until_the_clients_disconnect),
        SERVER_TEST(the_end_of_the_grace_time_cancels_running_requests),
        SERVER_TEST(a_second_signal_exits_immediately),
        SERVER_TEST(a_restart_has_another_boot_id),
        SERVER_TEST(a_name_cannot_forge_a_field_of_the_text_log),
        SERVER_TEST(any_bytes_are_logged_as_one_line_of_text),
        SERVER_TEST(the_json_log_has_one_object_a_line),
        SERVER_TEST(a_full_log_pipe_blocks_neither_connections_nor_signals),
        SERVER_TEST(closed_standard_descriptors_do_not_affect_serving_or_shutdown),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
