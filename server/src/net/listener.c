#include "net/listener.h"

#include "base/log.h"
#include "base/macros.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// Accepted sockets inherit these. The probes find a client whose machine died within 90 seconds.
static const struct {
    int level, name, value;
} socket_options[] = {
    {SOL_SOCKET, SO_REUSEADDR, 1},    {IPPROTO_TCP, TCP_NODELAY, 1},
    {SOL_SOCKET, SO_KEEPALIVE, 1},    {IPPROTO_TCP, TCP_KEEPIDLE, 60},
    {IPPROTO_TCP, TCP_KEEPINTVL, 10}, {IPPROTO_TCP, TCP_KEEPCNT, 3},
};

static bool log_failure(const char *address, const char *cause)
{
    LOG(LOG_ERROR, "cannot_listen", LOG_TEXT("address", address), LOG_TEXT("cause", cause));
    return false;
}

/// getaddrinfo would accept a port above 65535, modulo 65536.
static bool is_port(const char *text)
{
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, nullptr, 10) <= UINT16_MAX;
}

static bool resolve_address(const char *address, struct addrinfo **found)
{
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address || !is_port(colon + 1))
        return log_failure(address,
                           "an address is HOST:PORT, such as 127.0.0.1:7470 or [::1]:7470");
    int brackets = address[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * brackets, address + brackets);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int error = getaddrinfo(host, colon + 1, &hints, found);
    return error == 0 || log_failure(address, gai_strerror(error));
}

/// For a name such as localhost, IPv4 is what every client will try.
static const struct addrinfo *prefer_ipv4(const struct addrinfo *found)
{
    for (const struct addrinfo *each = found; each; each = each->ai_next)
        if (each->ai_family == AF_INET)
            return each;
    return found;
}

static bool is_loopback(const struct addrinfo *resolved)
{
    const void *address = resolved->ai_addr;
    if (resolved->ai_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    uint32_t host = ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr);
    return host >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

static bool store_bound_address(listener *self)
{
    struct sockaddr_storage bound = {};
    socklen_t size = sizeof bound;
    char host[INET6_ADDRSTRLEN + 16], port[8];
    if (getsockname(self->socket, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    snprintf(self->address, sizeof self->address, bound.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s",
             host, port);
    return true;
}

static bool bind_to(listener *self, const struct addrinfo *resolved)
{
    self->socket = socket(resolved->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (self->socket < 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(socket_options); i++)
        setsockopt(self->socket, socket_options[i].level, socket_options[i].name,
                   &socket_options[i].value, sizeof(int));
    return bind(self->socket, resolved->ai_addr, resolved->ai_addrlen) == 0 &&
           store_bound_address(self);
}

bool listener_bind(listener *self, const char *address, const char *remote_error)
{
    struct addrinfo *found = nullptr;
    if (!resolve_address(address, &found))
        return false;
    const struct addrinfo *resolved = prefer_ipv4(found);
    bool bound;
    if (!remote_error || is_loopback(resolved))
        bound = bind_to(self, resolved) || log_failure(address, strerror(errno));
    else
        bound = log_failure(address, remote_error);
    freeaddrinfo(found);
    return bound;
}

bool listener_listen(const listener *self)
{
    return listen(self->socket, SOMAXCONN) == 0 || log_failure(self->address, strerror(errno));
}

int listener_accept(const listener *self)
{
    return accept4(self->socket, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

bool listener_is_exhausted(int error)
{
    return error == EMFILE || error == ENFILE || error == ENOBUFS || error == ENOMEM;
}

void listener_close(listener *self)
{
    if (self->socket >= 0)
        close(self->socket);
    self->socket = -1;
}
