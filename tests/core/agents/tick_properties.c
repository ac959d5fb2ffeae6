/// Random worlds, movers, orders and edits, held to what ticks promise.
#include "tick_fixture.h"
#include "tick_invariants.h"

#include <math.h>
#include <string.h>

enum { TICKS = 60 };

typedef struct simulation {
    test_world *world;
    gw_search *search;
    order_generator generator;
    gw_tick_result result;
} simulation;

static simulation *create_simulation(uint64_t seed, bool edits, gw_vectors vectors)
{
    simulation *self = test_calloc(1, sizeof *self);
    self->world = world_create_varied(seed);
    self->generator = (order_generator){.world = self->world, .edits = edits};
    assert_status(gw_search_create(&(gw_search_def){.vectors = vectors}, &self->search), GW_OK);
    reference_clear_cache();
    return self;
}

static void destroy_simulation(simulation *self)
{
    gw_search_destroy(self->search);
    world_destroy(self->world);
    test_free(self);
}

static void run_tick(simulation *self, const gw_tick *tick)
{
    assert_status(gw_scene_tick(self->search, self->world->scene, tick, &self->result), GW_OK);
}

static void run_generated_ticks(simulation *self, int tick_count)
{
    while (tick_count--)
        run_tick(self, generate_tick(&self->generator));
}

/// A tick of no duration between two steps can change when a follower plans.
static void stop_followers(simulation *self)
{
    for (uint32_t i = 0; i < gw_scene_agent_count(self->world->scene); i++) {
        gw_agent agent;
        gw_scene_agent_at(self->world->scene, i, &agent);
        if (agent.order_count && agent.orders[0].type == GW_ORDER_FOLLOW)
            run_tick(self, &(gw_tick){.orders = &ORDER(STOP, .id = agent.id), .order_count = 1});
    }
}

/// A wall across the middle of the world, which comes and goes.
static void toggle_gate(test_world *random_world)
{
    gw_rect gate = {0, random_world->height / 2, random_world->width - random_world->width / 4, 1};
    uint8_t *cover = &random_world->covers[0][gate.y * random_world->width];
    bool closes = *cover == GW_FLOOR;
    memset(random_world->covers[0], GW_FLOOR, sizeof random_world->covers[0]);
    if (closes) {
        put_wall(random_world->scene, 0, gate);
        memset(cover, GW_WALL, (size_t)gate.width);
    } else {
        gw_scene_remove_obstacle(random_world->scene, 0);
    }
}

static void test_agents_stand_on_free_ground_and_routes_are_clear(void **state)
{
    size_t move_count = 0;
    for (uint64_t seed = 1; seed <= get_seed_count(120); seed++) {
        simulation *self = create_simulation(seed, false, GW_VECTORS_BEST);
        self->generator.all_orders = seed % 2;
        for (int tick = 0; tick < TICKS; tick++) {
            if (random_one_in(&self->world->rng, 4)) {
                if (seed % 3 == 0)
                    toggle_gate(self->world);
                else
                    assert_status(world_edit(self->world), GW_OK);
                reference_clear_cache();
            }
            run_generated_ticks(self, 1);
            assert_tick_invariants(self->world, &self->result);
            move_count += self->result.moved.count;
        }
        destroy_simulation(self);
    }
    assert_true(move_count > 30000);
}

