/// Places agents in test scenes, and reads them back for brute-force references.
#pragma once

#include "trials.h"

enum { MAX_POPULATION = 96, MAX_RANDOM_ORDERS = 24 };

#define PLACE(agent_id, x, y, ...)                                                                 \
    ((gw_order){.type = GW_ORDER_PLACE, .id = (agent_id), .point = {(x), (y)}, __VA_ARGS__})
#define BODY(body_radius) .radius = (body_radius), .has_radius = true
#define GROUPS(mask) .groups = (mask), .has_groups = true
#define VIEW(distance) .view = (distance), .has_view = true

/// Runs an unnumbered tick of `duration_ms` with the listed orders.
#define RUN_ORDERS(state, scene, duration_ms, ...)                                                 \
    run_tick(get_search(state), scene, duration_ms, (gw_order[]){__VA_ARGS__},                     \
             sizeof((gw_order[]){__VA_ARGS__}) / sizeof(gw_order))

gw_tick_result run_tick(gw_search *search, gw_scene *scene, uint32_t duration_ms,
                        const gw_order *orders, size_t order_count);

/// Writes orders that place, move, push and remove agents near `origin`, with ids under
/// MAX_POPULATION. Returns their count.
size_t create_random_orders(test_world *world, gw_point origin, bool with_views,
                            gw_order orders[MAX_RANDOM_ORDERS]);

/// Runs a tick of such orders, without views.
void run_random_tick(test_world *world, gw_search *search, gw_point origin, uint32_t duration_ms);

/// Copies the scene's agents to `agents`, and returns their count.
uint32_t read_agents(const gw_scene *scene, gw_agent agents[MAX_POPULATION]);
