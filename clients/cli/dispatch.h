/// Routes commands, from the arguments or from standard input, to a tool or to the server.
#pragma once

#include "session.h"

/// Starts one command. Its reply may be printed only by the next `session_drain`.
void dispatch_tokens(cli_session *session, gw_tokens tokens);

/// Runs a command for each line of standard input. Lines that arrive together are pipelined, and
/// all are answered before the next read, so a program can interact through a pair of pipes.
void dispatch_input(cli_session *session);
