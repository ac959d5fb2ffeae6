/// The counters of a run, and its report.
#pragma once

#include "histogram.h"
#include "options.h"

typedef struct load_statistics {
    histogram latency_ns[KIND_COUNT]; ///< Of all answered requests, correct or not.
    uint64_t item_counts[KIND_COUNT]; ///< Queries answered correctly, or agents moved.
    uint64_t event_count;
    uint64_t error_count; ///< Requests that the server rejected.
    uint64_t wrong_count;
    uint64_t unanswered_count; ///< Sent on a lost connection, or still in flight at the timeout.
    uint64_t unsent_count;     ///< Scheduled, but not sent because the pipeline was full.
    uint64_t late_count;       ///< A game's frames that were answered after the next was due.
    cli_error first_error;     ///< Its status is null if there was none.
} load_statistics;

/// A negative time is unknown.
typedef struct run_times {
    double elapsed_s, server_cpu_s, generator_cpu_s;
} run_times;

/// Keeps `error` if it is the first.
void statistics_record_error(load_statistics *statistics, const cli_error *error);

void statistics_merge(load_statistics *destination, const load_statistics *source);

[[nodiscard]] json_t *statistics_create_report(const load_statistics *statistics,
                                               const load_options *options, run_times times);
