#include "http/tls_relay.h"

#include "net/transport.h"

#include <poll.h>
#include <unistd.h>

constexpr size_t RELAY_BUFFER_BYTES = 16 << 10;
constexpr int LINGER_MS = 1000;

static const char plaintext_response[] = "HTTP/1.1 400 Bad Request\r\n"
                                         "Content-Type: text/plain\r\nConnection: close\r\n\r\n"
                                         "this port requires TLS: use https://\n";

/// One direction of the relay. It reads only when its buffer is empty.
typedef struct relay_buffer {
    uint8_t bytes[RELAY_BUFFER_BYTES];
    size_t start, end;
} relay_buffer;

typedef struct relay {
    tls_proxy *proxy;
    transport client, backend;
    relay_buffer request, response;
} relay;

static bool is_empty(const relay_buffer *buffer)
{
    return buffer->start == buffer->end;
}

/// Returns false if the proxy is stopping or `timeout_ms` passes, which may be -1.
static bool wait_for_events(const relay *self, int client_events, int backend_events,
                            int timeout_ms)
{
    // A socket with no events is left out, since a hang-up would be reported regardless.
    struct pollfd sockets[] = {
        {self->proxy->stop_fd, POLLIN, 0},
        {client_events ? self->client.socket : -1, (short)client_events, 0},
        {backend_events ? self->backend.socket : -1, (short)backend_events, 0},
    };
    int count = poll(sockets, COUNT_OF(sockets), timeout_ms);
    return count < 0 ? errno == EINTR : count > 0 && !sockets[0].revents;
}

/// Waits for input from the client until `deadline_ns`.
static bool wait_for_client(const relay *self, uint64_t deadline_ns)
{
    uint64_t now_ns = clock_now_ns();
    int events = POLLIN | (transport_has_buffered_output(&self->client) ? POLLOUT : 0);
    return now_ns < deadline_ns &&
           wait_for_events(self, events, 0, (int)((deadline_ns - now_ns) / NS_PER_MS));
}

/// Returns the result of the read, or 0 if `buffer` still holds bytes.
static ssize_t fill_buffer(relay_buffer *buffer, transport *source)
{
    if (!is_empty(buffer))
        return 0;
    ssize_t received = transport_receive(source, buffer->bytes, sizeof buffer->bytes);
    buffer->start = 0;
    buffer->end = received > 0 ? (size_t)received : 0;
    return received;
}

static bool drain_buffer(relay_buffer *buffer, transport *destination)
{
    struct iovec part = {buffer->bytes + buffer->start, buffer->end - buffer->start};
    ssize_t sent = transport_send(destination, &part, !is_empty(buffer));
    buffer->start += sent > 0 ? (size_t)sent : 0;
    return sent >= 0;
}

/// Closing with unread input would reset the client, which could then lose the response.
static void linger(relay *self)
{
    transport_end_output(&self->client);
    uint64_t deadline_ns = clock_now_ns() + (uint64_t)LINGER_MS * NS_PER_MS;
    while (wait_for_client(self, deadline_ns) &&
           socket_receive(self->client.socket, self->request.bytes, RELAY_BUFFER_BYTES) >= 0) {
    }
}

static bool perform_handshake(relay *self)
{
    service *shared = self->proxy->limiter->service;
    uint64_t deadline_ns =
        clock_now_ns() + service_get_setting(shared, SETTING_TLS_TIMEOUT_MS) * NS_PER_MS;
    ssize_t result = 0;
    while (result >= 0 && !transport_is_established(&self->client)) {
        if (!wait_for_client(self, deadline_ns)) {
            shared->shared_counters.rejections[SETTING_TLS_TIMEOUT_MS]++;
            return false;
        }
        result = fill_buffer(&self->request, &self->client);
    }
    if (result == IO_NOT_TLS &&
        socket_send(self->client.socket, plaintext_response, sizeof plaintext_response - 1) > 0)
        linger(self);
    return result >= 0;
}

static bool connect_backend(relay *self)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, sockets) != 0)
        return false;
    self->backend.socket = sockets[0];
    self->proxy->on_connection(self->proxy, sockets[1],
                               tls_session_has_client_certificate(self->client.tls));
    return true;
}

/// Moves what it can from the client to the backend. Returns false once that direction has ended.
static bool forward_request(relay *self)
{
    do {
        if (fill_buffer(&self->request, &self->client) < 0 ||
            !drain_buffer(&self->request, &self->backend)) {
            transport_end_output(&self->backend);
            return false;
        }
    } while (is_empty(&self->request) && transport_has_buffered_input(&self->client));
    return true;
}

/// Returns true if the backend closed and all of its output was sent. The backend enforces the idle
/// timeout, except while the client is not reading.
static bool forward_traffic(relay *self)
{
    for (bool has_request = true;;) {
        has_request = has_request && forward_request(self);
        bool has_response = fill_buffer(&self->response, &self->backend) >= 0;
        if (!drain_buffer(&self->response, &self->client))
            return false;
        bool is_sending =
            !is_empty(&self->response) || transport_has_buffered_output(&self->client);
        if (!has_response && !is_sending)
            return true;
        int client_events = is_sending ? POLLOUT : 0, backend_events = is_sending ? 0 : POLLIN;
        if (has_request && is_empty(&self->request))
            client_events |= POLLIN;
        else if (has_request)
            backend_events |= POLLOUT;
        if (!wait_for_events(self, client_events, backend_events,
                             is_sending ? (int)HTTP_IDLE_SECONDS * 1000 : -1))
            return false;
    }
}

void tls_relay_run(tls_proxy *proxy, int socket)
{
    // Health probes have no client certificate, so only POST /command requires one.
    tls_session *session =
        tls_session_create(proxy->tls, socket, &proxy->limiter->service->memory, false);
    relay self = {.proxy = proxy, .client = {socket, session}};
    if (session && perform_handshake(&self) && connect_backend(&self)) {
        bool is_complete = forward_traffic(&self);
        transport_close(&self.backend);
        if (is_complete)
            linger(&self);
    }
    transport_close(&self.client);
}
