/// Shadowcasting from an exact position, a row and a run of passable cells at a time.
///
/// The rows above and below the viewer are each scanned with intervals of slopes (dx / dy). The
/// result equals a line test to every cell centre. Coordinates are multiples of 1/256 of a cell, so
/// a line either meets a corner or misses it by 2^-16 / dy or more. Rounding stays far below that,
/// and CORNER_BIAS lies between the two: it decides only the lines that meet a corner.
#include "grid/row_scan.h"
#include "terrain/mover_view.h"

#include <gridwalk/query.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the bitmap's words are read as bytes");

static GW_DEFINE_SCRATCH(bitmap_scratch);
static GW_DEFINE_SCRATCH(row_scratch);
static GW_DEFINE_SCRATCH(interval_scratch);

constexpr double CORNER_BIAS = 0x1p-32;
constexpr int WORD_BITS = 64;

/// The columns from `first` to `last`. Empty if `first` is greater.
typedef struct column_range {
    int32_t first, last;
} column_range;

/// The slopes of the lines that reach row `y` unblocked.
typedef struct slope_interval {
    double low, high;
    int32_t y;
} slope_interval;

typedef struct shadowcaster {
    gw_search *search;
    const gw_plane *plane;
    double x, y; ///< The viewer, in cells.
    double bias; ///< Widens each wall if corners block lines, and otherwise narrows it.
    bool seams_block;
    gw_box window;
    const column_range *disc_rows; ///< By row of the window: the centres within the radius.
    uint64_t *bitmap;
    size_t row_words;
    int32_t step; ///< From one row to the next: 1 or -1.
    size_t interval_count;
    int64_t work;
    bool out_of_memory;
} shadowcaster;

/// The floor of `x`, clamped to one column outside the window.
GW_INLINE int32_t get_column(const shadowcaster *self, double x)
{
    return (int32_t)gw_clamp_double(x + 1, self->window.low.x, self->window.high.x + 2) - 1;
}

/// The columns whose centres lie between the offsets `low` and `high` from the viewer.
GW_INLINE column_range get_centres_between(const shadowcaster *self, double low, double high)
{
    return (column_range){get_column(self, self->x + 0.5 + low),
                          get_column(self, self->x - 0.5 + high)};
}

GW_INLINE column_range intersect_ranges(column_range a, column_range b)
{
    return (column_range){gw_max(a.first, b.first), gw_min(a.last, b.last)};
}

/// Marks those `columns` of row `y` that are within the radius.
GW_INLINE void mark_visible(const shadowcaster *self, int32_t y, column_range columns)
{
    size_t row = (size_t)(y - self->window.low.y);
    columns = intersect_ranges(columns, self->disc_rows[row]);
    if (columns.first > columns.last)
        return;
    uint32_t first = (uint32_t)(columns.first - self->window.low.x);
    uint32_t last = (uint32_t)(columns.last - self->window.low.x);
    uint64_t *words = self->bitmap + row * self->row_words;
    uint64_t mask = UINT64_MAX << first % WORD_BITS;
    for (uint32_t word = first / WORD_BITS; word < last / WORD_BITS; word++, mask = UINT64_MAX)
        words[word] |= mask;
    words[last / WORD_BITS] |= mask & UINT64_MAX >> (WORD_BITS - 1 - last % WORD_BITS);
}

/// The offsets from the viewer of the two ends of a passable `run` of row `y`, with their bias.
GW_INLINE slope_interval get_run_offsets(const shadowcaster *self, column_range run, int32_t y)
{
    double left = run.first - self->x;
    double right = run.last + 1 - self->x;
    slope_interval offsets = {left + self->bias, right - self->bias, y};
    if (!self->seams_block)
        return offsets;
    // A wall diagonally beyond the one that ends the run closes the corner between them.
    if (left < 0 && !(gw_plane_get_window(self->plane, run.first, y + self->step) & 1) &&
        !(gw_plane_get_window(self->plane, run.first - 1, y) & 1))
        offsets.low = left + CORNER_BIAS;
    if (right > 0 && !(gw_plane_get_window(self->plane, run.last, y + self->step) & 1) &&
        !(gw_plane_get_window(self->plane, run.last + 1, y) & 1))
        offsets.high = right - CORNER_BIAS;
    return offsets;
}

static void push_interval(shadowcaster *self, slope_interval interval)
{
    slope_interval *stack = gw_scratch_reserve(self->search, &interval_scratch,
                                               (self->interval_count + 1) * sizeof *stack);
    if (stack)
        stack[self->interval_count++] = interval;
    else
        self->out_of_memory = true;
}

