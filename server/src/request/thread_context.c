#include "request/thread_context.h"

#include "base/work_costs.h"

enum { REPLIES_BYTES = 256 << 10, MAX_IDLE_SCRATCH_BYTES = 32 << 20 };

bool thread_context_init(thread_context *self, executor_kind executor, memory_quota *quota,
                         const settings *config)
{
    *self = (thread_context){.executor = executor, .scratch.parent = quota, .max_work = UINT64_MAX};
    if (executor == EXECUTOR_SHORT_POOL)
        self->max_work = MAX_SHORT_POOL_WORK;
    if (executor == EXECUTOR_LOOP) {
        self->replies = self->replies_next = memory_resize(quota, nullptr, REPLIES_BYTES);
        if (!self->replies)
            return false;
        self->replies_end = self->replies + REPLIES_BYTES;
    }
    gw_search_def def = {
        .max_points = config->number[SETTING_MAX_REPLY_BYTES] / sizeof(gw_point),
        .allocator = memory_make_allocator(&self->scratch),
    };
    return gw_search_create(&def, &self->search) == GW_OK;
}

void thread_context_destroy(thread_context *self)
{
    gw_search_destroy(self->search);
    memory_free(self->replies);
}

void thread_context_trim_scratch(thread_context *self)
{
    if (memory_get_used_bytes(&self->scratch) > MAX_IDLE_SCRATCH_BYTES)
        gw_search_trim(self->search);
}
