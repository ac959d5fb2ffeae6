#include "http/tls_proxy.h"

#include "base/host.h"
#include "http/tls_relay.h"

#include <errno.h>
#include <openssl/crypto.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

constexpr int ACCEPT_RETRY_MS = 100;

typedef struct accepted_client {
    tls_proxy *proxy;
    int socket;
    struct sockaddr_storage address;
} accepted_client;

static void unregister_client(accepted_client *client)
{
    tls_proxy *self = client->proxy;
    connection_limiter_remove(self->limiter, (struct sockaddr *)&client->address);
    memory_free(client);
    pthread_mutex_lock(&self->mutex);
    self->relay_count--;
    pthread_cond_signal(&self->relay_ended);
    pthread_mutex_unlock(&self->mutex);
}

static void *run_relay_thread(void *argument)
{
    accepted_client *client = argument;
    tls_relay_run(client->proxy, client->socket);
    // The thread is detached, so its exit handlers could race with OpenSSL's at process exit.
    OPENSSL_thread_stop();
    unregister_client(client);
    return nullptr;
}

static bool start_relay(tls_proxy *self, int socket)
{
    accepted_client *client =
        memory_allocate_zeroed(&self->limiter->service->memory, sizeof *client);
    struct sockaddr *address = client ? (struct sockaddr *)&client->address : nullptr;
    if (!client || getpeername(socket, address, &(socklen_t){sizeof client->address}) != 0 ||
        !connection_limiter_admit(self->limiter, address)) {
        memory_free(client);
        return false;
    }
    client->proxy = self;
    client->socket = socket;
    connection_limiter_add(self->limiter, address);
    pthread_mutex_lock(&self->mutex);
    self->relay_count++;
    pthread_mutex_unlock(&self->mutex);
    pthread_t thread;
    if (pthread_create(&thread, nullptr, run_relay_thread, client) != 0) {
        unregister_client(client);
        return false;
    }
    pthread_detach(thread);
    return true;
}

static void *run_acceptor(void *argument)
{
    tls_proxy *self = argument;
    host_configure_thread("https", 0);
    struct pollfd sockets[] = {{self->stop_fd, POLLIN, 0}, {self->port.socket, POLLIN, 0}};
    while (poll(sockets, COUNT_OF(sockets), -1) < 0 || !sockets[0].revents) {
        int socket = listener_accept(&self->port);
        if (socket < 0 && listener_is_exhausted(errno))
            poll(sockets, 1, ACCEPT_RETRY_MS);
        else if (socket >= 0 && !start_relay(self, socket))
            close(socket);
    }
    return nullptr;
}

bool tls_proxy_start(tls_proxy *self)
{
    pthread_mutex_init(&self->mutex, nullptr);
    pthread_cond_init(&self->relay_ended, nullptr);
    self->relay_count = 0;
    self->stop_fd = eventfd(0, EFD_CLOEXEC);
    if (self->stop_fd < 0)
        return false;
    if (pthread_create(&self->acceptor, nullptr, run_acceptor, self) == 0)
        return true;
    close(self->stop_fd);
    return false;
}

void tls_proxy_stop(tls_proxy *self)
{
    eventfd_write(self->stop_fd, 1);
    pthread_join(self->acceptor, nullptr);
    listener_close(&self->port);
    pthread_mutex_lock(&self->mutex);
    while (self->relay_count > 0)
        pthread_cond_wait(&self->relay_ended, &self->mutex);
    pthread_mutex_unlock(&self->mutex);
    close(self->stop_fd);
}
