#include "state/entry.h"

#include "base/clock.h"

#include <gridwalk/printable.h>

#include <stdio.h>
#include <string.h>

bool entry_name_is_valid(const char *name)
{
    size_t size = strlen(name);
    return size > 0 && size <= MAX_NAME_BYTES && gw_text_is_printable(name);
}

static entry *create_entry(memory_quota *quota, entry_kind kind, const char *name, gw_map *map)
{
    entry *self = memory_allocate_zeroed(quota, sizeof *self);
    if (!self)
        return nullptr;
    snprintf(self->name, sizeof self->name, "%s", name);
    self->kind = kind;
    self->map = gw_map_retain(map);
    self->ref_count = 1;
    pthread_mutex_init(&self->lock.mutex, nullptr);
    return self;
}

entry *entry_create_map(memory_quota *quota, const char *name, gw_map *map)
{
    entry *self = create_entry(quota, ENTRY_MAP, name, map);
    if (self) {
        self->scene = gw_map_scene(map);
        memcpy(self->map_name, self->name, sizeof self->map_name);
    }
    return self;
}

entry *entry_create_scene(memory_quota *quota, const char *name, const char *map_name, gw_map *map,
                          const settings *config)
{
    entry *self = create_entry(quota, ENTRY_SCENE, name, map);
    if (!self)
        return nullptr;
    snprintf(self->map_name, sizeof self->map_name, "%s", map_name);
    self->memory.parent = quota;
    self->memory.limit = SETTING_MAX_SCENE_MEMORY;
    self->memory.limit_bytes = config->number[SETTING_MAX_SCENE_MEMORY];
    gw_scene_def def = {
        .map = self->map,
        .max_agents = (uint32_t)config->number[SETTING_MAX_AGENTS],
        .max_obstacles = (uint32_t)config->number[SETTING_MAX_OBSTACLES],
        .allocator = memory_make_allocator(&self->memory),
        .max_links = (uint32_t)config->number[SETTING_MAX_LINKS],
        .max_in_view = (uint32_t)config->number[SETTING_MAX_IN_VIEW],
    };
    if (gw_scene_create(&def, &self->scene) != GW_OK) {
        self->scene = nullptr;
        entry_release(self);
        return nullptr;
    }
    entry_publish_stats(self);
    entry_touch(self, clock_now_ns());
    return self;
}

entry *entry_retain(entry *self)
{
    atomic_fetch_add_explicit(&self->ref_count, 1, memory_order_relaxed);
    return self;
}

void entry_release(entry *self)
{
    if (!self || atomic_fetch_sub(&self->ref_count, 1) > 1)
        return;
    if (self->kind == ENTRY_SCENE)
        gw_scene_destroy(self->scene);
    memory_free(self->upload.bytes);
    gw_map_release(self->map);
    pthread_mutex_destroy(&self->lock.mutex);
    memory_free(self);
}

bool entry_lock(entry *scene, task *waiter)
{
    scene_lock *lock = &scene->lock;
    pthread_mutex_lock(&lock->mutex);
    bool was_free = !lock->held;
    lock->held = true;
    if (!was_free && waiter)
        task_queue_push(&lock->waiting, waiter);
    pthread_mutex_unlock(&lock->mutex);
    return was_free;
}

task *entry_unlock(entry *scene)
{
    scene_lock *lock = &scene->lock;
    pthread_mutex_lock(&lock->mutex);
    task *next = task_queue_pop(&lock->waiting);
    lock->held = next != nullptr;
    pthread_mutex_unlock(&lock->mutex);
    return next;
}

task_queue entry_remove_waiters(entry *scene, bool (*matches)(task *waiter, void *context),
                                void *context)
{
    scene_lock *lock = &scene->lock;
    task_queue kept = {}, removed = {};
    pthread_mutex_lock(&lock->mutex);
    for (task *waiter; (waiter = task_queue_pop(&lock->waiting));)
        task_queue_push(matches(waiter, context) ? &removed : &kept, waiter);
    lock->waiting = kept;
    pthread_mutex_unlock(&lock->mutex);
    return removed;
}

void entry_publish_stats(entry *scene)
{
    const gw_scene *state = scene->scene;
    atomic_store_explicit(&scene->agents, gw_scene_agent_count(state), memory_order_relaxed);
    atomic_store_explicit(&scene->obstacles, gw_scene_obstacle_count(state), memory_order_relaxed);
    atomic_store_explicit(&scene->links, gw_scene_link_count(state), memory_order_relaxed);
    atomic_store_explicit(&scene->next_tick, gw_scene_next_tick(state), memory_order_relaxed);
}

uint64_t entry_get_expiry_ns(entry *scene, uint64_t now_ns)
{
    if (!scene->idle_ms)
        return UINT64_MAX;
    pthread_mutex_lock(&scene->lock.mutex);
    uint64_t since_ns = scene->lock.held ? now_ns : scene->last_used_ns;
    pthread_mutex_unlock(&scene->lock.mutex);
    return since_ns + (uint64_t)scene->idle_ms * NS_PER_MS;
}
