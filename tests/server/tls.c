/// TLS on both ports.
#include "support/http_client.h"
#include "support/tls_client.h"

#include <gridwalk/status.h>

#include <openssl/ssl.h>
#include <sys/socket.h>

static const tls_options anonymous = {.authority = "main"};
static const tls_options certified = {.authority = "main", .certificate = "main"};

/// Returns the flags for the certificates in "main", followed by `arguments`.
static const char *make_tls_arguments(fixture *test, bool is_mutual, const char *arguments)
{
    static char line[768];
    const char *directory = fixture_get_path(test, "main");
    int length = snprintf(line, sizeof line,
                          "--http 127.0.0.1:0 --tls-server-cert %s/server.pem "
                          "--tls-server-key %s/server-key.pem %s",
                          directory, directory, arguments);
    if (is_mutual)
        snprintf(line + length, sizeof line - (size_t)length, " --tls-client-ca %s/ca.pem",
                 directory);
    return line;
}

static fixture *start_tls_server(void **state, bool is_mutual, const char *arguments)
{
    fixture *test = *state;
    char line[1024];
    create_certificates(test, "main");
    snprintf(line, sizeof line, "%s " ROOM_MAP, make_tls_arguments(test, is_mutual, arguments));
    process_start(&test->server, line);
    assert_contains(test->server.line, is_mutual ? "tls=mutual" : "tls=on");
    assert_true(tls_connect(test, &test->client, test->server.port, certified));
    return test;
}

static bool connect_other_with_tls(fixture *test, tls_options options)
{
    return tls_connect(test, &test->other, test->server.port, options);
}

static const char *send_https(fixture *test, tls_options options, const char *target,
                              const char *body)
{
    assert_true(tls_connect(test, &test->other, test->server.http_port, options));
    return http_exchange(&test->other, target, HOST, body);
}

static void pipelined_frames_of_any_size_cross_record_boundaries(void **state)
{
    // Around the sizes of a record, the loop's buffer, and a long frame's initial capacity.
    static const size_t counts[] = {1,    1022, 1023,  1024, 0,      8190, 8191,
                                    8192, 2,    70000, 3,    300000, 1};
    fixture *test = start_tls_server(state, false, "");
    for (int version = TLS1_2_VERSION; version <= TLS1_3_VERSION; version++) {
        assert_true(connect_other_with_tls(test, (tls_options){"main", .max_version = version}));
        assert_int_equal(SSL_version(test->other.ssl), version);
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            append_barrier_checks(&test->requests, "room", counts[i]);
        client_flush_requests(&test->other, &test->requests);
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            ProtobufCBinaryData statuses = client_receive(&test->other)->barriers->statuses;
            assert_int_equal(statuses.len, counts[i]);
            for (size_t k = 0; k < statuses.len; k++)
                assert_int_equal(statuses.data[k], GW_CLEAR);
        }
    }
}

static void a_record_may_be_split_at_any_byte(void **state)
{
    fixture *test = start_tls_server(state, false, "--threads 1");
    assert_true(connect_other_with_tls(test, anonymous));
    BIO *ciphertext = BIO_new(BIO_s_mem());
    SSL_set0_wbio(test->other.ssl, ciphertext);
    for (int i = 0; i < 2; i++) {
        append_command(&test->requests, "barrier room 0 0 1 1");
        client_flush_requests(&test->other, &test->requests);
    }
    for (char byte; BIO_read(ciphertext, &byte, 1) == 1;) {
        assert_int_equal(send(test->other.socket, &byte, 1, 0), 1);
        assert_command(&test->client, "OK", "health"); // The one loop has then read the byte.
    }
    for (int i = 0; i < 2; i++)
        assert_int_equal(client_receive(&test->other)->barriers->statuses.data[0], GW_CLEAR);
}

