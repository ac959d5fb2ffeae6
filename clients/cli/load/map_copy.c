#include "map_copy.h"

#include "../grids.h"
#include "random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr int MAX_ATTEMPTS = 64;
constexpr uint32_t WALK_SEGMENT_CELLS = 16;

bool map_copy_fetch(cli_session *session, const char *name, map_copy *copy, cli_error *error)
{
    *copy = (map_copy){.name = strdup(name)};
    if (!copy->name)
        return set_memory_error(error);
    return fetch_grid(session, copy->name, &copy->grid, error) &&
           build_unindexed_map(&copy->grid, &copy->map, error);
}

void map_copy_free(map_copy *copy)
{
    free(copy->name);
    free((void *)copy->grid.cells);
    gw_map_release(copy->map);
    free(copy->walks);
}

gw_point map_copy_get_centre(const map_copy *copy, gw_cell cell)
{
    const gw_map_settings *scale = &copy->grid.settings;
    return (gw_point){(float)(scale->origin_x + (cell.x + 0.5) * scale->cell_size),
                      (float)(scale->origin_y + (cell.y + 0.5) * scale->cell_size)};
}

gw_cell map_copy_get_cell(const map_copy *copy, gw_point position)
{
    const gw_map_settings *scale = &copy->grid.settings;
    double x = (position.x - scale->origin_x) / scale->cell_size;
    double y = (position.y - scale->origin_y) / scale->cell_size;
    bool is_inside = x >= 0 && y >= 0 && x < copy->grid.width && y < copy->grid.height;
    return is_inside ? (gw_cell){(int32_t)x, (int32_t)y} : (gw_cell){-1, -1};
}

bool map_copy_is_floor(const map_copy *copy, gw_cell cell)
{
    if (cell.x < 0 || cell.y < 0 || cell.x >= copy->grid.width || cell.y >= copy->grid.height)
        return false;
    uint8_t terrain = copy->grid.cells[cell.y * copy->grid.width + cell.x];
    return terrain != GW_WALL && terrain != GW_LOW;
}

/// The map must have a floor cell. If sampling finds none, a linear scan does.
static gw_cell sample_floor(const map_copy *copy, uint64_t *rng)
{
    int32_t width = copy->grid.width;
    int32_t cell_count = width * copy->grid.height;
    int32_t index = 0;
    for (int attempt = 0;; attempt++) {
        index = attempt < MAX_ATTEMPTS * MAX_ATTEMPTS
                    ? (int32_t)random_below(rng, (uint32_t)cell_count)
                    : (index + 1) % cell_count;
        gw_cell cell = {index % width, index / width};
        if (map_copy_is_floor(copy, cell))
            return cell;
    }
}

static int32_t sample_coordinate(int32_t centre, uint32_t range, int32_t side, uint64_t *rng)
{
    int32_t max_offset = range < (uint32_t)side ? (int32_t)range : side;
    int32_t first = centre > max_offset ? centre - max_offset : 0;
    int32_t last = centre + max_offset < side ? centre + max_offset : side - 1;
    return first + (int32_t)random_below(rng, (uint32_t)(last - first + 1));
}

/// Returns `from` if sampling finds no floor cell.
static gw_cell sample_floor_near(const map_copy *copy, gw_cell from, uint32_t range_cells,
                                 uint64_t *rng)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        gw_cell cell;
        cell.x = sample_coordinate(from.x, range_cells, copy->grid.width, rng);
        cell.y = sample_coordinate(from.y, range_cells, copy->grid.height, rng);
        if (map_copy_is_floor(copy, cell))
            return cell;
    }
    return from;
}

gw_segment map_copy_sample_segment(const map_copy *copy, uint32_t range_cells, uint64_t *rng)
{
    gw_cell from = sample_floor(copy, rng);
    return (gw_segment){map_copy_get_centre(copy, from),
                        map_copy_get_centre(copy, sample_floor_near(copy, from, range_cells, rng))};
}

static void generate_walk(const map_copy *copy, gw_search *search, uint64_t *rng, random_walk *walk)
{
    const gw_path_options every_cell = {.shape = GW_SHAPE_CELLS};
    walk->points[0] = map_copy_get_centre(copy, sample_floor(copy, rng));
    walk->point_count = 1;
    for (int attempt = 0; attempt < MAX_ATTEMPTS && walk->point_count < MAX_RANDOM_WALK_CELLS;
         attempt++) {
        gw_point from = walk->points[walk->point_count - 1];
        gw_cell goal =
            sample_floor_near(copy, map_copy_get_cell(copy, from), WALK_SEGMENT_CELLS, rng);
        gw_segment ends = {from, map_copy_get_centre(copy, goal)};
        gw_path path;
        if (gw_path_find(search, gw_map_scene(copy->map), ends, &every_cell, &path) != GW_FOUND)
            continue;
        for (uint32_t i = 1; i < path.count && walk->point_count < MAX_RANDOM_WALK_CELLS; i++)
            walk->points[walk->point_count++] = path.points[i];
    }
}

bool map_copy_generate_walks(map_copy *copy, gw_search *search, uint64_t *rng, cli_error *error)
{
    copy->walks = calloc(RANDOM_WALK_COUNT, sizeof *copy->walks);
    if (!copy->walks)
        return set_memory_error(error);
    for (uint32_t i = 0; i < RANDOM_WALK_COUNT; i++)
        generate_walk(copy, search, rng, &copy->walks[i]);
    return true;
}

gw_point random_walk_get_position(const random_walk *walk, double distance_cells)
{
    if (walk->point_count < 2)
        return walk->points[0];
    double last_index = walk->point_count - 1;
    double offset = last_index - fabs(fmod(fabs(distance_cells), 2 * last_index) - last_index);
    uint32_t index = (uint32_t)fmin(offset, last_index - 1);
    float fraction = (float)(offset - index);
    gw_point from = walk->points[index];
    gw_point to = walk->points[index + 1];
    return (gw_point){from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
}
