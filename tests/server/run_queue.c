/// The order of turns on an event loop, in simulated time.
#include "net/run_queue.h"
#include "support/testing.h"

constexpr size_t HEAVY_COUNT = 64;
constexpr uint64_t LIGHT_NS = 5 * NS_PER_US;
constexpr uint64_t HEAVY_NS = NS_PER_MS;

typedef struct simulated_connection {
    run_queue_item item;
    uint64_t demand_ns;
    size_t turn_count;
} simulated_connection;

/// Runs one turn, in which a request that reaches its time limit leaves the loop.
static simulated_connection *run_turn(run_queue *queue, uint64_t *now_ns)
{
    run_queue_turn turn = run_queue_pop(queue);
    simulated_connection *connection = CONTAINER_OF(turn.item, simulated_connection, item);
    uint64_t elapsed_ns = MIN(connection->demand_ns, turn.time_limit_ns);
    run_queue_charge(turn, elapsed_ns, connection->demand_ns);
    *now_ns += elapsed_ns;
    connection->turn_count++;
    return connection;
}

static void queue_connections(run_queue *queue, simulated_connection *connections, size_t count,
                              uint64_t demand_ns)
{
    for (size_t i = 0; i < count; i++) {
        connections[i] = (simulated_connection){.demand_ns = demand_ns};
        run_queue_push(queue, &connections[i].item);
    }
}

/// Each connection is ready again after its turn.
static void run_saturated(run_queue *queue, size_t turn_count)
{
    for (uint64_t i = 0, now_ns = 0; i < turn_count; i++)
        run_queue_push(queue, &run_turn(queue, &now_ns)->item);
}

/// Returns how long `light` waits for its turn.
static uint64_t measure_wait_ns(run_queue *queue, simulated_connection *light)
{
    uint64_t now_ns = 0;
    run_queue_push(queue, &light->item);
    for (simulated_connection *served; (served = run_turn(queue, &now_ns)) != light;)
        run_queue_push(queue, &served->item);
    return now_ns - light->demand_ns;
}

static void a_light_connection_goes_before_all_heavy_ones(void **state)
{
    run_queue queue = {};
    simulated_connection heavy[HEAVY_COUNT], light = {.demand_ns = LIGHT_NS};
    queue_connections(&queue, heavy, HEAVY_COUNT, HEAVY_NS);
    run_saturated(&queue, 20 * HEAVY_COUNT);
    for (int i = 0; i < 200; i++) {
        assert_int_equal(measure_wait_ns(&queue, &light), 0);
        run_saturated(&queue, 1);
    }
    assert_true(run_queue_pop(&queue).time_limit_ns >= HEAVY_NS);
}

static void a_burst_of_new_heavy_connections_shares_one_time_limit(void **state)
{
    run_queue queue = {};
    simulated_connection heavy[HEAVY_COUNT], light = {.demand_ns = LIGHT_NS};
    queue_connections(&queue, heavy, HEAVY_COUNT, HEAVY_NS);
    assert_in_range(measure_wait_ns(&queue, &light), 1, HEAVY_NS);
}

static void light_connections_do_not_starve_a_heavy_one(void **state)
{
    run_queue queue = {};
    simulated_connection light[100], heavy;
    queue_connections(&queue, light, COUNT_OF(light), LIGHT_NS);
    queue_connections(&queue, &heavy, 1, HEAVY_NS);
    run_saturated(&queue, 100 * (HEAVY_NS / LIGHT_NS));
    assert_in_range(heavy.turn_count, 95, 115);
}

static void a_turn_with_no_other_waiting_has_no_time_limit(void **state)
{
    run_queue queue = {};
    run_queue_item item = {};
    run_queue_push(&queue, &item);
    assert_int_equal(run_queue_pop(&queue).time_limit_ns, UINT64_MAX);
}

static void one_preempted_turn_does_not_demote_a_light_connection(void **state)
{
    run_queue queue = {};
    run_queue_item item = {.average_turn_ns = LIGHT_NS};
    run_queue_push(&queue, &item);
    run_queue_charge(run_queue_pop(&queue), 50 * HEAVY_NS, 50 * HEAVY_NS);
    run_queue_push(&queue, &item);
    assert_ptr_equal(run_queue_pop(&queue).queue_class, &queue.classes[0]);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_light_connection_goes_before_all_heavy_ones),
        cmocka_unit_test(a_burst_of_new_heavy_connections_shares_one_time_limit),
        cmocka_unit_test(light_connections_do_not_starve_a_heavy_one),
        cmocka_unit_test(a_turn_with_no_other_waiting_has_no_time_limit),
        cmocka_unit_test(one_preempted_turn_does_not_demote_a_light_connection),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
