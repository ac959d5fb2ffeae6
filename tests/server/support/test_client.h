/// A blocking connection to a server, with or without TLS. Any unexpected error fails the test.
#pragma once

#include "request/context.h"

#include <gridwalk/text.h>

#include <openssl/types.h>

typedef Gridwalk__V1__Request request;
typedef Gridwalk__V1__Response response;

/// REQUEST("room", TICK, tick, &tick)
#define REQUEST(subject, MEMBER, member, message)                                                  \
    (&(request){.base = PROTOBUF_C_MESSAGE_INIT(&gridwalk__v1__request__descriptor),               \
                .name = (subject),                                                                 \
                .body_case = GRIDWALK__V1__REQUEST__BODY_##MEMBER,                                 \
                .member = (message)})

typedef struct test_client {
    int socket;
    SSL *ssl;       ///< Null for plaintext.
    response *last; ///< Valid until the next reply, as is `last_json`.
    char *last_json;
} test_client;

/// Frames to send in one write. Empty when zeroed.
typedef struct request_buffer {
    uint8_t *bytes;
    size_t size;
} request_buffer;

/// `message` is any protobuf-c message.
void append_message(request_buffer *self, const void *message);

/// Appends the request for a text command.
void append_command(request_buffer *self, const char *line);

void append_frame(request_buffer *self, const void *message, size_t size);

/// Returns a socket connected to `port` on loopback, with timeouts of TEST_TIMEOUT_SECONDS.
int loopback_connect(int port);

void client_connect(test_client *self, int port);

/// Accepts a closed client.
void client_close(test_client *self);

/// Closes with a TCP reset, as a crash does.
void client_reset(test_client *self);

void client_write(test_client *self, const void *bytes, size_t size);

/// Returns the number of bytes read, which is less than `size` only if the connection has ended.
size_t client_read(const test_client *self, void *bytes, size_t size);

/// Sends `requests`, and empties it.
void client_flush_requests(test_client *self, request_buffer *requests);

/// Returns true if the socket is readable now.
bool client_has_reply(const test_client *self);

/// Returns null if the server has closed the connection.
const response *client_try_receive(test_client *self);

const response *client_receive(test_client *self);

const response *client_call(test_client *self, const request *message);

/// Sends a text command, and returns its reply as JSON.
[[gnu::format(printf, 2, 3)]] const char *send_command(test_client *self, const char *format, ...);

/// Sends a text command, and checks only the reply's status, such as "CLEAR".
#define assert_command(client, status, ...)                                                        \
    assert_contains(send_command(client, __VA_ARGS__), "\"status\":\"" status "\"")

/// `limit` is "" if no limit caused the error.
void assert_error(const response *reply, Gridwalk__V1__Status code, const char *limit);

/// Returns the server's statistics, which are valid until the next reply.
const Gridwalk__V1__Stats *get_stats(test_client *self);

/// Returns one of Stats.counters, such as "refusals.max_scenes". An unknown name fails the test.
uint64_t get_counter(test_client *self, const char *name);

void wait_for_counter(test_client *self, const char *name, uint64_t min_value);
