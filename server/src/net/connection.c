#include "net/connection.h"

#include "base/log.h"
#include "base/work_costs.h"
#include "net/input.h"
#include "net/output.h"
#include "net/timeouts.h"

#include <assert.h>

// Closing

void connection_release(connection *self)
{
    assert(self->ref_count > 0);
    if (--self->ref_count > 0)
        return;
    event_loop *loop = self->loop;
    output_queue_clear(&self->output, connection_get_free_pool(self));
    thread_pool_defer_free(connection_get_free_pool(self), self->input);
    memory_free(self);
    event_loop_remove_connection(loop);
}

static void on_handle_closed(uv_handle_t *handle)
{
    connection_release(handle->data);
}

static void close_transport(connection *self, close_reason reason)
{
    counter_add(&connection_get_counters(self)->closes[reason], 1);
    LOG(LOG_DEBUG, "connection_closed", LOG_TEXT("reason", close_reason_get_name(reason)));
    transport_close(&self->transport);
    self->loop->service->connection_count--;
}

void connection_close(connection *self, close_reason reason)
{
    if (self->state == CONNECTION_CLOSED)
        return;
    if (self->state == CONNECTION_ENDING)
        reason = self->end_reason;
    self->state = CONNECTION_CLOSED;
    self->dispatcher.abandoned = true;
    uv_close((uv_handle_t *)&self->poll, on_handle_closed);
    uv_close((uv_handle_t *)&self->timer, on_handle_closed);
    close_transport(self, reason);
}

void connection_close_for_error(connection *self, ssize_t error)
{
    if (error == IO_OUT_OF_MEMORY)
        connection_close(self, CLOSE_OUT_OF_MEMORY);
    else
        connection_close(self, error == IO_RESET ? CLOSE_RESET : CLOSE_TLS);
}

void connection_end(connection *self, close_reason reason)
{
    if (self->state >= CONNECTION_ENDING)
        return;
    self->state = CONNECTION_ENDING;
    self->end_reason = reason;
}

void connection_reject(connection *self, status_code code, setting limit, const char *cause)
{
    dispatch_rejection(&self->dispatcher, code, limit, cause);
    connection_handle_dispatch(self, true);
    connection_end(self, code == GW_OUT_OF_MEMORY ? CLOSE_OUT_OF_MEMORY : CLOSE_LIMIT);
}

// Turns

static bool is_reading(const connection *self)
{
    return self->state == CONNECTION_READING || self->state == CONNECTION_ENDING;
}

static void schedule_turn(connection *self)
{
    if (self->is_scheduled)
        return;
    self->is_scheduled = true;
    self->ref_count++;
    event_loop_schedule(self->loop, &self->schedule);
}

void connection_yield(connection *self)
{
    self->state = CONNECTION_YIELDING;
    schedule_turn(self);
}

void connection_handle_dispatch(connection *self, bool finished)
{
    if (!finished) {
        self->state = CONNECTION_WAITING;
        self->ref_count++;
        return;
    }
    dispatcher *last = &self->dispatcher;
    if (last->long_reply) {
        output_append(self, last->long_reply);
        last->long_reply = nullptr;
    }
    self->is_authenticated = last->context.authenticated;
    if (last->unanswered)
        connection_end(self, self->loop->service->stopping ? CLOSE_SHUTDOWN : CLOSE_OUT_OF_MEMORY);
    else if (last->result == STATUS(UNAUTHENTICATED))
        connection_end(self, last->context.limit ? CLOSE_LIMIT : CLOSE_UNAUTHENTICATED);
}

static void on_request_returned(task *returned, thread_context *)
{
    connection *self = CONTAINER_OF(returned, connection, dispatcher.returned);
    self->request_returned = true;
    schedule_turn(self);
}

