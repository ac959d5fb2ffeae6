#include "request/service.h"

#include "base/log_writer.h"

#include <string.h>

constexpr uint64_t STALLED_AFTER_MS = 5000;

bool service_is_alive(const service *self)
{
    uint64_t now_ns = clock_now_ns();
    for (size_t i = 0; i < service_get_setting(self, SETTING_THREADS); i++)
        if (self->loops[i].heartbeat_ns + STALLED_AFTER_MS * NS_PER_MS < now_ns)
            return false;
    return true;
}

static void add_scene_contents(void *context, entry *scene)
{
    stats_snapshot *result = context;
    result->agents += scene->agents;
    result->obstacles += scene->obstacles;
}

void service_collect_stats(service *self, stats_snapshot *result)
{
    memset(result, 0, sizeof *result);
    counters_merge(&result->counters, &self->shared_counters);
    for (size_t i = 0; i < service_get_setting(self, SETTING_THREADS); i++)
        counters_merge(&result->counters, &self->loops[i].counters);
    result->counters.dropped_log_lines = log_writer_get_dropped_count();
    registry_visit(&self->registry, ENTRY_SCENE, add_scene_contents, result);
}
