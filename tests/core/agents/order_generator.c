#include "order_generator.h"

// Each random draw is a statement of its own: compilers differ in the order that they evaluate
// operands.

static float generate_distance(test_world *random_world, int32_t max_cells)
{
    return (float)(random_below(&random_world->rng, max_cells * 4) *
                   random_world->settings.cell_size / 4);
}

static gw_point generate_vector(test_world *random_world, int32_t max_cells)
{
    float half = (float)(max_cells * random_world->settings.cell_size);
    float x = generate_distance(random_world, 2 * max_cells) - half;
    return (gw_point){x, generate_distance(random_world, 2 * max_cells) - half};
}

static void generate_cells(test_world *random_world, gw_cell *cells)
{
    for (int i = 0; i < GENERATED_LIST_LENGTH; i++) {
        cells[i].x = random_below(&random_world->rng, random_world->width);
        cells[i].y = random_below(&random_world->rng, random_world->height);
    }
}

static const gw_path_options *generate_options(test_world *random_world,
                                               struct order_storage *storage)
{
    test_rng *rng = &random_world->rng;
    gw_path_options *options = &storage->options;
    *options = (gw_path_options){.shape = (gw_shape)random_below(rng, 4)};
    options->partial = random_one_in(rng, 3);
    options->need_sight = random_one_in(rng, 6);
    options->stop_range = random_one_in(rng, 3) ? generate_distance(random_world, 8) : 0;
    options->snap = random_one_in(rng, 3) ? generate_distance(random_world, 8) : 0;
    options->max_cost = random_one_in(rng, 8) ? generate_distance(random_world, 90) : 0;
    options->max_points = random_one_in(rng, 10) ? (uint32_t)random_below(rng, 6) : 0;
    options->avoid = storage->cells;
    options->avoid_count = random_one_in(rng, 8) ? GENERATED_LIST_LENGTH : 0;
    return options;
}

static void generate_edit(test_world *random_world, gw_order *order, struct order_storage *storage)
{
    test_rng *rng = &random_world->rng;
    order->id %= WORLD_OBSTACLES;
    order->terrain = random_one_in(rng, 4) ? GW_LOW : GW_WALL;
    if (order->type == GW_ORDER_SET_CELLS && !random_one_in(rng, 4))
        order->terrain = GW_FLOOR;
    storage->area = (gw_area){{storage->cells[0].x, storage->cells[0].y, 0, 0}, storage->cells, 0};
    storage->area.rect.width = 1 + random_below(rng, 9);
    storage->area.rect.height = 1 + random_below(rng, 9);
    storage->area.cell_count = random_one_in(rng, 3) ? GENERATED_LIST_LENGTH : 0;
    order->area = &storage->area;
}

static void generate_fields(test_world *random_world, gw_order *order,
                            struct order_storage *storage)
{
    test_rng *rng = &random_world->rng;
    order->tag = (uint32_t)random_below(rng, 1000);
    order->point = world_choose_point(random_world);
    order->speed = random_one_in(rng, 20) ? 0 : generate_distance(random_world, 30);
    generate_cells(random_world, storage->cells);
    switch (order->type) {
    case GW_ORDER_PLACE:
        order->has_speed = !random_one_in(rng, 8);
        storage->options = (gw_path_options){.mover = world_choose_mover(random_world)};
        order->options = random_one_in(rng, 3) ? nullptr : &storage->options;
        break;
    case GW_ORDER_FOLLOW:
        order->target = (uint32_t)random_below(rng, 6);
        order->point = random_one_in(rng, 3) ? generate_vector(random_world, 3) : (gw_point){};
        // fall through
    case GW_ORDER_MOVE:
        order->options = random_one_in(rng, 3) ? nullptr : generate_options(random_world, storage);
        break;
    case GW_ORDER_WALK:
        order->points = storage->points;
        order->point_count = (uint32_t)random_below(rng, GENERATED_LIST_LENGTH);
        for (uint32_t i = 0; i < order->point_count; i++)
            storage->points[i] = world_choose_point(random_world);
        break;
    case GW_ORDER_PUSH:
        order->point = generate_vector(random_world, 12);
        order->duration_us = (uint32_t)random_below(rng, 8) * 100000;
        break;
    case GW_ORDER_PUT_OBSTACLE:
    case GW_ORDER_REMOVE_OBSTACLE:
    case GW_ORDER_SET_CELLS:
        generate_edit(random_world, order, storage);
        break;
    default:
        break;
    }
}

