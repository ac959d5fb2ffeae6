#include "path/group.h"

#include "path/engine.h"

bool gw_can_share_search(const gw_path_query *query)
{
    return query->group && query->group->should_share_search && !gw_query_has_links(query) &&
           gw_box_contains(query->group->starts, query->start);
}

static gw_status plan_backward(gw_path_query *query, bool is_partial, gw_cell_path *path)
{
    gw_path_group *group = query->group;
    uint32_t region = is_partial ? group->failed_region : GW_NO_INDEX;
    if (!group->has_searched[is_partial]) {
        group->has_searched[is_partial] = true;
        group->searched_region = region;
        gw_status status = gw_astar_begin_backward(&group->backward, query, group->starts,
                                                   is_partial ? &group->nearest : nullptr);
        if (status != GW_OK)
            return status;
    }
    if (group->searched_region != region || !gw_astar_can_resume(&group->backward, query))
        return GW_NEXT_ENGINE;
    return gw_astar_resume_backward(&group->backward, query, path);
}

gw_status gw_plan_by_shared_search(gw_path_query *query, gw_cell_path *path)
{
    // Checked first, so that how far the search has come never depends on what was cached.
    gw_status status = gw_check_reachable(query);
    return status == GW_OK ? plan_backward(query, false, path) : status;
}

gw_status gw_plan_partial_by_shared_search(gw_path_query *query, gw_cell_path *path)
{
    return gw_can_share_search(query) ? plan_backward(query, true, path) : GW_NEXT_ENGINE;
}
