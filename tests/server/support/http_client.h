/// A minimal HTTP client.
#pragma once

#include "test_client.h"

#define HOST "Host: 127.0.0.1:7471\r\n"

/// Sends one request, such as "GET /", on `client` and closes it. Returns the whole response, which
/// is valid until the next call, and empty if the server closed the connection.
const char *http_exchange(test_client *client, const char *target, const char *headers,
                          const char *body);
