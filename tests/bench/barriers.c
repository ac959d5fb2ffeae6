/// The `barrier` job.
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct batch {
    gw_scene *scene;
    gw_segment *segments;
    uint8_t *statuses;
} batch;

static double time_barrier_pass(bench *self, void *context)
{
    batch *lines = context;
    for (size_t i = 0; i < self->query_count; i++)
        lines->segments[i] = self->queries[i].ends;
    gw_barrier_options options = {.mover = self->options.mover};
    double start_ns = get_time_ns();
    require_success(gw_barrier_check_many(self->search, lines->scene, lines->segments,
                                          self->query_count, &options, lines->statuses));
    return get_time_ns() - start_ns;
}

bool time_barriers(bench *self)
{
    gw_map_def def = self->grid.def;
    def.settings.index_off = true; // Barriers make no use of it.
    gw_map *map;
    require_success(gw_map_create(&def, &map));
    batch lines = {gw_map_scene(map), allocate_zeroed(self->query_count, sizeof(gw_segment)),
                   allocate_zeroed(self->query_count, 1)};
    double ns = time_best_pass(self, time_barrier_pass, &lines);

    size_t clear_count = 0;
    size_t wrong_count = 0;
    gw_barrier_options options = {.mover = self->options.mover};
    for (size_t i = 0; i < self->query_count; i++) {
        clear_count += lines.statuses[i] == GW_CLEAR;
        wrong_count += lines.statuses[i] !=
                       gw_barrier_check(self->search, lines.scene, lines.segments[i], &options);
    }
    printf("queries=%zu ns=%.2f clear=%zu\n", self->query_count, ns, clear_count);
    free(lines.segments);
    free(lines.statuses);
    gw_map_release(map);
    return !wrong_count;
}
