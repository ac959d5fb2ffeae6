/// What a game can rely on after any orders and edits: nobody is stuck, and events tell the truth.
#include "order_generator.h"
#include "tick_fixture.h"

enum { BUSY_TICK_COUNT = 40, QUIET_TICK_COUNT = 12 };

/// What a game would know of an agent, from its own orders and from the results.
typedef struct model_state {
    gw_order order; ///< The last that was accepted, until it ends. What it points to is stale.
    bool exact;     ///< It is a move that can only end at its goal.
    bool in_range;  ///< Of its target.
} model_state;

typedef struct simulation {
    tick_fixture fixture;
    model_state models[GENERATED_AGENT_COUNT];
    size_t check_count;
} simulation;

static bool replaces_order(const gw_order *order, gw_status status)
{
    if (order->type == GW_ORDER_PUSH || order->type == GW_ORDER_SPEED ||
        order->type >= GW_ORDER_PUT_OBSTACLE)
        return false;
    return status == GW_OK || status == GW_FOUND || status == GW_PARTIAL ||
           (order->type == GW_ORDER_PLACE && status == GW_START_BLOCKED);
}

static void apply_event(simulation *self, uint32_t id, uint32_t tag, gw_event_type type)
{
    model_state *model = &self->models[id];
    bool follows = model->order.type == GW_ORDER_FOLLOW;
    assert_int_equal(tag, model->order.tag);
    if (type == GW_EVENT_ARRIVED || type == GW_EVENT_LEFT_RANGE) {
        assert_true(model->order.type && model->in_range == (type == GW_EVENT_LEFT_RANGE));
        model->in_range = follows && !model->in_range;
    }
    if (type == GW_EVENT_ARRIVED && model->exact) {
        gw_agent agent = get_agent(self->fixture.scene, id);
        if (agent.mover.diagonals != GW_DIAGONALS_NONE) // Those end at a cell's centre.
            assert_memory_equal(&agent.position, &model->order.point, sizeof agent.position);
        self->check_count++;
    }
    if (type == GW_EVENT_TARGET_GONE || (!follows && type != GW_EVENT_REROUTED))
        model->order.type = 0;
}

static void run_tick(simulation *self, const gw_tick *tick)
{
    gw_tick_result *result = &self->fixture.result;
    assert_status(gw_scene_tick(self->fixture.search, self->fixture.scene, tick, result), GW_OK);
    for (size_t i = 0; i < tick->order_count; i++) {
        const gw_order *order = &tick->orders[i];
        if (replaces_order(order, result->statuses[i]))
            self->models[order->id] =
                (model_state){*order, .exact = order->type == GW_ORDER_MOVE && !order->options};
    }
    for (size_t i = 0; i < result->events.count; i++)
        apply_event(self, result->events.ids[i], result->events.tags[i], result->events.types[i]);
}

static bool is_moving(const tick_fixture *fixture, uint32_t id)
{
    for (size_t i = 0; i < fixture->result.moved.count; i++)
        if (fixture->result.moved.ids[i] == id)
            return true;
    return false;
}

/// A follower at rest, of a target at rest, is in range or has no way to get there.
static void check_follower(simulation *self, const gw_agent *agent)
{
    const gw_order *order = &agent->orders[0];
    if (is_moving(&self->fixture, order->target) || order->point.x != 0 || order->point.y != 0)
        return;
    gw_segment ends = {agent->position, get_agent(self->fixture.scene, order->target).position};
    gw_path_options options = *order->options;
    options.need_sight |= options.stop_range > 0;
    gw_path path;
    gw_status status =
        gw_path_find(self->fixture.search, self->fixture.scene, ends, &options, &path);
    assert_true(status != GW_FOUND || self->models[agent->id].in_range);
    assert_true(agent->state == GW_ACTIVITY_IN_RANGE || agent->state == GW_ACTIVITY_BLOCKED);
    self->check_count++;
}

static void check_at_rest(simulation *self)
{
    for (uint32_t i = 0; i < gw_scene_agent_count(self->fixture.scene); i++) {
        gw_agent agent;
        gw_scene_agent_at(self->fixture.scene, i, &agent);
        gw_order_type expected_type = self->models[agent.id].order.type;
        if (agent.speed == 0 || is_moving(&self->fixture, agent.id))
            continue;
        assert_true(expected_type != GW_ORDER_MOVE && expected_type != GW_ORDER_WALK);
        assert_int_equal(agent.order_count, expected_type == GW_ORDER_FOLLOW);
        if (agent.order_count)
            check_follower(self, &agent);
    }
}

static void test_every_order_ends_in_an_event_that_is_true(void **state)
{
    size_t check_count = 0;
    for (uint64_t seed = 1; seed <= get_seed_count(60); seed++) {
        test_world *random_world = world_create_varied(seed);
        order_generator *generator = test_calloc(1, sizeof *generator);
        *generator = (order_generator){.world = random_world, .edits = true};
        simulation self = {.fixture = {.search = get_search(state), .scene = random_world->scene}};
        for (int i = 0; i < BUSY_TICK_COUNT; i++) {
            gw_tick tick = *generate_tick(generator);
            tick.duration_us++; // Events that wait could be those of an earlier order.
            run_tick(&self, &tick);
        }
        for (int i = 0; i < QUIET_TICK_COUNT; i++)
            run_tick(&self, &(gw_tick){.duration_us = GW_MAX_DURATION_US});
        check_at_rest(&self);
        check_count += self.check_count;
        test_free(generator);
        world_destroy(random_world);
    }
    assert_true(check_count > 200);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_every_order_ends_in_an_event_that_is_true),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
