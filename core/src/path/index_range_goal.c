/// Far paths to a goal with a range. The index tells which cell on the boundary of the range is
/// nearest to the start, and then gives the path there, with no search.
#include "path/engine.h"

#include "path/goal_boundary.h"
#include "path/index_repair.h"

/// The range must be so small and so far away that testing its boundary beats a search.
bool gw_can_use_subgoals_for_range(const gw_path_query *query)
{
    enum { MAX_SIDE = 32, MIN_DISTANCE = 24, CELLS_PER_SIDE = 5 };
    const gw_goal *goal = &query->goal;
    int32_t side =
        gw_max(goal->box.high.x - goal->box.low.x, goal->box.high.y - goal->box.low.y) + 1;
    int32_t distance =
        gw_max(abs(goal->cell.x - query->start.x), abs(goal->cell.y - query->start.y));
    return goal->ranged && gw_query_get_index(query).subgoal &&
           !query->movement.view.layer->improved_tile_count && side <= MAX_SIDE &&
           distance > MIN_DISTANCE + CELLS_PER_SIDE * side;
}

/// Finds the cell of `boundary` that is nearest to the start. GW_UNREACHABLE if none is connected.
static gw_status find_nearest_end(const gw_path_query *query, gw_goal_boundary boundary,
                                  gw_cell *nearest)
{
    gw_subgoal_query from_start;
    gw_status status =
        gw_subgoal_query_init(&from_start, query->search, gw_query_get_index(query).subgoal,
                              &gw_engine_oracle_storage.subgoal, query->start);
    uint32_t min_length = GW_NO_DISTANCE;
    for (uint32_t i = 0; i < boundary.count && status == GW_OK; i++) {
        uint32_t length = gw_subgoal_query_get_distance(&from_start, boundary.cells[i]);
        if (length < min_length) {
            min_length = length;
            *nearest = boundary.cells[i];
        }
    }
    return status == GW_OK && min_length == GW_NO_DISTANCE ? GW_UNREACHABLE : status;
}

gw_status gw_plan_range_by_subgoals(gw_path_query *query, gw_cell_path *path)
{
    gw_goal_boundary boundary;
    gw_status status = gw_list_goal_boundary(query, &boundary);
    if (status != GW_OK)
        return status;
    int64_t work = 2 * GW_WORK_SUBGOAL_QUERY + (int64_t)boundary.count * GW_WORK_GOAL_BOUNDARY_CELL;
    if (!gw_consume_path_budget(query->search, work))
        return GW_OVER_BUDGET;
    gw_cell end = {};
    status = find_nearest_end(query, boundary, &end);
    gw_subgoal_query to_end;
    if (status == GW_OK)
        status = gw_subgoal_query_init(&to_end, query->search, gw_query_get_index(query).subgoal,
                                       &gw_engine_oracle_storage.subgoal, end);
    if (status != GW_OK)
        return status;
    gw_unblocked_lengths blockage;
    return gw_find_unblocked_index_path(&to_end, &query->movement.view, query->start, 0, path,
                                        &blockage);
}
