/// The C client against a mock server in the test's own process.
#include "../core/support/test.h"

#include <gridwalk/client.h>

#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int listener;
static char address[32];

static int listen_on_loopback(void **state)
{
    struct sockaddr_in socket_address = {.sin_family = AF_INET,
                                         .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof socket_address;
    listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (void *)&socket_address, size) != 0 ||
        listen(listener, 4) != 0 || getsockname(listener, (void *)&socket_address, &size) != 0)
        return -1;
    snprintf(address, sizeof address, "127.0.0.1:%d", ntohs(socket_address.sin_port));
    return 0;
}

/// Connects, and returns the server's socket.
static int connect_pair(gw_client *client)
{
    assert_true(gw_client_connect(client));
    return accept(listener, nullptr, nullptr);
}

static void write_all(int peer, const void *bytes, size_t size)
{
    assert_int_equal(write(peer, bytes, size), size);
}

static void assert_failed_with(const gw_client *client, const char *expected)
{
    assert_false(gw_client_is_connected(client));
    if (!strstr(gw_client_error(client), expected))
        fail_msg("the error is: %s", gw_client_error(client));
}

static const uint8_t response_5[] = {0, 0, 0, 2, 0x08, 5};

static void test_response_is_reassembled_from_single_bytes(void **state)
{
    gw_client *client = gw_client_create(&(gw_client_def){.address = address});
    int peer = connect_pair(client);
    ProtobufCBinaryData message;
    for (size_t i = 0; i < sizeof response_5; i++) {
        assert_false(gw_client_next_message(client, &message));
        write_all(peer, &response_5[i], 1);
        poll(&(struct pollfd){.fd = gw_client_socket(client), .events = POLLIN}, 1, -1);
        assert_true(gw_client_read(client));
    }
    assert_true(gw_client_next_message(client, &message));
    assert_int_equal(gw_client_decode(client, message)->id, 5);
    close(peer);
    gw_client_destroy(client);
}

/// Reads no more until it has written, as a server does under back-pressure.
static void *run_echo_peer(void *socket)
{
    int peer = *(int *)socket;
    char bytes[4096];
    for (ssize_t size = 1; size > 0;) {
        size = read(peer, bytes, sizeof bytes);
        size = size > 0 ? write(peer, bytes, (size_t)size) : 0;
    }
    return nullptr;
}

static void test_pipeline_larger_than_socket_buffers_does_not_deadlock(void **state)
{
    enum { REQUEST_COUNT = 300 };
    static uint8_t padding[100 << 10] = {0xFD, 0x9F, 0x06}; // The length of the rest of it.
    gw_client *client = gw_client_create(&(gw_client_def){.address = address});
    int peer = connect_pair(client);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, nullptr, run_echo_peer, &peer), 0);

    // An id and an unknown field mean the same in a request as in a response.
    Gridwalk__V1__Request request = GRIDWALK__V1__REQUEST__INIT;
    request.base.n_unknown_fields = 1;
    request.base.unknown_fields = &(ProtobufCMessageUnknownField){
        1000, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED, sizeof padding, padding};
    for (request.id = 0; request.id < REQUEST_COUNT; request.id++)
        assert_true(gw_client_send(client, &request));
    for (uint64_t id = 0; id < REQUEST_COUNT; id++) {
        const Gridwalk__V1__Response *response = gw_client_receive(client);
        assert_true(response && response->id == id);
    }
    gw_client_destroy(client);
    pthread_join(thread, nullptr);
    close(peer);
}

static void test_last_response_before_disconnect_is_delivered(void **state)
{
    gw_client *client = gw_client_create(&(gw_client_def){.address = address});
    int peer = connect_pair(client);
    write_all(peer, response_5, sizeof response_5);
    write_all(peer, response_5, 3);
    close(peer);
    assert_int_equal(gw_client_receive(client)->id, 5);
    assert_null(gw_client_receive(client));
    assert_failed_with(client, "closed the connection");

    // The next connection discards the partial frame.
    peer = connect_pair(client);
    write_all(peer, response_5, sizeof response_5);
    assert_int_equal(gw_client_receive(client)->id, 5);
    close(peer);
    gw_client_destroy(client);
}

static void test_silent_server_times_out(void **state)
{
    gw_client *client = gw_client_create(&(gw_client_def){address, .timeout_ms = 20});
    int peer = connect_pair(client);
    assert_null(gw_client_hello(client));
    assert_failed_with(client, "did not answer within 20 ms");
    close(peer);
    gw_client_destroy(client);
}

static void test_http_server_is_detected(void **state)
{
    gw_client *client = gw_client_create(&(gw_client_def){.address = address});
    int peer = connect_pair(client);
    write_all(peer, "HTTP/1.1 400", 12);
    assert_null(gw_client_receive(client));
    assert_failed_with(client, "does not use");
    close(peer);
    gw_client_destroy(client);
}

static void test_invalid_address_is_rejected_before_connecting(void **state)
{
    static const char *const addresses[] = {"",           ":1",   "127.0.0.1:0", "127.0.0.1:65536",
                                            "127.0.0.1:", "[::1", "[::1]1"};
    for (size_t i = 0; i < sizeof addresses / sizeof *addresses; i++) {
        gw_client *client = gw_client_create(&(gw_client_def){.address = addresses[i]});
        assert_false(gw_client_connect(client));
        assert_failed_with(client, "an address must be HOST:PORT");
        gw_client_destroy(client);
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_response_is_reassembled_from_single_bytes),
        cmocka_unit_test(test_pipeline_larger_than_socket_buffers_does_not_deadlock),
        cmocka_unit_test(test_last_response_before_disconnect_is_delivered),
        cmocka_unit_test(test_silent_server_times_out),
        cmocka_unit_test(test_http_server_is_detected),
        cmocka_unit_test(test_invalid_address_is_rejected_before_connecting),
    };
    return cmocka_run_group_tests(tests, listen_on_loopback, nullptr);
}
