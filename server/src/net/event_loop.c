#include "net/event_loop.h"

#include "base/host.h"
#include "base/work_costs.h"
#include "net/connection.h"

constexpr uint64_t HEARTBEAT_MS = 1000;

// Scheduling

static void run_next_turn(event_loop *self)
{
    thread_context *thread = &self->context.thread;
    uint64_t max_request_ns = service_get_setting(self->service, SETTING_LOOP_WORK_US) * NS_PER_US;
    uint64_t start_ns = thread->now_ns;
    run_queue_turn turn = run_queue_pop(&self->ready);
    thread->max_work = MIN(turn.time_limit_ns, max_request_ns);
    self->turn_end_ns = start_ns + MIN(turn.time_limit_ns, MAX_TURN_NS);
    self->context.has_offloaded = false;

    connection *client = CONTAINER_OF(turn.item, connection, schedule);
    connection_run_turn(client);
    thread->now_ns = clock_now_ns();
    uint64_t elapsed_ns = thread->now_ns - start_ns;
    run_queue_charge(turn, elapsed_ns,
                     self->context.has_offloaded ? MAX(elapsed_ns, max_request_ns) : elapsed_ns);
    connection_release(client);
}

static void skip_blocking(uv_idle_t *)
{
}

static void run_ready_turns(uv_check_t *scheduler)
{
    event_loop *self = CONTAINER_OF(scheduler, event_loop, scheduler);
    thread_context *thread = &self->context.thread;
    if (self->ready.count == 0)
        return;
    thread->now_ns = clock_now_ns();
    uint64_t poll_ns =
        thread->now_ns + POLL_INTERVAL_NS + self->ready.count * POLL_INTERVAL_NS_PER_CONNECTION;
    while (self->ready.count > 0 && thread->now_ns < poll_ns)
        run_next_turn(self);
    if (self->ready.count == 0)
        uv_idle_stop(&self->backlog);
}

void event_loop_schedule(event_loop *self, run_queue_item *item)
{
    run_queue_push(&self->ready, item);
    uv_idle_start(&self->backlog, skip_blocking);
}

static void on_heartbeat(uv_timer_t *heartbeat)
{
    event_loop *self = CONTAINER_OF(heartbeat, event_loop, heartbeat);
    uint64_t now_ns = clock_now_ns();
    self->stats->heartbeat_ns = now_ns;
    if (now_ns - self->context.thread.now_ns > HEARTBEAT_MS * NS_PER_MS)
        thread_context_trim_scratch(&self->context.thread);
}

// Starting and stopping

/// Pending requests return through the task queue, so it must outlive every connection.
static void close_handles_if_done(event_loop *self)
{
    if (!self->is_stopping || self->connection_count > 0)
        return;
    uv_close((uv_handle_t *)&self->heartbeat, nullptr);
    uv_close((uv_handle_t *)&self->scheduler, nullptr);
    uv_close((uv_handle_t *)&self->backlog, nullptr);
    loop_task_queue_close(&self->context.tasks);
}

void event_loop_remove_connection(event_loop *self)
{
    self->connection_count--;
    close_handles_if_done(self);
}

static void close_if_connection(uv_handle_t *handle, void *)
{
    // The only other poll handle is the task queue's, which has no data.
    if (uv_handle_get_type(handle) == UV_POLL && handle->data)
        connection_close(handle->data, CLOSE_SHUTDOWN);
}

static void begin_stopping(event_loop *self)
{
    self->is_stopping = true;
    uv_walk(&self->uv, close_if_connection, nullptr);
    close_handles_if_done(self);
}

static void on_stop(task *stop, thread_context *)
{
    begin_stopping(CONTAINER_OF(stop, event_loop, stop));
}

static void *run_thread(void *argument)
{
    event_loop *self = argument;
    host_configure_thread("loop", 0);
    uv_run(&self->uv, UV_RUN_DEFAULT);
    return nullptr;
}

static void free_resources(event_loop *self)
{
    uv_loop_close(&self->uv);
    thread_context_destroy(&self->context.thread);
    memory_free(self->context.free_chunk);
    memory_free(self->input);
}

static bool start_thread(event_loop *self)
{
    if (!loop_task_queue_init(&self->context.tasks, &self->uv, &self->context.thread))
        return false;
    uv_timer_init(&self->uv, &self->heartbeat);
    uv_timer_start(&self->heartbeat, on_heartbeat, HEARTBEAT_MS, HEARTBEAT_MS);
    uv_idle_init(&self->uv, &self->backlog);
    uv_check_init(&self->uv, &self->scheduler);
    uv_check_start(&self->scheduler, run_ready_turns);
    if (pthread_create(&self->thread, nullptr, run_thread, self) == 0)
        return true;
    begin_stopping(self);
    uv_run(&self->uv, UV_RUN_DEFAULT);
    loop_task_queue_destroy(&self->context.tasks);
    return false;
}

bool event_loop_start(event_loop *self, service *shared, loop_stats *stats)
{
    *self = (event_loop){.service = shared,
                         .context.counters = &stats->counters,
                         .stats = stats,
                         .stop.run = on_stop};
    stats->heartbeat_ns = clock_now_ns();
    if (uv_loop_init(&self->uv) != 0)
        return false;
    self->input = memory_resize(&shared->memory, nullptr, LOOP_INPUT_BYTES);
    if (self->input &&
        thread_context_init(&self->context.thread, EXECUTOR_LOOP, &shared->memory,
                            &shared->settings) &&
        start_thread(self))
        return true;
    free_resources(self);
    return false;
}

void event_loop_stop(event_loop *self)
{
    loop_task_queue_post(&self->context.tasks, &self->stop);
    pthread_join(self->thread, nullptr);
}

void event_loop_destroy(event_loop *self)
{
    loop_task_queue_destroy(&self->context.tasks);
    free_resources(self);
}