static void generate_settings(order_generator *self, gw_order *order)
{
    test_rng *rng = &self->world->rng;
    order->has_view = order->has_view_sight = random_one_in(rng, 6);
    order->view = generate_distance(self->world, 12);
    order->view_sight = random_one_in(rng, 2);
    order->has_groups = true;
    order->groups = (uint32_t)random_below(rng, 4);
    order->has_radius = order->has_fixed = self->bodies;
    order->radius = generate_distance(self->world, 1) * 0.6F;
    order->fixed = random_one_in(rng, 8);
}

/// Sets the fields of `all_orders`, and turns some orders into its types.
static void extend_order(order_generator *self, gw_order *order)
{
    test_world *random_world = self->world;
    test_rng *rng = &random_world->rng;
    generate_settings(self, order);
    order->loop = random_one_in(rng, 2);
    order->through_walls = random_one_in(rng, 4);
    order->min_range = random_one_in(rng, 4) ? generate_distance(random_world, 4) : 0;
    order->leash = random_one_in(rng, 5) ? generate_distance(random_world, 30) : 0;
    order->distance = generate_distance(random_world, 20);
    order->cost = generate_distance(random_world, 4);
    order->exit = world_choose_point(random_world);
    order->one_way = random_one_in(rng, 3);
    if (!random_one_in(rng, 3))
        return;
    if (order->type == GW_ORDER_FOLLOW)
        order->type = GW_ORDER_FLEE;
    else if (order->type == GW_ORDER_PUSH)
        order->type = GW_ORDER_STEER;
    else if (order->type == GW_ORDER_PUT_OBSTACLE)
        order->type = GW_ORDER_PUT_LINK;
    else if (order->type == GW_ORDER_REMOVE_OBSTACLE)
        order->type = GW_ORDER_REMOVE_LINK;
}

static gw_order_type generate_type(order_generator *self)
{
    enum { EDITS = 4 };
    static const gw_order_type types[] = {
        GW_ORDER_PLACE,     GW_ORDER_PLACE,        GW_ORDER_MOVE,         GW_ORDER_MOVE,
        GW_ORDER_MOVE,      GW_ORDER_MOVE,         GW_ORDER_FOLLOW,       GW_ORDER_FOLLOW,
        GW_ORDER_WALK,      GW_ORDER_WALK,         GW_ORDER_WALK,         GW_ORDER_PUSH,
        GW_ORDER_PUSH,      GW_ORDER_PUSH,         GW_ORDER_SPEED,        GW_ORDER_STOP,
        GW_ORDER_REMOVE,    GW_ORDER_PUT_OBSTACLE, GW_ORDER_PUT_OBSTACLE, GW_ORDER_REMOVE_OBSTACLE,
        GW_ORDER_SET_CELLS,
    };
    int32_t count = (int32_t)(sizeof types / sizeof *types);
    return types[random_below(&self->world->rng, self->edits ? count : count - EDITS)];
}

const gw_tick *generate_tick(order_generator *self)
{
    test_rng *rng = &self->world->rng;
    gw_tick *tick = &self->tick;
    bool first = !tick->number++;
    tick->duration_us = random_one_in(rng, 8) ? 0 : 1 + (uint32_t)random_below(rng, 200000);
    tick->routes = !self->edits || !random_one_in(rng, 4);
    tick->orders = self->orders;
    tick->order_count = first ? MAX_GENERATED_ORDERS : (size_t)random_below(rng, 12);
    for (uint32_t i = 0; i < tick->order_count; i++) {
        gw_order *order = &self->orders[i];
        *order = (gw_order){.type = GW_ORDER_PLACE, .id = i};
        if (!first || i >= GENERATED_AGENT_COUNT) {
            order->type = generate_type(self);
            order->id = (uint32_t)random_below(rng, GENERATED_AGENT_COUNT);
        }
        generate_fields(self->world, order, &self->storage[i]);
        if (self->all_orders)
            extend_order(self, order);
    }
    return tick;
}
