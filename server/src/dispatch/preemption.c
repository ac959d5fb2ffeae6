#include "dispatch/preemption.h"

#include "base/work_costs.h"
#include "dispatch/stages.h"

bool preemption_is_abandoned(const dispatcher *self)
{
    return atomic_load_explicit(&self->context.service->stopping, memory_order_relaxed) ||
           (!self->context.must_finish &&
            atomic_load_explicit(&self->abandoned, memory_order_relaxed));
}

static bool is_cancelled_at(const dispatcher *self, uint64_t now_ns)
{
    return preemption_is_abandoned(self) || preemption_has_lost_scene(self) ||
           now_ns >= self->deadline_ns;
}

bool preemption_is_cancelled(const dispatcher *self)
{
    return is_cancelled_at(self, self->context.thread->now_ns);
}

void preemption_account_time(dispatcher *self)
{
    thread_context *thread = self->context.thread;
    uint64_t since_ns = thread->now_ns;
    thread->now_ns = clock_now_ns();
    if (!self->command || !self->locked)
        return;
    counter_add(&self->context.entry->busy_ns, thread->now_ns - since_ns);
    if (self->command->flags & KEEPS_ALIVE)
        entry_touch(self->context.entry, thread->now_ns);
}

static bool is_waiter_cancelled(task *waiter, void *now_ns)
{
    return is_cancelled_at(CONTAINER_OF(waiter, dispatcher, returned), *(uint64_t *)now_ns);
}

/// The holder of a scene's lock enforces the deadlines of those that wait, so they need no timers.
static void wake_cancelled_waiters(dispatcher *self)
{
    task_queue cancelled = entry_remove_waiters(self->context.entry, is_waiter_cancelled,
                                                &self->context.thread->now_ns);
    for (task *item; (item = task_queue_pop(&cancelled));) {
        CONTAINER_OF(item, dispatcher, returned)->locked = false;
        stages_wake_waiter(item);
    }
}

/// A loop goes by the clock, so that a wrong work estimate cannot stall it.
static bool renew_on_loop(void *context)
{
    const thread_context *thread = context;
    return clock_now_ns() - thread->now_ns < thread->max_work;
}

static bool renew_in_pool(void *context)
{
    dispatcher *self = context;
    thread_context *thread = self->context.thread;
    thread_pool *pool = &self->context.service->pools[thread->executor];
    preemption_account_time(self);
    if (self->locked)
        wake_cancelled_waiters(self);
    if (preemption_is_cancelled(self))
        return false;
    if (thread->executor == EXECUTOR_SHORT_POOL)
        return ++self->slice_count < SHORT_POOL_SLICE_COUNT || !thread_pool_has_backlog(pool);
    thread_pool_yield(pool, thread);
    thread->now_ns = clock_now_ns();
    return true;
}

void preemption_set_budget(dispatcher *self)
{
    thread_context *thread = self->context.thread;
    gw_budget budget = {POOL_SLICE_WORK, renew_in_pool, self};
    if (thread->executor == EXECUTOR_LOOP)
        budget = (gw_budget){MIN(LOOP_CHECK_INTERVAL_WORK, (int64_t)thread->max_work),
                             renew_on_loop, thread};
    gw_search_set_budget(thread->search, budget);
}
