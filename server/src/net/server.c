#include "net/server.h"

#include "net/connection.h"

static bool start_event_loops(server *self)
{
    service *shared = &self->service;
    size_t requested_count = service_get_setting(shared, SETTING_THREADS);
    self->event_loops =
        memory_allocate_zeroed(&shared->memory, requested_count * sizeof *self->event_loops);
    while (self->event_loops && self->loop_count < requested_count &&
           event_loop_start(&self->event_loops[self->loop_count], shared,
                            &shared->loops[self->loop_count]))
        self->loop_count++;
    return self->loop_count == requested_count;
}

bool server_start(server *self, const settings *config, gw_allocator source)
{
    self->event_loops = nullptr;
    self->loop_count = 0;
    self->next_loop_index = 0;
    if (service_init(&self->service, config, source) && start_event_loops(self))
        return true;
    server_stop(self);
    return false;
}

void server_stop(server *self)
{
    self->service.stopping = true;
    for (size_t i = 0; i < self->loop_count; i++)
        event_loop_stop(&self->event_loops[i]);
    service_destroy(&self->service);
    for (size_t i = 0; i < self->loop_count; i++)
        event_loop_destroy(&self->event_loops[i]);
    memory_free(self->event_loops);
}

void server_adopt(server *self, int socket, tls_context *tls)
{
    service *shared = &self->service;
    size_t limit = service_get_setting(shared, SETTING_MAX_CONNECTIONS);
    size_t count = ++shared->connection_count;
    event_loop *loop = &self->event_loops[self->next_loop_index++ % self->loop_count];
    bool can_reply = count <= limit + SERVER_MAX_REJECTED_CONNECTIONS;
    transport stream = {socket, nullptr};
    if (can_reply && tls)
        stream.tls = tls_session_create(tls, socket, &shared->memory, true);
    if (can_reply && (!tls || stream.tls) && connection_open(loop, stream, count > limit))
        return;
    setting cause = can_reply ? memory_get_last_rejection() : SETTING_MAX_CONNECTIONS;
    shared->shared_counters.rejections[cause]++;
    transport_close(&stream);
    shared->connection_count--;
}
