/// The `tick` job.
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { TICK_COUNT = 100, TICK_US = 50000 };

/// Agent `i` walks the path of query `i`, modulo the query count, at 3 + i % 5 cells a second.
static bool order_moves(bench *self, gw_scene *scene)
{
    gw_path_options corners = {.shape = GW_SHAPE_CORNERS};
    gw_order *orders = allocate_zeroed((size_t)self->agents * 2, sizeof *orders);
    size_t count = 0;
    for (uint32_t id = 0; id < self->agents; id++) {
        gw_segment ends = get_query_segment(self, &self->queries[id % self->query_count]);
        orders[count++] = (gw_order){.type = GW_ORDER_PLACE,
                                     .id = id,
                                     .point = ends.from,
                                     .speed = (float)(3 + id % 5),
                                     .has_speed = true};
        orders[count++] =
            (gw_order){.type = GW_ORDER_MOVE, .id = id, .point = ends.to, .options = &corners};
    }
    gw_tick_result result;
    require_success(gw_scene_tick(self->search, scene,
                                  &(gw_tick){.number = 1, .orders = orders, .order_count = count},
                                  &result));
    free(orders);
    bool accepted = true;
    for (size_t i = 0; i < count; i++)
        accepted &= result.statuses[i] == GW_OK || result.statuses[i] == GW_FOUND;
    return accepted;
}

bool time_ticks(bench *self)
{
    gw_map *map;
    gw_scene *scene;
    require_success(gw_map_create(&self->grid.def, &map));
    require_success(gw_scene_create(&(gw_scene_def){.map = map}, &scene));
    bool is_correct = order_moves(self, scene);

    size_t move_count = 0;
    double start_ns = get_time_ns();
    for (uint64_t i = 0; i < TICK_COUNT; i++) {
        gw_tick_result result;
        require_success(gw_scene_tick(
            self->search, scene, &(gw_tick){.number = 2 + i, .duration_us = TICK_US}, &result));
        move_count += result.moved.count;
    }
    printf("moves=%zu ns=%.2f\n", move_count, (get_time_ns() - start_ns) / (double)move_count);
    gw_scene_destroy(scene);
    gw_map_release(map);
    return is_correct && move_count;
}
