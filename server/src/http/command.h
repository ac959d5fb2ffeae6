/// Runs one text command, in the syntax of the command line.
///
/// It is sent over a socket pair, as an ordinary client, so that it has the same authentication,
/// limits and handlers as a request over TCP.
#pragma once

#include "net/server.h"

#include <jansson.h>

/// Counts a rejection by `limit`, and returns the error reply.
json_t *command_reject(server *target, const char *status, setting limit, const char *message);

/// Tokenizes `line` in place, and waits for the reply unless `client_socket` closes. Returns null
/// if allocation fails.
json_t *command_run(server *target, char *line, size_t size, const char *token, int client_socket);
