/// Terminates TLS for the HTTP port.
///
/// libmicrohttpd's own TLS is GnuTLS, which would be a second implementation to configure, reload
/// and audit. Instead, a thread for each connection relays between net/transport.h and a socket
/// pair, whose other end libmicrohttpd serves. No plaintext port exists.
#pragma once

#include "http/connection_limiter.h"
#include "net/listener.h"
#include "net/tls_context.h"

/// Seconds after which an HTTP connection with no traffic is closed.
constexpr unsigned HTTP_IDLE_SECONDS = 15;

typedef struct tls_proxy {
    /// Takes ownership of `socket`, the plaintext end of a connection whose handshake is complete.
    void (*on_connection)(struct tls_proxy *self, int socket, bool has_client_certificate);
    tls_context *tls;
    connection_limiter *limiter;
    listener port;

    // Private.
    int stop_fd; ///< An eventfd that stays readable once the proxy is stopping.
    pthread_t acceptor;
    pthread_mutex_t mutex;
    pthread_cond_t relay_ended;
    size_t relay_count;
} tls_proxy;

/// Starts accepting on `self->port`. The public members must be set. Returns false if descriptors
/// or threads run out, which leaves nothing to stop.
[[nodiscard]] bool tls_proxy_start(tls_proxy *self);

/// Closes the port and every connection, and waits for their threads.
void tls_proxy_stop(tls_proxy *self);
