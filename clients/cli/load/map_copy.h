/// A local copy of one of the server's maps, to generate queries and to verify responses.
#pragma once

#include "../session.h"

#include <gridwalk/gridwalk.h>

constexpr uint32_t RANDOM_WALK_COUNT = 64;
constexpr uint32_t MAX_RANDOM_WALK_CELLS = 256;

/// The centres of consecutive neighbouring cells.
typedef struct random_walk {
    gw_point points[MAX_RANDOM_WALK_CELLS];
    uint32_t point_count;
} random_walk;

typedef struct map_copy {
    char *name;
    gw_map_def grid;
    gw_map *map;
    random_walk *walks; ///< RANDOM_WALK_COUNT of them, after `map_copy_generate_walks`.
} map_copy;

/// The caller frees `copy`, also after a failure.
[[nodiscard]] bool map_copy_fetch(cli_session *session, const char *name, map_copy *copy,
                                  cli_error *error);

void map_copy_free(map_copy *copy);

[[nodiscard]] bool map_copy_generate_walks(map_copy *copy, gw_search *search, uint64_t *rng,
                                           cli_error *error);

gw_point map_copy_get_centre(const map_copy *copy, gw_cell cell);

/// Returns (-1, -1) for a position outside the map.
gw_cell map_copy_get_cell(const map_copy *copy, gw_point position);

bool map_copy_is_floor(const map_copy *copy, gw_cell cell);

/// Returns the centres of two floor cells, at most `range_cells` apart on each axis.
gw_segment map_copy_sample_segment(const map_copy *copy, uint32_t range_cells, uint64_t *rng);

/// Returns the position after `distance_cells` along `walk`, which reverses at each end.
gw_point random_walk_get_position(const random_walk *walk, double distance_cells);
