#include "request/service.h"

#include <uv.h>

bool service_init(service *self, const settings *config, gw_allocator source)
{
    size_t memory_bytes = config->number[SETTING_MAX_MEMORY];
    *self = (service){
        .settings = *config,
        .memory = {nullptr, memory_bytes, SETTING_MAX_MEMORY, .source = source},
        .state_memory = {.parent = &self->memory,
                         .limit_bytes = memory_bytes / 3 * 2,
                         .limit = SETTING_MAX_MEMORY},
        .allocator = memory_make_allocator(&self->memory),
        .started_ns = clock_now_ns(),
        .needs_token = config->token[0] != '\0',
    };
    registry_init(&self->registry, &self->state_memory, config);
    if (self->needs_token && !token_compute_digest(config->token, &self->token_digest))
        return false;
    if (uv_random(nullptr, nullptr, &self->boot_id, sizeof self->boot_id, 0, nullptr) != 0)
        return false;
    self->loops = memory_allocate_zeroed(&self->memory,
                                         config->number[SETTING_THREADS] * sizeof *self->loops);
    bool succeeded = self->loops != nullptr;
    for (executor_kind executor = EXECUTOR_SHORT_POOL; succeeded && executor < EXECUTOR_COUNT;
         executor++)
        succeeded =
            thread_pool_init(&self->pools[executor], executor, &self->memory, &self->settings);
    return succeeded;
}

void service_destroy(service *self)
{
    for (executor_kind executor = EXECUTOR_SHORT_POOL; executor < EXECUTOR_COUNT; executor++)
        thread_pool_destroy(&self->pools[executor]);
    registry_destroy(&self->registry);
    memory_free(self->loops);
}

bool service_accepts_token(const service *self, const char *token)
{
    return !self->needs_token || token_matches(token, &self->token_digest);
}
