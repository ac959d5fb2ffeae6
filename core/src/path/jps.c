#include "path/jps.h"

#include "grid/grid_traversal.h"

enum { MIN_OVERSHOOT_STEPS = 4 };

/// Adds the cells where straight jumps enter the goal. They start from the cells `first` to `last`
/// steps along a diagonal or a row, and go along x as the plane `plane_index` has it.
GW_INLINE gw_successor *list_goal_entries(const gw_jps *self, int plane_index, gw_cell cell,
                                          gw_cell step, int32_t first, int32_t last,
                                          gw_successor *list)
{
    gw_box goal = self->goal;
    if (plane_index == GW_BY_COLUMNS) {
        goal = gw_transpose_box(goal);
        cell = gw_transpose_cell(cell);
        step = gw_transpose_cell(step);
    }
    int32_t edge = step.x > 0 ? goal.low.x : goal.high.x;
    int32_t to_low = step.y < 0 ? cell.y - goal.high.y : goal.low.y - cell.y;
    last = gw_min(gw_min(last, to_low + goal.high.y - goal.low.y), (edge - cell.x) * step.x - 1);
    for (int32_t steps = gw_max(first, to_low); steps <= last; steps++) {
        gw_cell from = {cell.x + step.x * steps, cell.y + step.y * steps};
        if (abs(edge - from.x) > GW_MAX_SCAN_CELLS ||
            !gw_plane_span_is_passable(&self->grid->planes[plane_index], gw_min(from.x, edge),
                                       gw_max(from.x, edge), from.y))
            continue;
        gw_cell entry = {edge, from.y};
        gw_cell along = {step.x, 0};
        *list++ = plane_index == GW_BY_ROWS
                      ? gw_make_successor(entry, gw_step_to_direction(along))
                      : gw_make_successor(gw_transpose_cell(entry),
                                          gw_step_to_direction(gw_transpose_cell(along)));
    }
    return list;
}

GW_INLINE gw_successor *jump_straight(const gw_jps *self, gw_diagonals diagonals, gw_cell cell,
                                      gw_cell step, gw_successor *list)
{
    list = gw_cuts_corners(diagonals)
               ? gw_jump_straight_corner_cutting(self->grid, cell, step, list)
               : gw_jump_straight(self->grid, cell, step, list);
    return list_goal_entries(self, step.x ? GW_BY_ROWS : GW_BY_COLUMNS, cell, step, 0, 0, list);
}

/// Returns the steps to where a diagonal enters the goal; or, if it does not, to where it has
/// overshot so far that it should end in a node, and continue only if the search expands that node.
static int32_t count_steps_to_node(const gw_box *goal, gw_cell cell, gw_cell step)
{
    gw_cell to_low = {(goal->low.x - cell.x) * step.x, (goal->low.y - cell.y) * step.y};
    gw_cell to_high = {(goal->high.x - cell.x) * step.x, (goal->high.y - cell.y) * step.y};
    int32_t to_enter = gw_max(gw_min(to_low.x, to_high.x), gw_min(to_low.y, to_high.y));
    int32_t to_pass = gw_min(gw_max(to_low.x, to_high.x), gw_max(to_low.y, to_high.y));
    int32_t overshoot = MIN_OVERSHOOT_STEPS + (abs(to_low.x) + abs(to_low.y)) / 4;
    return gw_select((to_enter <= to_pass) & (to_enter > 0), to_enter,
                     gw_max(to_pass, 0) + overshoot);
}

