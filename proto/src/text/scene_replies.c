/// The replies about the contents of a scene: ticks, agents, obstacles and links.
#include "command.h"

#define ENUM(type) .enum_type = (&gridwalk__v1__##type##__descriptor)

// Ticks

static const gw_column moved_columns[] = {
    {"id", "ids", .format = GW_COLUMN_INTEGER},
    {"x", "x", .format = GW_COLUMN_FLOAT},
    {"y", "y", .format = GW_COLUMN_FLOAT},
    {"heading", "headings", .format = GW_COLUMN_FLOAT},
    {},
};

/// Zero is a valid id, so it is listed for the event types that always have another party.
static bool has_other(const void *message, size_t index)
{
    const Gridwalk__V1__TickResult *tick = message;
    uint8_t type = tick->event_types.data[index];
    return tick->event_others[index] ||
           (type != GW_EVENT_ARRIVED && type != GW_EVENT_REROUTED && type != GW_EVENT_BLOCKED);
}

static const gw_column event_columns[] = {
    {"id", "event_ids", .format = GW_COLUMN_INTEGER},
    {"type", "event_types", GW_COLUMN_ENUM, ENUM(event_type)},
    {"tag", "event_tags", .format = GW_COLUMN_INTEGER},
    {"reason", "event_reasons", GW_COLUMN_ENUM, ENUM(status)},
    {"other", "event_others", GW_COLUMN_INTEGER, .is_present = has_other},
    {},
};

static const gw_column route_columns[] = {
    {"id", "route_ids", .format = GW_COLUMN_INTEGER},
    {"points", "route_points", GW_COLUMN_POINT, .counts_field = "route_counts"},
    {},
};

static bool is_valid_tick(const Gridwalk__V1__TickResult *tick)
{
    return gw_columns_are_valid(tick, moved_columns, tick->n_ids) &&
           gw_columns_are_valid(tick, event_columns, tick->n_event_ids) &&
           gw_columns_are_valid(tick, route_columns, tick->n_route_ids);
}

/// Adds the routes to `fields`, if the command requested them.
static json_t *add_routes(json_t *fields, const gw_command *command,
                          const Gridwalk__V1__TickResult *tick)
{
    if (!command->request->tick->routes)
        return fields;
    return gw_json_set(fields, "routes",
                       gw_columns_to_json(tick, route_columns, tick->n_route_ids));
}

json_t *gw_convert_order_reply(const gw_command *command, const void *body)
{
    const Gridwalk__V1__TickResult *tick = body;
    if (tick->statuses.len != 1 || !is_valid_tick(tick))
        return gw_reply_create_malformed();
    return gw_reply_create(tick->statuses.data[0], add_routes(json_object(), command, tick));
}

json_t *gw_convert_tick_reply(const gw_command *command, const void *body)
{
    const Gridwalk__V1__TickResult *tick = body;
    if (!is_valid_tick(tick))
        return gw_reply_create_malformed();
    json_t *fields =
        json_pack("{so so}", "agents", gw_columns_to_json(tick, moved_columns, tick->n_ids),
                  "events", gw_columns_to_json(tick, event_columns, tick->n_event_ids));
    return gw_reply_create(GW_OK, add_routes(fields, command, tick));
}

// Agents

static gw_order_type get_standing_order(const void *message, size_t index)
{
    return ((const Gridwalk__V1__Agents *)message)->standing_orders.data[index];
}

static bool has_order(const void *message, size_t index)
{
    return get_standing_order(message, index) != GW_ORDER_NONE;
}

static bool has_goal(const void *message, size_t index)
{
    gw_order_type type = get_standing_order(message, index);
    return type == GW_ORDER_MOVE || type == GW_ORDER_WALK;
}

static bool has_target(const void *message, size_t index)
{
    gw_order_type type = get_standing_order(message, index);
    return type == GW_ORDER_FOLLOW || type == GW_ORDER_FLEE;
}

static bool has_offset(const void *message, size_t index)
{
    const float *point = ((const Gridwalk__V1__Agents *)message)->goals + 2 * index;
    return get_standing_order(message, index) == GW_ORDER_FOLLOW &&
           (point[0] != 0 || point[1] != 0);
}

static bool has_velocity(const void *message, size_t index)
{
    return get_standing_order(message, index) == GW_ORDER_STEER;
}

static bool is_blocked(const void *message, size_t index)
{
    return ((const Gridwalk__V1__Agents *)message)->states.data[index] == GW_ACTIVITY_BLOCKED;
}

static bool has_body(const void *message, size_t index)
{
    return ((const Gridwalk__V1__Agents *)message)->radii[index] > 0;
}

static bool is_watcher(const void *message, size_t index)
{
    return ((const Gridwalk__V1__Agents *)message)->views[index] > 0;
}

