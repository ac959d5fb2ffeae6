/// One connection of the TLS proxy.
#pragma once

#include "http/tls_proxy.h"

/// Performs the handshake on `socket`, and relays until either side closes or the proxy stops.
/// Closes `socket`.
void tls_relay_run(tls_proxy *proxy, int socket);
