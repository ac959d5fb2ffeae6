#include "run.h"

#include "worker.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

static atomic_bool interrupted;

static void handle_interrupt(int)
{
    interrupted = true;
}

/// Returns a negative time if the request fails.
static double fetch_server_cpu_s(cli_session *session)
{
    cli_error ignored;
    const Gridwalk__V1__Response *response =
        session_call_command(session, "stats", nullptr, RESPONSE_BODY(STATS), &ignored);
    return response ? (double)response->stats->cpu_us / 1e6 : -1;
}

static double get_generator_cpu_s()
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/// Joins the workers, with a line on standard error each second if `shows_progress` is set.
static void join_workers(load_worker *workers, size_t count, bool shows_progress)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    uint64_t previous_count = 0;
    for (size_t joined_count = 0, seconds = 0; joined_count < count;) {
        if (pthread_timedjoin_np(workers[joined_count].thread, nullptr, &deadline) == 0) {
            joined_count++;
            continue;
        }
        deadline.tv_sec++;
        uint64_t answered_count = 0;
        uint64_t failed_count = 0;
        for (size_t i = 0; i < count; i++) {
            answered_count += workers[i].answered_count;
            failed_count += workers[i].failed_count;
        }
        if (shows_progress)
            fprintf(stderr, "%4zu s %12" PRIu64 " requests/s %8" PRIu64 " failed so far\n",
                    ++seconds, answered_count - previous_count, failed_count);
        previous_count = answered_count;
    }
}

/// Returns the number of threads started. If one fails to start, the others are interrupted.
static size_t start_workers(const cli_session *session, const load_options *options,
                            load_connection *connections, load_worker *workers)
{
    uint64_t start_ns = get_monotonic_ns();
    for (size_t i = 0; i < options->thread_count; i++) {
        load_worker *worker = &workers[i];
        worker->options = options;
        worker->first_index = i * options->connection_count / options->thread_count;
        worker->connections = connections + worker->first_index;
        worker->connection_count =
            (i + 1) * options->connection_count / options->thread_count - worker->first_index;
        worker->start_ns = start_ns;
        worker->timeout_ns = (uint64_t)session->server.timeout_ms * 1000 * 1000;
        worker->interrupted = &interrupted;
        if (pthread_create(&worker->thread, nullptr, worker_run, worker) != 0) {
            interrupted = true;
            return i;
        }
    }
    return options->thread_count;
}

static void print_report(cli_session *session, load_worker *workers, run_times start_times)
{
    const load_options *options = workers[0].options;
    uint64_t finish_ns = workers[0].finish_ns;
    for (size_t i = 1; i < options->thread_count; i++) {
        statistics_merge(&workers[0].statistics, &workers[i].statistics);
        finish_ns = workers[i].finish_ns > finish_ns ? workers[i].finish_ns : finish_ns;
    }
    run_times times = {.elapsed_s = (double)(finish_ns - workers[0].start_ns + 1) / 1e9,
                       .generator_cpu_s = get_generator_cpu_s() - start_times.generator_cpu_s,
                       .server_cpu_s = -1};
    // A server that has stopped answering would only delay the report.
    if (start_times.server_cpu_s >= 0 && workers[0].statistics.unanswered_count == 0)
        times.server_cpu_s = fetch_server_cpu_s(session) - start_times.server_cpu_s;
    session_print_reply(session, statistics_create_report(&workers[0].statistics, options, times));
}

bool run_workers(cli_session *session, const load_options *options, load_connection *connections,
                 cli_error *error)
{
    load_worker *workers = calloc(options->thread_count, sizeof *workers);
    if (!workers)
        return set_memory_error(error);
    // The first interrupt ends the run with a report, and a second one ends the program.
    interrupted = false;
    struct sigaction previous_action;
    sigaction(SIGINT,
              &(struct sigaction){.sa_handler = handle_interrupt, .sa_flags = (int)SA_RESETHAND},
              &previous_action);

    run_times start_times = {.server_cpu_s = fetch_server_cpu_s(session),
                             .generator_cpu_s = get_generator_cpu_s()};
    size_t started_count = start_workers(session, options, connections, workers);
    join_workers(workers, started_count, session_shows_progress(session));
    if (started_count == options->thread_count)
        print_report(session, workers, start_times);

    sigaction(SIGINT, &previous_action, nullptr);
    free(workers);
    return started_count == options->thread_count ||
           SET_ERROR(error, "FAILED", "cannot start %u threads", options->thread_count);
}
