/// The measured part of a load test.
#pragma once

#include "connection.h"

/// Drives the open `connections` until the duration ends or SIGINT arrives, and prints the report.
[[nodiscard]] bool run_workers(cli_session *session, const load_options *options,
                               load_connection *connections, cli_error *error);
