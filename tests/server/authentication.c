/// Tokens, and the addresses that need one.
#include "support/fixture.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#define WITH_TOKEN "GRIDWALK_TOKEN=open-sesame --auth-timeout-ms 60000 "

static void append_hello(request_buffer *requests, char *token)
{
    Gridwalk__V1__Hello hello = GRIDWALK__V1__HELLO__INIT;
    hello.token = token;
    append_message(requests, REQUEST(nullptr, HELLO, hello, &hello));
}

static test_client *authenticate(fixture *test, test_client *client)
{
    append_hello(&test->requests, "open-sesame");
    assert_int_equal(send_requests(test, client)->body_case, GRIDWALK__V1__RESPONSE__BODY_WELCOME);
    return client;
}

static void an_address_beyond_loopback_needs_a_token(void **state)
{
    process *server = &((fixture *)*state)->server;
    const char *flags[] = {"--listen 0.0.0.0:0", "--listen [::]:0", "--http 0.0.0.0:0",
                           "--listen 0.0.0.0:0 GRIDWALK_TOKEN= GRIDWALK_NO_AUTH=0"};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        process_launch(server, flags[i]);
        assert_true(process_wait_for_log(server, "needs a token"));
        assert_int_equal(process_wait(server), 1);
    }
}

static void a_token_on_an_encrypted_network_allows_any_address(void **state)
{
    // Other machines can reach this server while it runs, so its token is not one that they know.
    uint64_t secret[2];
    assert_int_equal(getentropy(secret, sizeof secret), 0);
    char token[40], arguments[128];
    snprintf(token, sizeof token, "%" PRIx64 "%" PRIx64, secret[0], secret[1]);
    snprintf(arguments, sizeof arguments,
             "GRIDWALK_TOKEN=%s --auth-timeout-ms 60000 --network-encrypted --listen 0.0.0.0:0",
             token);
    fixture *test = start_server(state, arguments);
    assert_contains(test->server.line, "address=0.0.0.0:");
    assert_contains(test->server.line, "access=token");
    assert_command(connect_other(test), "UNAUTHENTICATED", "maps");
    append_hello(&test->requests, token);
    send_requests(test, &test->client);
    assert_command(&test->client, "CLEAR", "barrier room 0 0 1 1");
}

static void nothing_but_health_is_answered_before_the_token(void **state)
{
    fixture *test = start_server(state, WITH_TOKEN);
    test_client *anonymous = connect_other(test);
    assert_command(anonymous, "OK", "health");
    append_command(&test->requests, "unload room");
    append_command(&test->requests, "health");
    assert_error(send_requests(test, anonymous), STATUS(UNAUTHENTICATED), "");
    assert_null(client_try_receive(anonymous));
    assert_command(authenticate(test, &test->client), "CLEAR", "barrier room 0 0 1 1");
}

static void a_wrong_token_ends_the_connection(void **state)
{
    fixture *test = start_server(state, WITH_TOKEN);
    char *wrong_tokens[] = {"", "open", "open-sesamE", "open-sesame2"};
    for (size_t i = 0; i < sizeof wrong_tokens / sizeof *wrong_tokens; i++) {
        append_hello(&test->requests, wrong_tokens[i]);
        append_hello(&test->requests, "open-sesame");
        assert_error(send_requests(test, connect_other(test)), STATUS(UNAUTHENTICATED), "");
        assert_null(client_try_receive(&test->other));
    }
    assert_int_equal(get_counter(authenticate(test, &test->client), "errors.UNAUTHENTICATED"), 4);
}

static void a_large_request_may_be_pipelined_after_the_token(void **state)
{
    fixture *test = start_server(state, WITH_TOKEN);
    append_hello(&test->requests, "open-sesame");
    append_barrier_checks(&test->requests, "room", 20000);
    send_requests(test, &test->client);
    assert_int_equal(client_receive(&test->client)->barriers->statuses.len, 20000);
}

static void bytes_before_the_token_are_limited(void **state)
{
    fixture *test = start_server(state, WITH_TOKEN "--max-auth-bytes 64");
    test_client *anonymous = connect_other(test);
    for (int i = 0; !strstr(send_command(anonymous, "health"), "error"); i++)
        assert_true(i < 64);
    assert_error(anonymous->last, STATUS(UNAUTHENTICATED), "max_auth_bytes");
    assert_null(client_try_receive(anonymous));
    assert_int_equal(get_counter(authenticate(test, &test->client), "refusals.max_auth_bytes"), 1);
}

static void only_an_unauthenticated_connection_times_out(void **state)
{
    fixture *test = start_server(state, WITH_TOKEN "--auth-timeout-ms 1500");
    authenticate(test, &test->client);
    assert_error(client_receive(connect_other(test)), STATUS(UNAUTHENTICATED), "auth_timeout_ms");
    assert_null(client_try_receive(&test->other));
    assert_int_equal(get_counter(&test->client, "refusals.auth_timeout_ms"), 1);
}

static void a_token_file_may_end_in_a_newline_and_is_never_logged(void **state)
{
    fixture *test = *state;
    char arguments[512];
    snprintf(arguments, sizeof arguments,
             "--log-level debug --auth-timeout-ms 60000 --token-file %s",
             fixture_write_file(test, "token", "open-sesame\r\n"));
    authenticate(test, &start_server(state, arguments)->client);
    append_hello(&test->requests, "not-sesame");
    assert_error(send_requests(test, connect_other(test)), STATUS(UNAUTHENTICATED), "");
    kill(test->server.id, SIGTERM);
    assert_false(process_wait_for_log(&test->server, "sesame"));
    assert_int_equal(process_wait(&test->server), 0);

    fixture_write_file(test, "token", "\n");
    process_launch(&test->server, arguments);
    assert_true(process_wait_for_log(&test->server, "must be one line"));
    assert_int_equal(process_wait(&test->server), 2);
}

static void a_token_beyond_loopback_needs_tls(void **state)
{
    assert_start_fails(*state, WITH_TOKEN "--listen 0.0.0.0:0", "the token needs TLS", 1);
    assert_start_fails(*state, WITH_TOKEN "--http 0.0.0.0:0", "the token needs TLS", 1);
    assert_start_fails(*state, WITH_TOKEN "--no-auth --listen [::]:0", "the token needs TLS", 1);
    assert_start_fails(*state, "--network-encrypted --listen 0.0.0.0:0", "needs a token", 1);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(an_address_beyond_loopback_needs_a_token),
        SERVER_TEST(a_token_on_an_encrypted_network_allows_any_address),
        SERVER_TEST(nothing_but_health_is_answered_before_the_token),
        SERVER_TEST(a_wrong_token_ends_the_connection),
        SERVER_TEST(a_large_request_may_be_pipelined_after_the_token),
        SERVER_TEST(bytes_before_the_token_are_limited),
        SERVER_TEST(only_an_unauthenticated_connection_times_out),
        SERVER_TEST(a_token_file_may_end_in_a_newline_and_is_never_logged),
        SERVER_TEST(a_token_beyond_loopback_needs_tls),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
