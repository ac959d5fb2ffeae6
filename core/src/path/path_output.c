#include "path/path_output.h"

#include "base/assert.h"

static GW_DEFINE_SCRATCH(turn_scratch);
static GW_DEFINE_SCRATCH(smoothing_scratch);
GW_DEFINE_SCRATCH(gw_path_point_scratch);
GW_DEFINE_SCRATCH(gw_path_link_scratch);

enum { MIN_WRITTEN_POINTS = 3 };

/// Cells, each joined to the next by a straight or a diagonal line. The last repeats to make
/// MIN_WRITTEN_POINTS.
typedef struct polyline {
    gw_cell *cells;
    uint32_t count;
} polyline;

/// Extends the line to `cell` in `direction`, which is zero for no move. It has no branch, as turns
/// are unpredictable.
GW_INLINE void extend_polyline(polyline *line, int32_t *last_direction, int32_t direction,
                               gw_cell cell)
{
    line->count += (direction != 0) & (direction != *last_direction);
    line->cells[line->count - 1] = cell;
    *last_direction = direction ? direction : *last_direction;
}

/// Lists the ends of `cell_path` and the cells where it turns into `cells`.
GW_INLINE polyline list_turns(const gw_cell_path *cell_path, gw_cell *restrict cells)
{
    polyline line = {cells, 1};
    gw_cell from = cells[0] = cell_path->waypoints[0];
    int32_t direction = 0;
    for (uint32_t i = 1; i < cell_path->count; i++) {
        gw_cell to = cell_path->waypoints[i];
        gw_cell step = gw_get_step_toward(from, to);
        int32_t dx = abs(to.x - from.x);
        int32_t dy = abs(to.y - from.y);
        int32_t diagonal_count = gw_min(dx, dy);
        extend_polyline(
            &line, &direction, (step.x + 3 * step.y) & -(diagonal_count != 0),
            (gw_cell){from.x + step.x * diagonal_count, from.y + step.y * diagonal_count});
        extend_polyline(&line, &direction, (step.x & -(dx > dy)) + (3 * step.y & -(dy > dx)), to);
        from = to;
    }
    cells[line.count] = cells[line.count + 1] = from;
    return line;
}

static uint32_t count_steps(gw_cell a, gw_cell b)
{
    return (uint32_t)gw_max(abs(b.x - a.x), abs(b.y - a.y));
}

/// Where the points go, and how many of them.
typedef struct output {
    const gw_path_query *query;
    size_t offset;
    uint32_t max_count; ///< Zero for no limit.
    gw_path *path;
} output;

/// Reserves capacity for as many of `count` points as the options allow.
GW_INLINE gw_status reserve_points(const output *out, size_t count, gw_point **points)
{
    gw_search *search = out->query->search;
    uint32_t max_count = out->max_count;
    if (max_count && count > max_count) {
        count = max_count;
        out->path->flags |= GW_PATH_CUT;
    }
    if (out->offset + count > search->max_points)
        return GW_TOO_MANY_POINTS;
    if (!gw_consume_path_budget(search, (int64_t)count * GW_WORK_WRITE_POINT))
        return GW_OVER_BUDGET;
    *points = gw_scratch_reserve(search, &gw_path_point_scratch,
                                 (out->offset + count + MIN_WRITTEN_POINTS) * sizeof(gw_point));
    if (!*points)
        return GW_OUT_OF_MEMORY;
    *points += out->offset;
    out->path->points = *points;
    out->path->count = (uint32_t)count;
    return GW_OK;
}

static float to_world_length(const gw_grid_transform *transform, uint64_t length)
{
    return (float)((double)length * (transform->cell_size * (1.0 / GW_STRAIGHT_LENGTH)));
}

/// Short paths unpredictably have two or three points, so MIN_WRITTEN_POINTS are always written.
GW_INLINE gw_status write_corners(const output *out, const polyline *line)
{
    const gw_mover_view *view = &out->query->movement.view;
    gw_path *path = out->path;
    gw_point *points;
    gw_status status = reserve_points(out, line->count, &points);
    if (status != GW_OK)
        return status;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < MIN_WRITTEN_POINTS; i++)
        points[i] = gw_cell_to_point(&view->transform, line->cells[i]);
    for (uint32_t i = MIN_WRITTEN_POINTS; i < path->count; i++)
        points[i] = gw_cell_to_point(&view->transform, line->cells[i]);

    path->length = path->cost;
    if (view->layer->weighted_tile_count || path->flags & GW_PATH_CUT ||
        out->query->taken_link_count) {
        uint64_t length = 0;
        for (uint32_t i = 1; i < path->count; i++)
            length += gw_octile_between(line->cells[i - 1], line->cells[i]);
        path->length = to_world_length(&view->transform, length);
    }
    return GW_OK;
}

GW_NOINLINE gw_status write_cells(const output *out, const polyline *line)
{
    const gw_grid_transform transform = out->query->movement.view.transform;
    size_t count = 1;
    for (uint32_t i = 1; i < line->count; i++)
        count += count_steps(line->cells[i - 1], line->cells[i]);
    gw_point *points;
    gw_status status = reserve_points(out, count, &points);
    if (status != GW_OK)
        return status;
    uint64_t length = 0;
    gw_cell cell = line->cells[0];
    points[0] = gw_cell_to_point(&transform, cell);
    for (uint32_t i = 1, turn = 0; i < out->path->count; i++) {
        turn += gw_cells_equal(cell, line->cells[turn]);
        gw_cell step = gw_get_step_toward(cell, line->cells[turn]);
        cell = (gw_cell){cell.x + step.x, cell.y + step.y};
        points[i] = gw_cell_to_point(&transform, cell);
        length += gw_octile_distance(step.x, step.y);
    }
    out->path->length = to_world_length(&transform, length);
    return GW_OK;
}

