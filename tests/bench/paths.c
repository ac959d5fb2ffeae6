/// The `path` job.
#include "reference_astar.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_AVOID_COUNT = 256, AVOID_RADIUS = 5 };

typedef struct path_workload {
    gw_scene *scene;
    gw_cell avoid_offsets[MAX_AVOID_COUNT]; ///< From the goal, as of other followers.
    size_t wrong_count;
} path_workload;

static double time_path_pass(bench *self, void *context)
{
    path_workload *workload = context;
    gw_cell avoided[MAX_AVOID_COUNT];
    gw_path_options options = self->options;
    options.avoid = avoided;
    options.avoid_count = self->avoid;
    bool may_be_shorter = options.stop_range > 0 || options.need_sight;
    size_t wrong_count = 0;
    double start_ns = get_time_ns();
    for (const query *request = self->queries; request < self->queries + self->query_count;
         request++) {
        for (uint32_t i = 0; i < self->avoid; i++)
            avoided[i] = (gw_cell){request->goal.x + workload->avoid_offsets[i].x,
                                   request->goal.y + workload->avoid_offsets[i].y};
        gw_path path;
        gw_status status =
            gw_path_find(self->search, workload->scene, request->ends, &options, &path);
        double excess = path.cost - request->length;
        bool is_too_high = excess > 0.011 && !self->avoid;
        bool is_too_low = excess < -0.011 && !may_be_shorter && (path.count || !self->avoid);
        wrong_count += is_too_high || is_too_low || gw_status_is_error(status);
    }
    double elapsed_ns = get_time_ns() - start_ns;
    workload->wrong_count =
        wrong_count > workload->wrong_count ? wrong_count : workload->wrong_count;
    return elapsed_ns;
}

/// Turns the fraction `swamp` of the floor into squares of cost 3.
static void add_swamps(bench *self)
{
    enum { SIDE = 8 };
    gw_map_def *def = &self->grid.def;
    uint8_t *cells = (uint8_t *)def->cells;
    def->settings.costs[GW_FIRST_COSTLY] = 3;
    for (int64_t cells_left = (int64_t)((double)self->grid.report.walkable * self->swamp);
         cells_left > 0;) {
        gw_cell corner = pick_floor_cell(self);
        for (int32_t y = corner.y; y < corner.y + SIDE && y < def->height; y++) {
            for (int32_t x = corner.x; x < corner.x + SIDE && x < def->width; x++) {
                if (cells[y * def->width + x] == GW_FLOOR) {
                    cells[y * def->width + x] = GW_FIRST_COSTLY;
                    cells_left--;
                }
            }
        }
    }
}

/// Takes lengths from the reference search, and keeps the queries that still have one.
static void recompute_lengths(bench *self, reference_astar *reference)
{
    size_t kept_count = 0;
    for (size_t i = 0; i < self->query_count; i++) {
        self->queries[i].length = find_reference_cost(reference, &self->queries[i]);
        if (isfinite(self->queries[i].length))
            self->queries[kept_count++] = self->queries[i];
    }
    self->query_count = kept_count;
    if (!kept_count)
        exit_with_error("no query has a path");
}

/// Runs `PEER path MAP SCEN`, and returns the `ns` that it prints.
static double time_peer(const bench *self)
{
    int ends[2];
    pid_t child;
    posix_spawn_file_actions_t actions;
    const char *arguments[] = {self->peer, "path", self->map_file, self->scenario_file, nullptr};
    if (pipe(ends) || posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) ||
        posix_spawnp(&child, self->peer, &actions, nullptr, (char *const *)arguments, environ))
        exit_with_error("%s cannot be run", self->peer);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    double ns = 0;
    for (char argument[256]; output && fscanf(output, "%255s", argument) == 1;)
        if (!strncmp(argument, "ns=", 3))
            ns = strtod(argument + 3, nullptr);
    int status;
    if (!output || fclose(output) || waitpid(child, &status, 0) < 0 || status || !(ns > 0))
        exit_with_error("%s failed, or printed no ns=NUMBER", self->peer);
    return ns;
}

/// Times the default mover between the same cells, whose lengths are then not the listed ones.
static double time_default_mover(bench *self, gw_scene *scene)
{
    self->options.mover = (gw_mover){};
    return time_best_pass(self, time_path_pass, &(path_workload){.scene = scene});
}

bool time_paths(bench *self)
{
    if (self->avoid > MAX_AVOID_COUNT || self->swamp > 0.9F)
        exit_with_error("avoid must be at most %d and swamp at most 0.9, got %u and %g",
                        MAX_AVOID_COUNT, self->avoid, (double)self->swamp);
    if (self->swamp > 0)
        add_swamps(self);
    size_t bytes = 0;
    gw_map_def def = self->grid.def;
    def.allocator = create_counting_allocator(&bytes);
    gw_map *map;
    double start_ns = get_time_ns();
    require_success(gw_map_create(&def, &map));
    double prepare_ms = (get_time_ns() - start_ns) / 1e6;

    path_workload workload = {};
    require_success(gw_scene_create(&(gw_scene_def){.map = map}, &workload.scene));
    for (uint32_t id = 0; id < self->obstacles; id++)
        put_square_obstacle(workload.scene, id, pick_floor_cell(self));
    for (uint32_t i = 0; i < self->avoid; i++) {
        while (!workload.avoid_offsets[i].x && !workload.avoid_offsets[i].y) {
            workload.avoid_offsets[i].x =
                (int32_t)random_below(self, 2 * AVOID_RADIUS + 1) - AVOID_RADIUS;
            workload.avoid_offsets[i].y =
                (int32_t)random_below(self, 2 * AVOID_RADIUS + 1) - AVOID_RADIUS;
        }
    }
    gw_mover mover = self->options.mover;
    bool other_mover = mover.size > 1 || mover.flies || mover.diagonals;
    reference_astar *reference = create_reference_astar(workload.scene, mover);
    if (other_mover || self->obstacles || self->swamp > 0)
        recompute_lengths(self, reference);

    double ns = time_best_pass(self, time_path_pass, &workload);
    printf("queries=%zu ns=%.1f wrong=%zu prepare_ms=%.1f bytes=%zu", self->query_count, ns,
           workload.wrong_count, prepare_ms, bytes);
    if (self->swamp > 0)
        printf(" plain_ns=%.1f", time_best_pass(self, time_reference_pass, reference));
    if (other_mover)
        printf(" default_mover_ns=%.1f", time_default_mover(self, workload.scene));
    if (self->peer)
        printf(" peer_ns=%.1f", time_peer(self));
    printf("\n");
    destroy_reference_astar(reference);
    gw_scene_destroy(workload.scene);
    gw_map_release(map);
    return !workload.wrong_count;
}