/// Where lines pass exactly through corners between walls, any rounding at all would show.
static void test_agent_that_grazes_corners_is_never_in_a_wall_or_rerouted(void **state)
{
    for (int variant = 0; variant < 4; variant++) {
        gw_map_settings settings = {.cell_size = variant % 2 ? 0.1 : 1, .origin_x = -33.3};
        tick_fixture fixture = {.search = get_search(state)};
        fixture.scene = create_test_scene_with_settings(
            state, variant < 2 ? "##.\n#.#\n.##\n" : ".##\n#.#\n##.\n", settings);
        gw_mover mover = {.diagonals = GW_DIAGONALS_ALWAYS};
        float near = (float)(0.5 * settings.cell_size);
        float far = (float)(2.5 * settings.cell_size);
        gw_point from = {near - 33.3F, variant < 2 ? far : near};
        gw_point to = {far - 33.3F, variant < 2 ? near : far};
        give_order(&fixture,
                   ORDER(PLACE, .point = from, .options = OPTIONS(.mover = mover),
                         .has_speed = true, .speed = (float)(settings.cell_size * sqrt(2))));
        move_agent(&fixture, 0, to, nullptr);
        for (int tick = 1; tick < 2000; tick++) {
            put_wall(fixture.scene, 1, (gw_rect){1, 0, 1, 1});
            run_tick_ms(&fixture, 1);
            assert_events(&fixture, "");
            gw_point at = {fixture.result.moved.x[0], fixture.result.moved.y[0]};
            gw_verdict verdict;
            assert_status(gw_move_check(fixture.search, fixture.scene,
                                        &(gw_move){mover, &at, 1, 0, 0}, &verdict),
                          GW_OK);
        }
    }
}

static void test_one_long_tick_equals_twenty_short_ones_bit_for_bit(void **state)
{
    for (uint64_t seed = 1; seed <= get_seed_count(100); seed++) {
        simulation *simulations[2];
        for (int i = 0; i < 2; i++) {
            simulations[i] = create_simulation(seed, true, GW_VECTORS_BEST);
            run_generated_ticks(simulations[i], (int)(seed % 9) + 1);
            stop_followers(simulations[i]);
            run_tick(simulations[i],
                     &(gw_tick){.duration_us = 50000}); // For any that waited to plan.
        }
        run_tick(simulations[0], &(gw_tick){.duration_us = 1000000});
        size_t events = 0;
        for (int tick = 0; tick < 20; tick++) {
            run_tick(simulations[1], &(gw_tick){.duration_us = 50000});
            events += simulations[1]->result.events.count;
        }
        assert_int_equal(events, simulations[0]->result.events.count);
        for (uint32_t i = 0; i < gw_scene_agent_count(simulations[0]->world->scene); i++) {
            gw_agent unstepped;
            gw_scene_agent_at(simulations[0]->world->scene, i, &unstepped);
            gw_agent stepped = get_agent(simulations[1]->world->scene, unstepped.id);
            assert_memory_equal(&unstepped.position, &stepped.position, sizeof unstepped.position);
            assert_memory_equal(&unstepped.heading, &stepped.heading, sizeof unstepped.heading);
        }
        destroy_simulation(simulations[0]);
        destroy_simulation(simulations[1]);
    }
}

/// Resumes with the other search each time, and a budget that is random but grows.
static size_t run_with_pauses(simulation *self, gw_search *other_search, const gw_tick *tick,
                              test_rng *rng)
{
    for (size_t pause_count = 0;; pause_count++) {
        gw_search *search = pause_count % 2 ? other_search : self->search;
        gw_search_set_budget(
            search, (gw_budget){.work = INT64_C(1)
                                        << random_below(rng, 8 + (int32_t)pause_count / 8 % 30)});
        gw_status status = gw_scene_tick(search, self->world->scene, tick, &self->result);
        if (status != GW_OVER_BUDGET) {
            assert_status(status, GW_OK);
            return pause_count;
        }
    }
}

static void test_pauses_searches_and_simd_levels_never_change_a_result(void **state)
{
    size_t pause_count = 0;
    for (uint64_t seed = 1; seed <= get_seed_count(40); seed++) {
        simulation *unpaused = create_simulation(seed, true, GW_VECTORS_PORTABLE);
        simulation *paused = create_simulation(seed, true, GW_VECTORS_AVX2);
        unpaused->generator.all_orders = paused->generator.all_orders = seed % 2;
        unpaused->generator.bodies = paused->generator.bodies = seed % 4 == 1;
        test_rng rng = {seed};
        for (int i = 0; i < TICKS; i++) {
            run_generated_ticks(unpaused, 1);
            const gw_tick *tick = generate_tick(&paused->generator);
            pause_count += run_with_pauses(paused, get_search(state), tick, &rng);
            assert_int_equal(hash_result(0, tick, &paused->result),
                             hash_result(0, tick, &unpaused->result));
        }
        destroy_simulation(unpaused);
        destroy_simulation(paused);
    }
    assert_true(pause_count > 10000);
}

