/// What the jobs of gridwalk-bench share: a map, its queries, options, a clock and an allocator
/// that counts bytes.
#pragma once

#include <gridwalk/gridwalk.h>
#include <gridwalk/maps/read.h>

/// A Moving AI query between two cells, with the length of its shortest path.
typedef struct query {
    gw_cell start, goal;
    double length;
    gw_segment ends; ///< Filled in before each pass.
} query;

typedef struct bench {
    const char *map_file, *scenario_file;
    maps_grid grid;
    query *queries;
    size_t query_count;
    gw_search *search;
    uint64_t random_state;

    // From the command line.
    gw_path_options options;
    uint32_t avoid, obstacles, agents;
    float swamp;
    const char *peer;
    const char *scene_name; ///< For the `crowd` job, which has no map file.
    uint32_t ticks;
} bench;

/// The jobs. Each prints one line of `key=number` pairs, and returns true if every answer
/// was correct.
bool time_paths(bench *self);
bool time_barriers(bench *self);
bool time_ticks(bench *self);
bool time_scenes(bench *self);
bool time_crowd(bench *self);

/// Prints the message and ends the program.
[[noreturn]] [[gnu::format(printf, 1, 2)]] void exit_with_error(const char *format, ...);

/// Exits if `status` is an error, and otherwise returns it.
gw_status require_success(gw_status status);

/// Zeroed, and never null.
void *allocate_zeroed(size_t count, size_t size);

void read_queries(bench *self);

/// From 0 up to, but not including, `bound`.
uint32_t random_below(bench *self, size_t bound);

/// A cell of the grid that is floor.
gw_cell pick_floor_cell(bench *self);

/// The ends of a query in the world, for a mover of the size in the options.
gw_segment get_query_segment(const bench *self, const query *request);

double get_time_ns();

/// Runs `pass` on the queries in a new random order each time, so that the branch predictor cannot
/// learn the list: 50 times, or for half a second. `pass` returns the time that it took, and this
/// returns the minimum, divided by the query count.
double time_best_pass(bench *self, double (*pass)(bench *self, void *context), void *context);

/// Counts into `*bytes` what is allocated through it.
gw_allocator create_counting_allocator(size_t *bytes);

/// Puts a 4 x 4 wall with a corner at `cell`, or as much of it as is on the map.
void put_square_obstacle(gw_scene *scene, uint32_t id, gw_cell cell);
