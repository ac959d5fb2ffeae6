#include "path/index_repair.h"

#include "grid/grid_traversal.h"
#include "grid/segment.h"
#include "path/astar.h"
#include "path/engine.h"

enum { MIN_INDEXED_CELLS = 48 }; ///< For shorter paths, the heuristic costs more than it saves.

/// Returns the length of the diagonal-first path from `from` toward `to`, up to its first blocked
/// step.
static uint32_t measure_unblocked_length(const gw_mover_view *view, gw_cell from, gw_cell to)
{
    gw_cell cell = from;
    for (gw_cell step; !gw_cells_equal(cell, to);
         cell = (gw_cell){cell.x + step.x, cell.y + step.y}) {
        step = gw_get_step_toward(cell, to);
        if (!gw_step_is_passable(gw_bitgrid_get_neighbor_mask(view->passable, cell), step,
                                 view->mover.diagonals))
            break;
    }
    return gw_octile_between(from, cell);
}

/// Returns false if no segment is blocked.
static bool find_blocked_segment(const gw_mover_view *view, const gw_cell_path *path,
                                 gw_unblocked_lengths *unblocked)
{
    const gw_bitgrid *grid = view->passable;
    const gw_cell *first = path->waypoints;
    const gw_cell *last = first + path->count - 1;
    *unblocked = (gw_unblocked_lengths){};
    for (; first < last &&
           gw_segment_is_passable(view->kernels, grid, first[0], first[1], view->mover.diagonals);
         first++)
        unblocked->head += gw_octile_between(first[0], first[1]);
    if (first == last)
        return false;
    for (; last > first + 1 &&
           gw_segment_is_passable(view->kernels, grid, last[-1], last[0], view->mover.diagonals);
         last--)
        unblocked->tail += gw_octile_between(last[-1], last[0]);
    unblocked->head += measure_unblocked_length(view, first[0], first[1]);
    unblocked->tail += measure_unblocked_length(view, last[0], last[-1]);
    return true;
}

gw_status gw_find_unblocked_index_path(gw_subgoal_query *index_query, const gw_mover_view *view,
                                       gw_cell start, uint32_t kept_count, gw_cell_path *path,
                                       gw_unblocked_lengths *unblocked)
{
    if (gw_subgoal_query_is_direct(index_query, start)) {
        gw_status status = gw_subgoal_query_get_direct_path(index_query, start, kept_count, path);
        if (status != GW_FOUND || gw_find_direct_path(view, start, index_query->goal, path))
            return status;
    } else {
        gw_status status = gw_subgoal_query_find_path(index_query, start, kept_count, path);
        if (status != GW_FOUND)
            return status;
    }
    *unblocked = (gw_unblocked_lengths){};
    bool is_unblocked = view->layer->weighted_tile_count
                            ? gw_cell_path_is_open(view, path)
                            : !find_blocked_segment(view, path, unblocked);
    return is_unblocked ? GW_FOUND : GW_BLOCKED;
}

gw_status gw_repair_try_rejoin(gw_repair *repair, gw_path_query *query, gw_cell cell, gw_cost *cost)
{
    gw_subgoal_query *index_query = repair->index_query;
    if (gw_octile_between(cell, index_query->goal) > repair->max_rejoin_length ||
        gw_subgoal_query_get_distance(index_query, cell) > repair->max_rejoin_length)
        return GW_OK;
    if (!gw_consume_path_budget(query->search, GW_WORK_SUBGOAL_QUERY))
        return GW_OVER_BUDGET;
    gw_cell_path suffix;
    gw_unblocked_lengths unblocked = {};
    gw_status status = gw_find_unblocked_index_path(index_query, &query->movement.view, cell, 0,
                                                    &suffix, &unblocked);
    if (status == GW_FOUND)
        *cost += suffix.cost;
    if (status != GW_BLOCKED)
        return status;
    repair->max_rejoin_length =
        unblocked.tail < repair->max_rejoin_length ? unblocked.tail : repair->max_rejoin_length;
    return GW_OK;
}

