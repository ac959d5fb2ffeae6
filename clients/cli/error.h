/// The error of a tool: a status and a message, as in a reply.
#pragma once

#include <gridwalk/client.h>
#include <gridwalk/syntax.h>

typedef struct cli_error {
    const char *status;
    gw_parse_error detail;
} cli_error;

/// Sets the status and the message of `error`, and evaluates to false.
#define SET_ERROR(error, status_name, ...)                                                         \
    ((error)->status = (status_name), gw_set_parse_error(&(error)->detail, __VA_ARGS__))

#define NO_SERVER "NO_SERVER"

// These return false too.

bool set_memory_error(cli_error *error);

/// For a client that has lost its connection, or never had one.
bool set_client_error(cli_error *error, const gw_client *client);

bool set_malformed_error(cli_error *error);

/// Returns the `response` that `client` received if its body is `expected`. Otherwise sets `error`
/// and returns null.
const Gridwalk__V1__Response *expect_body(const gw_client *client,
                                          const Gridwalk__V1__Response *response,
                                          Gridwalk__V1__Response__BodyCase expected,
                                          cli_error *error);
