#include "query/ray.h"

#include "grid/grid_traversal.h"
#include "terrain/mover_view.h"

/// A longer ray is shortened, so that its end fits a `gw_fixed`.
constexpr int MAX_RAY_CELLS = 1 << 20;

/// A ray on the mover's grid. Positions along it are distances from its start, in fractions of a
/// cell.
typedef struct grid_ray {
    gw_fixed from, to;
    double dx, dy, length;
} grid_ray;

static grid_ray create_grid_ray(const gw_grid_transform *transform, gw_fixed from, gw_point end)
{
    double x = gw_to_grid_x(transform, end.x) - transform->footprint_offset;
    double y = gw_to_grid_y(transform, end.y) - transform->footprint_offset;
    double start_x = (double)from.x / GW_FRACTIONS;
    double start_y = (double)from.y / GW_FRACTIONS;
    double scale = fmax(fabs(x - start_x), fabs(y - start_y)) / MAX_RAY_CELLS;
    if (scale > 1) {
        x = start_x + (x - start_x) / scale;
        y = start_y + (y - start_y) / scale;
    }
    grid_ray line = {.from = from, .to = {gw_to_fixed_point(x), gw_to_fixed_point(y)}};
    line.dx = line.to.x - from.x;
    line.dy = line.to.y - from.y;
    line.length = gw_length(line.dx, line.dy);
    return line;
}

/// The fraction of the ray at which it enters a column or a row of cells.
static double get_entry_fraction(int32_t cell, int32_t start, double delta)
{
    return delta == 0 ? 0 : ((cell + (delta < 0)) * GW_FRACTIONS - start) / delta;
}

/// The distance at which the ray enters `cell`, or touches its corner.
static double get_entry_distance(const grid_ray *line, gw_cell cell)
{
    return line->length * fmax(get_entry_fraction(cell.x, line->from.x, line->dx),
                               get_entry_fraction(cell.y, line->from.y, line->dy));
}

static gw_fixed get_point_at(const grid_ray *line, double distance)
{
    double fraction = distance / line->length;
    return (gw_fixed){gw_to_fixed_point((line->from.x + line->dx * fraction) / GW_FRACTIONS),
                      gw_to_fixed_point((line->from.y + line->dy * fraction) / GW_FRACTIONS)};
}

/// Writes the cell and the face that block `step` out of `cell`.
static void write_contact(uint32_t neighbors, gw_cell cell, gw_cell step, gw_hit *hit)
{
    bool x_is_passable = neighbors & GW_NEIGHBOR_BIT(step.x, 0);
    bool y_is_passable = neighbors & GW_NEIGHBOR_BIT(0, step.y);
    // Exactly at a corner, a wall on one side alone is a flat face; otherwise both faces count.
    hit->normal = (gw_cell){x_is_passable && !y_is_passable ? 0 : -step.x,
                            y_is_passable && !x_is_passable ? 0 : -step.y};
    if (neighbors & GW_NEIGHBOR_BIT(step.x, step.y))
        step = x_is_passable ? (gw_cell){0, step.y} : (gw_cell){step.x, 0};
    hit->cell = (gw_cell){cell.x + step.x, cell.y + step.y};
}

/// Traverses the cells of the ray. If it is blocked, writes the distance and the contact.
static bool find_contact(const gw_mover_view *view, const grid_ray *line, double *distance,
                         gw_hit *hit)
{
    for (gw_grid_traversal traversal = gw_traversal_start(line->from, line->to);
         !gw_traversal_is_done(&traversal);) {
        gw_cell cell = traversal.cell;
        uint32_t neighbors = gw_bitgrid_get_neighbor_mask(view->passable, cell);
        gw_cell step = gw_traversal_step(&traversal);
        if (!gw_step_is_passable(neighbors, step, view->mover.diagonals)) {
            write_contact(neighbors, cell, step, hit);
            *distance = get_entry_distance(line, traversal.cell);
            return true;
        }
    }
    return false;
}

/// The last rounded position before `distance` that has a clear line from the start and is passable
/// for `landing`. The start if there is none.
static gw_fixed find_stop_before(const gw_mover_view *view, const gw_mover_view *landing,
                                 const grid_ray *line, double distance)
{
    for (double step = 0.5; (distance -= step) > 0;) {
        gw_fixed position = get_point_at(line, distance);
        if (!gw_view_is_passable(landing, gw_fixed_to_cell(position)))
            distance = fmin(distance, get_entry_distance(line, gw_fixed_to_cell(position)));
        else if (gw_view_line_is_clear(view, line->from, position))
            return position;
        else
            step *= 1.25;
    }
    return line->from;
}

