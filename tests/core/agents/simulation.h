/// One long simulation, whose every byte is the same on any compiler, CPU and interface.
#pragma once

#include "order_generator.h"

/// A change to the path search that picks other routes of equal cost, or counts its work otherwise,
/// changes this too. Take the new value from the failure of agents_golden, and run `compilers`.
constexpr uint64_t GOLDEN_HASH = 0xB374DA4E3BD853D6;

/// Runs a tick on the scene of `random_world`, or on a copy of it that was made for tick 1.
typedef void tick_runner(void *context, const test_world *random_world, const gw_tick *tick,
                         gw_tick_result *result);

/// Fails the test unless the results hash to GOLDEN_HASH.
void assert_golden_simulation(tick_runner *run, void *context);
