/// A scene of bodies that checks, after every tick, what must hold for all of them.
#pragma once

#include "agents/tick_fixture.h"

enum { MAX_BODY_COUNT = 256, MAX_QUEUED_ORDERS = 2 * MAX_BODY_COUNT };

/// Zero is the default: a radius of 0.4, a speed of 4, a mass of 1, group 1, and all collisions.
typedef struct body_settings {
    float radius, speed, mass;
    bool fixed;
    uint32_t groups, collides;
    gw_mover mover;
} body_settings;

typedef struct tracked_body {
    body_settings settings;
    gw_point position;
    uint32_t arrival_count;
    bool is_present;
} tracked_body;

typedef struct crowd_fixture {
    gw_search *search;
    gw_scene *scene;
    test_rng rng;
    uint32_t tick_us; ///< 50 ms at first.
    double seconds;   ///< Since the start.
    double last_move_seconds;
    float max_speed;     ///< Of any body in any tick.
    uint64_t hash;       ///< Of all results.
    bool allows_overlap; ///< Set it while bodies that were placed on each other separate.
    uint32_t body_count, order_count;
    tracked_body bodies[MAX_BODY_COUNT]; ///< By id.
    gw_order orders[MAX_QUEUED_ORDERS];
    gw_path_options options[MAX_QUEUED_ORDERS];
} crowd_fixture;

/// Returns the one fixture, reset to an empty scene of `width` x `height` floor cells. It lasts
/// until the next call, or the end of a `crowd_test`.
crowd_fixture *create_crowd(int32_t width, int32_t height, uint64_t seed);

int destroy_crowd(void **state);

#define crowd_test(test) cmocka_unit_test_teardown(test, destroy_crowd)

void fill_wall(crowd_fixture *self, gw_rect rect);

/// Fills the columns of `passage` with wall, above and below it.
void build_passage(crowd_fixture *self, gw_rect passage);

float random_between(crowd_fixture *self, float min, float max);

/// These four queue an order for the next tick, in which it must succeed.
void queue_order(crowd_fixture *self, gw_order order);
uint32_t add_body(crowd_fixture *self, float x, float y, body_settings settings);
void order_move(crowd_fixture *self, uint32_t id, float x, float y);
void order_follow(crowd_fixture *self, uint32_t id, uint32_t target, float stop_range);

/// Runs ticks. Fails if two bodies overlap by a tenth of the smaller diameter, or a body that has
/// moved overlaps a wall by as much.
void run_seconds(crowd_fixture *self, double seconds);

/// Fails unless every body has reported ARRIVED within `max_seconds` of the start.
void run_until_all_arrive(crowd_fixture *self, double max_seconds);

float get_distance(const crowd_fixture *self, uint32_t id, gw_point point);

uint32_t count_in_state(const crowd_fixture *self, gw_activity state);
