/// A thread that drives some of the connections, in a closed loop or on a schedule.
#pragma once

#include "connection.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct load_worker {
    const load_options *options;
    load_connection *connections;
    size_t connection_count;
    size_t first_index; ///< Of its first connection among all, which sets their phases.
    uint64_t start_ns, timeout_ns;
    const atomic_bool *interrupted; ///< Ends the run early.

    pthread_t thread;
    /// For the progress line. The other members belong to the thread until it is joined.
    atomic_uint_fast64_t answered_count, failed_count;
    load_statistics statistics;
    uint64_t finish_ns;
} load_worker;

uint64_t get_monotonic_ns();

/// The thread's start routine. `argument` is a `load_worker`.
void *worker_run(void *argument);
