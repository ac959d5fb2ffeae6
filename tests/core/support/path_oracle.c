#include "path_oracle.h"

#include "snap_reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct path_oracle {
    const test_world *world;
    const gw_path_options *options;
    gw_segment ends;
    reference movement, sight;
    gw_cell start;
    bool snapped;
    double costs[WORLD_MAX_CELLS];
    bool is_end[WORLD_MAX_CELLS];
    double cheapest;
} path_oracle;

static void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance + fabs(expected) * 1e-6))
        fail_msg("got %.9g, expected %.9g", actual, expected);
}

static bool cells_equal(gw_cell a, gw_cell b)
{
    return a.x == b.x && a.y == b.y;
}

static gw_cell get_cell(const path_oracle *self, int32_t offset)
{
    return (gw_cell){offset % self->world->width, offset / self->world->width};
}

/// Squared, in cells, from a square of half-side `half_side` about the mover's centre.
static double get_squared_distance(const path_oracle *self, gw_cell cell, gw_point point,
                                   double half_side)
{
    double x;
    double y;
    reference_locate(&self->movement, point, &x, &y);
    double shift = (self->movement.mover.size - 1) / 2.0;
    double dx = fmax(fabs(cell.x + 0.5 - (x - shift)) - half_side, 0);
    double dy = fmax(fabs(cell.y + 0.5 - (y - shift)) - half_side, 0);
    return dx * dx + dy * dy;
}

static void init_references(path_oracle *self)
{
    gw_mover mover = self->options->mover;
    reference_init(&self->movement, self->world, mover);
    if (self->options->need_sight)
        reference_init(&self->sight, self->world, (gw_mover){1, true, mover.diagonals});
    self->start = reference_get_cell(&self->movement, self->ends.from);
    for (size_t i = 0; i < self->options->avoid_count; i++) {
        gw_cell cell = self->options->avoid[i];
        if ((uint32_t)(cell.x - self->start.x) < self->movement.mover.size &&
            (uint32_t)(cell.y - self->start.y) < self->movement.mover.size)
            continue;
        reference_block(&self->movement, cell);
        if (self->options->need_sight)
            reference_block(&self->sight, cell);
    }
}

/// Any of the cells that tie for nearest is valid, so this takes the start of `path`, if it has
/// one.
static bool snap(path_oracle *self, const gw_path *path, size_t *tie_count)
{
    static double distances[WORLD_MAX_CELLS];
    *tie_count = 0;
    if (self->options->snap == 0)
        return false;
    compute_snap_distances(&self->movement, self->ends.from, distances);
    int32_t cell_count = self->world->width * self->world->height;
    double range = pow(self->options->snap / self->world->settings.cell_size, 2);
    double nearest = INFINITY;
    for (int32_t offset = 0; offset < cell_count; offset++)
        if (self->movement.costs[offset] > 0 && distances[offset] <= range)
            nearest = fmin(nearest, distances[offset]);
    nearest = fmin(nearest * (1 + FLT_EPSILON), range);
    for (int32_t offset = 0; offset < cell_count; offset++) {
        if (self->movement.costs[offset] > 0 && distances[offset] <= nearest) {
            ++*tie_count;
            self->start = get_cell(self, offset);
        }
    }
    if (*tie_count && path->count) {
        self->start = reference_get_cell(&self->movement, path->points[0]);
        assert_true(distances[self->start.y * self->world->width + self->start.x] <= nearest);
    }
    self->snapped = true;
    return *tie_count;
}

static bool is_in_range(const path_oracle *self, gw_cell cell)
{
    const gw_path_options *options = self->options;
    double size = self->movement.mover.size;
    double range = options->stop_range / self->world->settings.cell_size;
    if (options->stop_range > 0
            ? get_squared_distance(self, cell, self->ends.to, (size - 1) / 2) > range * range
            : !options->need_sight)
        return false;
    return !options->need_sight ||
           reference_has_sight(&self->sight, cell.x + size / 2, cell.y + size / 2, self->ends.to);
}