/// The cells of a diagonal need no node: only what their straight jumps find does.
GW_INLINE gw_successor *jump_diagonally(gw_jps *self, gw_diagonals diagonals, gw_cell cell,
                                        gw_cell step, gw_successor *list)
{
    int32_t to_node =
        gw_min(count_steps_to_node(&self->goal, cell, step), self->max_diagonal_steps);
    gw_diagonal_scan scan = {cell, step, to_node - 1, diagonals};
    if (scan.steps) {
        list = self->scan_diagonal(self->grid, &scan, list);
        list = list_goal_entries(self, GW_BY_ROWS, cell, step, 1, scan.steps, list);
        list = list_goal_entries(self, GW_BY_COLUMNS, cell, step, 1, scan.steps, list);
        self->work += (int64_t)scan.steps * GW_WORK_JPS_DIAGONAL_CELL;
    }
    gw_cell end = {cell.x + step.x * scan.steps, cell.y + step.y * scan.steps};
    if (scan.steps == to_node - 1 &&
        gw_step_is_passable(gw_bitgrid_get_neighbor_mask(self->grid, end), step, diagonals))
        *list++ = gw_make_successor((gw_cell){end.x + step.x, end.y + step.y},
                                    gw_step_to_direction(step));
    return list;
}

/// Without diagonals, a column takes their role: each of its cells jumps both ways along its row.
static gw_successor *jump_vertically(gw_jps *self, gw_cell cell, int32_t sign, gw_successor *list)
{
    const gw_box *goal = &self->goal;
    int32_t to_goal = sign > 0 ? goal->low.y - cell.y : cell.y - goal->high.y;
    int32_t overshoot = MIN_OVERSHOOT_STEPS + (abs(to_goal) + abs(goal->low.x - cell.x)) / 4;
    int32_t to_node = gw_min(to_goal > 0 ? to_goal : overshoot, self->max_diagonal_steps);
    for (cell.y += sign; gw_bitgrid_is_passable(self->grid, cell); cell.y += sign) {
        if (!--to_node || gw_box_contains(*goal, cell)) {
            *list++ = gw_make_successor(cell, gw_step_to_direction((gw_cell){0, sign}));
            break;
        }
        list = jump_straight(self, GW_DIAGONALS_NONE, cell, (gw_cell){1, 0}, list);
        list = jump_straight(self, GW_DIAGONALS_NONE, cell, (gw_cell){-1, 0}, list);
        self->work += GW_WORK_JPS_DIAGONAL_CELL;
    }
    return list;
}

GW_INLINE gw_successor *list_successors(gw_jps *self, gw_diagonals diagonals, gw_cell cell,
                                        uint32_t direction, gw_successor *list)
{
    uint32_t neighbor_mask = gw_bitgrid_get_neighbor_mask(self->grid, cell);
    uint32_t steps = gw_get_passable_steps(neighbor_mask, diagonals) &
                     gw_get_canonical_steps(neighbor_mask, direction, diagonals);
    if (gw_box_contains(self->goal, cell))
        return gw_list_neighbors(cell, steps, list);

#pragma GCC unroll 2
    for (int32_t sign = 1; sign >= -1; sign -= 2)
        if (steps & GW_NEIGHBOR_BIT(sign, 0))
            list = jump_straight(self, diagonals, cell, (gw_cell){sign, 0}, list);
#pragma GCC unroll 2
    for (int32_t sign = 1; sign >= -1; sign -= 2)
        if (steps & GW_NEIGHBOR_BIT(0, sign))
            list = diagonals == GW_DIAGONALS_NONE
                       ? jump_vertically(self, cell, sign, list)
                       : jump_straight(self, diagonals, cell, (gw_cell){0, sign}, list);
    steps &= GW_NEIGHBOR_BIT(1, 1) | GW_NEIGHBOR_BIT(1, -1) | GW_NEIGHBOR_BIT(-1, 1) |
             GW_NEIGHBOR_BIT(-1, -1);
    for (; steps; steps &= steps - 1)
        list = jump_diagonally(self, diagonals, cell,
                               gw_direction_to_step((uint32_t)__builtin_ctz(steps)), list);
    return list;
}

gw_successor *gw_jps_list_successors(gw_jps *self, gw_cell cell, uint32_t direction,
                                     gw_successor *list)
{
    // The default rule gets a specialized copy.
    return self->diagonals == GW_DIAGONALS_STRICT
               ? list_successors(self, GW_DIAGONALS_STRICT, cell, direction, list)
               : list_successors(self, self->diagonals, cell, direction, list);
}
