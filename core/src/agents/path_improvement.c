#include "agents/path_improvement.h"

#include "agents/range.h"

// A path is clearly cheaper if it saves both of these.
constexpr double MIN_SAVING_CELLS = 1;
constexpr double MIN_SAVING_FRACTION = 0.05;

static double get_cost_to_beat(const gw_agent_store *store, double cost)
{
    return fmin(cost - MIN_SAVING_CELLS * store->transform.cell_size,
                cost * (1 - MIN_SAVING_FRACTION));
}

static gw_point get_goal(const gw_agent_state *agent)
{
    return gw_has_target(agent) ? agent->order.tracking.goal : agent->order.point;
}

// Comparing two paths

static double get_segment_cost(const gw_tick_context *context, const gw_mover_view *view,
                               gw_point from, gw_point to)
{
    double length = gw_distance(from, to);
    if (!view->layer->weighted_tile_count)
        return length;
    context->search->path_work +=
        (int64_t)(length / view->transform.cell_size) * GW_WORK_MEASURE_CELL;
    return gw_measure_line(view, from, to);
}

static double get_remaining_cost(const gw_tick_context *context, const gw_mover_view *view,
                                 const gw_agent_state *agent)
{
    const gw_agent_link *links = gw_get_links(agent);
    gw_point from = gw_get_path_origin(context->store, agent);
    double cost = 0;
    uint32_t link = agent->path.next_link;
    for (uint32_t i = gw_get_next_index(context->store, agent); i < agent->path.count; i++) {
        bool is_link = link < agent->path.link_count && links[link].index == i - 1;
        gw_point to = gw_get_points(agent)[i];
        cost += is_link ? links[link++].cost : get_segment_cost(context, view, from, to);
        from = to;
    }
    return cost;
}

static double get_planned_cost(const gw_tick_context *context, const gw_mover_view *view,
                               const gw_planned_path *plan)
{
    gw_point from = plan->start;
    double cost = 0;
    uint32_t link = 0;
    for (size_t i = plan->first; i < plan->count; from = plan->points[i++]) {
        bool is_link = link < plan->link_count && plan->links[link].index + 1 == i;
        cost += is_link ? gw_links_find(&context->terrain->links, plan->links[link++].id)->cost
                        : get_segment_cost(context, view, from, plan->points[i]);
    }
    return cost;
}

bool gw_is_clearly_better(const gw_tick_context *context, const gw_mover_view *view,
                          const gw_agent_state *agent, const gw_planned_path *plan)
{
    if (gw_is_path_finished(agent))
        return false;
    if (agent->path.outcome != GW_FOUND && agent->path.outcome != GW_TOO_FAR) {
        gw_point end = plan->first < plan->count ? plan->points[plan->count - 1] : plan->start;
        double gain = gw_distance(gw_get_points(agent)[agent->path.count - 1], get_goal(agent)) -
                      gw_distance(end, get_goal(agent));
        if (plan->outcome == GW_FOUND || gain > view->transform.cell_size / 2)
            return true;
    }
    return get_planned_cost(context, view, plan) <
           get_cost_to_beat(context->store, get_remaining_cost(context, view, agent));
}

// Finding the agents that may gain

/// An opened area in world units.
typedef struct opening {
    gw_point centre;
    double half_width, half_height;
    double link_distance; ///< To the nearest end of a link.
} opening;

static double get_box_distance(const opening *area, gw_point point)
{
    return gw_length(fmax(fabs((double)point.x - area->centre.x) - area->half_width, 0),
                     fmax(fabs((double)point.y - area->centre.y) - area->half_height, 0));
}

