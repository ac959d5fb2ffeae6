#include "snap_reference.h"

#include <math.h>
#include <string.h>

static double get_squared_distance(const reference *movement, gw_point point, gw_cell cell)
{
    double x;
    double y;
    reference_locate(movement, point, &x, &y);
    double offset = (movement->mover.size - 1) / 2.0;
    return pow(cell.x + 0.5 - (x - offset), 2) + pow(cell.y + 0.5 - (y - offset), 2);
}

/// Bellman-Ford for minimax paths, over the cells that `terrain` allows.
static void relax_distances(const reference *terrain, gw_point point, gw_cell start,
                            double distances[WORLD_MAX_CELLS])
{
    int32_t width = terrain->world->width;
    int32_t queue[WORLD_MAX_CELLS] = {start.y * width + start.x};
    bool is_queued[WORLD_MAX_CELLS] = {};
    distances[queue[0]] = 0;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        int32_t index = queue[head % WORLD_MAX_CELLS];
        is_queued[index] = false;
        gw_cell from = {index % width, index / width};
        for (int32_t step = 0; step < 9; step++) {
            gw_cell to = {from.x + step % 3 - 1, from.y + step / 3 - 1};
            int32_t next = to.y * width + to.x;
            double distance = fmax(distances[index], get_squared_distance(terrain, point, to));
            if (!reference_can_step(terrain, from, to) || distance >= distances[next])
                continue;
            distances[next] = distance;
            if (!is_queued[next])
                queue[tail++ % WORLD_MAX_CELLS] = next;
            is_queued[next] = true;
        }
    }
}

void compute_snap_distances(const reference *movement, gw_point point,
                            double distances[WORLD_MAX_CELLS])
{
    static test_world without_obstacles;
    static reference terrain;
    without_obstacles = *movement->world;
    memset(without_obstacles.covers, GW_FLOOR, sizeof without_obstacles.covers);
    reference_init(&terrain, &without_obstacles, movement->mover);
    gw_cell start = reference_get_cell(movement, point);
    bool is_in_terrain_wall = reference_get_cost(&terrain, start) == 0;
    int32_t width = without_obstacles.width;
    for (int32_t i = 0; i < width * without_obstacles.height; i++)
        distances[i] = is_in_terrain_wall
                           ? get_squared_distance(movement, point, (gw_cell){i % width, i / width})
                           : INFINITY;
    if (!is_in_terrain_wall)
        relax_distances(&terrain, point, start, distances);
}
