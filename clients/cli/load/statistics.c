#include "statistics.h"

#include <gridwalk/status.h>

#include <math.h>
#include <stdlib.h>

void statistics_record_error(load_statistics *statistics, const cli_error *error)
{
    if (!statistics->first_error.status)
        statistics->first_error = *error;
}

void statistics_merge(load_statistics *destination, const load_statistics *source)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        histogram_merge(&destination->latency_ns[kind], &source->latency_ns[kind]);
        destination->item_counts[kind] += source->item_counts[kind];
    }
    destination->event_count += source->event_count;
    destination->error_count += source->error_count;
    destination->wrong_count += source->wrong_count;
    destination->unanswered_count += source->unanswered_count;
    destination->unsent_count += source->unsent_count;
    destination->late_count += source->late_count;
    statistics_record_error(destination, &source->first_error);
}

/// Rounds to three decimals. A negative value is unknown, and becomes null.
static json_t *convert_measurement(double value)
{
    return value >= 0 && isfinite(value) ? json_real(round(value * 1000) / 1000) : json_null();
}

static json_t *add_rates(json_t *fields, uint64_t request_count, uint64_t item_count,
                         double seconds)
{
    fields = gw_json_set_number(fields, "requests", request_count);
    fields = gw_json_set_number(fields, "requests_per_s",
                                (uint64_t)llround((double)request_count / seconds));
    return gw_json_set_number(fields, "items_per_s",
                              (uint64_t)llround((double)item_count / seconds));
}

static json_t *add_latencies(json_t *fields, const histogram *latency_ns)
{
    static const struct {
        const char *key;
        double fraction;
    } quantiles[] = {
        {"p50_us", 0.5}, {"p90_us", 0.9}, {"p99_us", 0.99}, {"p99.9_us", 0.999}, {"max_us", 1},
    };
    for (size_t i = 0; i < sizeof quantiles / sizeof *quantiles; i++) {
        uint64_t ns = histogram_get_quantile(latency_ns, quantiles[i].fraction);
        fields = gw_json_set_number(fields, quantiles[i].key, (ns + 999) / 1000);
    }
    return fields;
}

static json_t *create_kind_rows(const load_statistics *statistics, double seconds)
{
    json_t *rows = json_array();
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        const histogram *latency = &statistics->latency_ns[kind];
        if (latency->count == 0)
            continue;
        json_t *row = json_pack("{ss}", "kind", kind_names[kind]);
        row = add_rates(row, latency->count, statistics->item_counts[kind], seconds);
        rows = gw_json_append(rows, add_latencies(row, latency));
    }
    return rows;
}

static json_t *create_totals(const load_statistics *statistics, run_times times)
{
    histogram *latency = calloc(1, sizeof *latency);
    if (!latency)
        return nullptr;
    uint64_t item_count = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        histogram_merge(latency, &statistics->latency_ns[kind]);
        item_count += statistics->item_counts[kind];
    }
    json_t *fields = add_rates(json_object(), latency->count, item_count, times.elapsed_s);
    fields = add_latencies(fields, latency);
    free(latency);
    fields = gw_json_set_number(fields, "errors", statistics->error_count);
    fields = gw_json_set_number(fields, "wrong", statistics->wrong_count);
    fields = gw_json_set_number(fields, "unanswered", statistics->unanswered_count);
    fields = gw_json_set_number(fields, "unsent", statistics->unsent_count);
    fields = gw_json_set(fields, "server_cores",
                         convert_measurement(times.server_cpu_s / times.elapsed_s));
    return gw_json_set(fields, "generator_cores",
                       convert_measurement(times.generator_cpu_s / times.elapsed_s));
}

static json_t *create_game_summary(const load_statistics *statistics, const load_options *options,
                                   run_times times)
{
    bool held = !statistics->first_error.status && statistics->late_count == 0 &&
                statistics->unsent_count == 0;
    json_t *fields = json_pack("{sb}", "held", held);
    fields = gw_json_set_number(fields, "scenes", options->scene_count);
    fields = gw_json_set_number(fields, "players", options->player_count);
    fields = gw_json_set_number(fields, "agents", options->monster_count);
    fields = gw_json_set_number(fields, "late_ticks", statistics->late_count);
    // By the ticks that were answered, so that a server gets no credit for those that it missed.
    double frame_count = (double)statistics->latency_ns[KIND_TICK].count;
    fields = gw_json_set(fields, "events_per_frame",
                         convert_measurement((double)statistics->event_count / frame_count));
    fields = gw_json_set(fields, "server_us_per_frame",
                         convert_measurement(times.server_cpu_s * 1e6 / frame_count));
    double scene_seconds = frame_count / options->hz;
    return gw_json_set(fields, "scenes_per_core",
                       convert_measurement(floor(scene_seconds / times.server_cpu_s)));
}

json_t *statistics_create_report(const load_statistics *statistics, const load_options *options,
                                 run_times times)
{
    const cli_error *error = &statistics->first_error;
    json_t *reply = error->status ? gw_reply_create_error(error->status, error->detail.message)
                                  : gw_reply_create(GW_OK, json_object());
    reply = gw_json_set(reply, "mix", gw_json_from_text(options->mix));
    reply = gw_json_set(reply, "seconds", convert_measurement(times.elapsed_s));
    reply = gw_json_set_number(reply, "connections", options->connection_count);
    if (!options->is_game) {
        reply = gw_json_set_number(reply, "pipeline", options->pipeline_depth);
        reply = gw_json_set_number(reply, "batch", options->batch_size);
    }
    reply = gw_json_set(reply, "kinds", create_kind_rows(statistics, times.elapsed_s));
    reply = gw_json_set(reply, "total", create_totals(statistics, times));
    return options->is_game
               ? gw_json_set(reply, "game", create_game_summary(statistics, options, times))
               : reply;
}
