/// Limits the HTTP port to `max_http_connections`, and one address to half of that.
///
/// libmicrohttpd has such limits too, but does not count the connections that it rejects.
#pragma once

#include "request/service.h"

#include <netinet/in.h>

typedef struct connection_limiter {
    service *service;
    pthread_mutex_t mutex;
    struct in6_addr *peer_addresses; ///< The address of each open connection.
    size_t count;
} connection_limiter;

/// Returns false if allocation fails.
[[nodiscard]] bool connection_limiter_init(connection_limiter *self, service *shared);

/// Accepts a zeroed limiter.
void connection_limiter_destroy(connection_limiter *self);

/// Returns true if a connection from `address` is within the limits, or else counts a rejection.
[[nodiscard]] bool connection_limiter_admit(connection_limiter *self,
                                            const struct sockaddr *address);

/// Call for an admitted connection, before the next is checked.
void connection_limiter_add(connection_limiter *self, const struct sockaddr *address);

void connection_limiter_remove(connection_limiter *self, const struct sockaddr *address);
