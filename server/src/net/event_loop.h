/// A libuv loop that serves connections, and its thread.
#pragma once

#include "dispatch/dispatcher.h"
#include "net/run_queue.h"

/// A frame that fits is decoded in the loop's buffer, so an idle connection holds no buffer.
constexpr size_t LOOP_INPUT_BYTES = 128 << 10;

typedef struct event_loop {
    service *service;
    loop_context context;
    uv_loop_t uv;
    uv_timer_t heartbeat;
    uv_check_t scheduler; ///< Runs turns after each poll.
    uv_idle_t backlog;    ///< Active while turns remain, so that the next poll does not block.
    run_queue ready;
    uint64_t turn_end_ns; ///< After this, the current turn starts no further request.
    pthread_t thread;
    loop_stats *stats;
    uint8_t *input;          ///< The read buffer of the current turn.
    size_t connection_count; ///< Including those that are closed but not yet freed.
    task stop;
    bool is_stopping;
} event_loop;

/// Starts its thread. Returns false if memory, descriptors or threads run out, which leaves nothing
/// to stop.
[[nodiscard]] bool event_loop_start(event_loop *self, service *shared, loop_stats *stats);

/// Closes its connections and joins its thread.
void event_loop_stop(event_loop *self);

/// Call once every loop and thread pool has stopped.
void event_loop_destroy(event_loop *self);

/// Call on its thread when one of its connections has been freed.
void event_loop_remove_connection(event_loop *self);

/// Queues a connection for a turn. Call on its thread.
void event_loop_schedule(event_loop *self, run_queue_item *item);
