#include "index/oracle.h"

gw_status gw_oracle_init(gw_oracle *oracle, gw_search *search, gw_path_index index,
                         const gw_oracle_storage *storage, gw_cell target,
                         gw_oracle_direction direction)
{
    oracle->index = index;
    if (index.tree) {
        gw_tree_oracle_init(&oracle->tree, search, index.tree,
                            direction == GW_TO_TARGET ? GW_TREE_BACKWARD : GW_TREE_FORWARD,
                            &storage->tree);
        return gw_tree_oracle_add_target(&oracle->tree, target);
    }
    if (!gw_consume_path_budget(search, GW_WORK_SUBGOAL_QUERY / 2))
        return GW_OVER_BUDGET;
    return gw_subgoal_query_init(&oracle->subgoal, search, index.subgoal, &storage->subgoal,
                                 target);
}

gw_status gw_oracle_get_distance(gw_oracle *oracle, gw_cell cell, gw_cost *distance)
{
    if (oracle->index.tree)
        return gw_tree_oracle_get_cost(&oracle->tree, cell, distance);
    uint32_t length = gw_subgoal_query_get_distance(&oracle->subgoal, cell);
    *distance = length < GW_NO_DISTANCE ? gw_length_to_cost(length) : GW_NO_COST;
    return gw_consume_path_budget(oracle->subgoal.search, GW_WORK_SUBGOAL_DISTANCE)
               ? GW_OK
               : GW_OVER_BUDGET;
}

gw_status gw_oracle_find_path(gw_oracle *oracle, gw_cell start, gw_cell_path *path)
{
    if (oracle->index.tree)
        return gw_tree_oracle_find_path(&oracle->tree, start, 0, path);
    gw_subgoal_query *query = &oracle->subgoal;
    if (!gw_consume_path_budget(query->search, GW_WORK_SUBGOAL_QUERY / 2))
        return GW_OVER_BUDGET;
    return gw_subgoal_query_is_direct(query, start)
               ? gw_subgoal_query_get_direct_path(query, start, 0, path)
               : gw_subgoal_query_find_path(query, start, 0, path);
}