/// `hit->cell` is where a large mover cannot stand. Replaces it by the blocked cell of that
/// footprint that is nearest to the mover's position, `contact`.
static void find_hit_cell(const gw_mover_view *unit, int32_t size, gw_fixed contact, gw_hit *hit)
{
    gw_cell corner = hit->cell;
    int32_t footprint_offset = (size - 1) * GW_FRACTIONS / 2;
    double min_distance = INFINITY;
    for (int32_t i = 0; i < size * size; i++) {
        gw_cell cell = {corner.x + i % size, corner.y + i / size};
        gw_fixed centre = gw_cell_to_fixed(cell);
        double distance = gw_length(centre.x - contact.x - footprint_offset,
                                    centre.y - contact.y - footprint_offset);
        if (distance < min_distance && !gw_view_is_passable(unit, cell)) {
            min_distance = distance;
            hit->cell = cell;
        }
    }
}

/// The world coordinates of `position`, with the start's own coordinate on an axis where it has not
/// moved.
static gw_point to_world_stop(const gw_mover_view *view, const grid_ray *line, gw_point start,
                              gw_fixed position)
{
    gw_point point = gw_fixed_to_point(&view->transform, position);
    return (gw_point){position.x == line->from.x ? start.x : point.x,
                      position.y == line->from.y ? start.y : point.y};
}

static float get_contact_distance(const gw_mover_view *view, const grid_ray *line, gw_point start,
                                  double distance)
{
    const gw_grid_transform *transform = &view->transform;
    double fraction = distance / line->length;
    double x = (line->from.x + line->dx * fraction) / GW_FRACTIONS + transform->footprint_offset;
    double y = (line->from.y + line->dy * fraction) / GW_FRACTIONS + transform->footprint_offset;
    return (float)(gw_length(x - gw_to_grid_x(transform, start.x),
                             y - gw_to_grid_y(transform, start.y)) *
                   transform->cell_size);
}

/// The views of the mover, of the mover once it has landed, and of the mover at size 1.
typedef struct ray_views {
    gw_mover_view mover, landing, unit;
} ray_views;

static gw_status init_views(ray_views *views, gw_search *search, gw_scene *scene,
                            const gw_ray_options *options)
{
    gw_mover mover = options->mover;
    gw_status status = gw_view_init(&views->mover, search, scene, mover);
    if (status != GW_OK)
        return status;
    views->landing = views->unit = views->mover;
    if (options->land && mover.flies)
        status = gw_view_init(&views->landing, search, scene, (gw_mover){.size = mover.size});
    if (status == GW_OK && mover.size > 1)
        status = gw_view_init(&views->unit, search, scene, (gw_mover){.flies = mover.flies});
    return status;
}

static gw_status trace_ray(const ray_views *views, gw_segment ray, gw_fixed from, gw_hit *hit)
{
    const gw_mover_view *view = &views->mover;
    grid_ray line = create_grid_ray(&view->transform, from, ray.to);
    double distance = line.length;
    bool end_is_passable = gw_view_is_passable(view, gw_fixed_to_cell(line.to));
    bool blocked = !(end_is_passable && gw_view_line_is_clear(view, from, line.to)) &&
                   find_contact(view, &line, &distance, hit);
    if (blocked) {
        hit->distance = get_contact_distance(view, &line, ray.from, distance);
        if (view->mover.size > 1)
            find_hit_cell(&views->unit, (int32_t)view->mover.size, get_point_at(&line, distance),
                          hit);
    } else {
        hit->distance = (float)gw_distance(ray.from, ray.to);
        if (gw_view_is_passable(&views->landing, gw_fixed_to_cell(line.to))) {
            hit->stop = ray.to;
            return GW_CLEAR;
        }
    }
    gw_fixed stop = find_stop_before(view, &views->landing, &line, distance);
    hit->stop = to_world_stop(view, &line, ray.from, stop);
    if (!gw_view_is_passable(&views->landing, gw_fixed_to_cell(stop)))
        return GW_START_BLOCKED;
    return blocked ? GW_BLOCKED : GW_CLEAR;
}

gw_status gw_cast_terrain_ray(gw_search *search, gw_scene *scene, gw_segment ray,
                              const gw_ray_options *options, gw_hit *hit)
{
    *hit = (gw_hit){};
    ray_views views;
    gw_status status = init_views(&views, search, scene, options);
    if (status != GW_OK)
        return status;
    if (!gw_point_is_finite(ray.from) || !gw_point_is_finite(ray.to))
        return GW_NOT_FINITE;

    hit->stop = ray.from;
    const gw_mover_view *view = &views.mover;
    gw_fixed from;
    if (!gw_locate_point(&view->transform, ray.from, &from))
        return GW_START_BLOCKED;
    if (!gw_view_is_passable(view, gw_fixed_to_cell(from))) {
        hit->cell = gw_fixed_to_cell(from);
        find_hit_cell(&views.unit, (int32_t)view->mover.size, from, hit);
        return GW_START_BLOCKED;
    }
    status = trace_ray(&views, ray, from, hit);
    int64_t cells = (int64_t)(hit->distance / view->transform.cell_size);
    return gw_consume_budget(search, GW_WORK_CAST_RAY + cells * GW_WORK_RAY_CELL) ? status
                                                                                  : GW_OVER_BUDGET;
}
