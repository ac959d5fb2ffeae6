#include "population.h"

gw_tick_result run_tick(gw_search *search, gw_scene *scene, uint32_t duration_ms,
                        const gw_order *orders, size_t order_count)
{
    gw_tick tick = {
        .duration_us = duration_ms * 1000, .orders = orders, .order_count = order_count};
    gw_tick_result result;
    assert_status(gw_scene_tick(search, scene, &tick, &result), GW_OK);
    return result;
}

static gw_order create_random_order(test_world *world, gw_point origin, bool with_views)
{
    static const gw_order_type types[] = {GW_ORDER_PLACE, GW_ORDER_PLACE, GW_ORDER_PLACE,
                                          GW_ORDER_MOVE,  GW_ORDER_MOVE,  GW_ORDER_FOLLOW,
                                          GW_ORDER_PUSH,  GW_ORDER_REMOVE};
    static const gw_path_options options = {.partial = true, .snap = 3};
    float cell_size = (float)world->settings.cell_size;
    gw_order order = {.type = types[random_below(&world->rng, 8)], .options = &options};
    order.id = (uint32_t)random_below(&world->rng, MAX_POPULATION);
    order.target = (uint32_t)random_below(&world->rng, MAX_POPULATION);
    order.point = get_random_point_near(world, origin, 12);
    if (order.type == GW_ORDER_PUSH || order.type == GW_ORDER_FOLLOW)
        order.point = (gw_point){cell_size, -cell_size};
    order.duration_us = random_one_in(&world->rng, 2) ? 0 : 200000;
    order.speed = 6 * cell_size;
    order.has_speed = order.has_radius = order.has_groups = order.has_view_groups = true;
    order.radius =
        random_one_in(&world->rng, 2) ? 0 : (float)random_below(&world->rng, 12) / 8 * cell_size;
    order.groups = (uint32_t)random_below(&world->rng, 8);
    order.has_view = order.has_view_sight = with_views;
    order.view =
        random_one_in(&world->rng, 2) ? 0 : (float)random_below(&world->rng, 24) / 2 * cell_size;
    order.view_groups = (uint32_t)random_below(&world->rng, 8);
    order.view_sight = random_one_in(&world->rng, 2);
    return order;
}

size_t create_random_orders(test_world *world, gw_point origin, bool with_views,
                            gw_order orders[MAX_RANDOM_ORDERS])
{
    size_t count =
        random_one_in(&world->rng, 3) ? 0 : (size_t)random_below(&world->rng, MAX_RANDOM_ORDERS);
    for (size_t i = 0; i < count; i++)
        orders[i] = create_random_order(world, origin, with_views);
    return count;
}

void run_random_tick(test_world *world, gw_search *search, gw_point origin, uint32_t duration_ms)
{
    gw_order orders[MAX_RANDOM_ORDERS];
    size_t count = create_random_orders(world, origin, false, orders);
    run_tick(search, world->scene, duration_ms, orders, count);
}

uint32_t read_agents(const gw_scene *scene, gw_agent agents[MAX_POPULATION])
{
    uint32_t count = gw_scene_agent_count(scene);
    for (uint32_t i = 0; i < count; i++)
        gw_scene_agent_at(scene, i, &agents[i]);
    return count;
}
