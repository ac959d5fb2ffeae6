#include "trials.h"

enum { WORLD_COUNT = 45, ROUND_COUNT = 3 };

/// Makes a fifth of the cells wall, so that corners and diagonal seams are frequent.
static void add_noise(test_world *world)
{
    static gw_cell cells[WORLD_MAX_CELLS];
    gw_area area = {.cells = cells};
    for (int32_t i = 0; i < world->width * world->height; i++) {
        if (!i || random_one_in(&world->rng, 5)) {
            cells[area.cell_count++] = (gw_cell){i % world->width, i / world->width};
            world->terrain[i] = GW_WALL;
        }
    }
    assert_status(gw_scene_set_cells(world->scene, &area, GW_WALL), GW_OK);
}

void run_trials(void **state, trial_function *trial, int trial_count)
{
    for (uint64_t seed = 1; seed <= get_seed_count(WORLD_COUNT); seed++) {
        test_world *world = world_create_varied(seed);
        for (int round = 0; round < ROUND_COUNT; round++) {
            if (round == ROUND_COUNT - 1)
                add_noise(world);
            reference_clear_cache();
            for (int i = 0; i < trial_count; i++)
                trial(world, get_search(state));
            assert_status(world_edit(world), GW_OK);
        }
        world_destroy(world);
    }
}

double get_random_between(test_world *world, double low, double high)
{
    return low + (high - low) * random_below(&world->rng, INT32_MAX) / INT32_MAX;
}

gw_point get_random_point_near(test_world *world, gw_point origin, int32_t max_cells)
{
    static const int32_t resolutions[] = {1, 2, 4, 100000};
    int32_t resolution = resolutions[random_below(&world->rng, 4)];
    int32_t extent = max_cells * resolution;
    double unit = world->settings.cell_size / resolution;
    float x = (float)(origin.x + (random_below(&world->rng, 2 * extent + 1) - extent) * unit);
    return (gw_point){
        x, (float)(origin.y + (random_below(&world->rng, 2 * extent + 1) - extent) * unit)};
}

bool has_sight(const test_world *world, gw_diagonals diagonals, gw_point from, gw_point to)
{
    const reference *flyer = reference_get_cached(world, (gw_mover){1, true, diagonals});
    double x;
    double y;
    reference_locate(flyer, from, &x, &y);
    return reference_has_sight(flyer, x, y, to);
}
