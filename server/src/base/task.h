/// A unit of work that passes between threads. Tasks are intrusive, so queueing one allocates
/// nothing and cannot fail.
#pragma once

#include "base/macros.h"

typedef struct thread_context thread_context;

typedef struct task {
    struct task *next;
    void (*run)(struct task *self, thread_context *thread);
} task;

/// A FIFO queue, empty when zeroed. It is not synchronized.
typedef struct task_queue {
    task *first, *last;
} task_queue;

static inline void task_queue_push(task_queue *queue, task *item)
{
    item->next = nullptr;
    if (queue->first)
        queue->last->next = item;
    else
        queue->first = item;
    queue->last = item;
}

/// Returns null if `queue` is empty.
static inline task *task_queue_pop(task_queue *queue)
{
    task *item = queue->first;
    if (item)
        queue->first = item->next;
    return item;
}
