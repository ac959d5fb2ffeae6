#include "path/goal_boundary.h"

static GW_DEFINE_SCRATCH(accepted_scratch);
static GW_DEFINE_SCRATCH(boundary_scratch);

static gw_cell get_box_size(gw_box box)
{
    return (gw_cell){box.high.x - box.low.x + 1, box.high.y - box.low.y + 1};
}

int64_t gw_get_goal_boundary_work(const gw_goal *goal)
{
    gw_cell size = get_box_size(goal->box);
    gw_cell typical_cell = {goal->cell.x + size.x / 4, goal->cell.y + size.y / 4};
    return (int64_t)size.x * size.y * (gw_goal_get_test_work(goal, typical_cell) + 1);
}

static bool is_row_accepted(const bool *middle)
{
    return middle[-1] & middle[0] & middle[1];
}

gw_status gw_list_goal_boundary(const gw_path_query *query, gw_goal_boundary *boundary)
{
    const gw_goal *goal = &query->goal;
    if (!gw_consume_path_budget(query->search, gw_get_goal_boundary_work(goal)))
        return GW_OVER_BUDGET;
    gw_cell size = get_box_size(goal->box);
    ptrdiff_t stride = size.x + 2; // The box has a border of cells that are not accepted.
    size_t cell_count = (size_t)stride * (size_t)(size.y + 2);
    bool *is_accepted = gw_scratch_reserve(query->search, &accepted_scratch, cell_count);
    gw_cell *cells =
        gw_scratch_reserve(query->search, &boundary_scratch, cell_count * sizeof *cells);
    if (!is_accepted || !cells)
        return GW_OUT_OF_MEMORY;
    memset(is_accepted, false, cell_count);
    is_accepted += stride + 1;
    uint32_t accepted_count = 0;
    for (gw_cell cell = goal->box.low; cell.y <= goal->box.high.y; cell.y++) {
        for (cell.x = goal->box.low.x; cell.x <= goal->box.high.x; cell.x++) {
            if (!gw_view_is_passable(&query->movement.view, cell) || !gw_goal_accepts(goal, cell))
                continue;
            is_accepted[(cell.y - goal->box.low.y) * stride + cell.x - goal->box.low.x] = true;
            cells[accepted_count++] = cell;
        }
    }
    *boundary = (gw_goal_boundary){.cells = cells};
    for (uint32_t i = 0; i < accepted_count; i++) {
        const bool *center =
            &is_accepted[(cells[i].y - goal->box.low.y) * stride + cells[i].x - goal->box.low.x];
        cells[boundary->count] = cells[i];
        boundary->count += !(is_row_accepted(center - stride) && is_row_accepted(center) &&
                             is_row_accepted(center + stride));
    }
    return GW_OK;
}
