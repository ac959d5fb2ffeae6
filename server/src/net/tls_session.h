/// The server's side of one TLS connection on a non-blocking socket. Use it through
/// net/transport.h, which documents the functions.
#pragma once

#include "base/byte_buffer.h"
#include "net/socket_io.h"
#include "net/tls_context.h"

typedef struct tls_session {
    SSL *ssl;
    int socket;
    memory_quota *quota;
    byte_buffer *unsent; ///< Ciphertext that the socket has not accepted yet, or null.
    size_t read_budget;  ///< The ciphertext that the current call may still read.
    ssize_t error;       ///< The IO_* result that ends the input, or 0.
    bool has_received, has_buffered_input, is_established;
} tls_session;

/// Returns null if allocation fails. If `context` has a client authority, a certificate that the
/// client presents must be valid; with `requires_certificate` it must also present one.
[[nodiscard]] tls_session *tls_session_create(tls_context *context, int socket, memory_quota *quota,
                                              bool requires_certificate);

/// Does not close the socket. Accepts null.
void tls_session_destroy(tls_session *self);

[[nodiscard]] ssize_t tls_session_receive(tls_session *self, uint8_t *bytes, size_t capacity);

[[nodiscard]] ssize_t tls_session_send(tls_session *self, const struct iovec *parts, size_t count);

/// Sends a close_notify alert, if the socket accepts it at once.
void tls_session_end_output(tls_session *self);

bool tls_session_has_client_certificate(const tls_session *self);
