#include "dispatch/stages.h"

#include "base/work_costs.h"
#include "dispatch/preemption.h"
#include "dispatch/reclaim.h"
#include "request/wire.h"

#include <inttypes.h>
#include <string.h>

status_code stages_decode(dispatcher *self, const uint8_t *message, size_t size)
{
    request_context *context = &self->context;
    uint64_t max_ratio = service_get_setting(context->service, SETTING_MAX_DECODE_RATIO);
    wire_request decoded = wire_decode(message, size, &context->arena, max_ratio);
    context->request = decoded.request;
    switch (decoded.result) {
    case WIRE_DECODED:
        return GW_OK;
    case WIRE_OVER_RATIO:
        return request_reject(context, SETTING_MAX_DECODE_RATIO,
                              "the frame takes too much memory to decode");
    case WIRE_NO_MEMORY:
        return GW_OUT_OF_MEMORY;
    case WIRE_DUPLICATE_FIELD:
        return request_fail(context, STATUS(MALFORMED),
                            "the message field \"%s\" occurs more than once: merge its parts",
                            decoded.duplicate_field);
    default:
        return request_fail(context, STATUS(MALFORMED), "the frame is not a gridwalk.v1.Request");
    }
}

static status_code decode_long_frame(dispatcher *self)
{
    size_t size = byte_buffer_get_size(self->frame) - GW_FRAME_HEADER_BYTES;
    if (self->context.thread->executor == EXECUTOR_LOOP ||
        !request_fits_budget(&self->context, size * WORK_PER_DECODED_BYTE))
        return GW_OVER_BUDGET;
    status_code result = stages_decode(self, self->frame->bytes + GW_FRAME_HEADER_BYTES, size);
    memory_free(self->frame);
    self->frame = nullptr;
    return result;
}

/// Returns 0 for no deadline. A write has none, since it cannot be undone half way, and a listing
/// has none by default, since a scene could be lost if it cannot be saved.
static uint64_t get_deadline_ms(const dispatcher *self)
{
    const request_context *context = &self->context;
    if (self->command->flags & WRITES)
        return 0;
    if (context->request->deadline_ms || self->command->flags & LISTS_SCENE)
        return context->request->deadline_ms;
    return service_get_setting(context->service, SETTING_QUERY_DEADLINE_MS);
}

static status_code fail_deadline(dispatcher *self)
{
    request_context *context = &self->context;
    if (context->request->deadline_ms)
        return request_fail(context, STATUS(DEADLINE_EXCEEDED),
                            "the request did not finish within its deadline_ms (%" PRIu32 ")",
                            context->request->deadline_ms);
    request_reject(context, SETTING_QUERY_DEADLINE_MS,
                   "the query set no deadline_ms, and exceeded the default");
    return STATUS(DEADLINE_EXCEEDED);
}

static status_code admit_request(dispatcher *self)
{
    request_context *context = &self->context;
    const command *row = command_find(context->request);
    if (row)
        self->kind = context->request->body_case;
    if (!context->authenticated && !(row && row->flags & ALLOWED_BEFORE_AUTH))
        return request_fail(context, STATUS(UNAUTHENTICATED),
                            "this server needs a token: present it in a Hello first");
    if (!row)
        return request_fail(context, STATUS(UNKNOWN_REQUEST),
                            "the request has no body that this server knows");
    self->command = row;
    uint64_t deadline_ms = get_deadline_ms(self);
    if (deadline_ms)
        self->deadline_ns = self->started_ns + deadline_ms * NS_PER_MS;
    context->reply = request_new_message(context, row->reply_type);
    return request_get_memory_status(context);
}

void stages_wake_waiter(task *waiter)
{
    if (waiter)
        loop_task_queue_post(&CONTAINER_OF(waiter, dispatcher, returned)->loop->tasks, waiter);
}

void stages_unlock_scene(dispatcher *self)
{
    if (!self->locked)
        return;
    self->locked = false;
    stages_wake_waiter(entry_unlock(self->context.entry));
}

static status_code resolve_name(dispatcher *self)
{
    request_context *context = &self->context;
    const char *name = context->request->name;
    const entry *last = context->entry;
    if (last && !last->removed && strcmp(last->name, name) == 0 && wire_string_has_no_nul(name))
        return GW_OK;
    stages_unlock_scene(self);
    dispatcher_release_entry(self);
    context->entry = request_find_entry(context, name);
    return context->entry ? GW_OK : request_fail_unknown_name(context, name);
}