static void copy_agents(const gw_scene *scene, simulation *copy)
{
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < gw_scene_agent_count(scene); i++) {
            gw_agent agent;
            gw_scene_agent_at(scene, i, &agent);
            gw_order place_agent =
                ORDER(PLACE, .id = agent.id, .point = agent.position, .has_speed = true,
                      .speed = agent.speed, .options = OPTIONS(.mover = agent.mover));
            run_tick(copy, &(gw_tick){.orders = pass ? agent.orders : &place_agent,
                                      .order_count = pass ? agent.order_count : 1});
        }
    }
}

/// Whether where the order ends could depend on where it was planned from.
static bool has_start_dependent_end(const gw_order *order)
{
    const gw_path_options *options = order->options;
    return options && (options->partial || options->need_sight || options->stop_range > 0 ||
                       options->max_cost > 0 || options->max_points || options->avoid_count);
}

static void test_scene_rebuilt_from_its_agents_carries_on(void **state)
{
    size_t compared_count = 0;
    for (uint64_t seed = 1; seed <= get_seed_count(150); seed++) {
        simulation *source = create_simulation(seed, false, GW_VECTORS_BEST);
        simulation *copy = create_simulation(seed, false, GW_VECTORS_BEST);
        run_generated_ticks(source, (int)(seed % 20) + 1);
        run_tick(source, &(gw_tick){.duration_us = 50000});
        copy_agents(source->world->scene, copy);
        uint32_t count = gw_scene_agent_count(source->world->scene);
        assert_int_equal(gw_scene_agent_count(copy->world->scene), count);
        bool fixed_end[GENERATED_AGENT_COUNT] = {};
        for (uint32_t i = 0; i < count; i++) {
            gw_agent original;
            gw_scene_agent_at(source->world->scene, i, &original);
            gw_agent copied = get_agent(copy->world->scene, original.id);
            if (!original.order_count || original.orders[0].type == GW_ORDER_PUSH)
                continue;
            if (original.orders[0].type != GW_ORDER_FOLLOW &&
                has_start_dependent_end(&original.orders[0]))
                continue;
            if (!copied.order_count) // It was all but there.
                assert_int_equal(original.orders[0].type, GW_ORDER_MOVE);
            else
                assert_true(copied.orders[0].type == original.orders[0].type &&
                            copied.orders[0].tag == original.orders[0].tag);
            fixed_end[original.id] =
                original.orders[0].type != GW_ORDER_FOLLOW && original.speed > 0;
        }
        for (int minute = 0; minute < 60; minute++) {
            run_tick(source, &(gw_tick){.duration_us = GW_MAX_DURATION_US});
            run_tick(copy, &(gw_tick){.duration_us = GW_MAX_DURATION_US});
        }
        for (uint32_t id = 0; id < GENERATED_AGENT_COUNT; id++) {
            if (!fixed_end[id])
                continue;
            gw_agent original = get_agent(source->world->scene, id);
            gw_agent copied = get_agent(copy->world->scene, id);
            const reference *expected = reference_get_cached(source->world, original.mover);
            gw_cell cells[] = {reference_get_cell(expected, original.position),
                               reference_get_cell(expected, copied.position)};
            assert_memory_equal(&cells[0], &cells[1], sizeof *cells);
            compared_count++;
        }
        destroy_simulation(source);
        destroy_simulation(copy);
    }
    assert_true(compared_count > 300);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_agents_stand_on_free_ground_and_routes_are_clear),
        scene_test(test_agent_that_grazes_corners_is_never_in_a_wall_or_rerouted),
        scene_test(test_one_long_tick_equals_twenty_short_ones_bit_for_bit),
        scene_test(test_pauses_searches_and_simd_levels_never_change_a_result),
        scene_test(test_scene_rebuilt_from_its_agents_carries_on),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
