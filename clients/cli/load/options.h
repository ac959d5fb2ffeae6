/// The options of a load test.
#pragma once

#include "../tools.h"

/// The kinds before KIND_TICK are queries of a map, and those after it occur only in a game.
typedef enum request_kind {
    KIND_BARRIER,
    KIND_PATH,
    KIND_TICK,
    KIND_FIND,
    KIND_CREATE,
    KIND_DROP,
    KIND_COUNT,
} request_kind;

constexpr int QUERY_KIND_COUNT = KIND_TICK;
constexpr int MIX_KIND_COUNT = KIND_TICK + 1;
constexpr int PATTERN_LENGTH = 1000;

extern const char *const kind_names[KIND_COUNT];

/// Returns the member of Response.body that answers a request of `kind`.
Gridwalk__V1__Response__BodyCase get_response_body(request_kind kind);

/// The status of a response that is not an Error, but fails a check.
#define WRONG_REPLY "WRONG_REPLY"

typedef struct load_options {
    char *mix, *map, *scenario;
    uint32_t connection_count, thread_count, pipeline_depth, batch_size, range_cells;
    uint32_t scene_count, monster_count, player_count, find_count;
    float duration_s, rate, hz, door_interval_s, lifetime_s, radius_cells, view_cells;
    uint64_t seed;

    bool is_game;
    bool uses_kind[MIX_KIND_COUNT];
    /// The kinds in their proportions, shuffled. Each connection cycles through it.
    uint8_t pattern[PATTERN_LENGTH];
    /// Between a connection's iterations, each a request or a game's frame. Zero in a closed loop.
    double interval_ns;
} load_options;

extern const gw_parameter load_parameters[];

[[nodiscard]] bool parse_load_options(const gw_syntax *syntax, gw_tokens arguments,
                                      load_options *options, gw_parse_error *error);
