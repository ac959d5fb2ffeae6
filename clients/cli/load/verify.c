#include "verify.h"

#include <float.h>
#include <math.h>

static bool reject_item(const query_batch *batch, size_t index, const char *cause, cli_error *error)
{
    gw_segment ends = batch->queries[index].ends;
    return SET_ERROR(error, WRONG_REPLY, "`%s %s %.9g %.9g %.9g %.9g` %s", kind_names[batch->kind],
                     batch->map->name, ends.from.x, ends.from.y, ends.to.x, ends.to.y, cause);
}

static bool verify_barriers(const query_batch *batch, ProtobufCBinaryData statuses,
                            gw_search *search, cli_error *error)
{
    if (statuses.len != batch->count)
        return reject_item(batch, 0, "got the wrong number of statuses", error);
    gw_scene *scene = gw_map_scene(batch->map->map);
    for (size_t i = 0; i < batch->count; i++)
        if (statuses.data[i] !=
            gw_barrier_check(search, scene, batch->queries[i].ends, &(gw_barrier_options){}))
            return reject_item(batch, i, "got the wrong status", error);
    return true;
}

/// Scenario files round their lengths to a hundredth of a cell.
static bool is_near(const map_copy *map, double actual, double expected)
{
    return fabs(actual - expected) <= 0.011 * map->grid.settings.cell_size + 1e-5 * fabs(expected);
}

static double get_distance(gw_point a, gw_point b)
{
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

/// Returns the violation in the points of a path that was found, or null.
static const char *check_points(const map_copy *map, gw_segment ends, const gw_path *path,
                                gw_search *search)
{
    if (path->count == 0 || !is_near(map, get_distance(path->points[0], ends.from), 0) ||
        !is_near(map, get_distance(path->points[path->count - 1], ends.to), 0))
        return "got a path that does not join its ends";
    const gw_barrier_options any_range = {.max_range = FLT_MAX};
    double length = 0;
    for (uint32_t i = 1; i < path->count; i++) {
        gw_segment segment = {path->points[i - 1], path->points[i]};
        if (gw_barrier_check(search, gw_map_scene(map->map), segment, &any_range) != GW_CLEAR)
            return "got a path through a wall";
        length += get_distance(segment.from, segment.to);
    }
    return is_near(map, path->length, length) ? nullptr
                                              : "got a length that its points do not have";
}

static const char *check_path(const map_copy *map, const load_query *query, uint8_t status,
                              const gw_path *path, gw_search *search)
{
    gw_path expected = {.cost = query->expected_cost};
    gw_status expected_status = GW_FOUND;
    if (query->expected_cost < 0)
        expected_status = gw_path_find(search, gw_map_scene(map->map), query->ends,
                                       &(gw_path_options){}, &expected);
    if (status != expected_status)
        return "got the wrong status";
    if (status != GW_FOUND)
        return nullptr;
    return is_near(map, path->cost, expected.cost) ? check_points(map, query->ends, path, search)
                                                   : "got the wrong cost";
}

static bool verify_paths(const query_batch *batch, const Gridwalk__V1__Paths *paths,
                         gw_search *search, cli_error *error)
{
    size_t count = batch->count;
    size_t point_count = 0;
    for (size_t i = 0; i < paths->n_counts; i++)
        point_count += paths->counts[i];
    if (paths->statuses.len != count || paths->n_counts != count || paths->n_lengths != count ||
        paths->n_costs != count || paths->n_points != 2 * point_count)
        return reject_item(batch, 0, "got columns of the wrong lengths", error);
    size_t first_point = 0;
    for (size_t i = 0; i < count; i++) {
        gw_path path = {
            .count = paths->counts[i], .length = paths->lengths[i], .cost = paths->costs[i]};
        if (path.count > 0)
            path.points = (const gw_point *)paths->points + first_point;
        first_point += path.count;
        const char *violation =
            check_path(batch->map, &batch->queries[i], paths->statuses.data[i], &path, search);
        if (violation)
            return reject_item(batch, i, violation, error);
    }
    return true;
}

bool verify_batch(const query_batch *batch, const Gridwalk__V1__Response *response,
                  gw_search *search, cli_error *error)
{
    return batch->kind == KIND_BARRIER
               ? verify_barriers(batch, response->barriers->statuses, search, error)
               : verify_paths(batch, response->paths, search, error);
}
