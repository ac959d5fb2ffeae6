#include "agents/route_output.h"

#include "agents/lines.h"
#include "agents/tick_context.h"

size_t gw_write_route(const gw_agent_store *store, const gw_agent_state *agent, gw_point *points,
                      size_t capacity)
{
    uint32_t next = gw_get_next_index(store, agent);
    size_t head_count = 1 + agent->push.active;
    size_t count = head_count + (gw_has_path(agent) ? agent->path.stop + 1 - next : 0);
    uint32_t max_points =
        agent->order.type == GW_ORDER_FOLLOW ? agent->order.options.max_points : 0;
    count = max_points && max_points < count ? max_points : count;
    const gw_point head[] = {gw_get_position(store, agent), agent->push.to};
    for (size_t i = 0; i < count && i < capacity; i++)
        points[i] = i < head_count ? head[i] : gw_get_points(agent)[next + i - head_count];
    return count;
}

/// An agent partway along a segment has a rounded position, from which the rest of the segment may
/// clip a corner. Returns the nearest position from which it does not.
static gw_point find_route_start(const gw_mover_view *view, gw_point position, const gw_point *to)
{
    if (gw_is_line_clear(view, position, *to))
        return position;
    gw_fixed rounded = gw_point_to_fixed(&view->transform, position);
    for (int32_t i = 0; i < 9; i++) {
        gw_point nearby = gw_fixed_to_point(
            &view->transform, (gw_fixed){rounded.x + i % 3 - 1, rounded.y + i / 3 - 1});
        if (gw_can_walk_to(view, *to, nearby))
            return nearby;
    }
    return to[-1];
}

/// With GW_OUT_OF_MEMORY or GW_TOO_MANY_POINTS, the route must wait for a later tick.
static gw_status append_route(const gw_tick_context *context, const gw_agent_state *agent)
{
    gw_agent_store *store = context->store;
    gw_tick_result *result = &context->output->result;
    size_t max_points = context->search->max_points;
    size_t count = gw_write_route(store, agent, nullptr, 0);
    size_t offset = result->routes.point_count;
    if (offset && offset + count > max_points)
        return GW_TOO_MANY_POINTS;
    count = count < max_points ? count : max_points;
    gw_point *points = gw_buffer_reserve(&context->output->route_points, store->allocator,
                                         (offset + count) * sizeof *points);
    if (!points)
        return GW_OUT_OF_MEMORY;
    gw_write_route(store, agent, points + offset, count);
    if (count > 1 && agent->row != GW_NO_INDEX && !agent->push.active &&
        !gw_points_equal(points[offset], store->segments.cursors[agent->row].to[-1])) {
        gw_mover_view view;
        gw_status status = gw_view_init(&view, context->search, context->scene, agent->mover);
        if (status != GW_OK)
            return status;
        points[offset] =
            find_route_start(&view, points[offset], store->segments.cursors[agent->row].to);
    }
    store->route_ids[result->routes.count] = agent->id;
    store->route_counts[result->routes.count++] = (uint32_t)count;
    result->routes.point_count += count;
    return GW_OK;
}

bool gw_output_routes(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    const gw_tick *tick = context->tick;
    // Routes that a tick of no duration does not ask for wait, as its events do.
    if (store->now_us != store->tick_start_us || !(tick->routes || tick->duration_us))
        return true;
    while (store->changed_paths.count) {
        gw_agent_state *agent = &store->agents[store->changed_paths.first];
        gw_status status =
            tick->routes && agent->path.changed ? append_route(context, agent) : GW_OK;
        if (status != GW_OK)
            return status != GW_OVER_BUDGET;
        if (context->output->is_repeated && agent->path.changed)
            gw_slot_queue_push(&store->unreported_paths, agent->slot);
        agent->path.changed = false;
        gw_slot_queue_pop(&store->changed_paths);
        if (!gw_consume_budget(context->search,
                               GW_WORK_OUTPUT_PATH + (tick->routes ? agent->path.count : 0)))
            return false;
    }
    return true;
}
