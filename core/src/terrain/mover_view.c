#include "terrain/mover_view.h"

#include "grid/grid_traversal.h"
#include "grid/line_kernels.h"

static bool is_clear_by_traversal(const gw_mover_view *view, gw_fixed from, gw_fixed to)
{
    gw_grid_traversal traversal = gw_traversal_start(from, to);
    bool clear = gw_bitgrid_is_passable(view->passable, traversal.cell);
    while (clear && !gw_traversal_is_done(&traversal)) {
        uint32_t neighbor_mask = gw_bitgrid_get_neighbor_mask(view->passable, traversal.cell);
        clear = gw_step_is_passable(neighbor_mask, gw_traversal_step(&traversal),
                                    view->mover.diagonals);
    }
    return clear;
}

bool gw_view_line_is_clear(const gw_mover_view *view, gw_fixed from, gw_fixed to)
{
    // A line that touches no wall is clear by every rule. Only rules that cut corners need a
    // traversal.
    return view->kernels->line_is_passable(view->passable, from, to) ||
           (gw_cuts_corners(view->mover.diagonals) && is_clear_by_traversal(view, from, to));
}

bool gw_view_has_sight(const gw_mover_view *view, gw_fixed from, gw_fixed to)
{
    if (gw_bitgrid_is_passable(view->passable, gw_fixed_to_cell(to)))
        return gw_view_line_is_clear(view, from, to);
    for (gw_grid_traversal traversal = gw_traversal_start(from, to);
         !gw_traversal_is_done(&traversal);) {
        uint32_t neighbor_mask = gw_bitgrid_get_neighbor_mask(view->passable, traversal.cell);
        if (!(neighbor_mask & GW_NEIGHBOR_BIT(0, 0)) ||
            !gw_corner_is_passable(neighbor_mask, gw_traversal_step(&traversal),
                                   view->mover.diagonals))
            return false;
    }
    return true;
}

gw_segment_terrain gw_view_measure_segment(const gw_mover_view *view, gw_fixed from, gw_fixed to)
{
    double dx = abs(to.x - from.x);
    double dy = abs(to.y - from.y);
    gw_grid_traversal traversal = gw_traversal_start(from, to);
    gw_segment_terrain terrain = {};
    gw_cost cost = gw_view_get_step_cost(view, traversal.cell, false);
    double done_fraction = 0; // Of the segment, up to where `cost` began to apply.
    while (!gw_traversal_is_done(&traversal)) {
        gw_cell step = gw_traversal_step(&traversal);
        gw_cell cell = traversal.cell;
        gw_cost next_cost = gw_view_get_step_cost(view, cell, false);
        terrain.max_step_cost =
            next_cost > terrain.max_step_cost ? next_cost : terrain.max_step_cost;
        if (next_cost == cost)
            continue;
        double fraction = step.x ? abs((cell.x + (step.x < 0)) * GW_FRACTIONS - from.x) / dx
                                 : abs((cell.y + (step.y < 0)) * GW_FRACTIONS - from.y) / dy;
        terrain.cost += (fraction - done_fraction) * (double)cost;
        done_fraction = fraction;
        cost = next_cost;
    }
    terrain.cost += (1 - done_fraction) * (double)cost;
    terrain.cost *= gw_length(dx, dy) / ((double)GW_FRACTIONS * GW_STRAIGHT_COST);
    return terrain;
}
