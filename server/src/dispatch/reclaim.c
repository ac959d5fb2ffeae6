#include "dispatch/reclaim.h"

#include "base/work_costs.h"
#include "dispatch/stages.h"

static void trim_scene_if_idle(void *, entry *scene)
{
    if (!entry_lock(scene, nullptr))
        return;
    gw_scene_trim(scene->scene);
    stages_wake_waiter(entry_unlock(scene));
}

static void trim_map(void *, entry *map)
{
    gw_map_trim(map->map);
}

static void trim_map_if_idle(void *names, entry *map)
{
    registry_visit_if_unused(names, map, trim_map, nullptr);
}

void reclaim_idle_entries(service *shared)
{
    uint64_t now_ns = clock_now_ns(), allowed_ns = shared->next_reclaim_ns;
    if (now_ns < allowed_ns ||
        !atomic_compare_exchange_strong(&shared->next_reclaim_ns, &allowed_ns,
                                        now_ns + MIN_RECLAIM_INTERVAL_NS))
        return;
    shared->needs_reclaim = false;
    shared->shared_counters.reclaims++;
    // Scenes go first, since they keep their map's layers alive.
    registry_visit(&shared->registry, ENTRY_SCENE, trim_scene_if_idle, nullptr);
    registry_visit(&shared->registry, ENTRY_MAP, trim_map_if_idle, &shared->registry);
}

void reclaim_for_request(dispatcher *self, setting limit)
{
    if (self->locked)
        gw_scene_trim(self->context.entry->scene);
    else
        dispatcher_release_entry(self);
    if (limit == SETTING_MAX_MEMORY)
        reclaim_idle_entries(self->context.service);
}