GW_INLINE double get_max(double a, double b)
{
    return a > b ? a : b;
}

GW_INLINE double get_min(double a, double b)
{
    return a < b ? a : b;
}

/// Marks what `current` sees through `run`, whose row starts `depth` from the viewer. Returns the
/// part of `current` that passes the run, which may be empty.
GW_INLINE slope_interval scan_run(const shadowcaster *self, slope_interval current,
                                  column_range run, double depth)
{
    slope_interval offsets = get_run_offsets(self, run, current.y);
    // A run that lies to one side of the viewer is entered past its near corner.
    double low = get_max(current.low, offsets.low > 0 ? offsets.low / depth : -DBL_MAX);
    double high = get_min(current.high, offsets.high < 0 ? offsets.high / depth : DBL_MAX);
    column_range centres = get_centres_between(self, low * (depth + 0.5), high * (depth + 0.5));
    mark_visible(self, current.y,
                 intersect_ranges(centres, (column_range){run.first - 1, run.last + 1}));
    return (slope_interval){get_max(low, offsets.low / (depth + 1)),
                            get_min(high, offsets.high / (depth + 1)), current.y + self->step};
}

/// Scans the row of `current`. Returns one part of it that passes, and stacks the others.
GW_INLINE slope_interval scan_row(shadowcaster *self, slope_interval current)
{
    int32_t y = current.y;
    double depth = fabs(y + 0.5 - self->y) - 0.5;
    double left = self->x + get_min(current.low * depth, current.low * (depth + 1));
    double right = self->x + get_max(current.high * depth, current.high * (depth + 1));
    int32_t x = gw_max(get_column(self, left), self->window.low.x);
    int32_t last = gw_min(get_column(self, right), self->window.high.x);
    // A line with a slope under 1 enters its last cell from the previous row, so it sees even the
    // cells in the middle of a wall.
    double centre_depth = depth + 0.5;
    mark_visible(
        self, y,
        get_centres_between(self, get_max(current.low * centre_depth, self->bias - centre_depth),
                            get_min(current.high * centre_depth, centre_depth - self->bias)));
    slope_interval next = {};
    self->work += GW_WORK_FOV_RUN + (last - x) / GW_TILE;
    while ((x = gw_plane_scan_right(self->plane, x, last, y, true)) <= last) {
        if (next.low < next.high)
            push_interval(self, next);
        int32_t end = gw_plane_scan_right(self->plane, x, last, y, false);
        next = scan_run(self, current, (column_range){x, end - 1}, depth);
        self->work += GW_WORK_FOV_RUN;
        x = end + 1;
    }
    return next;
}

/// Scans the rows on one side of the viewer, who stands in `run` of row `y`.
static gw_status scan_half_plane(shadowcaster *self, column_range run, int32_t y, int32_t step)
{
    self->step = step;
    int32_t end_y = step > 0 ? self->window.high.y + 1 : self->window.low.y - 1;
    slope_interval offsets = get_run_offsets(self, run, y);
    double depth = fabs(y + step + 0.5 - self->y) - 0.5;
    slope_interval current = {offsets.low / depth, offsets.high / depth, y + step};
    for (;;) {
        while (current.low < current.high && current.y != end_y)
            current = scan_row(self, current);
        if (self->out_of_memory)
            return GW_OUT_OF_MEMORY;
        if (!gw_consume_budget(self->search, self->work))
            return GW_OVER_BUDGET;
        self->work = 0;
        if (!self->interval_count)
            return GW_OK;
        const slope_interval *stack = gw_scratch_get(self->search, &interval_scratch)->buffer.data;
        current = stack[--self->interval_count];
    }
}

static gw_status scan_window(shadowcaster *self, gw_cell viewer)
{
    if (!(gw_plane_get_window(self->plane, viewer.x, viewer.y) & 1)) {
        mark_visible(self, viewer.y, (column_range){viewer.x, viewer.x});
        return GW_OK;
    }
    column_range walls = {
        gw_plane_scan_left(self->plane, viewer.x, self->window.low.x, viewer.y, false),
        gw_plane_scan_right(self->plane, viewer.x, self->window.high.x, viewer.y, false)};
    mark_visible(self, viewer.y, walls);
    column_range run = {walls.first + 1, walls.last - 1};
    gw_status status = scan_half_plane(self, run, viewer.y, 1);
    return status == GW_OK ? scan_half_plane(self, run, viewer.y, -1) : status;
}

