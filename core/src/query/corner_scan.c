/// Shadowcasting over one quadrant, mirrored so that columns and rows increase from the apex.
///
/// Only ranges of positive width are propagated. A ray that grazes a corner needs no range of its
/// own: the corner is visited, and its wedge contains the continuation of that ray.
#include "query/corner_scan.h"

#include "grid/row_scan.h"

static GW_DEFINE_SCRATCH(interval_scratch);

/// The directions that reach `row` unblocked.
typedef struct interval {
    gw_angle_range range;
    int32_t row;
} interval;

typedef struct quadrant {
    const gw_corner_scan *scan;
    gw_exact_point apex;
    gw_cell signs;
    gw_cell first_cell;         ///< The grid cell of column 0 and row 0.
    gw_exact_point apex_offset; ///< From the vertex (0, 0).
    gw_exact_point goal;        ///< From the apex.
    double max_length;          ///< In the units of `goal`.
    int32_t last_column;
    size_t interval_count;
    gw_status status;
} quadrant;

/// Whether direction `a` is nearer to the y axis than `b`.
static bool precedes(gw_exact_point a, gw_exact_point b)
{
    return (_BitInt(128))a.x * b.y < (_BitInt(128))b.x * a.y;
}

static gw_exact_point get_vertex_direction(const quadrant *self, gw_cell vertex)
{
    return (gw_exact_point){vertex.x * GW_EXACT_CELL - self->apex_offset.x,
                            vertex.y * GW_EXACT_CELL - self->apex_offset.y};
}

static bool is_passable(const quadrant *self, int32_t column, int32_t row)
{
    return gw_bitgrid_is_passable(self->scan->view->passable,
                                  (gw_cell){self->first_cell.x + column * self->signs.x,
                                            self->first_cell.y + row * self->signs.y});
}

/// The first column from `first` to `last` whose passability equals `passable`, or `last + 1`.
static int32_t find_column(const quadrant *self, int32_t row, int32_t first, int32_t last,
                           bool passable)
{
    const gw_plane *plane = &self->scan->view->passable->planes[GW_BY_ROWS];
    int32_t x = self->first_cell.x;
    int32_t y = self->first_cell.y + row * self->signs.y;
    return self->signs.x > 0 ? gw_plane_scan_right(plane, x + first, x + last, y, passable) - x
                             : x - gw_plane_scan_left(plane, x - first, x - last, y, passable);
}

static bool can_cross_seams(const quadrant *self)
{
    return self->scan->view->mover.diagonals == GW_DIAGONALS_ALWAYS;
}

static void consume_budget(quadrant *self, int64_t work)
{
    if (!gw_consume_budget(self->scan->search, work))
        self->status = GW_OVER_BUDGET;
}

static void visit_corner(quadrant *self, gw_cell vertex, gw_cell signs, gw_angle_range range)
{
    gw_exact_point direction = get_vertex_direction(self, vertex);
    gw_wedge corner = {.apex = {self->apex.x + direction.x * self->signs.x,
                                self->apex.y + direction.y * self->signs.y},
                       .signs = signs,
                       .range = range};
    if (!self->scan->visit(self->scan->context, &corner))
        self->status = GW_OUT_OF_MEMORY;
}

/// Visits a visible `vertex` off the axes, if a taut route can turn there.
static void test_vertex(quadrant *self, gw_cell vertex)
{
    if (!is_passable(self, vertex.x - 1, vertex.y - 1) || !is_passable(self, vertex.x, vertex.y))
        return;
    bool blocked_low = !is_passable(self, vertex.x - 1, vertex.y);
    bool blocked_high = !is_passable(self, vertex.x, vertex.y - 1);
    if (blocked_low == blocked_high && !(blocked_low && can_cross_seams(self)))
        return;
    gw_exact_point direction = get_vertex_direction(self, vertex);
    visit_corner(self, vertex, self->signs,
                 (gw_angle_range){blocked_low ? GW_FULL_QUADRANT.low : direction,
                                  blocked_high ? GW_FULL_QUADRANT.high : direction});
}

/// Follows the grid line from an apex on a vertex along `step`, which is (1, 0) or (0, 1). Visits
/// the far end of each wall that lies along it outside the quadrant.
static void scan_axis(quadrant *self, gw_cell step)
{
    gw_cell signs = {step.x ? self->signs.x : -self->signs.x,
                     step.y ? self->signs.y : -self->signs.y};
    double goal_offset = (double)(step.x ? self->goal.x : self->goal.y);
    double max_distance = (self->max_length + goal_offset) / (2.0 * GW_EXACT_CELL);
    bool beside_wall = false;
    int32_t distance = 0;
    for (bool inside = true; inside && distance <= max_distance; distance++) {
        gw_cell vertex = {step.x * distance, step.y * distance};
        bool outside = is_passable(self, vertex.x - step.y, vertex.y - step.x);
        inside = is_passable(self, vertex.x, vertex.y);
        if (beside_wall && outside && (inside || can_cross_seams(self)))
            visit_corner(self, vertex, signs, GW_FULL_QUADRANT);
        beside_wall = !outside;
    }
    consume_budget(self, (int64_t)distance * GW_WORK_RAY_CELL);
}

/// The x of the ray along `direction` at `y`, both from the apex.
static double get_ray_x(gw_exact_point direction, double y)
{
    return (double)direction.x / (double)direction.y * y;
}

