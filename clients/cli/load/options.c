#include "options.h"

#include "random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const kind_names[KIND_COUNT] = {"barrier", "path", "tick", "find", "create", "drop"};

Gridwalk__V1__Response__BodyCase get_response_body(request_kind kind)
{
    static const Gridwalk__V1__Response__BodyCase bodies[KIND_COUNT] = {
        [KIND_BARRIER] = RESPONSE_BODY(BARRIERS), [KIND_PATH] = RESPONSE_BODY(PATHS),
        [KIND_TICK] = RESPONSE_BODY(TICK),        [KIND_FIND] = RESPONSE_BODY(FOUND_AGENTS),
        [KIND_CREATE] = RESPONSE_BODY(SCENE),     [KIND_DROP] = RESPONSE_BODY(DONE),
    };
    return bodies[kind];
}

/// Marks `find_count` as not given, since zero is a valid value. NaN does so for a distance.
constexpr uint32_t UNSET_COUNT = UINT32_MAX;

#define OPTION(name, kind, member, value, phrase)                                                  \
    {name, GW_VALUE_##kind, .value_syntax = (value), .description = (phrase),                      \
     .offset = offsetof(load_options, member)}

// clang-format off
const gw_parameter load_parameters[] = {
    OPTION("mix", TEXT, mix, "KIND:SHARE,...", "of barrier, path and tick, or game; default barrier:70,path:30"),
    OPTION("duration", POSITIVE, duration_s, "SECONDS", "default 10"),
    OPTION("connections", COUNT, connection_count, "N", "default 8"),
    OPTION("pipeline", COUNT, pipeline_depth, "N", "requests in flight on each; default 1, or 1024 with a rate"),
    OPTION("batch", COUNT, batch_size, "N", "barriers or paths in a request; default 1"),
    OPTION("rate", POSITIVE, rate, "N", "requests a second in all; default: as fast as they are answered"),
    OPTION("threads", COUNT, thread_count, "N", "of this program; default 1"),
    OPTION("map", TEXT, map, "NAME", "default: the server's first 16 maps"),
    OPTION("range", COUNT, range_cells, "CELLS", "the maximum between a query's ends, on each axis; default 24"),
    OPTION("scenario", TEXT, scenario, "FILE", "take the queries from a Moving AI .scen file"),
    OPTION("seed", UINT64, seed, "N", "default 1"),
    OPTION("scenes", COUNT, scene_count, "N", "in a game; default 100"),
    OPTION("agents", COUNT, monster_count, "N", "monsters in a scene; default 10"),
    OPTION("players", COUNT, player_count, "N", "in a game's scene; default 1"),
    OPTION("radius", FLOAT, radius_cells, "CELLS", "of a game's bodies; default 0.4, and 0 is none"),
    OPTION("view", FLOAT, view_cells, "CELLS", "of a game's watchers; default 12, and 0 is none"),
    OPTION("finds", UINT32, find_count, "N", "area queries in a game's frame; default one for 10 agents"),
    OPTION("hz", POSITIVE, hz, "N", "frames in a second of a scene's time; default 20"),
    OPTION("doors", POSITIVE, door_interval_s, "SECONDS", "a game's doors close or open this often; default 2"),
    OPTION("lifetime", POSITIVE, lifetime_s, "SECONDS", "a game's scenes are replaced this often; default 30"),
    {},
};
// clang-format on

/// Parses one KIND or KIND:SHARE into `weights`. Returns its end, or null if it is invalid.
static const char *parse_weight(const char *text, double weights[MIX_KIND_COUNT])
{
    size_t length = strcspn(text, ":,");
    for (int kind = 0; kind < MIX_KIND_COUNT; kind++) {
        if (strncmp(text, kind_names[kind], length) != 0 || kind_names[kind][length])
            continue;
        char *end = (char *)text + length;
        double weight = *end == ':' ? strtod(end + 1, &end) : 1;
        weights[kind] += weight;
        return weight > 0 && weight <= 1e9 && (!*end || *end == ',') ? end : nullptr;
    }
    return nullptr;
}

static void fill_pattern(load_options *options, const double weights[MIX_KIND_COUNT])
{
    double total = weights[KIND_BARRIER] + weights[KIND_PATH] + weights[KIND_TICK];
    uint64_t rng = options->seed;
    uint8_t kind = 0;
    double cumulative_weight = weights[0];
    for (uint32_t i = 0; i < PATTERN_LENGTH; i++) {
        while (kind < KIND_TICK && (i + 0.5) / PATTERN_LENGTH * total > cumulative_weight)
            cumulative_weight += weights[++kind];
        options->uses_kind[kind] = true;
        uint32_t swap_index = random_below(&rng, i + 1);
        options->pattern[i] = options->pattern[swap_index];
        options->pattern[swap_index] = kind;
    }
}

static bool parse_mix(load_options *options, gw_parse_error *error)
{
    options->is_game = strcmp(options->mix, "game") == 0;
    double weights[MIX_KIND_COUNT] = {};
    for (const char *cursor = options->is_game ? "tick" : options->mix;; cursor++) {
        cursor = parse_weight(cursor, weights);
        if (!cursor)
            return gw_set_parse_error(error,
                                      "load: mix must be game, or shares such as "
                                      "barrier:70,path:25,tick:5, not \"%.80s\"",
                                      options->mix);
        if (!*cursor)
            break;
    }
    fill_pattern(options, weights);
    return true;
}

