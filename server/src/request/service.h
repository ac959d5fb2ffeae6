/// The state that all threads of a server share.
#pragma once

#include "request/counters.h"
#include "request/thread_pool.h"
#include "request/token.h"
#include "state/registry.h"

/// Written by one event loop, and read by any thread.
typedef struct loop_stats {
    counters counters;
    _Atomic uint64_t heartbeat_ns;
} loop_stats;

typedef struct service {
    settings settings;
    memory_quota memory;       ///< The root quota.
    gw_allocator allocator;    ///< Charges `memory`.
    memory_quota state_memory; ///< For maps and scenes, which must leave memory to serve them.
    registry registry;
    thread_pool pools[EXECUTOR_COUNT]; ///< The one at EXECUTOR_LOOP is unused.
    loop_stats *loops;
    counters shared_counters; ///< For all other threads, which add atomically.

    uint64_t boot_id, started_ns;
    bool needs_token;
    token_digest token_digest;

    _Atomic uint64_t next_expiry_ns;  ///< A lower bound on the expiry time of every scene.
    _Atomic uint64_t next_reclaim_ns; ///< See dispatch/reclaim.h.
    atomic_bool needs_reclaim;        ///< `max_memory` has rejected an order or an edit.
    atomic_size_t connection_count;   ///< Open connections.
    atomic_bool draining;             ///< Still serving, until the clients have disconnected.
    atomic_bool stopping;             ///< All requests are being cancelled.
} service;

// service.c

/// Allocates from `source`. Returns false if memory or threads run out; `self` must still be
/// destroyed.
[[nodiscard]] bool service_init(service *self, const settings *config, gw_allocator source);

void service_destroy(service *self);

static inline uint64_t service_get_setting(const service *self, setting id)
{
    return self->settings.number[id];
}

/// Returns true if `token` is the server's, or the server has none.
[[nodiscard]] bool service_accepts_token(const service *self, const char *token);

// scene_expiry.c

/// Notes that a registered scene may expire at `expiry_ns`.
void service_schedule_expiry(service *self, uint64_t expiry_ns);

/// Removes each scene that has been unused for its `idle_ms`.
void service_expire_scenes(service *self);

// stats.c

/// Returns true if every event loop has run an iteration in the last 5 seconds.
bool service_is_alive(const service *self);

typedef struct stats_snapshot {
    counters counters;
    uint64_t agents, obstacles;
} stats_snapshot;

/// Takes time in proportion to the number of scenes.
void service_collect_stats(service *self, stats_snapshot *result);
