#include "worker.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

constexpr int NS_PER_SECOND = 1000 * 1000 * 1000;
constexpr int MAX_EVENTS = 256;
constexpr int POLL_TIMEOUT_MS = 20; ///< Bounds how late an idle loop sees the end of the run.
/// Iterations that were due in the run may start this long after it.
constexpr int CATCH_UP_NS = NS_PER_SECOND / 4;

typedef struct event_loop {
    load_worker *worker;
    int epoll_fd, timer_fd;
    uint64_t now_ns, end_ns;
    size_t connected_count;
    uint64_t in_flight_count;
    /// The next entry of the schedule.
    uint64_t next_iteration;
    size_t next_connection_index;
    uint64_t timer_deadline_ns;
} event_loop;

uint64_t get_monotonic_ns()
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static bool is_paced(const event_loop *loop)
{
    return loop->worker->options->interval_ns > 0;
}

/// Returns the delay of `connection` after the first one, as a fraction of the interval.
static double get_phase(const event_loop *loop, const load_connection *connection)
{
    return (double)(loop->worker->first_index + (size_t)(connection - loop->worker->connections)) /
           loop->worker->options->connection_count;
}

/// Deadlines count from the start, so a late iteration delays no other.
static uint64_t get_scheduled_ns(const event_loop *loop, const load_connection *connection,
                                 uint64_t iteration)
{
    if (!is_paced(loop))
        return loop->now_ns;
    return loop->worker->start_ns + (uint64_t)(((double)iteration + get_phase(loop, connection)) *
                                               loop->worker->options->interval_ns);
}

static void abort_with_errno(event_loop *loop)
{
    cli_error error;
    SET_ERROR(&error, "FAILED", "the load generator failed: %s", strerror(errno));
    statistics_record_error(&loop->worker->statistics, &error);
    loop->end_ns = loop->now_ns;
}

static void update_epoll(event_loop *loop, int operation, int fd, load_connection *connection)
{
    struct epoll_event event = {connection && connection->polls_for_write ? EPOLLIN | EPOLLOUT
                                                                          : EPOLLIN,
                                {.ptr = connection}};
    if (epoll_ctl(loop->epoll_fd, operation, fd, &event) != 0)
        abort_with_errno(loop);
}

/// Sends the iterations that are due and fit in the window, in one write.
static void send_due_requests(event_loop *loop, load_connection *connection)
{
    uint64_t sent_count = connection->sent_count;
    while (connection_can_send(connection) && loop->now_ns < loop->end_ns + CATCH_UP_NS) {
        uint64_t scheduled_ns = get_scheduled_ns(loop, connection, connection->iteration_count);
        if (scheduled_ns > loop->now_ns || scheduled_ns >= loop->end_ns)
            break;
        if (!connection_send_iteration(connection, scheduled_ns))
            abort_with_errno(loop);
    }
    loop->in_flight_count += connection->sent_count - sent_count;
    gw_client_write(connection->client);
    if (gw_client_has_unwritten(connection->client) != connection->polls_for_write &&
        gw_client_is_connected(connection->client)) {
        connection->polls_for_write = !connection->polls_for_write;
        update_epoll(loop, EPOLL_CTL_MOD, gw_client_socket(connection->client), connection);
    }
}

static void handle_events(event_loop *loop, load_connection *connection, uint32_t events)
{
    load_worker *worker = loop->worker;
    if (events != EPOLLOUT && gw_client_read(connection->client)) {
        uint64_t answered_count = connection->answered_count;
        loop->now_ns = worker->finish_ns = get_monotonic_ns();
        connection_process_responses(connection, loop->now_ns, &worker->statistics);
        loop->in_flight_count -= connection->answered_count - answered_count;
    }
    if (gw_client_is_connected(connection->client)) {
        send_due_requests(loop, connection);
        return;
    }
    cli_error error;
    set_client_error(&error, connection->client);
    statistics_record_error(&worker->statistics, &error);
    loop->in_flight_count -= connection_count_in_flight(connection);
    loop->connected_count--;
}