/// The cells of an axis of `size` whose centres are within `radius` of `position`.
GW_INLINE column_range get_centres_within(double position, double radius, int32_t size)
{
    return (column_range){size - (int32_t)gw_clamp_double(size + 0.5 - position + radius, 0, size),
                          (int32_t)gw_clamp_double(position + 0.5 + radius, 0, size) - 1};
}

/// Allocates an empty bitmap for the disc at (`x`, `y`), and derives the extent of each row.
static gw_status init_window(shadowcaster *self, const gw_grid_transform *transform, double x,
                             double y, double radius)
{
    size_t row_count = (size_t)(self->window.high.y - self->window.low.y) + 1;
    self->row_words = (size_t)(self->window.high.x - self->window.low.x) / WORD_BITS + 1;
    size_t word_count = self->row_words * row_count;
    if (!gw_consume_budget(self->search, (int64_t)word_count * GW_WORK_FOV_WORD))
        return GW_OVER_BUDGET;
    self->bitmap = gw_scratch_reserve(self->search, &bitmap_scratch, word_count * sizeof(uint64_t));
    column_range *rows = gw_scratch_reserve(self->search, &row_scratch, row_count * sizeof *rows);
    if (!self->bitmap || !rows)
        return GW_OUT_OF_MEMORY;
    memset(self->bitmap, 0, word_count * sizeof(uint64_t));
    for (int32_t row = self->window.low.y; row <= self->window.high.y; row++) {
        double dy = row + 0.5 - y;
        rows[row - self->window.low.y] =
            get_centres_within(x, sqrt(get_max(radius * radius - dy * dy, 0)), transform->width);
    }
    self->disc_rows = rows;
    return GW_OK;
}

/// In cells. Unless `cell_size` is a power of two, floats cannot state a centre or a whole number
/// of cells exactly, and their rounding must not drop the centres on the circle.
static double get_radius_in_cells(const gw_grid_transform *transform, gw_point centre, float radius)
{
    double magnitude = (double)radius + fabsf(centre.x) + fabsf(centre.y);
    double tolerance = transform->cells_per_unit > 0 ? 0 : magnitude * FLT_EPSILON;
    return (radius + tolerance) / transform->cell_size;
}

gw_status gw_fov_compute(gw_search *search, gw_scene *scene, gw_point centre,
                         const gw_fov_options *options, gw_fov *fov)
{
    *fov = (gw_fov){};
    gw_mover_view view;
    gw_status status =
        gw_point_is_finite(centre) ? gw_check_non_negative(options->radius) : GW_NOT_FINITE;
    if (status == GW_OK)
        status = gw_view_init(&view, search, scene,
                              (gw_mover){.flies = true, .diagonals = options->diagonals});
    if (status != GW_OK)
        return status;
    const gw_grid_transform *transform = &view.transform;
    gw_fixed viewer;
    if (!gw_locate_point(transform, centre, &viewer))
        return GW_OFF_MAP;

    double x = gw_to_grid_x(transform, centre.x);
    double y = gw_to_grid_y(transform, centre.y);
    double radius = get_radius_in_cells(transform, centre, options->radius);
    column_range columns = get_centres_within(x, radius, transform->width);
    column_range rows = get_centres_within(y, radius, transform->height);
    if (columns.first > columns.last || rows.first > rows.last)
        return GW_OK;
    shadowcaster self = {
        .search = search,
        .plane = &view.passable->planes[GW_BY_ROWS],
        .x = (double)viewer.x / GW_FRACTIONS,
        .y = (double)viewer.y / GW_FRACTIONS,
        .bias = gw_cuts_corners(options->diagonals) ? -CORNER_BIAS : CORNER_BIAS,
        .seams_block = options->diagonals == GW_DIAGONALS_ONE_SIDE,
        .window = {{columns.first, rows.first}, {columns.last, rows.last}},
    };
    status = init_window(&self, transform, x, y, radius);
    if (status == GW_OK)
        status = scan_window(&self, gw_fixed_to_cell(viewer));
    if (status == GW_OK)
        *fov = (gw_fov){{columns.first, rows.first, columns.last - columns.first + 1,
                         rows.last - rows.first + 1},
                        (const uint8_t *)self.bitmap,
                        self.row_words * sizeof(uint64_t)};
    return status;
}
