#include "base/work_costs.h"
#include "handlers/columns.h"
#include "handlers/commands.h"
#include "handlers/orders.h"
#include "handlers/scene_writes.h"
#include "handlers/snapshots.h"

typedef struct prepared_tick {
    gw_tick tick;
    uint64_t uncounted_work;
    bool may_grow_scene;
} prepared_tick;

static void estimate_order_work(request_context *self, const gw_order *order,
                                prepared_tick *prepared)
{
    gw_order_type type = order->type;
    if (order->area)
        prepared->uncounted_work += estimate_area_work(self, order->area);
    if (type == GW_ORDER_PUT_OBSTACLE)
        record_obstacle_area(self, order->area);
    if (type == GW_ORDER_PUT_OBSTACLE || type == GW_ORDER_REMOVE_OBSTACLE)
        prepared->uncounted_work += estimate_removal_work(self, 1);
    if (type == GW_ORDER_PUT_LINK || type == GW_ORDER_REMOVE_LINK)
        prepared->uncounted_work += WORK_PER_EDIT;
    prepared->may_grow_scene |= type != GW_ORDER_SPEED && type != GW_ORDER_STOP &&
                                type != GW_ORDER_REMOVE && type != GW_ORDER_REMOVE_OBSTACLE &&
                                type != GW_ORDER_REMOVE_LINK;
}

static status_code prepare_tick(request_context *self)
{
    const Gridwalk__V1__Tick *message = self->request->tick;
    prepared_tick *prepared = REQUEST_NEW_ARRAY(self, prepared_tick, 1);
    if (!prepared)
        return GW_OUT_OF_MEMORY;
    *prepared = (prepared_tick){
        .tick = {.number = message->number,
                 .duration_us = message->duration_us,
                 .routes = message->routes},
        .uncounted_work = self->entry->agents * WORK_PER_TICKED_AGENT,
    };
    status_code status = decode_orders(self, message, &prepared->tick);
    if (status != GW_OK)
        return status;
    for (size_t i = 0; i < prepared->tick.order_count; i++)
        estimate_order_work(self, &prepared->tick.orders[i], prepared);
    self->progress = prepared;
    return GW_OK;
}

static void set_result_columns(Gridwalk__V1__TickResult *reply, const gw_tick_result *result)
{
    SET_COLUMN(reply, ids, result->moved.ids, result->moved.count);
    SET_COLUMN(reply, x, result->moved.x, result->moved.count);
    SET_COLUMN(reply, y, result->moved.y, result->moved.count);
    SET_COLUMN(reply, headings, result->moved.headings, result->moved.count);
    SET_COLUMN(reply, event_ids, result->events.ids, result->events.count);
    SET_COLUMN(reply, event_tags, result->events.tags, result->events.count);
    SET_COLUMN(reply, event_others, result->events.others, result->events.count);
    reply->event_types = make_bytes(result->events.types, result->events.count);
    reply->event_reasons = make_bytes(result->events.reasons, result->events.count);
    SET_COLUMN(reply, route_ids, result->routes.ids, result->routes.count);
    SET_COLUMN(reply, route_counts, result->routes.counts, result->routes.count);
    SET_COLUMN(reply, route_points, result->routes.points, 2 * result->routes.point_count);
}

status_code handle_tick(request_context *self)
{
    const Gridwalk__V1__Tick *message = self->request->tick;
    if (message->n_orders &&
        message->orders[0]->type == GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_RESTORE)
        return handle_restore_tick(self);
    status_code status = self->progress ? GW_OK : prepare_tick(self);
    if (status != GW_OK)
        return status;
    const prepared_tick *prepared = self->progress;
    if (!request_fits_budget(self, prepared->uncounted_work))
        return GW_OVER_BUDGET;

    // A tick that exceeds its budget is paused, not rolled back.
    self->must_finish = true;
    // At the memory limit, time must still advance and removals must still succeed.
    self->entry->memory.allow_over_limit = !prepared->may_grow_scene;
    gw_tick_result result;
    status = gw_scene_tick(self->thread->search, self->entry->scene, &prepared->tick, &result);
    self->entry->memory.allow_over_limit = false;
    if (status != GW_OK)
        return status;
    record_item_limit(self, result.statuses, prepared->tick.order_count);
    Gridwalk__V1__TickResult *reply = self->reply;
    reply->statuses = make_bytes(result.statuses, prepared->tick.order_count);
    if (!message->quiet)
        set_result_columns(reply, &result);
    return GW_OK;
}