static gw_status search_and_rejoin(gw_path_query *query, gw_subgoal_query *index_query,
                                   uint32_t unblocked_tail, gw_cell_path *path)
{
    enum { OBSTACLE_DEPTH = 4 * GW_STRAIGHT_LENGTH }; // One is past it at its last corner.
    gw_repair repair = {index_query, unblocked_tail + OBSTACLE_DEPTH};
    gw_status status = gw_astar_find(query, GW_ASTAR_INDEXED_JPS, &repair, path);
    if (status != GW_FOUND)
        return status;
    uint32_t kept_count = path->count - 1;
    gw_cell_path suffix;
    gw_unblocked_lengths unused = {};
    status =
        gw_find_unblocked_index_path(index_query, &query->movement.view,
                                     path->waypoints[kept_count], kept_count, &suffix, &unused);
    if (status == GW_FOUND)
        *path = (gw_cell_path){suffix.waypoints - kept_count, kept_count + suffix.count, path->cost,
                               false};
    return status;
}

/// The index's distance costs about as much as an expansion. It pays for a search around one group
/// of obstacles, and where the landmarks fall far short of it.
static bool prefers_landmarks(const gw_path_query *query, gw_unblocked_lengths unblocked,
                              const gw_cell_path *path)
{
    constexpr uint32_t MAX_GROUP_LENGTH = 16 * GW_STRAIGHT_LENGTH;
    const gw_mover_view *view = &query->movement.view;
    uint32_t length = (uint32_t)(path->cost / GW_COST_SCALE);
    return length - unblocked.head - unblocked.tail > MAX_GROUP_LENGTH &&
           gw_can_use_landmarks(query) &&
           gw_view_get_landmark_bound(view, query->start,
                                      gw_view_get_landmark_distances(view, query->goal.cell)) >
               length - length / 4;
}

/// Finds a cheapest path on uniform terrain, given the index's own and where that is blocked.
static gw_status repair_path(gw_path_query *query, gw_subgoal_query *index_query,
                             gw_unblocked_lengths unblocked, gw_cell_path *path)
{
    if (prefers_landmarks(query, unblocked, path))
        return gw_plan_by_landmarks(query, path);
    // Between ends with a direct path, the index's distance is no better than the grid distance.
    if (path->cost <= MIN_INDEXED_CELLS * GW_STRAIGHT_COST || path->direct)
        return gw_astar_find(query, GW_ASTAR_JPS, nullptr, path);
    if (unblocked.tail >= unblocked.head)
        return search_and_rejoin(query, index_query, unblocked.tail, path);
    gw_query_swap_ends(query);
    gw_status status = gw_subgoal_query_init(index_query, query->search, index_query->index,
                                             index_query->storage, query->goal.cell);
    if (status == GW_OK)
        status = search_and_rejoin(query, index_query, unblocked.head, path);
    gw_query_swap_ends(query);
    return status == GW_FOUND ? gw_reverse_cell_path(query->search, path) : status;
}

bool gw_can_use_subgoals(const gw_path_query *query)
{
    return !query->goal.ranged && !query->movement.view.layer->improved_tile_count &&
           gw_query_get_index(query).subgoal;
}

gw_status gw_plan_by_subgoals(gw_path_query *query, gw_cell_path *path)
{
    const gw_mover_view *view = &query->movement.view;
    if (!gw_consume_path_budget(query->search, GW_WORK_SUBGOAL_QUERY))
        return GW_OVER_BUDGET;
    gw_subgoal_query index_query;
    gw_status status =
        gw_subgoal_query_init(&index_query, query->search, gw_query_get_index(query).subgoal,
                              &gw_engine_oracle_storage.subgoal, query->goal.cell);
    if (status != GW_OK)
        return status;
    query->ignores_obstacles = !query->terrain->overlay.edited_cell_count;
    // The planner has tried the direct paths, except those that cut a corner.
    if (gw_query_is_unobstructed(query) && !view->layer->weighted_tile_count &&
        !(gw_cuts_corners(view->mover.diagonals) &&
          gw_subgoal_query_is_direct(&index_query, query->start)))
        return gw_subgoal_query_find_path(&index_query, query->start, 0, path);

    // Obstacles and costs only raise a path's cost, so a shortest path that avoids them is
    // cheapest.
    gw_unblocked_lengths unblocked = {};
    status = gw_find_unblocked_index_path(&index_query, view, query->start, 0, path, &unblocked);
    if (status != GW_BLOCKED)
        return status;
    query->ignores_obstacles = false;
    return view->layer->weighted_tile_count
               ? gw_astar_find(query, GW_ASTAR_NEIGHBORS, nullptr, path)
               : repair_path(query, &index_query, unblocked, path);
}
