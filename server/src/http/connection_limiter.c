#include "http/connection_limiter.h"

#include <string.h>

static size_t get_capacity(const connection_limiter *self)
{
    return service_get_setting(self->service, SETTING_MAX_HTTP_CONNECTIONS);
}

/// All peers of a port have one address family, so an IPv4 address need only be padded.
static struct in6_addr get_host(const void *address)
{
    struct in6_addr host = {};
    if (((const struct sockaddr *)address)->sa_family == AF_INET6)
        return ((const struct sockaddr_in6 *)address)->sin6_addr;
    memcpy(&host, &((const struct sockaddr_in *)address)->sin_addr, sizeof(struct in_addr));
    return host;
}

bool connection_limiter_init(connection_limiter *self, service *shared)
{
    *self = (connection_limiter){.service = shared, .mutex = PTHREAD_MUTEX_INITIALIZER};
    self->peer_addresses =
        memory_resize(&shared->memory, nullptr, get_capacity(self) * sizeof *self->peer_addresses);
    return self->peer_addresses != nullptr;
}

void connection_limiter_destroy(connection_limiter *self)
{
    memory_free(self->peer_addresses);
}

bool connection_limiter_admit(connection_limiter *self, const struct sockaddr *address)
{
    struct in6_addr host = get_host(address);
    size_t same_host_count = 0;
    pthread_mutex_lock(&self->mutex);
    for (size_t i = 0; i < self->count; i++)
        same_host_count += memcmp(&self->peer_addresses[i], &host, sizeof host) == 0;
    bool is_admitted = self->count < get_capacity(self) && 2 * same_host_count < get_capacity(self);
    pthread_mutex_unlock(&self->mutex);
    if (!is_admitted)
        self->service->shared_counters.rejections[SETTING_MAX_HTTP_CONNECTIONS]++;
    return is_admitted;
}

void connection_limiter_add(connection_limiter *self, const struct sockaddr *address)
{
    pthread_mutex_lock(&self->mutex);
    if (self->count < get_capacity(self))
        self->peer_addresses[self->count++] = get_host(address);
    pthread_mutex_unlock(&self->mutex);
}

void connection_limiter_remove(connection_limiter *self, const struct sockaddr *address)
{
    struct in6_addr host = get_host(address);
    pthread_mutex_lock(&self->mutex);
    size_t i = 0;
    while (i < self->count && memcmp(&self->peer_addresses[i], &host, sizeof host) != 0)
        i++;
    if (i < self->count)
        self->peer_addresses[i] = self->peer_addresses[--self->count];
    pthread_mutex_unlock(&self->mutex);
}
