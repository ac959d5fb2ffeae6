/// The replies that a client's socket has not accepted yet.
#pragma once

#include "net/transport.h"
#include "request/thread_pool.h"

typedef struct output_queue {
    byte_buffer *first, *last;
    size_t held_bytes; ///< Their memory, including overhead.
} output_queue;

/// Takes ownership of `replies`.
void output_queue_append(output_queue *self, byte_buffer *replies);

/// Sends up to MAX_TURN_IO_BYTES, and returns the result of `transport_send`.
[[nodiscard]] ssize_t output_queue_send(output_queue *self, transport *stream,
                                        thread_pool *deferred_free_pool);

void output_queue_clear(output_queue *self, thread_pool *deferred_free_pool);
