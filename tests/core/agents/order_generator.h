/// Random ticks for a random world. They depend on its seed alone, never on the answers.
#pragma once

#include "support/world.h"

enum {
    GENERATED_AGENT_COUNT = 48,
    MAX_GENERATED_ORDERS = 2 * GENERATED_AGENT_COUNT,
    GENERATED_LIST_LENGTH = 4
};

typedef struct order_generator {
    test_world *world;
    bool edits; ///< Among the orders. The world's reference copy does not follow them.
    /// Also flee, steer, loops, leashes and watchers, and links if `edits` is set.
    bool all_orders;
    bool bodies;
    gw_tick tick;
    gw_order orders[MAX_GENERATED_ORDERS];
    struct order_storage {
        gw_path_options options;
        gw_area area;
        gw_cell cells[GENERATED_LIST_LENGTH];
        gw_point points[GENERATED_LIST_LENGTH];
    } storage[MAX_GENERATED_ORDERS];
} order_generator;

/// The next counted tick, valid until the one after. The first places every agent.
const gw_tick *generate_tick(order_generator *self);
