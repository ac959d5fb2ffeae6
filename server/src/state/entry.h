/// An entry of the registry: a named map or scene.
#pragma once

#include "base/memory.h"
#include "base/task.h"

#include <gridwalk/gridwalk.h>

#include <pthread.h>

enum { MAX_NAME_BYTES = 128 };

typedef enum entry_kind { ENTRY_MAP, ENTRY_SCENE, ENTRY_KIND_COUNT } entry_kind;

/// A lock that is owned by a request and not by a thread, so the request can change threads. No
/// thread blocks on it: it passes to the waiting tasks in FIFO order.
typedef struct scene_lock {
    pthread_mutex_t mutex;
    bool held;
    task_queue waiting;
} scene_lock;

/// A snapshot that arrives in parts.
typedef struct snapshot_upload {
    uint8_t *bytes; ///< Charged to the scene's quota.
    size_t size;
    uint64_t total_size;
    /// The last numbered tick that carried parts, for an idempotent retry.
    uint64_t tick_number, tick_fingerprint;
    gw_status tick_status;
} snapshot_upload;

typedef struct entry {
    char name[MAX_NAME_BYTES + 1];
    entry_kind kind;
    gw_map *map;
    gw_scene *scene;     ///< A map's is read-only and shared. A scene's needs `lock`.
    atomic_bool removed; ///< It is no longer in the registry.
    atomic_uint ref_count;

    // For scenes only.
    char map_name[MAX_NAME_BYTES + 1];
    uint64_t epoch;
    uint32_t idle_ms;
    scene_lock lock;
    memory_quota memory;
    uint64_t max_obstacle_work; ///< Bounds the work of removing one obstacle. Needs `lock`.
    snapshot_upload upload;     ///< Needs `lock`.
    /// Written under `lock`, so that listings need not wait for it.
    _Atomic uint64_t agents, obstacles, links, next_tick, busy_ns;
    _Atomic uint64_t last_used_ns;
} entry;

/// Returns true if `name` is 1 to MAX_NAME_BYTES of UTF-8 with no control character.
bool entry_name_is_valid(const char *name);

/// Retains `map`. Returns null if out of memory.
[[nodiscard]] entry *entry_create_map(memory_quota *quota, const char *name, gw_map *map);

/// Creates a scene of `map`, which it retains, with the limits of `config`. Returns null if
/// out of memory.
[[nodiscard]] entry *entry_create_scene(memory_quota *quota, const char *name, const char *map_name,
                                        gw_map *map, const settings *config);

entry *entry_retain(entry *self);

/// Frees it with the last reference. Accepts null.
void entry_release(entry *self);

/// Returns true if the caller now holds the lock. Otherwise queues `waiter`, unless it is null.
[[nodiscard]] bool entry_lock(entry *scene, task *waiter);

/// Returns the waiter that now holds the lock, which the caller must wake, or null.
task *entry_unlock(entry *scene);

/// Removes from the lock's queue, and returns, each waiter for which `matches` returns true.
task_queue entry_remove_waiters(entry *scene, bool (*matches)(task *waiter, void *context),
                                void *context);

/// Updates the counts that listings read. Needs the lock.
void entry_publish_stats(entry *scene);

/// Restarts the idle time.
static inline void entry_touch(entry *scene, uint64_t now_ns)
{
    atomic_store_explicit(&scene->last_used_ns, now_ns, memory_order_relaxed);
}

/// Returns when the scene expires if it is unused from `now_ns` on, or UINT64_MAX for never.
uint64_t entry_get_expiry_ns(entry *scene, uint64_t now_ns);