static void a_slow_reader_that_half_closes_gets_every_reply(void **state)
{
    constexpr int READ_COUNT = 60;
    fixture *test = start_tls_server(state, false, "--max-output-bytes 64K --half-close-ms 60000");
    append_open_map(&test->requests, "field", 512);
    send_requests(test, &test->client);
    assert_true(connect_other_with_tls(test, anonymous));
    for (int i = 0; i < READ_COUNT; i++)
        append_command(&test->requests, "read field");
    client_flush_requests(&test->other, &test->requests);
    SSL_shutdown(test->other.ssl);
    shutdown(test->other.socket, SHUT_WR);
    wait_for_counter(&test->client, "refusals.max_output_bytes", 1);
    for (int i = 0; i < READ_COUNT; i++)
        assert_int_equal(client_receive(&test->other)->region->cells.len, 512 * 512);
    assert_null(client_try_receive(&test->other));
    assert_true(SSL_get_shutdown(test->other.ssl) & SSL_RECEIVED_SHUTDOWN);
}

static void a_plaintext_client_gets_an_error_and_no_service(void **state)
{
    fixture *test = start_tls_server(state, false, "");
    append_command(&test->requests, "unload room");
    assert_error(send_requests(test, connect_other(test)), STATUS(UNAUTHENTICATED), "");
    assert_contains(test->other.last->error->message, "requires TLS");
    append_command(&test->requests, "unload room");
    client_flush_requests(&test->other, &test->requests);
    assert_null(client_try_receive(&test->other));
    client_close(&test->other);
    wait_for_counter(&test->client, "connections_closed.tls", 1);

    client_connect(&test->other, test->server.http_port);
    assert_contains(http_exchange(&test->other, "POST /command", HOST, "unload room"),
                    "requires TLS");
    assert_command(&test->client, "CLEAR", "barrier room 0 0 1 1");
}

static void old_versions_and_corrupt_records_close_the_connection(void **state)
{
    fixture *test = start_tls_server(state, false, "");
    assert_false(
        connect_other_with_tls(test, (tls_options){"main", .max_version = TLS1_1_VERSION}));
    assert_true(connect_other_with_tls(test, anonymous));
    uint8_t record[37] = {SSL3_RT_APPLICATION_DATA, 3, 3, 0, 32};
    assert_int_equal(send(test->other.socket, record, sizeof record, 0), sizeof record);
    assert_null(client_try_receive(&test->other));
    wait_for_counter(&test->client, "connections_closed.tls", 2);
}

static void an_unfinished_handshake_times_out_on_both_ports(void **state)
{
    fixture *test = start_tls_server(state, false, "--tls-timeout-ms 1000");
    test_client http_client;
    client_connect(&http_client, test->server.http_port);
    client_write(connect_other(test), "\x16\x03\x01", 3);
    assert_null(client_try_receive(&test->other));
    assert_null(client_try_receive(&http_client));
    client_close(&http_client);
    assert_int_equal(get_counter(&test->client, "refusals.tls_timeout_ms"), 2);
}

static void a_connection_over_the_limit_gets_its_error_after_the_handshake(void **state)
{
    fixture *test = start_tls_server(state, false, "--max-connections 1");
    assert_true(connect_other_with_tls(test, anonymous));
    assert_error(client_receive(&test->other), STATUS(OVER_LIMIT), "max_connections");
    assert_null(client_try_receive(&test->other));
}

static void only_a_certificate_from_the_client_authority_is_served(void **state)
{
    fixture *test = start_tls_server(state, true, "");
    create_certificates(test, "foreign");
    const tls_options rejected[] = {anonymous, {"main", .certificate = "foreign"}};
    for (size_t i = 0; i < COUNT_OF(rejected); i++) {
        // In TLS 1.3 the client learns the result only when it reads.
        assert_true(connect_other_with_tls(test, rejected[i]));
        assert_null(client_try_receive(&test->other));
        tls_options older = rejected[i];
        older.max_version = TLS1_2_VERSION;
        assert_false(connect_other_with_tls(test, older));
    }
    wait_for_counter(&test->client, "connections_closed.tls", 4);

    assert_contains(send_https(test, anonymous, "GET /readyz", ""), "200 OK");
    assert_contains(send_https(test, anonymous, "POST /command", "unload room"), " 401 ");
    assert_false(tls_connect(test, &test->other, test->server.http_port,
                             (tls_options){"main", "foreign", TLS1_2_VERSION}));
    assert_contains(send_https(test, certified, "POST /command", "maps"), "\"room\"");
}

