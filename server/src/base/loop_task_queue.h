/// Passes tasks from any thread to one libuv loop.
///
/// It signals an eventfd instead of a `uv_async_t`, with which libuv 1.44's loop spins until the
/// sender has run again. A sender here has a lower priority than the loop that it has woken.
#pragma once

#include "base/task.h"

#include <pthread.h>
#include <uv.h>

typedef struct loop_task_queue {
    int wakeup_fd;
    uv_poll_t poll;
    pthread_mutex_t mutex;
    task_queue tasks;
    thread_context *thread; ///< Passed to each task.
} loop_task_queue;

/// Returns false if the process is out of descriptors, which leaves nothing to close.
[[nodiscard]] bool loop_task_queue_init(loop_task_queue *self, uv_loop_t *loop,
                                        thread_context *thread);

/// Call on the loop's thread, once no more tasks are expected.
void loop_task_queue_close(loop_task_queue *self);

/// Call once every thread that posted has ended, since one may still be writing to `wakeup_fd`.
void loop_task_queue_destroy(loop_task_queue *self);

/// Runs `item` in a later iteration of the loop, even if called from the loop's thread.
void loop_task_queue_post(loop_task_queue *self, task *item);
