/// The core's golden simulation, through a socket.
#include "agents/simulation.h"
#include "support/fixture.h"

#include <gridwalk/order_schema.h>
#include <gridwalk/wire_settings.h>

/// An order as a group of one, with all that the group points to.
typedef struct wire_order {
    Gridwalk__V1__OrderGroup group;
    Gridwalk__V1__PathOptions options;
    Gridwalk__V1__Mover mover;
    Gridwalk__V1__Area area, *areas;
    gw_order order;
} wire_order;

static void write_options(wire_order *wire, gw_path_options options)
{
    gridwalk__v1__mover__init(&wire->mover);
    wire->mover.size = options.mover.size;
    wire->mover.flies = options.mover.flies;
    wire->mover.diagonals = (Gridwalk__V1__Diagonals)options.mover.diagonals;
    Gridwalk__V1__PathOptions *message = wire->group.options = &wire->options;
    gridwalk__v1__path_options__init(message);
    message->mover = wire->order.type == GW_ORDER_PLACE ? &wire->mover : nullptr;
    message->shape = (Gridwalk__V1__Shape)options.shape;
    message->partial = options.partial;
    message->need_sight = options.need_sight;
    message->stop_range = options.stop_range;
    message->snap = options.snap;
    message->max_cost = options.max_cost;
    message->max_points = options.max_points;
    message->avoid = (int32_t *)options.avoid;
    message->n_avoid = 2 * options.avoid_count;
}

static void write_area(wire_order *wire, gw_area area)
{
    Gridwalk__V1__Area *message = wire->areas = &wire->area;
    gridwalk__v1__area__init(message);
    if (area.cell_count) {
        message->cells = (int32_t *)area.cells;
        message->n_cells = 2 * area.cell_count;
    } else {
        message->x = area.rect.x;
        message->y = area.rect.y;
        message->width = area.rect.width;
        message->height = area.rect.height;
    }
    wire->group.areas = &wire->areas;
    wire->group.n_areas = 1;
    wire->group.terrain = wire->order.terrain;
}

/// Returns true if the group of `order` has a column for the field at `index`.
static bool has_field(const gw_order *order, size_t index)
{
    const gw_order_schema *schema = gw_get_order_schema(order->type);
    size_t presence_offset = gw_get_order_field(index)->presence_offset;
    return schema->required_fields >> index & 1 ||
           (schema->optional_fields >> index & 1 &&
            (!presence_offset || ((const bool *)order)[presence_offset]));
}

constexpr size_t NUMBER_BYTES = 4;

#define SET_NUMBERS(member, column)                                                                \
    group->column = (void *)&order->member,                                                        \
    group->n_##column = (size_t){sizeof order->member} / NUMBER_BYTES
#define SET_INTEGER SET_NUMBERS
#define SET_NUMBER SET_NUMBERS
#define SET_AMOUNT SET_NUMBERS
#define SET_DURATION SET_NUMBERS
#define SET_POINT SET_NUMBERS
#define SET_FLAG(member, column)                                                                   \
    group->column = (ProtobufCBinaryData)                                                          \
    {                                                                                              \
        1, (uint8_t *)&order->member                                                               \
    }
#define SET_FIELD(NAME, member, column, kind, presence)                                            \
    if (has_field(order, GW_FIELD_INDEX_##NAME))                                                   \
        SET_##kind(member, column);

static Gridwalk__V1__OrderGroup *write_order(wire_order *wire, const gw_order *source)
{
    gw_order *order = &wire->order;
    *order = *source;
    Gridwalk__V1__OrderGroup *group = &wire->group;
    gridwalk__v1__order_group__init(group);
    group->type = (Gridwalk__V1__OrderType)order->type;
    SET_NUMBERS(id, ids);
    SET_NUMBERS(tag, tags);
    GW_ORDER_FIELDS(SET_FIELD)
    uint32_t required_fields = gw_get_order_schema(order->type)->required_fields;
    if (required_fields & GW_FIELD_POINTS) {
        SET_NUMBERS(point_count, counts);
        group->points = (float *)order->points;
        group->n_points = 2 * order->point_count;
    }
    if (required_fields & GW_FIELD_AREA)
        write_area(wire, *order->area);
    if (order->options)
        write_options(wire, *order->options);
    return group;
}

/// Replaces the scene "game" with a new one of the map of `source`.
static void send_world(test_client *client, const test_world *source)
{
    gw_wire_settings wire_settings;
    Gridwalk__V1__Grid grid = GRIDWALK__V1__GRID__INIT;
    grid.width = source->width;
    grid.height = source->height;
    grid.cells =
        (ProtobufCBinaryData){(size_t)grid.width * (size_t)grid.height, (uint8_t *)source->terrain};
    grid.settings = gw_settings_to_wire(&source->settings, &wire_settings);
    Gridwalk__V1__LoadMap load = GRIDWALK__V1__LOAD_MAP__INIT;
    load.source_case = GRIDWALK__V1__LOAD_MAP__SOURCE_GRID;
    load.grid = &grid;
    client_call(client, REQUEST("world", LOAD_MAP, load_map, &load));
    assert_command(client, "OK", "drop game");
    assert_command(client, "OK", "scene game world");
}

static void run_over_socket(void *client, const test_world *source, const gw_tick *tick,
                            gw_tick_result *result)
{
    static wire_order orders[MAX_GENERATED_ORDERS];
    static Gridwalk__V1__OrderGroup *groups[MAX_GENERATED_ORDERS];
    if (tick->number == 1)
        send_world(client, source);
    for (size_t i = 0; i < tick->order_count; i++)
        groups[i] = write_order(&orders[i], &tick->orders[i]);
    Gridwalk__V1__Tick message = GRIDWALK__V1__TICK__INIT;
    message.number = tick->number;
    message.duration_us = tick->duration_us;
    message.routes = tick->routes;
    message.orders = groups;
    message.n_orders = tick->order_count;

    const response *reply = client_call(client, REQUEST("game", TICK, tick, &message));
    assert_int_equal(reply->body_case, GRIDWALK__V1__RESPONSE__BODY_TICK);
    const Gridwalk__V1__TickResult *received = reply->tick;
    assert_int_equal(received->statuses.len, tick->order_count);
    *result = (gw_tick_result){
        .statuses = received->statuses.data,
        .moved = {received->n_ids, received->ids, received->x, received->y, received->headings},
        .events = {received->n_event_ids, received->event_ids, received->event_tags,
                   received->event_types.data, received->event_reasons.data,
                   received->event_others},
        .routes = {received->n_route_ids, received->route_ids, received->route_counts,
                   (const gw_point *)received->route_points, received->n_route_points / 2},
    };
}

static void test_socket_reproduces_golden_hash(void **state)
{
    assert_golden_simulation(run_over_socket, &start_server(state, "")->client);
}

static void test_paused_ticks_reproduce_golden_hash(void **state)
{
    test_client *client = &start_server(state, "--loop-work-us 10")->client;
    assert_golden_simulation(run_over_socket, client);
    assert_true(get_counter(client, "lane_requests.short") > 100);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(test_socket_reproduces_golden_hash),
        SERVER_TEST(test_paused_ticks_reproduce_golden_hash),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