static void https_relays_long_requests_and_responses(void **state)
{
    static char body[60000];
    fixture *test = start_tls_server(state, false, "");
    append_open_map(&test->requests, "field", 1000);
    send_requests(test, &test->client);
    snprintf(body, sizeof body, "%*s", (int)sizeof body - 1, "read field");
    assert_contains(send_https(test, anonymous, "POST /command", body),
                    send_command(&test->client, "read field"));
    assert_true(strlen(test->client.last_json) > 1000 * 1000);
    // An idle connection does not delay the shutdown.
    assert_true(tls_connect(test, &test->other, test->server.http_port, anonymous));
}

static void https_connections_are_limited(void **state)
{
    fixture *test = start_tls_server(state, false, "--max-http-connections 2");
    test_client first = {};
    assert_true(tls_connect(test, &first, test->server.http_port, anonymous));
    assert_false(tls_connect(test, &test->other, test->server.http_port, anonymous));
    assert_int_equal(get_counter(&test->client, "refusals.max_http_connections"), 1);
    client_close(&first);
    WAIT_UNTIL(tls_connect(test, &test->other, test->server.http_port, anonymous));
}

static void sighup_replaces_the_certificates_unless_they_are_invalid(void **state)
{
    fixture *test = start_tls_server(state, true, "");
    char old_directory[256];
    snprintf(old_directory, sizeof old_directory, "%s", fixture_get_path(test, "old"));
    assert_int_equal(rename(fixture_get_path(test, "main"), old_directory), 0);
    create_certificates(test, "main");
    assert_false(connect_other_with_tls(test, certified));
    reload_server(test, "complete");
    assert_command(&test->client, "OK", "health");
    assert_false(connect_other_with_tls(test, (tls_options){"main", "old", TLS1_2_VERSION}));
    assert_contains(send_https(test, certified, "POST /command", "maps"), "200 OK");

    fixture_write_file(test, "main/server-key.pem", "truncated");
    reload_server(test, "partial");
    assert_true(connect_other_with_tls(test, certified));
    assert_command(&test->other, "OK", "health");
}

static void an_invalid_file_stops_the_start_and_is_named(void **state)
{
    fixture *test = *state;
    char flag[256];
    create_certificates(test, "main");
    assert_start_fails(test, "--tls-server-cert server.pem", "--tls-server-key", 2);
    assert_start_fails(test, "--tls-client-ca ca.pem", "--tls-server-cert", 2);
    assert_start_fails(test, make_tls_arguments(test, false, "--tls-server-cert absent.pem"),
                       "path=absent.pem cause=\"cannot load a PEM certificate chain: No such file",
                       1);
    snprintf(flag, sizeof flag, "--tls-server-key %s", fixture_get_path(test, "main/ca-key.pem"));
    assert_start_fails(test, make_tls_arguments(test, false, flag), "mismatch", 1);
    assert_start_fails(test, make_tls_arguments(test, false, "--tls-client-ca " ROOM_MAP),
                       "certificate authority", 1);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(pipelined_frames_of_any_size_cross_record_boundaries),
        SERVER_TEST(a_record_may_be_split_at_any_byte),
        SERVER_TEST(a_slow_reader_that_half_closes_gets_every_reply),
        SERVER_TEST(a_plaintext_client_gets_an_error_and_no_service),
        SERVER_TEST(old_versions_and_corrupt_records_close_the_connection),
        SERVER_TEST(an_unfinished_handshake_times_out_on_both_ports),
        SERVER_TEST(a_connection_over_the_limit_gets_its_error_after_the_handshake),
        SERVER_TEST(only_a_certificate_from_the_client_authority_is_served),
        SERVER_TEST(https_relays_long_requests_and_responses),
        SERVER_TEST(https_connections_are_limited),
        SERVER_TEST(sighup_replaces_the_certificates_unless_they_are_invalid),
        SERVER_TEST(an_invalid_file_stops_the_start_and_is_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
