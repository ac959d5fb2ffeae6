#include "simulation.h"

#include "tick_fixture.h"

#include <inttypes.h>

enum { WORLDS = 12, TICKS = 500 };

void assert_golden_simulation(tick_runner *run, void *context)
{
    static order_generator generator;
    uint64_t hash = 0;
    size_t move_count = 0;
    unsigned event_types = 0;
    for (uint64_t seed = 1; seed <= WORLDS; seed++) {
        test_world *random_world =
            world_create(seed, (world_def){.costs = seed % 3 == 0, .scaled = seed % 2});
        generator = (order_generator){.world = random_world, .edits = true};
        for (int i = 0; i < TICKS; i++) {
            const gw_tick *tick = generate_tick(&generator);
            gw_tick_result result;
            run(context, random_world, tick, &result);
            hash = hash_result(hash, tick, &result);
            move_count += result.moved.count;
            for (size_t k = 0; k < result.events.count; k++)
                event_types |= 1U << (result.events.types[k] - 1);
        }
        world_destroy(random_world);
    }
    assert_true(move_count > 20000);
    assert_int_equal(event_types, (1U << GW_EVENT_TARGET_GONE) - 1);
    if (hash != GOLDEN_HASH)
        fail_msg("the hash is 0x%016" PRIX64 ", not GOLDEN_HASH of simulation.h", hash);
}
