/// A client connection: its lifetime and its turns on the event loop. Its input, output and
/// timeouts are in net/input.h, net/output.h and net/timeouts.h.
///
/// It uses a poll handle instead of a libuv stream, so that a turn is one read and one write
/// through the loop's own buffers, and so that a reset is noticed while reading is paused.
#pragma once

#include "net/event_loop.h"
#include "net/output_queue.h"

typedef enum connection_state {
    CONNECTION_READING,  ///< It holds at most a partial frame.
    CONNECTION_YIELDING, ///< It holds complete frames, and is queued for another turn.
    CONNECTION_WAITING,  ///< Its request is in a thread pool or a scene's queue.
    CONNECTION_BLOCKED,  ///< Its client must read some replies first.
    CONNECTION_ENDING,   ///< It is sending its last replies.
    CONNECTION_CLOSED,
} connection_state;

/// When each timeout started, on the loop's clock. Zero while it is not running.
typedef struct timeout_starts {
    uint64_t handshake_ms, auth_ms, frame_ms, write_ms, half_close_ms;
} timeout_starts;

typedef struct connection {
    event_loop *loop;
    transport transport;
    connection_state state;
    close_reason end_reason; ///< Why it is CONNECTION_ENDING.
    unsigned ref_count;      ///< For its two handles, its pending request and its queued turn.
    dispatcher dispatcher;

    uv_poll_t poll;
    int watched_events;
    uv_timer_t timer;
    timeout_starts timeouts;

    run_queue_item schedule;
    bool is_scheduled;
    int ready_events;      ///< For its next turn.
    bool request_returned; ///< Its next turn must resume the dispatcher.

    byte_buffer *input; ///< Read but not yet dispatched.
    output_queue output;
    size_t unauthenticated_bytes;

    bool is_authenticated; ///< The dispatcher's flag, readable while a request is pending.
    bool is_over_limit;    ///< It was accepted only to be sent an error.
    bool is_half_closed;   ///< The client has closed at least its sending side.
    bool input_ended;      ///< All that the client sent has been read.
    bool input_pending;    ///< The socket became readable while reading was paused.
    bool output_ended;
} connection;

/// Passes `stream` to `loop`. Returns false if allocation fails. Thread-safe.
[[nodiscard]] bool connection_open(event_loop *loop, transport stream, bool is_over_limit);

/// Closes immediately, cancelling its request and discarding unsent replies.
void connection_close(connection *self, close_reason reason);

/// Closes it for an IO_* error.
void connection_close_for_error(connection *self, ssize_t error);

/// Accepts no more requests, and closes once the client has its replies.
void connection_end(connection *self, close_reason reason);

/// Sends an error, with the arguments of `dispatch_rejection`, and ends the connection.
void connection_reject(connection *self, status_code code, setting limit, const char *cause);

/// Takes the result of a dispatcher call: the reply if `finished`, or else waits for the request.
void connection_handle_dispatch(connection *self, bool finished);

/// Ends the turn, and queues another.
void connection_yield(connection *self);

/// Ends every callback: sends replies, and updates the poll handle and the timer.
void connection_flush_and_rearm(connection *self, bool is_writable);

/// For the event loop, which must then call `connection_release` for the queued turn.
void connection_run_turn(connection *self);

void connection_release(connection *self);

static inline counters *connection_get_counters(const connection *self)
{
    return self->loop->context.counters;
}

static inline uint64_t connection_get_limit(const connection *self, setting limit)
{
    return service_get_setting(self->loop->service, limit);
}

static inline thread_pool *connection_get_free_pool(const connection *self)
{
    return &self->loop->service->pools[EXECUTOR_SHORT_POOL];
}
