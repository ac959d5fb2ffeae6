/// Where the library has no batch call, the whole loop is timed.
#include "library_queries.h"

#include "driver.h"
#include "library_answer.h"
#include "orders.h"

#include <stdlib.h>
#include <string.h>

static void check_barriers(gw_search *search, gw_scene *scene,
                           const Gridwalk__V1__CheckBarriers *batch)
{
    const gw_segment *segments = (const gw_segment *)batch->segments;
    size_t count = batch->n_segments / 4;
    gw_barrier_options options = {convert_mover(batch->mover), batch->max_range};
    answer_resize(count, 0);
    uint8_t *statuses = answer.statuses.data;
    if (count == 1)
        TIMED(*statuses = (uint8_t)gw_barrier_check(search, scene, *segments, &options));
    else
        TIMED(require_success(
            gw_barrier_check_many(search, scene, segments, count, &options, statuses)));
}

static void find_paths(gw_search *search, gw_scene *scene, const Gridwalk__V1__FindPaths *batch)
{
    const gw_segment *ends = (const gw_segment *)batch->segments;
    size_t count = batch->n_segments / 4;
    gw_path_options options = convert_path_options(batch->options);
    gw_paths paths;
    TIMED(require_success(gw_path_find_many(search, scene, ends, count, &options, &paths)));
    answer_resize(count, count + paths.link_count);
    memcpy(answer.statuses.data, paths.statuses, count);
    memcpy(answer.points, paths.costs, count * sizeof(float));
    for (size_t i = 0; i < paths.link_count; i++)
        answer.points[count + i] = (float)paths.links[i].id;
}

static void cast_rays(gw_search *search, gw_scene *scene, const Gridwalk__V1__CastRays *batch)
{
    const gw_segment *rays = (const gw_segment *)batch->segments;
    size_t count = batch->n_segments / 4;
    gw_ray_options options = {.mover = convert_mover(batch->mover),
                              .land = batch->land,
                              .groups = batch->groups,
                              .radius = batch->radius};
    answer_resize(count, 2 * count);
    stopwatch_start();
    for (size_t i = 0; i < count; i++) {
        gw_hit hit = {};
        answer.statuses.data[i] = (uint8_t)gw_ray_cast(search, scene, rays[i], &options, &hit);
        answer.points[2 * i] = hit.distance;
        answer.points[2 * i + 1] = hit.has_agent ? (float)hit.agent : 0;
    }
    stopwatch_stop();
}

static void check_moves(gw_search *search, gw_scene *scene, const Gridwalk__V1__CheckMoves *batch)
{
    gw_move move = {convert_mover(batch->mover), .points = (const gw_point *)batch->points,
                    .max_detour = batch->max_detour};
    answer_resize(batch->n_counts, batch->n_counts);
    stopwatch_start();
    for (size_t i = 0; i < batch->n_counts; i++, move.points += move.count) {
        gw_verdict verdict = {};
        move.count = batch->counts[i];
        move.budget = batch->budgets[i];
        answer.statuses.data[i] = (uint8_t)gw_move_check(search, scene, &move, &verdict);
        answer.points[i] = (float)verdict.index;
    }
    stopwatch_stop();
}

static void pick_points(gw_search *search, gw_scene *scene, const Gridwalk__V1__PickPoints *batch)
{
    const gw_point *centres = (const gw_point *)batch->centres;
    size_t count = batch->n_centres / 2;
    gw_points_options options = {convert_mover(batch->mover),
                                 batch->radius,
                                 batch->count,
                                 batch->random,
                                 batch->seed,
                                 batch->anywhere};
    answer_resize(count, 2 * count * batch->count);
    gw_point *next = (gw_point *)answer.points;
    stopwatch_start();
    for (size_t i = 0; i < count; i++, options.seed++) {
        gw_points picked = {};
        answer.statuses.data[i] =
            (uint8_t)gw_points_pick(search, scene, centres[i], &options, &picked);
        for (uint32_t point = 0; point < picked.count; point++)
            *next++ = picked.points[point];
    }
    stopwatch_stop();
}

