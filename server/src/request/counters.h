/// The server's counters. Each event loop writes its own set, which any thread may read.
#pragma once

#include "base/clock.h"
#include "base/settings.h"
#include "request/thread_context.h"

#include <stdatomic.h>

// clang-format off
#define CLOSE_REASON_LIST(X)                                                                       \
    X(CLIENT_LEFT, "client_left")                                                                  \
    X(RESET, "reset")                                                                              \
    X(UNAUTHENTICATED, "unauthenticated")                                                          \
    X(TLS, "tls") \
    X(LIMIT, "limit")                                                                              \
    X(OUT_OF_MEMORY, "out_of_memory")                                                              \
    X(SHUTDOWN, "shutdown")
// clang-format on

typedef enum close_reason {
#define CLOSE_REASON_VALUE(id, name) CLOSE_##id,
    CLOSE_REASON_LIST(CLOSE_REASON_VALUE)
#undef CLOSE_REASON_VALUE
        CLOSE_REASON_COUNT
} close_reason;

enum {
    REQUEST_KIND_COUNT = 48, ///< Exceeds every field number in Request.body.
    STATUS_CODE_COUNT = 128, ///< Exceeds every Status.
    /// Bucket i holds latencies up to 4^i microseconds, and the last holds the rest.
    LATENCY_BUCKET_COUNT = 13,
};

typedef _Atomic uint64_t counter;

/// Contains only counters, so that sets can be summed as arrays.
typedef struct counters {
    counter latencies[REQUEST_KIND_COUNT][LATENCY_BUCKET_COUNT];
    counter latency_ns[REQUEST_KIND_COUNT];
    counter errors[STATUS_CODE_COUNT];
    counter rejections[SETTING_COUNT];
    counter closes[CLOSE_REASON_COUNT];
    counter finished_on[EXECUTOR_COUNT];
    counter accepted, scene_waits, abandoned, expired_scenes, reclaims;
    counter received_bytes, sent_bytes, dropped_log_lines;
} counters;

/// Adds to a counter that has a single writer, without a locked instruction.
static inline void counter_add(counter *total, uint64_t amount)
{
    uint64_t before = atomic_load_explicit(total, memory_order_relaxed);
    atomic_store_explicit(total, before + amount, memory_order_relaxed);
}

static inline uint64_t get_latency_bound_ns(unsigned bucket)
{
    return (uint64_t)NS_PER_US << 2 * bucket;
}

static inline void counters_add_request(counters *set, unsigned kind, uint64_t latency_ns)
{
    unsigned bucket = 0;
    while (bucket < LATENCY_BUCKET_COUNT - 1 && latency_ns > get_latency_bound_ns(bucket))
        bucket++;
    counter_add(&set->latencies[kind][bucket], 1);
    counter_add(&set->latency_ns[kind], latency_ns);
}

void counters_merge(counters *total, const counters *part);

const char *close_reason_get_name(close_reason reason);

/// Returns the schema's name for member `kind` of Request.body, or null if there is none. Kind 0,
/// for frames that hold no request, is "unknown".
const char *request_kind_get_name(unsigned kind);

/// The counters that share a name, and differ in the value of one label.
typedef struct counter_family {
    const char *name, *help;
    const char *label; ///< Null if it is a single counter.
    unsigned size;
    /// Returns null for an unused index.
    const char *(*get_label)(unsigned index);
    size_t offset; ///< In `counters`.
    /// Each member is the sum of this many counters. Default 1.
    unsigned width;
} counter_family;

extern const counter_family counter_families[];
extern const size_t counter_family_count;

uint64_t counter_family_read(const counter_family *family, const counters *set, unsigned index);
