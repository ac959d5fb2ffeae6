/// Runs a connection's requests, one at a time, each on the thread that suits it.
///
/// A request starts on its connection's event loop. It waits in its scene's queue if the scene is
/// locked, and moves to a thread pool if it exceeds its budget. Only its own connection waits.
#pragma once

#include "base/byte_buffer.h"
#include "base/loop_task_queue.h"
#include "handlers/commands.h"

/// The part of an event loop that requests use.
typedef struct loop_context {
    thread_context thread;
    loop_task_queue tasks;
    counters *counters;
    gw_arena_chunk *free_chunk; ///< Reused by each request, so that a small one allocates nothing.
    bool has_offloaded;         ///< Set when a request moves to a pool. The loop clears it.
} loop_context;

typedef struct dispatcher {
    request_context context;
    loop_context *loop;
    /// Runs on the loop when a pending request returns to it. `dispatch_resume` must follow.
    task returned;
    /// Set when the client has disconnected, to cancel its request.
    atomic_bool abandoned;

    // The result of the last request, for the connection.
    status_code result;
    /// The reply, if it is not in the loop's reply buffer. The connection takes ownership.
    byte_buffer *long_reply;
    /// There is no reply: the request was abandoned, or the reply could not be allocated.
    bool unanswered;

    // Private to this directory.
    task pool_task;
    const command *command;
    byte_buffer *frame; ///< Not yet decoded.
    uint64_t started_ns, finished_ns;
    uint64_t deadline_ns; ///< UINT64_MAX if there is none.
    unsigned kind, slice_count;
    executor_kind finished_on;
    setting exhausted_limit; ///< The memory limit that its first attempt reached.
    bool locked, waited, finished, has_reclaimed;
} dispatcher;

void dispatcher_init(dispatcher *self, service *shared, loop_context *loop,
                     void (*on_return)(task *returned, thread_context *thread));

// These three run on the loop, and return true if the request has finished. Otherwise it is
// pending, and no member but `abandoned` may be accessed until `returned` has run.

[[nodiscard]] bool dispatch_message(dispatcher *self, const uint8_t *message, size_t size);

/// Takes ownership of a complete frame that is too long to decode on the loop.
[[nodiscard]] bool dispatch_long_frame(dispatcher *self, byte_buffer *frame);

[[nodiscard]] bool dispatch_resume(dispatcher *self);

/// Writes an error reply that belongs to no request. `limit` may be SETTING_NONE, and then `cause`
/// may be null for the default message of `code`.
void dispatch_rejection(dispatcher *self, status_code code, setting limit, const char *cause);

/// Releases the last request's map or scene, which is cached for a run of pipelined requests.
void dispatcher_release_entry(dispatcher *self);
