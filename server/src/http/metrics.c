#include "http/metrics.h"

#include <inttypes.h>
#include <stdlib.h>

#define LATENCY "request_duration_seconds"

static void print_header(FILE *out, const char *name, const char *suffix, const char *type,
                         const char *help)
{
    fprintf(out, "# HELP gridwalk_%s%s %s\n# TYPE gridwalk_%s%s %s\n", name, suffix, help, name,
            suffix, type);
}

static void print_family(FILE *out, const counter_family *family, const counters *totals)
{
    print_header(out, family->name, "_total", "counter", family->help);
    for (unsigned i = 0; i < family->size; i++) {
        uint64_t value = counter_family_read(family, totals, i);
        if (!family->label)
            fprintf(out, "gridwalk_%s_total %" PRIu64 "\n", family->name, value);
        else if (family->get_label(i))
            fprintf(out, "gridwalk_%s_total{%s=\"%s\"} %" PRIu64 "\n", family->name, family->label,
                    family->get_label(i), value);
    }
}

static void print_latencies(FILE *out, unsigned kind, const counters *totals)
{
    const char *name = request_kind_get_name(kind);
    uint64_t count = 0;
    for (unsigned i = 0; i < LATENCY_BUCKET_COUNT; i++) {
        char bound[32] = "+Inf";
        if (i < LATENCY_BUCKET_COUNT - 1)
            snprintf(bound, sizeof bound, "%.9g", (double)get_latency_bound_ns(i) / NS_PER_SECOND);
        count += totals->latencies[kind][i];
        fprintf(out, "gridwalk_" LATENCY "_bucket{request=\"%s\",le=\"%s\"} %" PRIu64 "\n", name,
                bound, count);
    }
    fprintf(out, "gridwalk_" LATENCY "_sum{request=\"%s\"} %.9f\n", name,
            (double)totals->latency_ns[kind] / NS_PER_SECOND);
    fprintf(out, "gridwalk_" LATENCY "_count{request=\"%s\"} %" PRIu64 "\n", name, count);
}

static void print_gauges(FILE *out, const service *shared, const stats_snapshot *totals)
{
    const struct {
        const char *name, *help;
        uint64_t value;
    } gauges[] = {
        {"connections", "Open connections.", shared->connection_count},
        {"maps", "Loaded maps.", shared->registry.counts[ENTRY_MAP]},
        {"scenes", "Live scenes.", shared->registry.counts[ENTRY_SCENE]},
        {"agents", "Agents in all scenes.", totals->agents},
        {"obstacles", "Obstacles in all scenes.", totals->obstacles},
        {"memory_bytes", "Memory in use.", memory_get_used_bytes(&shared->memory)},
        {"state_memory_bytes", "Memory in use by maps and scenes.",
         memory_get_used_bytes(&shared->state_memory)},
        {"memory_limit_bytes", "The value of max_memory.", shared->memory.limit_bytes},
        {"draining", "1 after SIGTERM or SIGINT.", shared->draining},
        {"uptime_seconds", "Time since the start.",
         (clock_now_ns() - shared->started_ns) / NS_PER_SECOND},
    };
    for (size_t i = 0; i < COUNT_OF(gauges); i++) {
        print_header(out, gauges[i].name, "", "gauge", gauges[i].help);
        fprintf(out, "gridwalk_%s %" PRIu64 "\n", gauges[i].name, gauges[i].value);
    }
}

char *metrics_print(service *shared)
{
    char *text = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return nullptr;
    stats_snapshot totals;
    service_collect_stats(shared, &totals);
    print_gauges(out, shared, &totals);
    for (size_t i = 0; i < counter_family_count; i++)
        print_family(out, &counter_families[i], &totals.counters);
    print_header(out, LATENCY, "", "histogram",
                 "From the start of a request to its reply, including waits.");
    for (unsigned kind = 0; kind < REQUEST_KIND_COUNT; kind++)
        if (request_kind_get_name(kind))
            print_latencies(out, kind, &totals.counters);
    if (fclose(out) == 0)
        return text;
    free(text);
    return nullptr;
}
