#include "path/direct_path.h"

#include "grid/grid_traversal.h"

bool gw_segment_is_uniform(const gw_layer *layer, gw_cell from, gw_cell to)
{
    while (!gw_cells_equal(from, to)) {
        gw_cell step = gw_get_step_toward(from, to);
        from = (gw_cell){from.x + step.x, from.y + step.y};
        if (gw_layer_get_cost_class(layer, from))
            return false;
    }
    return true;
}

bool gw_cell_path_is_uniform(const gw_layer *layer, const gw_cell_path *path)
{
    for (uint32_t i = 1; i < path->count; i++)
        if (!gw_segment_is_uniform(layer, path->waypoints[i - 1], path->waypoints[i]))
            return false;
    return true;
}

bool gw_cell_path_is_open(const gw_mover_view *view, const gw_cell_path *path)
{
    for (uint32_t i = 1; i < path->count; i++)
        if (!gw_segment_is_open(view, path->waypoints[i - 1], path->waypoints[i]))
            return false;
    return true;
}

static gw_cost measure_segment(const gw_mover_view *view, gw_cell from, gw_cell to)
{
    bool strictly_passable = view->kernels->segment_is_passable(view->passable, from, to);
    if (!strictly_passable && !gw_cuts_corners(view->mover.diagonals))
        return GW_NO_COST;
    if (strictly_passable && !view->layer->weighted_tile_count)
        return gw_length_to_cost(gw_octile_between(from, to));
    gw_cost cost = 0;
    while (!gw_cells_equal(from, to)) {
        gw_cell step = gw_get_step_toward(from, to);
        if (!strictly_passable &&
            !gw_step_is_passable(gw_bitgrid_get_neighbor_mask(view->passable, from), step,
                                 view->mover.diagonals))
            return GW_NO_COST;
        from = (gw_cell){from.x + step.x, from.y + step.y};
        cost += gw_view_get_step_cost(view, from, step.x && step.y);
    }
    return cost;
}

gw_cost gw_cell_path_measure(const gw_mover_view *view, const gw_cell_path *path)
{
    gw_cost cost = 0;
    for (uint32_t i = 1; i < path->count && cost != GW_NO_COST; i++)
        cost =
            gw_add_costs(cost, measure_segment(view, path->waypoints[i - 1], path->waypoints[i]));
    return cost;
}