static gw_status find_ends(path_oracle *self)
{
    int32_t cells = self->world->width * self->world->height;
    bool on_map = reference_is_on_map(&self->movement, self->ends.to);
    gw_cell goal = reference_get_cell(&self->movement, self->ends.to);
    double nearest = INFINITY;
    bool found = false;
    for (int32_t offset = 0; offset < cells; offset++) {
        gw_cell cell = get_cell(self, offset);
        bool reached = isfinite(self->costs[offset]);
        self->is_end[offset] =
            reached && on_map && (cells_equal(cell, goal) || is_in_range(self, cell));
        found |= self->is_end[offset];
        nearest =
            reached ? fmin(nearest, get_squared_distance(self, cell, self->ends.to, 0)) : nearest;
    }
    if (!found && !self->options->partial) {
        bool ranged = self->options->stop_range > 0 || self->options->need_sight;
        return ranged || reference_get_cost(&self->movement, goal) > 0 ? GW_UNREACHABLE
                                                                       : GW_GOAL_BLOCKED;
    }
    self->cheapest = INFINITY;
    for (int32_t offset = 0; offset < cells; offset++) {
        self->is_end[offset] |= !found && get_squared_distance(self, get_cell(self, offset),
                                                               self->ends.to, 0) == nearest;
        self->cheapest =
            self->is_end[offset] ? fmin(self->cheapest, self->costs[offset]) : self->cheapest;
    }
    if (self->options->max_cost > 0 && self->cheapest > self->options->max_cost * (1 + 1e-7))
        return GW_LIMIT;
    return found ? GW_FOUND : GW_PARTIAL;
}

/// Returns the link that leads to `path->points[index]` from the point before, or null.
static const gw_link *find_link_to(const path_oracle *self, const gw_path *path, uint32_t index)
{
    for (uint32_t i = 0; i < path->link_count; i++)
        for (uint32_t k = 0; path->links[i].index + 1 == index && k < self->world->link_count; k++)
            if (self->world->links[k].id == path->links[i].id)
                return &self->world->links[k];
    return nullptr;
}

/// A smooth path has the exact ends of a link, and others the centres of their cells.
static bool is_link_end(const path_oracle *self, gw_point point, gw_point end)
{
    if (self->options->shape != GW_SHAPE_SMOOTH)
        end = reference_get_centre(&self->movement, reference_get_cell(&self->movement, end));
    return point.x == end.x && point.y == end.y &&
           reference_line_is_clear(&self->movement, end, end);
}

static void check_links(const path_oracle *self, const gw_path *path)
{
    for (uint32_t i = 0; i < path->link_count; i++) {
        uint32_t index = path->links[i].index;
        assert_true(index + 1 < path->count && (!i || index > path->links[i - 1].index));
        const gw_link *link = find_link_to(self, path, index + 1);
        const gw_point *ends = &path->points[index];
        assert_true(link && ((is_link_end(self, ends[0], link->from) &&
                              is_link_end(self, ends[1], link->to)) ||
                             (!link->one_way && is_link_end(self, ends[0], link->to) &&
                              is_link_end(self, ends[1], link->from))));
    }
}

/// Walks a path of cells or corners step by step, and returns its cost.
static double measure_centres(const path_oracle *self, const gw_path *path)
{
    double cost = 0;
    gw_cell cell = self->start;
    gw_cell last_step = {};
    for (uint32_t i = 0; i < path->count; i++) {
        gw_cell next = reference_get_cell(&self->movement, path->points[i]);
        gw_point centre = reference_get_centre(&self->movement, next);
        assert_memory_equal(&path->points[i], &centre, sizeof centre);
        const gw_link *link = find_link_to(self, path, i);
        if (link) {
            cost += link->cost / self->world->settings.cell_size;
            cell = next;
            last_step = (gw_cell){};
            continue;
        }
        int32_t steps = abs(next.x - cell.x) > abs(next.y - cell.y) ? abs(next.x - cell.x)
                                                                    : abs(next.y - cell.y);
        assert_true(i ? steps > 0 : steps == 0);
        if (!steps)
            continue;
        gw_cell step = {(next.x - cell.x) / steps, (next.y - cell.y) / steps};
        assert_true(self->options->shape == GW_SHAPE_CELLS ? steps == 1
                                                           : !cells_equal(step, last_step));
        for (last_step = step; steps; steps--) {
            gw_cell entered = {cell.x + step.x, cell.y + step.y};
            assert_true(reference_can_step(&self->movement, cell, entered));
            cost += hypot(step.x, step.y) * reference_get_cost(&self->movement, entered);
            cell = entered;
        }
        assert_true(cells_equal(cell, next));
    }
    return cost * self->world->settings.cell_size;
}

