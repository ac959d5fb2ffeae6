#include "handlers/list_agents.h"

#include "base/work_costs.h"
#include "handlers/columns.h"

/// Returns the indexes of the selected agents in `*indexes`, or null there if all are selected.
static size_t select_agents(request_context *self, uint32_t **indexes)
{
    const Gridwalk__V1__ReadScene *query = self->request->read_scene;
    if (query->n_ids == 0)
        return gw_scene_agent_count(self->entry->scene);
    *indexes = REQUEST_NEW_ARRAY(self, uint32_t, query->n_ids);
    size_t count = 0;
    for (size_t i = 0; *indexes && i < query->n_ids; i++)
        count += gw_scene_agent_index(self->entry->scene, query->ids[i], *indexes + count) == GW_OK;
    return count;
}

/// Returns the order that is not a push, or one of type GW_ORDER_NONE.
static const gw_order *get_standing_order(const gw_agent *agent)
{
    static const gw_order no_order = {};
    return agent->order_count && agent->orders[0].type != GW_ORDER_PUSH ? agent->orders : &no_order;
}

static gw_order_type get_current_order_type(const gw_agent *agent)
{
    return agent->order_count ? agent->orders[agent->order_count - 1].type : GW_ORDER_NONE;
}

/// The columns of Agents with one value for each `agent`, whose standing order is `order`.
// clang-format off
#define AGENT_COLUMNS(NUMBERS, BYTES)                                                              \
    NUMBERS(ids,           agent->id)                                                              \
    NUMBERS(x,             agent->position.x)                                                      \
    NUMBERS(y,             agent->position.y)                                                      \
    NUMBERS(headings,      agent->heading)                                                         \
    NUMBERS(speeds,        agent->speed)                                                           \
    BYTES(sizes,           agent->mover.size ? agent->mover.size : 1)                              \
    BYTES(flies,           agent->mover.flies)                                                     \
    BYTES(diagonals,       agent->mover.diagonals)                                                 \
    BYTES(orders,          get_current_order_type(agent))                                          \
    BYTES(standing_orders, order->type)                                                            \
    NUMBERS(tags,          order->tag)                                                             \
    NUMBERS(targets,       order->target)                                                          \
    BYTES(states,          agent->state)                                                           \
    BYTES(reasons,         agent->reason)                                                          \
    NUMBERS(radii,         agent->body.radius)                                                     \
    NUMBERS(masses,        agent->body.mass)                                                       \
    BYTES(fixed,           agent->body.fixed)                                                      \
    NUMBERS(groups,        agent->body.groups)                                                     \
    NUMBERS(collides,      agent->body.collides)                                                   \
    NUMBERS(views,         agent->watcher.view)                                                    \
    NUMBERS(view_groups,   agent->watcher.view_groups)                                             \
    BYTES(view_sights,     agent->watcher.view_sight)
// clang-format on

static void allocate_columns(request_context *self, Gridwalk__V1__Agents *list, size_t count)
{
#define ALLOCATE_NUMBERS(column, value) NEW_COLUMN(self, list, column, count);
#define ALLOCATE_BYTES(column, value) list->column = allocate_bytes(self, count);
    AGENT_COLUMNS(ALLOCATE_NUMBERS, ALLOCATE_BYTES)
    NEW_COLUMN(self, list, goals, 2 * count);
}

static void set_agent(Gridwalk__V1__Agents *list, size_t row, const gw_agent *agent)
{
    const gw_order *order = get_standing_order(agent);
#define SET_NUMBER(column, value) list->column[row] = (value);
#define SET_BYTE(column, value) list->column.data[row] = (uint8_t)(value);
    AGENT_COLUMNS(SET_NUMBER, SET_BYTE)
    bool has_points = order->type == GW_ORDER_WALK && order->point_count;
    ((gw_point *)list->goals)[row] =
        has_points ? order->points[order->point_count - 1] : order->point;
}

static status_code list_routes(request_context *self, Gridwalk__V1__Agents *list,
                               const uint32_t *indexes)
{
    const gw_scene *scene = self->entry->scene;
    NEW_COLUMN(self, list, route_counts, list->n_ids);
    size_t point_count = 0;
    for (uint32_t row = 0; row < list->n_ids && !self->arena.failed; row++) {
        size_t count = gw_scene_agent_route(scene, indexes ? indexes[row] : row, nullptr, 0);
        list->route_counts[row] = (uint32_t)count;
        point_count += count;
    }
    if (!request_fits_budget(self, point_count * sizeof(gw_point) * WORK_PER_REPLY_BYTE))
        return GW_OVER_BUDGET;
    NEW_COLUMN(self, list, route_points, 2 * point_count);
    gw_point *points = (gw_point *)list->route_points;
    for (uint32_t row = 0; row < list->n_ids && !self->arena.failed; row++)
        points += gw_scene_agent_route(scene, indexes ? indexes[row] : row, points,
                                       list->route_counts[row]);
    return request_get_memory_status(self);
}

status_code list_agents(request_context *self, Gridwalk__V1__SceneContents *reply)
{
    const Gridwalk__V1__ReadScene *query = self->request->read_scene;
    status_code status = request_admit_batch(self, query->n_ids, WORK_PER_LISTED_AGENT);
    if (status != GW_OK)
        return status;
    uint32_t *indexes = nullptr;
    size_t count = select_agents(self, &indexes);
    if (!request_fits_budget(self, count * WORK_PER_LISTED_AGENT))
        return GW_OVER_BUDGET;
    reply->agents = request_new_message(self, &gridwalk__v1__agents__descriptor);
    if (!reply->agents)
        return GW_OUT_OF_MEMORY;
    allocate_columns(self, reply->agents, count);
    if (self->arena.failed)
        return GW_OUT_OF_MEMORY;
    for (uint32_t row = 0; row < count; row++) {
        gw_agent agent;
        gw_scene_agent_at(self->entry->scene, indexes ? indexes[row] : row, &agent);
        set_agent(reply->agents, row, &agent);
    }
    return query->routes ? list_routes(self, reply->agents, indexes) : GW_OK;
}