static void read_region(const gw_scene *scene, const Gridwalk__V1__ReadRegion *block)
{
    gw_rect rect = {block->x, block->y, block->width, block->height};
    size_t count = (size_t)rect.width * (size_t)rect.height, floor_count = 0;
    uint8_t *cells = driver_allocate(count, 1);
    TIMED(require_success(gw_scene_read(scene, rect, cells)));
    for (size_t i = 0; i < count; i++)
        floor_count += cells[i] == GW_FLOOR;
    free(cells);
    answer_set_count(floor_count);
}

static void find_agents(gw_search *search, gw_scene *scene, const Gridwalk__V1__FindAgents *batch)
{
    const gw_point *centres = (const gw_point *)batch->centres;
    answer_resize(batch->n_radii, 2 * batch->n_radii);
    stopwatch_start();
    for (size_t i = 0; i < batch->n_radii; i++) {
        gw_find_options options = {.radius = batch->radii[i],
                                   .heading = batch->n_headings ? batch->headings[i] : 0,
                                   .half_angle = batch->n_half_angles ? batch->half_angles[i] : 0,
                                   .width = batch->n_widths ? batch->widths[i] : 0,
                                   .groups = batch->n_groups ? batch->groups[i] : 0,
                                   .count = batch->count,
                                   .need_sight = batch->need_sight,
                                   .diagonals = (gw_diagonals)batch->diagonals};
        gw_found_agents found = {};
        answer.statuses.data[i] =
            (uint8_t)gw_agents_find(search, scene, centres[i], &options, &found);
        uint32_t id_sum = 0;
        for (uint32_t k = 0; k < found.count; k++)
            id_sum += found.ids[k];
        // In two halves, each of which a float represents exactly.
        answer.points[2 * i] = (float)(id_sum & 0xFFFF);
        answer.points[2 * i + 1] = (float)(id_sum & 0xFFFF0000);
    }
    stopwatch_stop();
}

static void compute_views(gw_search *search, gw_scene *scene,
                          const Gridwalk__V1__ComputeViews *batch)
{
    const gw_point *centres = (const gw_point *)batch->centres;
    answer_resize(batch->n_radii, batch->n_radii);
    for (size_t i = 0; i < batch->n_radii; i++) {
        gw_fov_options options = {batch->radii[i], (gw_diagonals)batch->diagonals};
        gw_fov fov = {};
        TIMED(answer.statuses.data[i] =
                  (uint8_t)gw_fov_compute(search, scene, centres[i], &options, &fov));
        for (size_t k = 0; k < fov.row_bytes * (size_t)fov.window.height; k++)
            answer.points[i] += (float)__builtin_popcount(fov.bits[k]);
    }
}

bool execute_query(gw_search *search, gw_scene *scene, const Gridwalk__V1__Request *request)
{
    switch (request->body_case) {
    case GRIDWALK__V1__REQUEST__BODY_CHECK_BARRIERS:
        check_barriers(search, scene, request->check_barriers);
        return true;
    case GRIDWALK__V1__REQUEST__BODY_FIND_PATHS:
        find_paths(search, scene, request->find_paths);
        return true;
    case GRIDWALK__V1__REQUEST__BODY_CAST_RAYS:
        cast_rays(search, scene, request->cast_rays);
        return true;
    case GRIDWALK__V1__REQUEST__BODY_CHECK_MOVES:
        check_moves(search, scene, request->check_moves);
        return true;
    case GRIDWALK__V1__REQUEST__BODY_PICK_POINTS:
        pick_points(search, scene, request->pick_points);
        return true;
    case GRIDWALK__V1__REQUEST__BODY_READ_REGION:
        read_region(scene, request->read_region);
        return true;
    case GRIDWALK__V1__REQUEST__BODY_FIND_AGENTS:
        find_agents(search, scene, request->find_agents);
        return true;
    case GRIDWALK__V1__REQUEST__BODY_COMPUTE_VIEWS:
        compute_views(search, scene, request->compute_views);
        return true;
    default:
        return false;
    }
}
