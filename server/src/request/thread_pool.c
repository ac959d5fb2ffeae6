#include "request/thread_pool.h"

#include "base/host.h"
#include "base/work_costs.h"

#include <assert.h>
#include <errno.h>

constexpr uint64_t TRIM_AFTER_NS = UINT64_C(2) * NS_PER_SECOND;
/// Each suspended task holds a thread and its search scratch.
constexpr size_t MAX_SUSPENDED_TASKS = 256;

static const struct {
    const char *thread_name;
    int niceness;
    size_t tasks_per_loop, extra_tasks;
} policies[EXECUTOR_COUNT] = {
    [EXECUTOR_SHORT_POOL] = {"short-pool", 5, 1, 0},
    // The extra tasks are for when others are in work that cannot yield, such as a large edit.
    [EXECUTOR_LONG_POOL] = {"long-pool", 10, 1, 2},
    [EXECUTOR_MAP_POOL] = {"map-pool", 10, 0, 2},
};

struct pool_thread {
    task suspension; ///< Links it into `suspended`.
    pool_thread *next;
    pthread_t id;
    thread_pool *pool;
    thread_context context;
    pthread_cond_t resumed;
    bool is_suspended;
};

// These run with the mutex held.

static bool can_start_task(const thread_pool *self)
{
    return self->tasks.first && self->running_count < self->max_running_count;
}

static void resume_next_task(thread_pool *self)
{
    pool_thread *thread = CONTAINER_OF(task_queue_pop(&self->suspended), pool_thread, suspension);
    assert(thread->is_suspended && self->running_count < self->max_running_count);
    thread->is_suspended = false;
    self->suspended_count--;
    self->running_count++;
    pthread_cond_signal(&thread->resumed);
}

/// Returns null once the pool is closing and has no queued task.
static task *wait_for_task(thread_pool *self, thread_context *context)
{
    for (bool is_trimmed = false; !can_start_task(self);) {
        if (self->is_closing && !self->tasks.first)
            return nullptr;
        struct timespec trim_time = clock_to_timespec(clock_now_ns() + TRIM_AFTER_NS);
        if (is_trimmed) {
            pthread_cond_wait(&self->task_available, &self->mutex);
        } else if (pthread_cond_clockwait(&self->task_available, &self->mutex, CLOCK_MONOTONIC,
                                          &trim_time) == ETIMEDOUT) {
            pthread_mutex_unlock(&self->mutex);
            thread_context_trim_scratch(context);
            pthread_mutex_lock(&self->mutex);
            is_trimmed = true;
        }
    }
    self->queued_count--;
    self->running_count++;
    return task_queue_pop(&self->tasks);
}

static void *run_thread(void *argument)
{
    pool_thread *thread = argument;
    thread_pool *self = thread->pool;
    host_configure_thread(policies[self->executor].thread_name, policies[self->executor].niceness);
    pthread_mutex_lock(&self->mutex);
    for (task *item; (item = wait_for_task(self, &thread->context));) {
        pthread_mutex_unlock(&self->mutex);
        thread->context.now_ns = clock_now_ns();
        item->run(item, &thread->context);
        pthread_mutex_lock(&self->mutex);
        self->running_count--;
        // A yield prefers new tasks and a completion prefers suspended ones, so neither starves.
        if (self->suspended.first)
            resume_next_task(self);
    }
    pthread_cond_broadcast(&self->task_available);
    pthread_mutex_unlock(&self->mutex);
    return nullptr;
}

static bool add_thread(thread_pool *self)
{
    pool_thread *thread = memory_resize(self->quota, nullptr, sizeof *thread);
    if (!thread)
        return false;
    *thread =
        (pool_thread){.next = self->threads, .pool = self, .resumed = PTHREAD_COND_INITIALIZER};
    if (!thread_context_init(&thread->context, self->executor, self->quota, self->config) ||
        pthread_create(&thread->id, nullptr, run_thread, thread) != 0) {
        thread_context_destroy(&thread->context);
        memory_free(thread);
        return false;
    }
    self->threads = thread;
    self->thread_count++;
    return true;
}

/// Ensures that one more task can be suspended, and still leave a thread for each that may run.
static bool reserve_thread(thread_pool *self)
{
    return self->thread_count > self->max_running_count + self->suspended_count ||
           (self->suspended_count < MAX_SUSPENDED_TASKS && !self->is_closing && add_thread(self));
}

// The interface

bool thread_pool_init(thread_pool *self, executor_kind executor, memory_quota *quota,
                      const settings *config)
{
    *self = (thread_pool){
        .executor = executor,
        .quota = quota,
        .config = config,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .task_available = PTHREAD_COND_INITIALIZER,
        .max_running_count = policies[executor].tasks_per_loop * config->number[SETTING_THREADS] +
                             policies[executor].extra_tasks,
    };
    while (self->thread_count < self->max_running_count)
        if (!add_thread(self))
            return false;
    return true;
}

void thread_pool_destroy(thread_pool *self)
{
    if (!self->config)
        return;
    pthread_mutex_lock(&self->mutex);
    self->is_closing = true;
    pthread_cond_broadcast(&self->task_available);
    pthread_mutex_unlock(&self->mutex);
    for (pool_thread *thread = self->threads, *next; thread; thread = next) {
        next = thread->next;
        pthread_join(thread->id, nullptr);
        thread_context_destroy(&thread->context);
        memory_free(thread);
    }
}

void thread_pool_post(thread_pool *self, task *item)
{
    pthread_mutex_lock(&self->mutex);
    task_queue_push(&self->tasks, item);
    self->queued_count++;
    pthread_mutex_unlock(&self->mutex);
    pthread_cond_signal(&self->task_available);
}

bool thread_pool_has_backlog(thread_pool *self)
{
    pthread_mutex_lock(&self->mutex);
    bool has_backlog = self->queued_count + self->running_count > self->max_running_count;
    pthread_mutex_unlock(&self->mutex);
    return has_backlog;
}

void thread_pool_yield(thread_pool *self, thread_context *thread)
{
    pool_thread *caller = CONTAINER_OF(thread, pool_thread, context);
    pthread_mutex_lock(&self->mutex);
    bool starts_task =
        self->queued_count + self->running_count > self->max_running_count && reserve_thread(self);
    if (starts_task || self->suspended.first) {
        caller->is_suspended = true;
        task_queue_push(&self->suspended, &caller->suspension);
        self->suspended_count++;
        self->running_count--;
        if (starts_task)
            pthread_cond_signal(&self->task_available);
        else
            resume_next_task(self);
        while (caller->is_suspended)
            pthread_cond_wait(&caller->resumed, &self->mutex);
    }
    pthread_mutex_unlock(&self->mutex);
}

static void free_block(task *block, thread_context *)
{
    memory_free(block);
}

void thread_pool_defer_free(thread_pool *self, void *block)
{
    if (!block || memory_get_block_size(block) < MIN_DEFERRED_FREE_BYTES) {
        memory_free(block);
        return;
    }
    task *item = block;
    item->run = free_block;
    thread_pool_post(self, item);
}
