/// A server without its listening sockets: the service, and its event loops.
#pragma once

#include "net/event_loop.h"
#include "net/tls_context.h"

/// Connections beyond `max_connections` that may be open at once in order to be sent an error.
constexpr size_t SERVER_MAX_REJECTED_CONNECTIONS = 32;

typedef struct server {
    service service;
    event_loop *event_loops;
    size_t loop_count;
    atomic_size_t next_loop_index;
} server;

/// Allocates from `source`. Returns false if memory, descriptors or threads run out, which leaves
/// nothing to stop.
[[nodiscard]] bool server_start(server *self, const settings *config, gw_allocator source);

/// Closes every connection and frees everything.
void server_stop(server *self);

/// Takes ownership of a connected non-blocking socket, and serves or rejects it. `tls` is null for
/// plaintext. Thread-safe.
void server_adopt(server *self, int socket, tls_context *tls);
