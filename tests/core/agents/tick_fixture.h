/// Gives orders and runs ticks on a scene that a test draws.
#pragma once

#include "support/scene_fixture.h"

typedef struct tick_fixture {
    gw_search *search;
    gw_scene *scene;
    gw_tick_result result; ///< Of the last tick, which always asks for routes.
} tick_fixture;

tick_fixture create_tick_fixture(void **state, const char *picture);

/// Gives one order in a tick of no duration, and returns its status.
gw_status give_order(tick_fixture *self, gw_order order);

#define ORDER(kind, ...) ((gw_order){.type = GW_ORDER_##kind, __VA_ARGS__})

/// These three must succeed.
void place_agent(tick_fixture *self, uint32_t id, gw_point point, float speed);
void move_agent(tick_fixture *self, uint32_t id, gw_point point, const gw_path_options *options);
void follow_agent(tick_fixture *self, uint32_t id, uint32_t target, const gw_path_options *options);

void run_tick_ms(tick_fixture *self, uint32_t milliseconds);

/// Fails the test if the scene has no such agent.
gw_agent get_agent(const gw_scene *scene, uint32_t id);

/// Folds every byte of a result into `hash`.
uint64_t hash_result(uint64_t hash, const gw_tick *tick, const gw_tick_result *result);

/// Returns the last tick's events as "1 ARRIVED, 2 BLOCKED", or with reasons as "1 ARRIVED FOUND".
/// Valid until the next call.
const char *format_events(const tick_fixture *self, bool with_reasons);

#define assert_events(self, expected) assert_string_equal(format_events(self, false), expected)
#define assert_reasons(self, expected) assert_string_equal(format_events(self, true), expected)

#define assert_at(self, id, x, y) assert_near(get_agent((self)->scene, id).position, x, y)
