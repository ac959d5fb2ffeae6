/// The jobs of server_stress.
#pragma once

#include <stddef.h>

extern size_t stress_argument; ///< The number of connections or seconds.

// Each of these measures a light client on the same event loop as a load.

/// The load is the largest legal requests, and loads of 4,096 x 4,096 maps.
void measure_flood(void **state);

/// The load is 64 connections, each with one batch of 8 to 134 maze paths always in flight.
void measure_heavy(void **state);

/// The load is 64 new connections that each send one such request just before the light one.
void measure_burst(void **state);