/// Sends for the connections that are due, and arms the timer for the next.
static void advance_schedule(event_loop *loop)
{
    load_worker *worker = loop->worker;
    uint64_t next_ns = get_scheduled_ns(loop, &worker->connections[loop->next_connection_index],
                                        loop->next_iteration);
    // One visit sends all of a connection's iterations that are due.
    for (size_t visit_count = 0; next_ns <= loop->now_ns && visit_count < worker->connection_count;
         visit_count++) {
        send_due_requests(loop, &worker->connections[loop->next_connection_index]);
        loop->next_connection_index = (loop->next_connection_index + 1) % worker->connection_count;
        loop->next_iteration += loop->next_connection_index == 0;
        next_ns = get_scheduled_ns(loop, &worker->connections[loop->next_connection_index],
                                   loop->next_iteration);
    }
    if (next_ns == loop->timer_deadline_ns)
        return;
    loop->timer_deadline_ns = next_ns;
    // Setting the timer also clears it, so it is never read. Zero stops it.
    uint64_t deadline_ns = next_ns < loop->end_ns && loop->now_ns < loop->end_ns ? next_ns : 0;
    struct itimerspec timer = {
        .it_value = {(time_t)(deadline_ns / NS_PER_SECOND), (long)(deadline_ns % NS_PER_SECOND)}};
    timerfd_settime(loop->timer_fd, TFD_TIMER_ABSTIME, &timer, nullptr);
}

static void publish_progress(load_worker *worker)
{
    uint64_t answered_count = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        answered_count += worker->statistics.latency_ns[kind].count;
    atomic_store_explicit(&worker->answered_count, answered_count, memory_order_relaxed);
    atomic_store_explicit(&worker->failed_count,
                          worker->statistics.error_count + worker->statistics.wrong_count,
                          memory_order_relaxed);
}

static bool is_finished(const event_loop *loop)
{
    if (loop->connected_count == 0)
        return true;
    return loop->now_ns >= loop->end_ns &&
           (loop->in_flight_count == 0 || loop->now_ns >= loop->end_ns + loop->worker->timeout_ns);
}

static void poll_once(event_loop *loop)
{
    struct epoll_event events[MAX_EVENTS];
    int count = epoll_wait(loop->epoll_fd, events, MAX_EVENTS, POLL_TIMEOUT_MS);
    for (int i = 0; i < count; i++)
        if (events[i].data.ptr)
            handle_events(loop, events[i].data.ptr, events[i].events);
    loop->now_ns = get_monotonic_ns();
    if (atomic_load(loop->worker->interrupted) && loop->now_ns < loop->end_ns)
        loop->end_ns = loop->now_ns;
    if (is_paced(loop))
        advance_schedule(loop);
    publish_progress(loop->worker);
}

static void count_missing_requests(event_loop *loop)
{
    load_worker *worker = loop->worker;
    for (const load_connection *connection = worker->connections;
         connection < worker->connections + worker->connection_count; connection++) {
        worker->statistics.unanswered_count += connection_count_in_flight(connection);
        if (!is_paced(loop) ||
            get_scheduled_ns(loop, connection, connection->iteration_count) >= loop->end_ns)
            continue;
        double missed_count =
            ceil((double)(loop->end_ns -
                          get_scheduled_ns(loop, connection, connection->iteration_count)) /
                 worker->options->interval_ns);
        worker->statistics.unsent_count +=
            (uint64_t)missed_count * (worker->options->is_game ? connection->scene_count : 1);
    }
    if (worker->statistics.unanswered_count > 0)
        statistics_record_error(&worker->statistics,
                                &(cli_error){"NO_SERVER", {"the server stopped answering"}});
}

void *worker_run(void *argument)
{
    load_worker *worker = argument;
    event_loop loop = {worker,
                       .epoll_fd = epoll_create1(EPOLL_CLOEXEC),
                       .timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC),
                       .now_ns = get_monotonic_ns(),
                       .end_ns = worker->start_ns +
                                 (uint64_t)((double)worker->options->duration_s * NS_PER_SECOND),
                       .connected_count = worker->connection_count};
    update_epoll(&loop, EPOLL_CTL_ADD, loop.timer_fd, nullptr);
    for (load_connection *connection = worker->connections;
         connection < worker->connections + worker->connection_count; connection++) {
        update_epoll(&loop, EPOLL_CTL_ADD, gw_client_socket(connection->client), connection);
        loop.now_ns = get_monotonic_ns();
        send_due_requests(&loop, connection);
    }
    if (is_paced(&loop))
        advance_schedule(&loop);
    while (!is_finished(&loop))
        poll_once(&loop);
    uint64_t stopped_ns = loop.now_ns < loop.end_ns ? loop.now_ns : loop.end_ns;
    worker->finish_ns = worker->finish_ns > stopped_ns ? worker->finish_ns : stopped_ns;
    count_missing_requests(&loop);
    close(loop.epoll_fd);
    close(loop.timer_fd);
    return nullptr;
}
