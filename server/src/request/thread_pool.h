/// A task queue, and threads that run it at a lower priority than the event loops.
///
/// A fixed number of tasks run at once. A task that yields keeps its thread and its stack, so it
/// loses no work, and the pool starts another thread if it has no idle one. libuv's pool has one
/// queue and no yielding, so a request of 3 ms would wait behind others of 3 s.
#pragma once

#include "request/thread_context.h"

#include <pthread.h>

typedef struct pool_thread pool_thread;

typedef struct thread_pool {
    executor_kind executor;
    memory_quota *quota;
    const settings *config;

    pthread_mutex_t mutex;
    pthread_cond_t task_available;
    task_queue tasks;     ///< Not started.
    task_queue suspended; ///< The threads whose tasks have yielded.
    size_t queued_count, running_count, suspended_count;
    size_t max_running_count;
    bool is_closing;
    pool_thread *threads; ///< A linked list.
    size_t thread_count;
} thread_pool;

/// Returns false if memory or threads run out; `self` must still be destroyed. `config` must
/// outlive it.
[[nodiscard]] bool thread_pool_init(thread_pool *self, executor_kind executor, memory_quota *quota,
                                    const settings *config);

/// Finishes all tasks first. Accepts a zeroed pool.
void thread_pool_destroy(thread_pool *self);

void thread_pool_post(thread_pool *self, task *item);

/// Returns true if a task is waiting to start.
bool thread_pool_has_backlog(thread_pool *self);

/// Called by the task that runs on `thread`. If other tasks wait, blocks until each has had a turn.
void thread_pool_yield(thread_pool *self, thread_context *thread);

/// Frees `block`, in the pool if it is large. Accepts null.
void thread_pool_defer_free(thread_pool *self, void *block);
