/// A connection's output: from the loop's reply buffer, through its queue, to the transport.
#pragma once

#include "net/connection.h"

/// Queues `reply` after the replies in the loop's buffer. Takes ownership.
void output_append(connection *self, byte_buffer *reply);

/// Empties the loop's reply buffer and sends what it can. Once an ending connection has sent
/// everything, half-closes or closes it.
void output_flush(connection *self, bool is_writable);

/// Returns true if there is output that waits only for the socket to become writable.
static inline bool output_can_send(const connection *self)
{
    return transport_has_buffered_output(&self->transport) ||
           (self->output.first && transport_is_established(&self->transport));
}

/// Returns true if unread replies exceed `max_output_bytes`, so that no request may start.
static inline bool output_is_over_limit(const connection *self)
{
    return self->output.held_bytes > connection_get_limit(self, SETTING_MAX_OUTPUT_BYTES);
}
