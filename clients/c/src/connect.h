/// Opens TCP connections, and polls them.
#pragma once

#include <netdb.h>
#include <stdint.h>

typedef struct gw_endpoint {
    char host[NI_MAXHOST];
    const char *port; ///< Points into the parsed address, or to the default.
} gw_endpoint;

/// Returns false unless `address` is HOST, HOST:PORT, [IPV6] or [IPV6]:PORT.
[[nodiscard]] bool gw_parse_address(const char *address, gw_endpoint *endpoint);

/// Returns a connected non-blocking socket; or -1, with a message in `*cause`.
[[nodiscard]] int gw_connect_socket(const gw_endpoint *endpoint, uint32_t timeout_ms,
                                    const char **cause);

/// Polls one socket, and retries after a signal. Returns the ready events, or 0 on a timeout.
[[nodiscard]] int gw_poll_socket(int socket, short events, uint32_t timeout_ms);