GW_NOINLINE gw_status write_smooth(const output *out, const polyline *line, gw_segment ends)
{
    const gw_grid_transform *transform = &out->query->movement.view.transform;
    uint32_t count = line->count + 2;
    gw_fixed *smooth =
        gw_scratch_reserve(out->query->search, &smoothing_scratch, count * sizeof *smooth);
    if (!smooth)
        return GW_OUT_OF_MEMORY;
    gw_locate_point(transform, ends.from, &smooth[0]);
    gw_locate_point(transform, ends.to, &smooth[count - 1]);
    for (uint32_t i = 0; i < line->count; i++)
        smooth[i + 1] = gw_cell_to_fixed(line->cells[i]);
    gw_status status = gw_smooth_path(out->query, smooth, &count);
    if (count == 2 && gw_points_equal(ends.from, ends.to))
        count = 1;

    gw_point *points;
    if (status == GW_OK)
        status = reserve_points(out, count, &points);
    if (status != GW_OK)
        return status;
    double length = 0;
    points[0] = ends.from;
    for (uint32_t i = 1; i < out->path->count; i++) {
        points[i] = i == count - 1 ? ends.to : gw_fixed_to_point(transform, smooth[i]);
        length += gw_distance(points[i - 1], points[i]);
    }
    out->path->length = (float)length;
    return GW_OK;
}

/// Writes a path that takes no link.
GW_INLINE gw_status write_points(const output *out, const gw_cell_path *cell_path, gw_segment ends)
{
    polyline line = {cell_path->waypoints, cell_path->count};
    if (!cell_path->direct) {
        line.cells =
            gw_scratch_reserve(out->query->search, &turn_scratch,
                               sizeof(gw_cell) * (2 * cell_path->count + MIN_WRITTEN_POINTS));
        if (!line.cells)
            return GW_OUT_OF_MEMORY;
        line = list_turns(cell_path, line.cells);
    }
    switch (out->query->options->shape) {
    case GW_SHAPE_CELLS:
        return write_cells(out, &line);
    case GW_SHAPE_SMOOTH:
        return write_smooth(out, &line, ends);
    default:
        return write_corners(out, &line);
    }
}

/// Returns the entry and the exit of a link.
static gw_segment get_link_ends(const gw_link *link, bool is_reversed)
{
    return is_reversed ? (gw_segment){link->to, link->from} : (gw_segment){link->from, link->to};
}

/// Writes the legs between the links one after another, each as a path of its own.
GW_NOINLINE gw_status write_linked_path(const gw_path_query *query, const gw_cell_path *cell_path,
                                        gw_segment ends, gw_path *path)
{
    gw_search *search = query->search;
    const gw_link *scene_links = query->terrain->links.list.data;
    const gw_taken_link *taken = gw_scratch_get(search, &gw_taken_link_scratch)->buffer.data;
    gw_path_link *links =
        gw_scratch_reserve(search, &gw_path_link_scratch,
                           (query->output_link_count + query->taken_link_count) * sizeof *links);
    if (!links)
        return GW_OUT_OF_MEMORY;
    path->links = links += query->output_link_count;
    uint32_t max_count = query->options->max_points;
    for (uint32_t i = 0, first = 0;; i++) {
        bool is_last = i == query->taken_link_count;
        uint32_t end = is_last ? cell_path->count : taken[i].entry_index + 1;
        gw_segment jump =
            is_last ? (gw_segment){ends.to, ends.to}
                    : get_link_ends(&scene_links[taken[i].link_index], taken[i].is_reversed);
        gw_path leg = {};
        output out = {query, query->output_point_count + path->count,
                      max_count ? max_count - path->count : 0, &leg};
        gw_status status = write_points(
            &out, &(gw_cell_path){.waypoints = cell_path->waypoints + first, .count = end - first},
            (gw_segment){ends.from, jump.from});
        if (status != GW_OK)
            return status;
        path->points = leg.points - path->count;
        path->count += leg.count;
        path->length += leg.length;
        path->flags |= leg.flags | (!is_last && path->count == max_count ? GW_PATH_CUT : 0);
        if (is_last || path->flags & GW_PATH_CUT)
            return GW_OK;
        links[path->link_count++] =
            (gw_path_link){scene_links[taken[i].link_index].id, path->count - 1};
        ends.from = jump.to;
        first = end;
    }
}

gw_status gw_write_path(const gw_path_query *query, const gw_cell_path *cell_path, gw_segment ends,
                        gw_path *path)
{
    GW_ASSERT(cell_path->count && gw_cells_equal(cell_path->waypoints[0], query->start));
    path->cost = (float)((double)(int64_t)cell_path->cost *
                         (query->movement.view.transform.cell_size * (1.0 / GW_STRAIGHT_COST)));
    if (query->taken_link_count)
        return write_linked_path(query, cell_path, ends, path);
    return write_points(
        &(output){query, query->output_point_count, query->options->max_points, path}, cell_path,
        ends);
}