static opening describe_opening(const gw_tick_context *context, gw_box box)
{
    const gw_grid_transform *transform = &context->store->transform;
    opening area = {
        .centre = gw_interpolate(gw_cell_to_point(transform, box.low),
                                 gw_cell_to_point(transform, box.high), 0.5),
        .half_width = (box.high.x - box.low.x + 1) * transform->cell_size / 2,
        .half_height = (box.high.y - box.low.y + 1) * transform->cell_size / 2,
        .link_distance = INFINITY,
    };
    for (uint32_t i = 0; i < gw_scene_link_count(context->scene); i++) {
        const gw_link *link = gw_scene_link_at(context->scene, i);
        area.link_distance = fmin(area.link_distance, fmin(get_box_distance(&area, link->from),
                                                           get_box_distance(&area, link->to)));
    }
    return area;
}

/// Compares a lower bound on any path by way of an opening with an upper bound on the agent's.
static bool may_improve(const gw_tick_context *context, const gw_agent_state *agent,
                        const opening *areas, uint32_t area_count)
{
    const gw_agent_store *store = context->store;
    if (agent->path.outcome != GW_FOUND || agent->order.loop)
        return true;
    double min_cost = (double)context->terrain->map->min_cost_scale / GW_COST_SCALE;
    gw_point position = gw_get_position(store, agent);
    gw_point goal = get_goal(agent);
    double walked = agent->path.next_link ? 0 : gw_distance(gw_get_points(agent)[0], position);
    double cost_to_beat = get_cost_to_beat(store, agent->path.cost - walked * min_cost);
    if (store->dirty_cells.links_changed)
        return cost_to_beat > 0;
    // A large mover passes an opening with its side, and a range is met short of the goal.
    double slack = agent->mover.size * store->transform.cell_size * 2 + gw_get_max_range(agent);
    for (uint32_t i = 0; i < area_count; i++) {
        double distance = fmin(get_box_distance(&areas[i], position), areas[i].link_distance) +
                          fmin(get_box_distance(&areas[i], goal), areas[i].link_distance);
        if (fmax(distance - slack, 0) * min_cost < cost_to_beat)
            return true;
    }
    return false;
}

static bool can_be_rerouted(const gw_agent_state *agent)
{
    gw_order_type type = agent->order.type;
    return !gw_is_path_finished(agent) &&
           (type == GW_ORDER_MOVE || type == GW_ORDER_FOLLOW || agent->order.loop);
}

/// Once terrain or links change, a path that no obstacle had lengthened may be beaten too.
static void mark_all_improvable(gw_agent_store *store)
{
    for (uint32_t i = 0; i < store->active.count; i++)
        if (can_be_rerouted(&store->agents[store->active.slots[i]]))
            gw_slot_set_add(&store->improvable, store->active.slots[i]);
}

static void request_improvements(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    const gw_opened_cells *opened = &store->dirty_cells.opened;
    bool has_overflowed = opened->count > GW_MAX_OPENED_BOXES;
    uint32_t area_count = has_overflowed ? 1 : opened->count;
    opening areas[GW_MAX_OPENED_BOXES];
    for (uint32_t i = 0; i < area_count; i++)
        areas[i] = describe_opening(context, has_overflowed ? opened->bounds : opened->boxes[i]);
    for (uint32_t i = 0; i < store->improvable.count;) {
        gw_agent_state *agent = &store->agents[store->improvable.slots[i]];
        if (!can_be_rerouted(agent)) {
            gw_slot_set_remove(&store->improvable, agent->slot);
            continue;
        }
        if (may_improve(context, agent, areas, area_count))
            gw_request_replan(store, agent, GW_REPLAN_IMPROVE);
        i++;
    }
}

bool gw_find_improvable_paths(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_dirty_cells *dirty = &store->dirty_cells;
    if (!dirty->edited)
        return true;
    int64_t visit_count = 0;
    if (dirty->opened.terrain_changed || dirty->links_changed) {
        visit_count += store->active.count;
        mark_all_improvable(store);
    }
    if (dirty->opened.count || dirty->links_changed) {
        visit_count += store->improvable.count;
        request_improvements(context);
    }
    gw_clear_dirty_cells(dirty);
    return gw_consume_budget(context->search, visit_count * GW_WORK_VALIDATE_AGENT);
}