static void check_smooth(const path_oracle *self, const gw_path *path)
{
    if (!self->snapped)
        assert_memory_equal(&path->points[0], &self->ends.from, sizeof(gw_point));
    for (uint32_t i = 2; !self->world->costs && i < path->count; i++)
        if (!find_link_to(self, path, i - 1) && !find_link_to(self, path, i))
            assert_false(
                reference_line_is_clear(&self->movement, path->points[i - 2], path->points[i]));
    bool exact =
        !self->options->partial && self->options->stop_range == 0 && !self->options->need_sight;
    if (exact && !(path->flags & GW_PATH_CUT))
        assert_memory_equal(&path->points[path->count - 1], &self->ends.to, sizeof(gw_point));
}

static void check_points(const path_oracle *self, const gw_path *path)
{
    double tolerance = self->world->settings.cell_size * 1e-3;
    assert_true(path->count > 0);
    assert_int_equal((path->flags & GW_PATH_SNAPPED) != 0, self->snapped);
    assert_near(path->cost, self->cheapest, tolerance);

    check_links(self, path);
    double length = 0;
    assert_true(reference_line_is_clear(&self->movement, path->points[0], path->points[0]));
    for (const gw_point *point = path->points + 1; point < path->points + path->count; point++) {
        if (find_link_to(self, path, (uint32_t)(point - path->points)))
            continue;
        assert_true(reference_line_is_clear(&self->movement, point[-1], point[0]));
        length += hypot((double)point[0].x - point[-1].x, (double)point[0].y - point[-1].y);
    }
    // A path of centres has their true length, of which each float may be a little off.
    double rounding = (fabsf(path->points[0].x) + fabsf(path->points[0].y)) * FLT_EPSILON;
    assert_near(path->length, length, tolerance * 10 + rounding * sqrt(path->count));

    bool smooth = self->options->shape == GW_SHAPE_SMOOTH;
    double cost = smooth ? self->cheapest : measure_centres(self, path);
    if (smooth)
        check_smooth(self, path);
    if (path->flags & GW_PATH_CUT) {
        assert_int_equal(path->count, self->options->max_points);
        return;
    }
    assert_true(!self->options->max_points || path->count <= self->options->max_points);
    assert_near(cost, self->cheapest, tolerance);
    gw_cell last = reference_get_cell(&self->movement, path->points[path->count - 1]);
    assert_true(self->is_end[last.y * self->world->width + last.x]);
}

void assert_correct_path(const test_world *world, gw_segment ends, const gw_path_options *options,
                         gw_status status, const gw_path *path)
{
    static path_oracle self;
    self.world = world;
    self.options = options;
    self.ends = ends;
    self.snapped = false;
    init_references(&self);

    gw_status expected;
    size_t tie_count = 0;
    if (!reference_is_on_map(&self.movement, ends.from) ||
        (!options->partial && !reference_is_on_map(&self.movement, ends.to))) {
        expected = GW_OFF_MAP;
    } else if (reference_get_cost(&self.movement, self.start) == 0 &&
               !snap(&self, path, &tie_count)) {
        expected = GW_START_BLOCKED;
    } else if (tie_count > 1 && !path->count) { // The start cannot be identified.
        assert_true(status == GW_UNREACHABLE || status == GW_GOAL_BLOCKED || status == GW_LIMIT);
        return;
    } else {
        reference_run_dijkstra(&self.movement, self.start, self.costs);
        expected = find_ends(&self);
    }
    assert_status(status, expected);
    if (status == GW_FOUND || status == GW_PARTIAL)
        check_points(&self, path);
    else
        assert_int_equal(path->count, 0);
}
