/// The HTTP port: probes, metrics, the viewer's files, and text commands.
#pragma once

#include "http/tls_proxy.h"
#include "net/server.h"

typedef struct http {
    server *server;
    struct MHD_Daemon *daemon;
    atomic_bool maps_loaded; ///< Until then the server is alive but not ready.
    connection_limiter limiter;
    tls_proxy proxy; ///< Running if its `tls` is set.
} http;

/// Serves on its own threads, and takes the socket of `port`, which must be listening. `tls` is
/// null for plaintext. On failure `self` must still be stopped.
[[nodiscard]] bool http_start(http *self, server *target, listener *port, tls_context *tls);

/// Accepts a zeroed `http`.
void http_stop(http *self);