static void resume_request(connection *self)
{
    self->request_returned = false;
    if (!dispatch_resume(&self->dispatcher))
        return;
    assert(self->ref_count > 1); // The turn holds another.
    self->ref_count--;
    self->timeouts.half_close_ms = 0;
    if (self->state == CONNECTION_WAITING)
        self->state = CONNECTION_READING;
    connection_handle_dispatch(self, true);
    input_resume(self);
}

void connection_run_turn(connection *self)
{
    int events = self->ready_events;
    self->ready_events = 0;
    self->is_scheduled = false;
    if (self->request_returned) {
        resume_request(self);
    } else if (self->state == CONNECTION_YIELDING) {
        self->state = CONNECTION_READING;
        input_resume(self);
    } else if (events & UV_READABLE && is_reading(self) && !self->input_ended) {
        input_read(self);
    }
    connection_flush_and_rearm(self, events & UV_WRITABLE);
}

// Polling

static void on_poll(uv_poll_t *poll, int status, int events)
{
    connection *self = poll->data;
    bool will_read = is_reading(self) && events & UV_READABLE;
    if (status < 0 || (events & UV_PRIORITIZED && !will_read)) {
        connection_close(self, CLOSE_RESET);
        return;
    }
    if (events & UV_DISCONNECT)
        self->is_half_closed = true;
    if (events & UV_READABLE && !will_read)
        self->input_pending = true;
    self->ready_events |= events;
    schedule_turn(self);
}

static void update_watched_events(connection *self)
{
    // Changing the events costs system calls, so a pause keeps UV_READABLE until input arrives.
    self->input_pending = self->input_pending && !is_reading(self);
    // No client sends urgent data. Watching for it keeps errors and hang-ups reported.
    int events = UV_PRIORITIZED;
    if (!self->input_ended && !self->input_pending)
        events |= UV_READABLE;
    if (!self->is_half_closed)
        events |= UV_DISCONNECT;
    if (output_can_send(self))
        events |= UV_WRITABLE;
    if (events != self->watched_events)
        uv_poll_start(&self->poll, events, on_poll);
    self->watched_events = events;
}

void connection_flush_and_rearm(connection *self, bool is_writable)
{
    output_flush(self, is_writable);
    if (self->state == CONNECTION_CLOSED)
        return;
    if (is_reading(self) && transport_has_buffered_input(&self->transport)) {
        self->ready_events |= UV_READABLE;
        schedule_turn(self);
    }
    update_watched_events(self);
    timeouts_update(self);
}

// Opening

static void on_arrival(task *arrival, thread_context *thread)
{
    connection *self = CONTAINER_OF(arrival, connection, schedule.task);
    event_loop *loop = self->loop;
    loop->connection_count++;
    counter_add(&connection_get_counters(self)->accepted, 1);
    if (uv_poll_init_socket(&loop->uv, &self->poll, self->transport.socket) != 0) {
        close_transport(self, CLOSE_OUT_OF_MEMORY);
        connection_release(self);
        return;
    }
    uv_timer_init(&loop->uv, &self->timer);
    self->poll.data = self->timer.data = self;
    self->ref_count = 2;
    thread->now_ns = clock_now_ns();
    if (self->is_over_limit)
        connection_reject(self, STATUS(OVER_LIMIT), SETTING_MAX_CONNECTIONS,
                          "the server has too many connections");
    connection_flush_and_rearm(self, false);
}

bool connection_open(event_loop *loop, transport stream, bool is_over_limit)
{
    connection *self = memory_resize(&loop->service->memory, nullptr, sizeof *self);
    if (!self)
        return false;
    *self = (connection){.loop = loop,
                         .transport = stream,
                         .ref_count = 1,
                         .schedule = {{.run = on_arrival}, stream.tls ? TLS_HANDSHAKE_TURN_NS : 0},
                         .is_authenticated = !loop->service->needs_token,
                         .is_over_limit = is_over_limit};
    dispatcher_init(&self->dispatcher, loop->service, &loop->context, on_request_returned);
    loop_task_queue_post(&loop->context.tasks, &self->schedule.task);
    return true;
}
