/// Shadowcasting from the goal in four quadrants, a row at a time. Only walls on the centre line of
/// a row narrow an interval, so the result is a slight superset of the visible cells.
#include "path/shadowcast.h"

static GW_DEFINE_SCRATCH(interval_scratch);

/// The lines from the goal whose slopes, in columns per row, are between these.
typedef struct slope_interval {
    double low, high;
} slope_interval;

typedef struct quadrant {
    gw_search *search;
    const gw_plane *plane;
    gw_grid_point origin; ///< With x along the plane's rows, as is the rest.
    gw_box bounds;        ///< Cells outside these are ignored.
    gw_box visible;
} quadrant;

/// Returns the first column from `x` to `last` whose bit equals `passable`, or one past `last`.
static int32_t find_column(const gw_plane *plane, int32_t x, int32_t last, int32_t y, bool passable)
{
    for (; x <= last; x += GW_TILE) {
        uint32_t cells = (uint32_t)gw_plane_get_window(plane, x, y) ^ (passable ? 0 : UINT32_MAX);
        if (cells)
            return gw_min(x + __builtin_ctz(cells), last + 1);
    }
    return last + 1;
}

/// Adds the parts of `interval` that pass row `y` to the scratch, which holds `*count` intervals.
static gw_status cast_row(quadrant *self, slope_interval interval, int32_t y, size_t *count)
{
    const double epsilon = 0x1p-20;
    double depth = fabs(y + 0.5 - self->origin.y);
    int32_t x =
        gw_max((int32_t)(self->origin.x + interval.low * depth - epsilon), self->bounds.low.x);
    int32_t last =
        gw_min((int32_t)(self->origin.x + interval.high * depth + epsilon), self->bounds.high.x);
    if (!gw_consume_path_budget(self->search,
                                GW_WORK_SHADOWCAST_INTERVAL +
                                    abs(last - x) / GW_WORK_SHADOWCAST_COLUMNS_PER_UNIT))
        return GW_OVER_BUDGET;
    while ((x = find_column(self->plane, x, last, y, true)) <= last) {
        int32_t wall = find_column(self->plane, x, last, y, false);
        slope_interval *intervals =
            gw_scratch_reserve(self->search, &interval_scratch, (*count + 1) * sizeof *intervals);
        if (!intervals)
            return GW_OUT_OF_MEMORY;
        intervals[(*count)++] =
            (slope_interval){fmax(interval.low, (x - self->origin.x) / depth),
                             fmin(interval.high, (wall - self->origin.x) / depth)};
        self->visible =
            gw_box_extend(gw_box_extend(self->visible, (gw_cell){x, y}), (gw_cell){wall - 1, y});
        x = wall;
    }
    return GW_OK;
}

static gw_status cast_quadrant(quadrant *self, int32_t sign)
{
    int32_t y = (int32_t)self->origin.y + sign;
    size_t count = 0;
    gw_status status = cast_row(self, (slope_interval){-1, 1}, y, &count);
    for (y += sign; status == GW_OK && count && y >= self->bounds.low.y && y <= self->bounds.high.y;
         y += sign) {
        const gw_buffer *scratch = &gw_scratch_get(self->search, &interval_scratch)->buffer;
        size_t previous_count = count;
        for (size_t i = 0; i < previous_count && status == GW_OK; i++)
            status = cast_row(self, ((const slope_interval *)scratch->data)[i], y, &count);
        count -= previous_count;
        memmove(scratch->data, (const slope_interval *)scratch->data + previous_count,
                count * sizeof(slope_interval));
    }
    return status;
}

gw_status gw_goal_clip_to_visible(gw_goal *goal, gw_search *search)
{
    constexpr int MIN_RANGE_CELLS = 12; // A smaller box is quicker to search than to clip.
    if (!goal->ranged || !goal->sight || goal->is_clipped || goal->range <= MIN_RANGE_CELLS)
        return GW_OK;
    goal->is_clipped = true;
    // A mover looks from the centre of its footprint, which is this far past its own cell; and the
    // cell with that centre can be slightly outside the interval that contains the centre itself.
    int32_t centre_offset = (int32_t)(goal->footprint_offset + 0.5);
    enum { MARGIN = 2 };
    const gw_grid_transform *transform = &goal->sight->transform;
    gw_box bounds = {{gw_max(goal->box.low.x, 0), gw_max(goal->box.low.y, 0)},
                     {gw_min(goal->box.high.x + centre_offset + 1, transform->width - 1),
                      gw_min(goal->box.high.y + centre_offset + 1, transform->height - 1)}};
    gw_grid_point origin = {(double)goal->sight_target.x / GW_FRACTIONS,
                            (double)goal->sight_target.y / GW_FRACTIONS};
    gw_cell origin_cell = gw_fixed_to_cell(goal->sight_target);
    quadrant caster = {.search = search,
                       .origin = origin,
                       .bounds = bounds,
                       .visible = {origin_cell, origin_cell}};
    for (int p = 0; p < 2; p++) {
        caster.plane = &goal->sight->passable->planes[p];
        for (int32_t sign = -1; sign <= 1; sign += 2) {
            gw_status status = cast_quadrant(&caster, sign);
            if (status != GW_OK)
                return status;
        }
        caster.origin = (gw_grid_point){caster.origin.y, caster.origin.x};
        caster.bounds = gw_transpose_box(caster.bounds);
        caster.visible = gw_transpose_box(caster.visible);
    }
    gw_box clipped = {{gw_max(caster.visible.low.x - centre_offset - MARGIN, goal->box.low.x),
                       gw_max(caster.visible.low.y - centre_offset - MARGIN, goal->box.low.y)},
                      {gw_min(caster.visible.high.x - centre_offset + MARGIN, goal->box.high.x),
                       gw_min(caster.visible.high.y - centre_offset + MARGIN, goal->box.high.y)}};
    goal->box = gw_box_extend(clipped, goal->cell);
    return GW_OK;
}
