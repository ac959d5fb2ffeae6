/// Path smoothing by string pulling.
#include "path/path_output.h"
#include "terrain/terrain_state.h"

/// Whether a line from `from` to `to` may replace the two that meet at `via`. It must enter no
/// terrain of higher cost than they do, and must not cost more in total.
static bool can_skip_point(const gw_mover_view *view, gw_fixed from, gw_fixed via, gw_fixed to)
{
    const double tolerance_factor = 1 + 0x1p-30;
    if (!gw_view_line_is_clear(view, from, to))
        return false;
    if (!view->layer->weighted_tile_count)
        return true;
    gw_segment_terrain direct = gw_view_measure_segment(view, from, to);
    if (!view->layer->cheap_tile_count && direct.max_step_cost <= GW_STRAIGHT_COST &&
        !gw_layer_get_cost_class(view->layer, gw_fixed_to_cell(from)))
        return true;
    gw_segment_terrain first = gw_view_measure_segment(view, from, via);
    gw_segment_terrain second = gw_view_measure_segment(view, via, to);
    return (direct.max_step_cost <= first.max_step_cost ||
            direct.max_step_cost <= second.max_step_cost) &&
           direct.cost <= (first.cost + second.cost) * tolerance_factor;
}

gw_status gw_smooth_path(const gw_path_query *query, gw_fixed *points, uint32_t *count)
{
    const gw_mover_view *view = &query->movement.view;
    int64_t work_factor = view->layer->weighted_tile_count ? GW_WORK_WEIGHTED_LINE_FACTOR : 1;
    // Each new point pops those that it makes redundant, so none is left that could be dropped.
    uint32_t kept_count = 1;
    for (uint32_t i = 1; i < *count; i++) {
        for (; kept_count > 1; kept_count--) {
            gw_fixed from = points[kept_count - 2];
            if (!gw_consume_path_budget(query->search,
                                        work_factor * gw_get_line_work(view, from, points[i])))
                return GW_OVER_BUDGET;
            if (!can_skip_point(view, from, points[kept_count - 1], points[i]))
                break;
        }
        points[kept_count++] = points[i];
    }
    *count = kept_count;
    return GW_OK;
}
