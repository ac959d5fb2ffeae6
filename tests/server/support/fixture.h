/// The fixture of a socket test: one server and two connections, all closed after the test.
#pragma once

#include "process.h"
#include "samples.h"
#include "testing.h"

/// The map "room": a wall with one gap, at (4, 3), and one low cell.
///
///     ....#....
///     ....#..~.
///     ....#....
///     .........
///     ....#....
#define ROOM_MAP TEST_DIRECTORY "/room.txt"

typedef struct fixture {
    process server;
    test_client client, other;
    request_buffer requests;
    char directory[64]; ///< Temporary; created by `fixture_get_path`.
} fixture;

#define SERVER_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

int fixture_set_up(void **state);
int fixture_tear_down(void **state);

/// Starts the server with ROOM_MAP and `arguments` (see `process_launch`), and connects `client`.
fixture *start_server(void **state, const char *arguments);

/// The same with endless_server, and no default query deadline unless `arguments` sets one.
fixture *start_endless_server(void **state, const char *arguments);

/// Connects or reconnects `other`.
test_client *connect_other(fixture *self);

/// Sends `requests`, and returns the first reply.
const response *send_requests(fixture *self, test_client *client);

/// Returns the path of `name` in the temporary directory, valid until the next call.
const char *fixture_get_path(fixture *self, const char *name);

/// Writes a file in the temporary directory, and returns its path as `fixture_get_path` does.
const char *fixture_write_file(fixture *self, const char *name, const char *content);

/// Creates the scene `name`, sends a request on it that runs until it is cancelled, and waits until
/// that has started. Needs `start_endless_server`.
void begin_endless_request(fixture *self, test_client *client, endless_kind kind, const char *name);

/// Launches the server, and checks that it logs `cause` and exits with `exit_status`.
void assert_start_fails(fixture *self, const char *arguments, const char *cause, int exit_status);

/// Sends SIGHUP, and checks the `result` of the reload.
void reload_server(fixture *self, const char *result);
