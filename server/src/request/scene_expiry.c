#include "request/service.h"

#include "base/log.h"

void service_schedule_expiry(service *self, uint64_t expiry_ns)
{
    uint64_t next_ns = self->next_expiry_ns;
    while (expiry_ns < next_ns &&
           !atomic_compare_exchange_weak(&self->next_expiry_ns, &next_ns, expiry_ns)) {
    }
}

typedef struct expiry_scan {
    service *service;
    uint64_t now_ns;
} expiry_scan;

static void expire_if_idle(void *context, entry *scene)
{
    expiry_scan *scan = context;
    uint64_t expiry_ns = entry_get_expiry_ns(scene, scan->now_ns);
    if (expiry_ns > scan->now_ns) {
        service_schedule_expiry(scan->service, expiry_ns);
    } else if (registry_swap(&scan->service->registry, scene, nullptr) == REGISTRY_DONE) {
        scan->service->shared_counters.expired_scenes++;
        LOG(LOG_INFO, "scene_expired", LOG_TEXT("name", scene->name),
            LOG_NUMBER("idle_ms", scene->idle_ms));
    }
}

void service_expire_scenes(service *self)
{
    expiry_scan scan = {self, clock_now_ns()};
    if (scan.now_ns < self->next_expiry_ns)
        return;
    self->next_expiry_ns = UINT64_MAX;
    registry_visit(&self->registry, ENTRY_SCENE, expire_if_idle, &scan);
}
