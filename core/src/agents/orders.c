/// Applies the orders of a tick.
#include "agents/active_order.h"
#include "agents/bodies.h"
#include "agents/motion.h"
#include "agents/order_fields.h"
#include "agents/path_request.h"
#include "agents/path_validation.h"
#include "query/ray.h"

/// `agent` is the one with the order's id, or null. After an error nothing has changed.
typedef gw_status order_handler(const gw_tick_context *context, gw_agent_state *agent,
                                const gw_order *order);

// Agents

static gw_status apply_stop(const gw_tick_context *context, gw_agent_state *agent,
                            const gw_order *order)
{
    gw_cancel_push(context->store, agent);
    gw_end_order(context->store, agent);
    gw_clear_path(context->store, agent, GW_FOUND);
    agent->order.tag = order->tag;
    agent->order.blocked_reason = 0;
    return GW_OK;
}

static void copy_settings(gw_agent_state *agent, const gw_order *order)
{
#define COPY_IF_SET(destination, member)                                                           \
    ((destination) = order->has_##member ? order->member : (destination))
    COPY_IF_SET(agent->speed, speed);
    COPY_IF_SET(agent->heading, heading);
    COPY_IF_SET(agent->body.radius, radius);
    COPY_IF_SET(agent->body.mass, mass);
    COPY_IF_SET(agent->body.fixed, fixed);
    COPY_IF_SET(agent->body.groups, groups);
    COPY_IF_SET(agent->body.collides, collides);
    COPY_IF_SET(agent->watcher.view, view);
    COPY_IF_SET(agent->watcher.view_groups, view_groups);
    COPY_IF_SET(agent->watcher.view_sight, view_sight);
}

static gw_status create_agent(const gw_tick_context *context, uint32_t id, gw_agent_state **agent)
{
    gw_agent_store *store = context->store;
    if (store->max_agents && store->active.count >= store->max_agents)
        return GW_TOO_MANY_AGENTS;
    // With a status for each agent, a tick that stops or removes them all needs no memory.
    if (!gw_buffer_reserve(&context->output->statuses, store->allocator, store->active.count + 1))
        return GW_OUT_OF_MEMORY;
    *agent = gw_add_agent(store, id);
    return *agent ? GW_OK : GW_OUT_OF_MEMORY;
}

static gw_status apply_place(const gw_tick_context *context, gw_agent_state *agent,
                             const gw_order *order)
{
    gw_agent_store *store = context->store;
    gw_mover mover = agent ? agent->mover : (gw_mover){};
    gw_mover_view view;
    gw_status status = gw_view_init(&view, context->search, context->scene,
                                    order->options ? order->options->mover : mover);
    if (status != GW_OK)
        return status;
    gw_fixed at;
    if (!gw_locate_point(&view.transform, order->point, &at))
        return GW_OFF_MAP;
    if ((status = gw_reserve_body(store, agent, order)) != GW_OK)
        return status;
    if (!agent && (status = create_agent(context, order->id, &agent)) != GW_OK)
        return status;
    apply_stop(context, agent, order);
    copy_settings(agent, order);
    agent->mover = view.mover;
    agent->position = order->point;
    agent->rounding_error = (gw_point){};
    gw_update_body(store, agent);
    gw_update_path_mask(store, agent);
    gw_index_agent(store, agent);
    gw_update_watcher(store, agent);
    // The caller owns the truth: a player may be in a doorway as the door shuts.
    bool can_stand = gw_view_is_passable(&view, gw_fixed_to_cell(at));
    (can_stand ? gw_slot_set_remove : gw_slot_set_add)(&store->trapped, agent->slot);
    return can_stand ? GW_OK : GW_START_BLOCKED;
}

static gw_status apply_remove(const gw_tick_context *context, gw_agent_state *agent,
                              const gw_order *order)
{
    if (agent) {
        apply_stop(context, agent, order);
        gw_remove_body(context->store, agent);
        gw_remove_agent(context->store, agent);
    }
    return GW_OK;
}

static gw_status apply_speed(const gw_tick_context *context, gw_agent_state *agent,
                             const gw_order *order)
{
    if (agent->speed != order->speed) {
        gw_halt_motion(context->store, agent);
        agent->speed = order->speed;
        gw_resume_motion(context->store, agent);
    }
    return GW_OK;
}

// Motion

static gw_status apply_move(const gw_tick_context *context, gw_agent_state *agent,
                            const gw_order *order)
{
    gw_agent_store *store = context->store;
    // The path starts where a push ends, which an edit may just have changed.
    gw_status status = agent->push.active ? gw_validate_path(context, agent) : GW_OK;
    if (status != GW_OK)
        return status;
    gw_active_order prepared;
    if (!gw_prepare_order(store, agent, order, &prepared))
        return GW_OUT_OF_MEMORY;
    gw_planned_path plan;
    status = order->type == GW_ORDER_MOVE ? gw_plan_move(context, agent, &prepared, &plan)
                                          : gw_plan_walk(context, agent, &prepared, order->points,
                                                         order->point_count, false, &plan);
    if (gw_is_planned(status) && !gw_set_path(store, context->terrain, agent, &plan))
        status = GW_OUT_OF_MEMORY;
    if (!gw_is_planned(status)) {
        gw_release_list(store, prepared.list);
        return status;
    }
    gw_start_order(store, agent, &prepared);
    // It is there already. Orders raise no events themselves, which bounds the capacity for them.
    if (!gw_has_path(agent) && !agent->push.active)
        gw_request_replan(store, agent, GW_REPLAN_REFRESH);
    return status;
}

/// A walk differs from a move only in how its path is planned.
#define apply_walk apply_move

/// Replaces the agent's order by one that has no path yet.
static gw_status start_pathless_order(gw_agent_store *store, gw_agent_state *agent,
                                      const gw_order *order, gw_tracking tracking)
{
    gw_active_order prepared;
    if (!gw_prepare_order(store, agent, order, &prepared))
        return GW_OUT_OF_MEMORY;
    prepared.tracking = tracking;
    gw_start_order(store, agent, &prepared);
    gw_clear_path(store, agent, GW_FOUND);
    gw_update_path_mask(store, agent);
    return GW_OK;
}

static gw_status start_tracking(gw_agent_store *store, gw_agent_state *agent, const gw_order *order,
                                gw_tracking tracking)
{
    const gw_agent_state *target = gw_find_agent(store, order->target);
    if (!target || target == agent)
        return GW_NO_SUCH_TARGET;
    tracking.target_id = target->id;
    tracking.target_slot = target->slot;
    tracking.target_generation = target->generation;
    tracking.leash_origin = gw_get_position(store, agent);
    gw_status status = start_pathless_order(store, agent, order, tracking);
    if (status == GW_OK)
        gw_request_replan(store, agent, GW_REPLAN_RESUME);
    return status;
}

static gw_status apply_follow(const gw_tick_context *context, gw_agent_state *agent,
                              const gw_order *order)
{
    if (order->options && order->options->stop_range > 0 &&
        order->min_range > order->options->stop_range)
        return GW_BAD_RANGE;
    return start_tracking(context->store, agent, order,
                          (gw_tracking){.through_walls = order->through_walls,
                                        .min_range = order->min_range,
                                        .leash = order->leash});
}

static gw_status apply_flee(const gw_tick_context *context, gw_agent_state *agent,
                            const gw_order *order)
{
    return start_tracking(context->store, agent, order,
                          (gw_tracking){.through_walls = true, .min_range = order->distance});
}

static gw_status apply_steer(const gw_tick_context *context, gw_agent_state *agent,
                             const gw_order *order)
{
    gw_status status = start_pathless_order(context->store, agent, order, (gw_tracking){});
    return status == GW_OK && gw_is_trapped(context->store, agent) ? GW_START_BLOCKED : status;
}

static gw_status apply_push(const gw_tick_context *context, gw_agent_state *agent,
                            const gw_order *order)
{
    gw_point from = gw_get_position(context->store, agent);
    gw_segment ray = {from, {from.x + order->point.x, from.y + order->point.y}};
    gw_hit hit;
    gw_status status = gw_cast_terrain_ray(context->search, context->scene, ray,
                                           &(gw_ray_options){.mover = agent->mover}, &hit);
    if (status != GW_CLEAR && status != GW_BLOCKED)
        return status;
    double fraction =
        status == GW_CLEAR ? 1 : gw_distance(from, hit.stop) / gw_distance(from, ray.to);
    gw_start_push(context->store, agent, hit.stop, fraction * order->duration_us);
    return GW_OK;
}

// Edits

static gw_status apply_put_obstacle(const gw_tick_context *context, gw_agent_state *,
                                    const gw_order *order)
{
    return gw_scene_put_obstacle(context->scene,
                                 &(gw_obstacle){order->id, order->terrain, *order->area});
}

static gw_status apply_remove_obstacle(const gw_tick_context *context, gw_agent_state *,
                                       const gw_order *order)
{
    return gw_scene_remove_obstacle(context->scene, order->id);
}

static gw_status apply_set_cells(const gw_tick_context *context, gw_agent_state *,
                                 const gw_order *order)
{
    return gw_scene_set_cells(context->scene, order->area, order->terrain);
}

static gw_status apply_put_link(const gw_tick_context *context, gw_agent_state *,
                                const gw_order *order)
{
    return gw_scene_put_link(context->scene, &(gw_link){order->id, order->point, order->exit,
                                                        order->cost, order->one_way});
}

static gw_status apply_remove_link(const gw_tick_context *context, gw_agent_state *,
                                   const gw_order *order)
{
    return gw_scene_remove_link(context->scene, order->id);
}

// Dispatch

#define HANDLER_ROW(NAME, name, ...) [GW_ORDER_##NAME] = apply_##name,
static order_handler *const handlers[] = {GW_ORDER_TYPES(HANDLER_ROW)};

static gw_status apply_order(const gw_tick_context *context, const gw_order *order, uint32_t fields)
{
    const gw_order_schema *schema = gw_get_order_schema(order->type);
    gw_status status = schema ? gw_check_order_fields(order, fields) : GW_BAD_ENUM;
    if (status != GW_OK)
        return status;
    if (schema->subject != GW_SUBJECT_AGENT && schema->subject != GW_SUBJECT_ANY_AGENT) {
        status = handlers[order->type](context, nullptr, order);
        gw_sync_edits(context);
        return status;
    }
    gw_agent_state *agent = gw_find_agent(context->store, order->id);
    if (!agent && schema->subject == GW_SUBJECT_AGENT)
        return GW_NO_SUCH_AGENT;
    return handlers[order->type](context, agent, order);
}

/// Excludes its searches. An edit costs by its area, and by that of any obstacle that it replaces.
static int64_t get_order_work(const gw_order *order, uint32_t fields, gw_status status,
                              uint64_t changed_tile_count)
{
    int64_t work = GW_WORK_APPLY_ORDER + (int64_t)changed_tile_count * GW_WORK_EDIT_TILE;
    if (status == GW_OK && fields & GW_FIELD_AREA)
        work += (int64_t)order->area->cell_count * GW_WORK_EDIT_CELL;
    if (fields & GW_FIELD_OPTIONS)
        work += (int64_t)order->options->avoid_count;
    if (fields & GW_FIELD_POINTS)
        work += order->point_count;
    return work;
}

bool gw_apply_orders(const gw_tick_context *context)
{
    gw_tick_cursor *cursor = context->cursor;
    const gw_terrain_overlay *overlay = &context->terrain->overlay;
    while (cursor->item < context->tick->order_count) {
        const gw_order *order = &context->tick->orders[cursor->item];
        uint32_t fields = gw_get_used_fields(order);
        uint64_t version = overlay->version;
        gw_status status = apply_order(context, order, fields);
        if (status == GW_OVER_BUDGET)
            return false;
        ((uint8_t *)context->output->statuses.data)[cursor->item++] = (uint8_t)status;
        if (!gw_consume_budget(context->search,
                               get_order_work(order, fields, status, overlay->version - version)))
            return false;
    }
    return true;
}
