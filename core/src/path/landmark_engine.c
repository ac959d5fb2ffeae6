/// Jump point search with the map's landmarks as its heuristic. It serves queries that the index
/// cannot look up: those among many obstacles, and those of larger movers.
#include "path/astar.h"
#include "path/engine.h"

bool gw_can_use_landmarks(const gw_path_query *query)
{
    constexpr uint32_t MIN_LENGTH = 32 * GW_STRAIGHT_LENGTH; // Nearer, the open distance will do.
    const gw_layer *layer = query->movement.view.layer;
    return gw_octile_between(query->start, query->goal.cell) >= MIN_LENGTH &&
           gw_view_has_landmarks(&query->movement.view) && !query->goal.ranged &&
           !layer->weighted_tile_count && !layer->improved_tile_count;
}

/// The bound of a landmark behind the start is as good for every path away from it, so a search
/// would fan out. That of a landmark beyond the goal leads to it.
static bool is_best_landmark_behind_start(const gw_path_query *query)
{
    const gw_mover_view *view = &query->movement.view;
    const gw_landmark_distances *start = gw_view_get_landmark_distances(view, query->start);
    const gw_landmark_distances *goal = gw_view_get_landmark_distances(view, query->goal.cell);
    int32_t ahead = 0, behind = 0;
    for (int i = 0; i < GW_LANDMARK_COUNT; i++) {
        ahead = gw_max(ahead, start->units[i] - goal->units[i]);
        behind = gw_max(behind, goal->units[i] - start->units[i]);
    }
    return behind > ahead;
}

gw_status gw_plan_by_landmarks(gw_path_query *query, gw_cell_path *path)
{
    if (!is_best_landmark_behind_start(query))
        return gw_astar_find(query, GW_ASTAR_LANDMARK_JPS, nullptr, path);
    gw_query_swap_ends(query);
    gw_status status = gw_astar_find(query, GW_ASTAR_LANDMARK_JPS, nullptr, path);
    gw_query_swap_ends(query);
    return status == GW_FOUND ? gw_reverse_cell_path(query->search, path) : status;
}
