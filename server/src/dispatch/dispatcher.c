#include "dispatch/dispatcher.h"

#include "dispatch/preemption.h"
#include "dispatch/reply.h"
#include "dispatch/stages.h"

#include <assert.h>

// On any thread

static void move_to_next_pool(dispatcher *self)
{
    preemption_account_time(self);
    executor_kind next = EXECUTOR_LONG_POOL;
    if (self->context.thread->executor == EXECUTOR_LOOP) {
        next = EXECUTOR_SHORT_POOL;
        self->loop->has_offloaded = true;
    }
    if (self->command && self->command->flags & LOADS_MAP)
        next = EXECUTOR_MAP_POOL;
    thread_pool_post(&self->context.service->pools[next], &self->pool_task);
}

static void finish_request(dispatcher *self, status_code result)
{
    self->unanswered = result == RESULT_ABANDONED;
    self->result = self->unanswered ? result : reply_write(self, result);
    self->finished = true;
    self->finished_on = self->context.thread->executor;
    preemption_account_time(self);
    self->finished_ns = self->context.thread->now_ns;
    stages_unlock_scene(self);
}

/// Runs the request on `thread` as far as it can go. Returns false if it is pending elsewhere.
static bool advance_request(dispatcher *self, thread_context *thread)
{
    self->context.thread = thread;
    thread->error[0] = '\0';
    status_code result = stages_run(self);
    if (result == RESULT_WAITING_FOR_SCENE)
        return false;
    if (result == GW_OVER_BUDGET)
        move_to_next_pool(self);
    else
        finish_request(self, result);
    return result != GW_OVER_BUDGET;
}

static void run_in_pool(task *pool_task, thread_context *thread)
{
    dispatcher *self = CONTAINER_OF(pool_task, dispatcher, pool_task);
    if (!advance_request(self, thread))
        return;
    // Large blocks are freed here instead of on the loop.
    gw_arena_trim(&self->context.arena, GW_ARENA_FIRST_CHUNK_BYTES);
    dispatcher_release_entry(self);
    loop_task_queue_post(&self->loop->tasks, &self->returned);
}

// On the loop

void dispatcher_init(dispatcher *self, service *shared, loop_context *loop,
                     void (*on_return)(task *returned, thread_context *thread))
{
    *self = (dispatcher){
        .context = {.service = shared, .authenticated = !shared->needs_token},
        .loop = loop,
        .returned.run = on_return,
        .pool_task.run = run_in_pool,
    };
}

static void begin_request(dispatcher *self)
{
    assert(!self->locked && !self->frame && !self->long_reply);
    request_context *context = &self->context;
    context->arena = (gw_arena){&context->service->allocator, .first = self->loop->free_chunk};
    self->loop->free_chunk = nullptr;
    context->thread = &self->loop->thread;
    context->thread->error[0] = '\0';
    context->request = nullptr;
    context->progress = nullptr;
    context->must_finish = false;
    context->limit = SETTING_NONE;
    self->command = nullptr;
    self->started_ns = context->thread->now_ns;
    self->deadline_ns = UINT64_MAX;
    self->kind = self->slice_count = 0;
    self->exhausted_limit = SETTING_NONE;
    self->waited = self->finished = self->has_reclaimed = false;
}

static void count_request(const dispatcher *self)
{
    counters *set = self->loop->counters;
    if (self->result == RESULT_ABANDONED) {
        counter_add(&set->abandoned, 1);
        return;
    }
    assert(self->kind < REQUEST_KIND_COUNT && self->result < STATUS_CODE_COUNT);
    counters_add_request(set, self->kind, self->finished_ns - self->started_ns);
    counter_add(&set->finished_on[self->finished_on], 1);
    if (self->result != GW_OK)
        counter_add(&set->errors[self->result], 1);
    if (self->context.limit)
        counter_add(&set->rejections[self->context.limit], 1);
    if (self->waited)
        counter_add(&set->scene_waits, 1);
}

static void end_request(dispatcher *self)
{
    count_request(self);
    gw_arena *arena = &self->context.arena;
    gw_arena_trim(arena, self->loop->free_chunk ? 0 : GW_ARENA_FIRST_CHUNK_BYTES);
    if (arena->first)
        self->loop->free_chunk = arena->first;
    if (self->frame) {
        thread_pool_defer_free(&self->context.service->pools[EXECUTOR_SHORT_POOL], self->frame);
        self->frame = nullptr;
    }
}

static bool run_on_loop(dispatcher *self)
{
    if (!advance_request(self, &self->loop->thread))
        return false;
    end_request(self);
    return true;
}

bool dispatch_message(dispatcher *self, const uint8_t *message, size_t size)
{
    begin_request(self);
    status_code result = stages_decode(self, message, size);
    if (result == GW_OK)
        return run_on_loop(self);
    finish_request(self, result);
    end_request(self);
    return true;
}

bool dispatch_long_frame(dispatcher *self, byte_buffer *frame)
{
    begin_request(self);
    self->frame = frame;
    return run_on_loop(self);
}

bool dispatch_resume(dispatcher *self)
{
    if (self->finished) {
        end_request(self);
        return true;
    }
    // It has left its scene's queue, and continues on the executor where it was.
    self->waited = true;
    executor_kind executor = self->context.thread->executor;
    if (executor == EXECUTOR_LOOP)
        return run_on_loop(self);
    thread_pool_post(&self->context.service->pools[executor], &self->pool_task);
    return false;
}

void dispatch_rejection(dispatcher *self, status_code code, setting limit, const char *cause)
{
    begin_request(self);
    if (limit)
        request_reject(&self->context, limit, cause);
    else if (cause)
        request_fail(&self->context, code, "%s", cause);
    finish_request(self, code);
    end_request(self);
}

void dispatcher_release_entry(dispatcher *self)
{
    entry_release(self->context.entry);
    self->context.entry = nullptr;
}
