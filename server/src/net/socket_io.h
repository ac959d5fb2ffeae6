/// Reads and writes on a non-blocking socket, with the results that every transport gives.
#pragma once

#include <errno.h>
#include <sys/socket.h>

/// A read or write returns a byte count, 0 if it would block, or one of these.
enum {
    IO_END_OF_INPUT = -1,
    IO_RESET = -2,
    IO_TLS_FAILED = -3,
    IO_NOT_TLS = -4, ///< The client's first byte does not begin a TLS handshake.
    IO_OUT_OF_MEMORY = -5,
};

static inline ssize_t socket_convert_result(ssize_t result)
{
    if (result >= 0)
        return result;
    return errno == EAGAIN || errno == EINTR ? 0 : IO_RESET;
}

[[nodiscard]] static inline ssize_t socket_receive(int socket, void *bytes, size_t capacity)
{
    ssize_t received = recv(socket, bytes, capacity, 0);
    return received == 0 ? IO_END_OF_INPUT : socket_convert_result(received);
}

[[nodiscard]] static inline ssize_t socket_send(int socket, const void *bytes, size_t size)
{
    return socket_convert_result(send(socket, bytes, size, MSG_NOSIGNAL));
}
