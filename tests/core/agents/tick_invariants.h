/// Holds the results of ticks against the plain reference.
#pragma once

#include "order_generator.h"
#include "support/reference.h"

/// Fails unless each agent that moved can stand where it is, is where the scene lists it, and has
/// only clear legs in any new route.
void assert_tick_invariants(const test_world *random_world, const gw_tick_result *result);
