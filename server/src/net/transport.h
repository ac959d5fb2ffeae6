/// A byte stream to a client, with or without TLS. No function blocks. Results are as in
/// net/socket_io.h.
#pragma once

#include "net/tls_session.h"

typedef struct transport {
    int socket;
    tls_session *tls; ///< Null for plaintext.
} transport;

/// Reads up to `capacity` bytes, which must not be 0. This also performs the TLS handshake.
[[nodiscard]] ssize_t transport_receive(transport *self, uint8_t *bytes, size_t capacity);

/// Returns how many bytes of `parts` it has taken. With a `count` of 0 it only sends what is
/// buffered.
[[nodiscard]] ssize_t transport_send(transport *self, const struct iovec *parts, size_t count);

/// Half-closes the stream. Call once nothing is buffered.
void transport_end_output(transport *self);

/// After IO_NOT_TLS, continues in plaintext so that the client can be sent an error.
void transport_disable_tls(transport *self);

void transport_close(transport *self);

/// Returns false during the TLS handshake, when `transport_send` takes nothing.
static inline bool transport_is_established(const transport *self)
{
    return !self->tls || self->tls->is_established;
}

/// Returns true if `transport_receive` must be called again although the socket is not readable.
static inline bool transport_has_buffered_input(const transport *self)
{
    return self->tls && self->tls->has_buffered_input;
}

/// Returns true if `transport_send` must be called again when the socket is writable.
static inline bool transport_has_buffered_output(const transport *self)
{
    return self->tls && self->tls->unsent;
}
