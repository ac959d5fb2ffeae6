/// One run of the command: its connection, the commands in flight, and the output of replies.
#pragma once

#include "error.h"

#include <gridwalk/text.h>

/// The member of Response.body with that name.
#define RESPONSE_BODY(member) GRIDWALK__V1__RESPONSE__BODY_##member

constexpr size_t MAX_COMMANDS_IN_FLIGHT = 1024;

typedef struct cli_session {
    gw_client_def server;
    bool prints_json;
    bool has_failed_command;

    gw_client *client;
    gw_command *in_flight[MAX_COMMANDS_IN_FLIGHT];
    size_t in_flight_count;
} cli_session;

/// Connects, unless it is connected.
[[nodiscard]] bool session_connect(cli_session *session, cli_error *error);

/// Sends `command` and takes ownership of it. The next `session_drain` prints its reply.
void session_send(cli_session *session, gw_command *command);

/// Prints the replies to all commands in flight.
void session_drain(cli_session *session);

/// Drains, and then prints and releases `reply`. Null stands for a failed allocation.
void session_print_reply(cli_session *session, json_t *reply);

void session_print_error(cli_session *session, const cli_error *error);

/// Returns false where a script may be collecting standard error.
bool session_shows_progress(const cli_session *session);

/// Sends a tool's own request, and waits for a response with the body `expected`.
const Gridwalk__V1__Response *session_call(cli_session *session,
                                           const Gridwalk__V1__Request *request,
                                           Gridwalk__V1__Response__BodyCase expected,
                                           cli_error *error);

/// As `session_call`, for the command `command_name` with one operand, or none if that is null.
const Gridwalk__V1__Response *session_call_command(cli_session *session, const char *command_name,
                                                   const char *operand,
                                                   Gridwalk__V1__Response__BodyCase expected,
                                                   cli_error *error);