static const gw_column agent_columns[] = {
    {"id", "ids", .format = GW_COLUMN_INTEGER},
    {"x", "x", .format = GW_COLUMN_FLOAT},
    {"y", "y", .format = GW_COLUMN_FLOAT},
    {"heading", "headings", .format = GW_COLUMN_FLOAT},
    {"speed", "speeds", .format = GW_COLUMN_FLOAT},
    {"size", "sizes", .format = GW_COLUMN_INTEGER},
    {"flies", "flies", .format = GW_COLUMN_FLAG},
    {"diagonals", "diagonals", GW_COLUMN_LOWER_CASE_ENUM, ENUM(diagonals)},
    {"order", "orders", GW_COLUMN_LOWER_CASE_ENUM, ENUM(order_type)},
    {"state", "states", GW_COLUMN_LOWER_CASE_ENUM, ENUM(agent_state)},
    {"reason", "reasons", GW_COLUMN_ENUM, ENUM(status), .is_present = is_blocked},
    {"tag", "tags", GW_COLUMN_INTEGER, .is_present = has_order},
    {"goal", "goals", GW_COLUMN_POINT, .is_present = has_goal},
    {"target", "targets", GW_COLUMN_INTEGER, .is_present = has_target},
    {"offset", "goals", GW_COLUMN_POINT, .is_present = has_offset},
    {"velocity", "goals", GW_COLUMN_POINT, .is_present = has_velocity},
    {"groups", "groups", .format = GW_COLUMN_INTEGER},
    {"radius", "radii", .format = GW_COLUMN_FLOAT},
    {"mass", "masses", GW_COLUMN_FLOAT, .is_present = has_body},
    {"fixed", "fixed", GW_COLUMN_FLAG, .is_present = has_body},
    {"collides", "collides", GW_COLUMN_INTEGER, .is_present = has_body},
    {"view", "views", .format = GW_COLUMN_FLOAT},
    {"view_groups", "view_groups", GW_COLUMN_INTEGER, .is_present = is_watcher},
    {"view_sight", "view_sights", GW_COLUMN_FLAG, .is_present = is_watcher},
    {"route", "route_points", GW_COLUMN_POINT, .is_optional = true, .counts_field = "route_counts"},
    {},
};

json_t *gw_convert_agents_reply(const gw_command *, const void *body)
{
    const Gridwalk__V1__Agents *agents = ((const Gridwalk__V1__SceneContents *)body)->agents;
    if (!agents || agents->standing_orders.len != agents->n_ids ||
        !gw_columns_are_valid(agents, agent_columns, agents->n_ids))
        return gw_reply_create_malformed();
    json_t *list = gw_columns_to_json(agents, agent_columns, agents->n_ids);
    return gw_reply_create(GW_OK, json_pack("{so}", "agents", list));
}

// Obstacles, edits and links

static json_t *add_area(json_t *fields, const Gridwalk__V1__Area *area)
{
    if (!area)
        return fields;
    if (area->n_cells == 0)
        return gw_json_merge(fields, json_pack("{si si si si}", "x", area->x, "y", area->y, "width",
                                               area->width, "height", area->height));
    json_t *cells = json_array();
    for (size_t i = 0; i + 1 < area->n_cells; i += 2)
        cells = gw_json_append(cells, gw_json_from_cell(area->cells + i));
    return gw_json_set(fields, "cells", cells);
}

static json_t *convert_link(const Gridwalk__V1__Link *link)
{
    return json_pack("{sI so so so sb}", "id", (json_int_t)link->id, "from",
                     gw_json_from_point((float[]){link->from_x, link->from_y}), "to",
                     gw_json_from_point((float[]){link->to_x, link->to_y}), "cost",
                     gw_json_from_float(link->cost), "one_way", link->one_way);
}

json_t *gw_convert_obstacles_reply(const gw_command *, const void *body)
{
    const Gridwalk__V1__SceneContents *contents = body;
    json_t *obstacles = json_array();
    for (size_t i = 0; i < contents->n_obstacles; i++) {
        const Gridwalk__V1__Obstacle *obstacle = contents->obstacles[i];
        json_t *fields = json_pack("{sI ss}", "id", (json_int_t)obstacle->id, "cover",
                                   obstacle->cover ? "low" : "wall");
        obstacles = gw_json_append(obstacles, add_area(fields, obstacle->area));
    }
    json_t *edits = json_array();
    for (size_t i = 0; i < contents->n_edits; i++) {
        json_t *fields = json_pack("{sI}", "terrain", (json_int_t)contents->edits[i]->terrain);
        edits = gw_json_append(edits, add_area(fields, contents->edits[i]->area));
    }
    json_t *links = json_array();
    for (size_t i = 0; i < contents->n_links; i++)
        links = gw_json_append(links, convert_link(contents->links[i]));
    return gw_reply_create(
        GW_OK, json_pack("{so so so}", "obstacles", obstacles, "edits", edits, "links", links));
}
