/// The per-thread state that running a request needs, on an event loop or in a thread pool.
#pragma once

#include "base/memory.h"
#include "base/task.h"

#include <gridwalk/search.h>

/// Where a request runs. It starts on its loop, and moves on whenever it exceeds its budget.
/// Metrics call a pool a "lane".
typedef enum executor_kind {
    EXECUTOR_LOOP,
    EXECUTOR_SHORT_POOL, ///< For a few milliseconds, and longer only if no other request waits.
    EXECUTOR_LONG_POOL,  ///< For any duration, round-robin.
    EXECUTOR_MAP_POOL,   ///< For map loads, so that they delay no other work.
    EXECUTOR_COUNT,
} executor_kind;

constexpr size_t MAX_ERROR_BYTES = 1536;

struct thread_context {
    executor_kind executor;
    gw_search *search;
    memory_quota scratch;
    /// The last clock reading, which both ends one request and starts the next.
    uint64_t now_ns;
    /// The maximum work that a request may do here without checking the budget. On a loop it is
    /// also the request's time limit in nanoseconds, and is set for each turn.
    uint64_t max_work;
    /// A loop gathers a turn's replies here to send them in one write. Null in a pool.
    uint8_t *replies, *replies_next, *replies_end;
    char error[MAX_ERROR_BYTES]; ///< The error message of the current request.
};

/// Returns false if allocation fails; `self` must still be destroyed.
[[nodiscard]] bool thread_context_init(thread_context *self, executor_kind executor,
                                       memory_quota *quota, const settings *config);

void thread_context_destroy(thread_context *self);

/// Frees the search scratch if a large request has grown it. Call while idle.
void thread_context_trim_scratch(thread_context *self);
