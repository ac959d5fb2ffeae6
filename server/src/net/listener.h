/// A listening socket.
#pragma once

#include <netdb.h>

typedef struct listener {
    int socket; ///< -1 if there is none.
    /// As bound, such as "127.0.0.1:7470" or "[::1]:7470".
    char address[INET6_ADDRSTRLEN + 32];
} listener;

/// Binds to HOST:PORT, or logs the cause and returns false. Unless `remote_error` is null, an
/// address beyond loopback fails with that cause. Connections are refused until `listener_listen`.
[[nodiscard]] bool listener_bind(listener *self, const char *address, const char *remote_error);

[[nodiscard]] bool listener_listen(const listener *self);

/// Returns a non-blocking socket with TCP_NODELAY and keep-alive, or -1 with `errno` set.
[[nodiscard]] int listener_accept(const listener *self);

/// Returns true if `listener_accept` failed with `error` for lack of descriptors or memory. The
/// socket then stays readable, so the caller must pause.
bool listener_is_exhausted(int error);

void listener_close(listener *self);