/// A lower bound of the length from the apex through `next` to the goal.
static double get_min_length(const quadrant *self, interval next)
{
    double y = (double)get_vertex_direction(self, (gw_cell){0, next.row}).y;
    double goal_x = (double)self->goal.x;
    double goal_dy = fabs((double)self->goal.y - y); // Reflects a goal that is before the row.
    double x = gw_clamp_double(goal_x * y / (y + goal_dy), get_ray_x(next.range.low, y),
                               get_ray_x(next.range.high, y));
    return gw_length(x, y) + gw_length(goal_x - x, goal_dy);
}

static void push_interval(quadrant *self, interval next)
{
    interval *stack = gw_scratch_reserve(self->scan->search, &interval_scratch,
                                         (self->interval_count + 1) * sizeof *stack);
    if (stack)
        stack[self->interval_count++] = next;
    else
        self->status = GW_OUT_OF_MEMORY;
}

static bool is_goal_in_run(const quadrant *self, interval entering, int32_t first, int32_t end)
{
    int64_t column = (self->goal.x + self->apex_offset.x) >> GW_EXACT_BITS;
    return (self->goal.y + self->apex_offset.y) >> GW_EXACT_BITS == entering.row &&
           column >= first && column < end && !precedes(self->goal, entering.range.low) &&
           !precedes(entering.range.high, self->goal);
}

/// Propagates `current` through the passable columns from `first` to `end - 1` of its row.
static void scan_run(quadrant *self, interval current, int32_t first, int32_t end)
{
    gw_angle_range *range = &current.range;
    gw_cell entry_vertex = {first, current.row};
    gw_exact_point entry = get_vertex_direction(self, entry_vertex);
    if (first > 0 && !precedes(entry, range->low)) {
        if (!precedes(range->high, entry))
            test_vertex(self, entry_vertex);
        range->low = entry;
    }
    if (!precedes(range->low, range->high))
        return;
    if (is_goal_in_run(self, current, first, end)) {
        self->status = GW_FOUND;
        return;
    }
    gw_cell exit_vertex = {end, ++current.row};
    gw_exact_point exit = get_vertex_direction(self, exit_vertex);
    if (!precedes(range->high, exit)) {
        if (!precedes(exit, range->low))
            test_vertex(self, exit_vertex);
        range->high = exit;
    }
    if (precedes(range->low, range->high) && get_min_length(self, current) <= self->max_length)
        push_interval(self, current);
}

/// The column that the ray along `direction` is in at the start of `row`, plus `margin`.
static int32_t get_ray_column(const quadrant *self, gw_exact_point direction, int32_t row,
                              int32_t margin)
{
    if (!direction.y)
        return self->last_column;
    double y = (double)get_vertex_direction(self, (gw_cell){0, row}).y;
    double column = (get_ray_x(direction, y) + (double)self->apex_offset.x) / GW_EXACT_CELL;
    return (int32_t)gw_clamp_double(column + margin, 0, self->last_column);
}

static void scan_row(quadrant *self, interval current)
{
    // The margins cover rounding: `scan_run` compares exactly.
    int32_t row = current.row;
    int32_t first = row ? get_ray_column(self, current.range.low, row, -2) : 0;
    int32_t last_entry = row ? get_ray_column(self, current.range.high, row, 1) : 0;
    int32_t last_exit = get_ray_column(self, current.range.high, row + 1, 1);
    consume_budget(self, GW_WORK_CORNER_RUN + (last_exit - first) / GW_TILE);
    while (self->status == GW_OK &&
           (first = find_column(self, row, first, last_entry, true)) <= last_entry) {
        int32_t end = find_column(self, row, first, last_exit, false);
        consume_budget(self, GW_WORK_CORNER_RUN);
        if (self->status == GW_OK)
            scan_run(self, current, first, end);
        first = end;
    }
}

static quadrant create_quadrant(const gw_corner_scan *scan, const gw_wedge *wedge,
                                double max_length)
{
    gw_exact_point apex = wedge->apex;
    gw_cell signs = wedge->signs;
    quadrant self = {
        .scan = scan,
        .apex = apex,
        .signs = signs,
        .first_cell = {(int32_t)((apex.x - (signs.x < 0)) >> GW_EXACT_BITS),
                       (int32_t)((apex.y - (signs.y < 0)) >> GW_EXACT_BITS)},
        .apex_offset = {apex.x * signs.x & (GW_EXACT_CELL - 1),
                        apex.y * signs.y & (GW_EXACT_CELL - 1)},
        .goal = {(scan->goal.x - apex.x) * signs.x, (scan->goal.y - apex.y) * signs.y},
        .max_length = max_length * GW_EXACT_CELL,
        .status = GW_OK,
    };
    // A route through a point at x is at least 2 x - goal.x long.
    double max_x = (self.max_length + (double)self.goal.x) / (2.0 * GW_EXACT_CELL);
    int32_t columns_to_edge =
        signs.x > 0 ? scan->view->transform.width - 1 - self.first_cell.x : self.first_cell.x;
    self.last_column = (int32_t)gw_clamp_double(max_x + 2, 0, columns_to_edge);
    return self;
}

gw_status gw_scan_wedge(const gw_corner_scan *scan, const gw_wedge *wedge, double max_length)
{
    quadrant self = create_quadrant(scan, wedge, max_length);
    if (!self.apex_offset.x && !wedge->range.high.y)
        scan_axis(&self, (gw_cell){1, 0});
    if (!self.apex_offset.x && !wedge->range.low.x)
        scan_axis(&self, (gw_cell){0, 1});
    push_interval(&self, (interval){wedge->range, 0});
    while (self.status == GW_OK && self.interval_count) {
        const interval *stack = gw_scratch_get(scan->search, &interval_scratch)->buffer.data;
        scan_row(&self, stack[--self.interval_count]);
    }
    return self.status;
}
