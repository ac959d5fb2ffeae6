#include "path_fixture.h"

#include "path_oracle.h"

#include <math.h>

float choose_distance(test_world *world, int32_t max_cells)
{
    return (float)(random_below(&world->rng, max_cells * 4) / 4.0 * world->settings.cell_size);
}

/// A ring about the goal, whole or with gaps, and some cells anywhere.
static size_t choose_avoided(test_world *world, gw_point goal, gw_cell cells[MAX_AVOIDED_CELLS])
{
    const gw_map_settings *settings = &world->settings;
    gw_cell middle = {(int32_t)((goal.x - settings->origin_x) / settings->cell_size),
                      (int32_t)((goal.y - settings->origin_y) / settings->cell_size)};
    int32_t radius = random_below(&world->rng, 5);
    int32_t gap_period = random_one_in(&world->rng, 2) ? 1000 : 6;
    size_t count = 0;
    for (int32_t dy = -radius; dy <= radius; dy++)
        for (int32_t dx = -radius; dx <= radius; dx++)
            if ((abs(dx) == radius || abs(dy) == radius) && !random_one_in(&world->rng, gap_period))
                cells[count++] = (gw_cell){middle.x + dx, middle.y + dy};
    for (int32_t remaining = random_below(&world->rng, 30); remaining; remaining--, count++) {
        cells[count].x = random_below(&world->rng, world->width + 2) - 1;
        cells[count].y = random_below(&world->rng, world->height + 2) - 1;
    }
    return count;
}

gw_path_options choose_options(test_world *world, gw_point goal, gw_cell avoided[MAX_AVOIDED_CELLS])
{
    test_rng *rng = &world->rng;
    gw_path_options options = {.mover = world_choose_mover(world), .avoid = avoided};
    options.shape = (gw_shape)random_below(rng, 4);
    options.partial = random_one_in(rng, 3);
    options.need_sight = random_one_in(rng, 4);
    options.stop_range = random_one_in(rng, 3) ? choose_distance(world, 20) : 0;
    options.snap = random_one_in(rng, 2) ? choose_distance(world, 40) : 0;
    options.max_cost = random_one_in(rng, 6) ? choose_distance(world, 90) : 0;
    options.max_points = random_one_in(rng, 8) ? (uint32_t)random_below(rng, 6) : 0;
    options.avoid_count = random_one_in(rng, 4) ? choose_avoided(world, goal, avoided) : 0;
    return options;
}

gw_segment choose_ends(test_world *world)
{
    gw_point from = world_choose_point(world);
    return (gw_segment){from, world_choose_point(world)};
}

void assert_costs_from_one_start(gw_search *search, test_world *world, gw_mover mover,
                                 int32_t stride)
{
    static reference movement;
    static double costs[WORLD_MAX_CELLS];
    reference_init(&movement, world, mover);
    gw_cell start = reference_get_cell(&movement, world_choose_point(world));
    if (reference_get_cost(&movement, start) == 0)
        return;
    reference_run_dijkstra(&movement, start, costs);
    for (int32_t offset = random_below(&world->rng, stride); offset < world->width * world->height;
         offset += stride) {
        gw_cell goal = {offset % world->width, offset / world->width};
        gw_segment ends = {reference_get_centre(&movement, start),
                           reference_get_centre(&movement, goal)};
        gw_path path;
        gw_status status =
            gw_path_find(search, world->scene, ends, &(gw_path_options){.mover = mover}, &path);
        assert_int_equal(status == GW_FOUND, isfinite(costs[offset]) != 0);
        if (status != GW_FOUND)
            continue;
        double tolerance = 1e-3 * world->settings.cell_size + 1e-6 * costs[offset];
        bool is_uniform = !world->costs && !path.link_count;
        if (fabs(path.cost - costs[offset]) > tolerance ||
            (is_uniform && fabs(path.length - costs[offset]) > tolerance))
            fail_msg("cost %f and length %f, expected cost %f", path.cost, path.length,
                     costs[offset]);
        for (uint32_t i = 1; i < path.count && !path.link_count; i++)
            assert_true(reference_line_is_clear(&movement, path.points[i - 1], path.points[i]));
    }
}

void assert_batch_to_one_goal(gw_search *search, test_world *world)
{
    enum { START_COUNT = 24 };
    gw_point goal = world_choose_point(world);
    gw_segment ends[START_COUNT];
    for (size_t i = 0; i < START_COUNT; i++)
        ends[i] = (gw_segment){world_choose_point(world), goal};
    gw_cell avoided[MAX_AVOIDED_CELLS];
    gw_path_options options = choose_options(world, goal, avoided);
    gw_paths paths;
    assert_status(gw_path_find_many(search, world->scene, ends, START_COUNT, &options, &paths),
                  GW_OK);
    size_t first = 0;
    size_t first_link = 0;
    for (size_t i = 0; i < START_COUNT; first += paths.counts[i++]) {
        gw_path path = {.points = paths.counts[i] ? paths.points + first : nullptr,
                        .count = paths.counts[i],
                        .flags = paths.flags[i],
                        .length = paths.lengths[i],
                        .cost = paths.costs[i]};
        path.link_count = paths.link_counts ? paths.link_counts[i] : 0;
        path.links = path.link_count ? paths.links + first_link : nullptr;
        first_link += path.link_count;
        assert_correct_path(world, ends[i], &options, paths.statuses[i], &path);
    }
    assert_int_equal(first, paths.point_count);
}

int create_search_fixture(void **state)
{
    gw_search *search;
    gw_status status = gw_search_create(&(gw_search_def){}, &search);
    *state = search;
    return status == GW_OK ? 0 : -1;
}

int destroy_search_fixture(void **state)
{
    gw_search_destroy(*state);
    return 0;
}
