#include "net/transport.h"

#include <assert.h>
#include <unistd.h>

ssize_t transport_receive(transport *self, uint8_t *bytes, size_t capacity)
{
    assert(capacity > 0);
    return self->tls ? tls_session_receive(self->tls, bytes, capacity)
                     : socket_receive(self->socket, bytes, capacity);
}

ssize_t transport_send(transport *self, const struct iovec *parts, size_t count)
{
    if (self->tls)
        return tls_session_send(self->tls, parts, count);
    if (count <= 1)
        return count ? socket_send(self->socket, parts->iov_base, parts->iov_len) : 0;
    struct msghdr message = {.msg_iov = (struct iovec *)parts, .msg_iovlen = count};
    return socket_convert_result(sendmsg(self->socket, &message, MSG_NOSIGNAL));
}

void transport_end_output(transport *self)
{
    if (self->tls)
        tls_session_end_output(self->tls);
    shutdown(self->socket, SHUT_WR);
}

void transport_disable_tls(transport *self)
{
    tls_session_destroy(self->tls);
    self->tls = nullptr;
}

void transport_close(transport *self)
{
    transport_disable_tls(self);
    close(self->socket);
}
