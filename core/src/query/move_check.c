/// Validation of a move that a player claims to have made.
#include "query/any_angle.h"

#include <gridwalk/query.h>

constexpr double DEFAULT_MAX_DETOUR_CELLS = 4;

/// The rounding of a move's points is forgiven up to this fraction of its budget, so that sending
/// more points gains no distance.
constexpr double MAX_ROUNDING_FRACTION = 0x1p-10;

typedef struct move_checker {
    gw_search *search;
    gw_mover_view view;
    double budget, max_detour;
    double distance;       ///< Charged for the steps so far.
    double rounding_error; ///< An upper bound of the error in `distance`.
} move_checker;

/// An upper bound of the change in the length of `step` from rounding its ends to floats.
static double get_rounding_error(gw_segment step)
{
    return FLT_EPSILON * ((double)fmaxf(fabsf(step.from.x), fabsf(step.to.x)) +
                          fmaxf(fabsf(step.from.y), fabsf(step.to.y)));
}

/// The greatest length that the next step may have, given its own `rounding_error`.
static double get_remaining_budget(const move_checker *self, double rounding_error)
{
    if (self->budget == 0)
        return 0;
    double tolerance = self->budget * 2 * FLT_EPSILON + rounding_error +
                       fmin(self->rounding_error, self->budget * MAX_ROUNDING_FRACTION);
    return fmax(self->budget + tolerance - self->distance, 0);
}

/// Charges `step`, whose start has been validated, the length of its shortest route.
static gw_status check_step(move_checker *self, gw_segment step)
{
    const gw_mover_view *view = &self->view;
    gw_fixed to;
    if (!gw_locate_point(&view->transform, step.to, &to))
        return GW_OFF_MAP;
    double length = gw_distance(step.from, step.to);
    double rounding_error = length > 0 ? get_rounding_error(step) : 0;
    double remaining_budget = get_remaining_budget(self, rounding_error);
    if (length > remaining_budget)
        return GW_TOO_FAR;
    if (!gw_view_is_passable(view, gw_fixed_to_cell(to)))
        return GW_BLOCKED;
    gw_fixed from = gw_point_to_fixed(&view->transform, step.from);
    if (!gw_consume_budget(self->search, GW_WORK_MOVE_STEP + gw_get_line_work(view, from, to)))
        return GW_OVER_BUDGET;
    if (!gw_view_line_is_clear(view, from, to)) {
        // Rounding can lengthen the route and shorten the straight line.
        double max_length = fmin(remaining_budget, length + self->max_detour + 2 * rounding_error);
        gw_status status =
            gw_measure_any_angle_route(self->search, view, step, max_length, &length);
        if (status != GW_OK)
            return status;
    }
    self->distance += length;
    self->rounding_error += rounding_error;
    return GW_OK;
}

static gw_status check_arguments(const gw_move *move, gw_verdict *verdict)
{
    if (move->count > UINT32_MAX)
        return GW_TOO_MANY_POINTS;
    gw_status status = gw_check_non_negative(move->budget);
    if (status == GW_OK)
        status = gw_check_non_negative(move->max_detour);
    for (size_t i = 0; status == GW_OK && i < move->count; i++) {
        if (!gw_point_is_finite(move->points[i])) {
            verdict->index = (uint32_t)i;
            return GW_NOT_FINITE;
        }
    }
    return status;
}

gw_status gw_move_check(gw_search *search, gw_scene *scene, const gw_move *move,
                        gw_verdict *verdict)
{
    *verdict = (gw_verdict){};
    move_checker self = {.search = search, .budget = move->budget, .max_detour = move->max_detour};
    gw_status status = check_arguments(move, verdict);
    if (status == GW_OK)
        status = gw_view_init(&self.view, search, scene, move->mover);
    if (status != GW_OK || !move->count)
        return status;
    if (self.max_detour == 0)
        self.max_detour = DEFAULT_MAX_DETOUR_CELLS * self.view.transform.cell_size;
    // The first step has no length, and so validates the first point.
    for (verdict->stop = move->points[0]; verdict->index < move->count; verdict->index++) {
        gw_point next = move->points[verdict->index];
        status = check_step(&self, (gw_segment){verdict->stop, next});
        if (status != GW_OK)
            return status;
        verdict->stop = next;
    }
    return GW_OK;
}
