#include "connect.h"

#include <gridwalk/frame.h>

#include <errno.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int gw_poll_socket(int socket, short events, uint32_t timeout_ms)
{
    struct pollfd descriptor = {.fd = socket, .events = events};
    int ready_count = 0;
    do
        ready_count = poll(&descriptor, 1, timeout_ms < INT_MAX ? (int)timeout_ms : INT_MAX);
    while (ready_count < 0 && errno == EINTR);
    return ready_count < 0 ? POLLERR : descriptor.revents;
}

bool gw_parse_address(const char *address, gw_endpoint *endpoint)
{
    bool has_brackets = address[0] == '[';
    const char *host = address + has_brackets;
    size_t length = strcspn(host, has_brackets ? "]" : ":");
    if (length == 0 || length >= NI_MAXHOST || (has_brackets && !host[length]))
        return false;
    snprintf(endpoint->host, NI_MAXHOST, "%.*s", (int)length, host);
    const char *suffix = host + length + has_brackets;
    if (!*suffix)
        suffix = strrchr(GW_DEFAULT_ADDRESS, ':');
    endpoint->port = suffix + 1;
    // getaddrinfo would reduce a port above 65535 modulo 65536.
    char *end = nullptr;
    long port = strtol(endpoint->port, &end, 10);
    return *suffix == ':' && !*end && port >= 1 && port <= UINT16_MAX;
}

/// Returns 0, or an errno value.
static int connect_with_timeout(int fd, const struct addrinfo *peer, uint32_t timeout_ms)
{
    if (connect(fd, peer->ai_addr, peer->ai_addrlen) != 0 && errno != EINPROGRESS)
        return errno;
    if (!gw_poll_socket(fd, POLLOUT, timeout_ms))
        return ETIMEDOUT;
    int error = 0;
    socklen_t size = sizeof error;
    return getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &size) == 0 ? error : errno;
}

static int connect_peer(const struct addrinfo *peer, uint32_t timeout_ms, const char **cause)
{
    int fd = socket(peer->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        *cause = strerror(errno);
        return -1;
    }
    int error = connect_with_timeout(fd, peer, timeout_ms);
    if (error) {
        *cause = strerror(error);
        close(fd);
        return -1;
    }
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return fd;
}

int gw_connect_socket(const gw_endpoint *endpoint, uint32_t timeout_ms, const char **cause)
{
    struct addrinfo *peers = nullptr;
    int error = getaddrinfo(endpoint->host, endpoint->port,
                            &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &peers);
    if (error) {
        *cause = gai_strerror(error);
        return -1;
    }
    int fd = -1;
    for (const struct addrinfo *peer = peers; peer && fd < 0; peer = peer->ai_next)
        fd = connect_peer(peer, timeout_ms, cause);
    freeaddrinfo(peers);
    return fd;
}