/// Rejects an option that the mix would ignore, so that a test measures what was asked for.
static bool check_applicability(const load_options *options, gw_parse_error *error)
{
    bool has_queries = options->uses_kind[KIND_BARRIER] || options->uses_kind[KIND_PATH];
    bool has_game_options = options->scene_count || options->player_count ||
                            options->door_interval_s > 0 || options->lifetime_s > 0 ||
                            !isnan(options->radius_cells) || !isnan(options->view_cells) ||
                            options->find_count != UNSET_COUNT;
    if (options->is_game && (options->rate > 0 || options->pipeline_depth))
        return gw_set_parse_error(error, "load: a game is paced by hz, not by rate or pipeline");
    if (!options->is_game && has_game_options)
        return gw_set_parse_error(
            error, "load: scenes, players, radius, view, finds, doors and lifetime need mix=game");
    if (!options->uses_kind[KIND_TICK] && (options->monster_count || options->hz > 0))
        return gw_set_parse_error(error, "load: agents and hz need ticks in the mix, or mix=game");
    if (!has_queries && (options->batch_size || options->scenario || options->range_cells))
        return gw_set_parse_error(error, "load: batch, range and scenario need barriers or paths");
    if (options->scenario && options->range_cells)
        return gw_set_parse_error(error, "load: range does not apply to a scenario's queries");
    return true;
}

static void set_default_count(uint32_t *value, uint32_t default_value)
{
    *value = *value ? *value : default_value;
}

static void set_default_amount(float *value, float default_value)
{
    *value = *value > 0 ? *value : default_value;
}

static void limit_count(uint32_t *value, uint32_t max)
{
    *value = *value < max ? *value : max;
}

static void set_game_defaults(load_options *options)
{
    constexpr uint32_t MAX_FRAMES_IN_FLIGHT = 8;
    set_default_count(&options->scene_count, 100);
    limit_count(&options->connection_count, options->scene_count);
    set_default_amount(&options->door_interval_s, 2);
    set_default_amount(&options->lifetime_s, 30);
    if (isnan(options->radius_cells))
        options->radius_cells = 0.4F;
    if (isnan(options->view_cells))
        options->view_cells = 12;
    if (options->find_count == UNSET_COUNT)
        options->find_count = (options->monster_count - 1) / 10 + 1;
    options->pipeline_depth = MAX_FRAMES_IN_FLIGHT * (options->find_count ? 2 : 1);
    options->interval_ns = 1e9 / options->hz;
}

static void set_mix_defaults(load_options *options)
{
    options->scene_count = options->uses_kind[KIND_TICK] ? options->connection_count : 0;
    options->radius_cells = options->view_cells = 0;
    options->find_count = 0;
    set_default_count(&options->pipeline_depth, options->rate > 0 ? 1024 : 1);
    options->interval_ns = options->rate > 0 ? 1e9 * options->connection_count / options->rate : 0;
}

static void set_defaults(load_options *options)
{
    set_default_count(&options->batch_size, 1);
    set_default_count(&options->range_cells, 24);
    set_default_count(&options->monster_count, 10);
    set_default_count(&options->player_count, 1);
    set_default_amount(&options->hz, 20);
    if (options->is_game)
        set_game_defaults(options);
    else
        set_mix_defaults(options);
    limit_count(&options->thread_count, options->connection_count);
}

static bool check_limits(const load_options *options, gw_parse_error *error)
{
    const struct {
        const char *name;
        double value, min, max;
    } limits[] = {
        {"duration", options->duration_s, 0, 7 * 24 * 3600},
        {"connections", options->connection_count, 1, 60000},
        {"threads", options->thread_count, 1, 256},
        {"pipeline", options->pipeline_depth, 1, 65536},
        {"batch", options->batch_size, 1, 1000000},
        {"rate", options->rate > 0 ? options->rate : 1, 0.01, 1000000000},
        {"scenes", options->scene_count, 0, 1000000},
        {"agents", options->monster_count, 1, 1000000},
        {"players", options->player_count, 1, 10000},
        {"radius", options->radius_cells, 0, 0.5},
        {"view", options->view_cells, 0, 128},
        {"finds", options->find_count, 0, 1000000},
        {"hz", options->hz, 1, 1000},
        {"doors", options->door_interval_s, 0, 1000000},
        {"lifetime", options->lifetime_s, 0, 1000000},
    };
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        if (limits[i].value < limits[i].min || limits[i].value > limits[i].max)
            return gw_set_parse_error(error, "load: %s must be from %.10g to %.10g, not %.10g",
                                      limits[i].name, limits[i].min, limits[i].max,
                                      limits[i].value);
    return true;
}

bool parse_load_options(const gw_syntax *syntax, gw_tokens arguments, load_options *options,
                        gw_parse_error *error)
{
    *options = (load_options){.mix = "barrier:70,path:30",
                              .connection_count = 8,
                              .thread_count = 1,
                              .find_count = UNSET_COUNT,
                              .duration_s = 10,
                              .radius_cells = NAN,
                              .view_cells = NAN,
                              .seed = 1};
    if (!gw_syntax_parse(syntax, load_parameters, arguments, gw_set_struct_member, options,
                         error) ||
        !parse_mix(options, error) || !check_applicability(options, error))
        return false;
    set_defaults(options);
    return check_limits(options, error);
}