/// Provides what the command's flags require. If the scene was dropped or replaced while the
/// request waited for it, the name is resolved again.
static status_code acquire_entry(dispatcher *self)
{
    request_context *context = &self->context;
    unsigned flags = self->command->flags;
    if (!(flags & RESOLVES_NAME)) {
        dispatcher_release_entry(self);
        bool must_move = flags & LOADS_MAP && context->thread->executor != EXECUTOR_MAP_POOL;
        return must_move ? GW_OVER_BUDGET : GW_OK;
    }
    status_code result = resolve_name(self);
    if (result != GW_OK)
        return result;
    entry *found = context->entry;
    if (flags & WRITES || (flags & NEEDS_SCENE && found->kind != ENTRY_SCENE))
        result = request_check_writable(context, found);
    if (result != GW_OK || found->kind != ENTRY_SCENE || !(flags & LOCKS_SCENE) || self->locked)
        return result;
    // Set first: once the request is in the queue, another thread may run it.
    self->locked = true;
    return entry_lock(found, &self->returned) ? GW_OK : RESULT_WAITING_FOR_SCENE;
}

static status_code run_handler(dispatcher *self)
{
    request_context *context = &self->context;
    preemption_set_budget(self);
    status_code result = self->command->handle(context);
    if (result == GW_OVER_BUDGET)
        return result;
    if (result == GW_OUT_OF_MEMORY)
        gw_search_trim(context->thread->search);
    // Part of a write has been applied, so it cannot be retried, but the next one may then fit.
    if (context->limit == SETTING_MAX_MEMORY)
        context->service->needs_reclaim = true;
    if (context->limit == SETTING_MAX_SCENE_MEMORY && self->locked)
        gw_scene_trim(context->entry->scene);
    if (self->locked && self->command->flags & WRITES)
        entry_publish_stats(context->entry);
    return result;
}

static void discard_progress(dispatcher *self)
{
    self->context.progress = nullptr;
    self->context.arena.failed = false;
    protobuf_c_message_init(self->command->reply_type, self->context.reply);
}

static status_code run_remaining_stages(dispatcher *self)
{
    if (preemption_is_abandoned(self))
        return RESULT_ABANDONED;
    // Work on a scene that has been dropped or replaced has no observable effect. So the request
    // starts again, as if it had arrived just after.
    if (self->command && preemption_has_lost_scene(self)) {
        discard_progress(self);
        self->context.must_finish = false;
    }
    if (self->exhausted_limit && !self->has_reclaimed) {
        reclaim_for_request(self, self->exhausted_limit);
        self->has_reclaimed = true;
    }
    status_code result = self->frame ? decode_long_frame(self) : GW_OK;
    if (result == GW_OK && !self->command)
        result = admit_request(self);
    if (result == GW_OK && self->context.thread->now_ns >= self->deadline_ns)
        result = fail_deadline(self);
    if (result == GW_OK && !self->context.progress)
        result = acquire_entry(self);
    return result == GW_OK ? run_handler(self) : result;
}

/// A request that failed changed nothing. If a memory limit was the cause, it gets one more
/// attempt, in a thread pool, after caches have been freed.
static status_code retry_after_reclaim(dispatcher *self)
{
    if (self->exhausted_limit || !self->command || !self->context.reply)
        return GW_OUT_OF_MEMORY;
    self->exhausted_limit = memory_get_last_rejection();
    if (!self->exhausted_limit)
        return GW_OUT_OF_MEMORY;
    discard_progress(self);
    self->context.thread->error[0] = '\0';
    return self->context.thread->executor == EXECUTOR_LOOP ? GW_OVER_BUDGET
                                                           : run_remaining_stages(self);
}

status_code stages_run(dispatcher *self)
{
    status_code result = run_remaining_stages(self);
    if (result == GW_OUT_OF_MEMORY)
        result = retry_after_reclaim(self);
    // A cancelled handler has seen only that its budget ran out. Another pass finds the cause.
    while (result == GW_OVER_BUDGET && self->command && preemption_is_cancelled(self))
        result = run_remaining_stages(self);
    return result;
}
