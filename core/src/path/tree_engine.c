/// Paths from the separator tree. Obstacles and raised costs only make a path more costly, so one
/// that they leave alone stands. Otherwise the tree's distances are the heuristic of A*.
#include "path/astar.h"
#include "path/engine.h"
#include "path/goal_boundary.h"

static uint32_t get_min_length(const gw_path_query *query)
{
    return gw_goal_get_min_length(&query->goal, query->start,
                                  gw_get_diagonal_extra(query->movement.view.mover.diagonals));
}

/// Every cell of a range is tested, which must not take longer than a search would.
static bool is_range_worth_listing(const gw_path_query *query)
{
    constexpr int32_t MAX_SIDE = 128;
    constexpr int64_t MIN_SEARCH_WORK = 1000;
    const gw_box *box = &query->goal.box;
    int64_t distance = get_min_length(query) / GW_STRAIGHT_LENGTH;
    return gw_max(box->high.x - box->low.x, box->high.y - box->low.y) < MAX_SIDE &&
           gw_get_goal_boundary_work(&query->goal) <=
               MIN_SEARCH_WORK + distance * distance * GW_WORK_EXPAND_NODE;
}

bool gw_can_use_tree(const gw_path_query *query)
{
    return gw_query_get_index(query).tree && !query->movement.view.layer->improved_tile_count &&
           (!query->goal.ranged || is_range_worth_listing(query));
}

/// Whether the tiles around both ends of a short query have only cells of the floor's cost.
static bool is_short_and_uniform(const gw_path_query *query)
{
    constexpr uint32_t MAX_LENGTH = GW_TILE * GW_STRAIGHT_LENGTH;
    const gw_layer *layer = query->movement.view.layer;
    if (layer->cheap_tile_count || get_min_length(query) > MAX_LENGTH)
        return false;
    int32_t tiles_x = layer->passable.tiles_x;
    // The cell of a large mover's ranged goal can lie before the first row or column.
    gw_cell goal = {gw_max(query->goal.cell.x, 0), gw_max(query->goal.cell.y, 0)};
    return !layer->weighted_tile_count ||
           (!layer->cost_classes[gw_get_tile_index(query->start, tiles_x)] &&
            !layer->cost_classes[gw_get_tile_index(goal, tiles_x)]);
}

/// Jump point search finds a small detour sooner than the tree can be climbed.
static gw_status find_small_detour(gw_path_query *query, gw_cell_path *path)
{
    constexpr uint32_t MAX_DETOUR = 10 * GW_STRAIGHT_LENGTH;
    gw_cost limit = query->limit;
    query->limit = gw_length_to_cost(get_min_length(query) + MAX_DETOUR);
    gw_status status = gw_astar_find(query, GW_ASTAR_JPS, nullptr, path);
    query->limit = limit;
    const gw_layer *layer = query->movement.view.layer;
    bool is_weighted =
        status == GW_FOUND && layer->weighted_tile_count && !gw_cell_path_is_uniform(layer, path);
    return status == GW_LIMIT || is_weighted ? GW_NEXT_ENGINE : status;
}

/// Makes a target of each cell where the path can end. GW_UNREACHABLE if there is none.
static gw_status init_oracle(gw_oracle *oracle, const gw_path_query *query)
{
    gw_goal_boundary targets = {&query->goal.cell, 1};
    gw_status status = GW_OK;
    if (query->goal.ranged && gw_goal_accepts(&query->goal, query->start))
        targets.cells = &query->start;
    else if (query->goal.ranged)
        status = gw_list_goal_boundary(query, &targets);
    if (status != GW_OK || !targets.count)
        return status == GW_OK ? GW_UNREACHABLE : status;
    status = gw_oracle_init(oracle, query->search, gw_query_get_index(query),
                            &gw_engine_oracle_storage, targets.cells[0], GW_TO_TARGET);
    for (uint32_t i = 1; i < targets.count && status == GW_OK; i++)
        status = gw_tree_oracle_add_target(&oracle->tree, targets.cells[i]);
    return status;
}

gw_status gw_plan_by_tree(gw_path_query *query, gw_cell_path *path)
{
    gw_status status =
        is_short_and_uniform(query) ? find_small_detour(query, path) : GW_NEXT_ENGINE;
    if (status != GW_NEXT_ENGINE)
        return status;
    gw_oracle oracle;
    status = init_oracle(&oracle, query);
    if (status == GW_OK)
        status = gw_oracle_find_path(&oracle, query->start, path);
    if (status != GW_FOUND)
        return status;
    if (gw_query_is_unobstructed(query) ||
        gw_cell_path_measure(&query->movement.view, path) == path->cost) {
        query->ignores_obstacles =
            !query->goal.ranged && !query->terrain->overlay.edited_cell_count;
        return GW_FOUND;
    }
    return gw_astar_find_with_oracle(query, &oracle, path);
}
