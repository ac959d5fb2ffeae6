/// A driver reads Request frames on standard input, and executes and times each. An empty frame
/// makes it write the Responses so far, each with its nanoseconds in place of its id.
///
/// A ReadScene with `rebuild` saves the scene, and the driver keeps the snapshot. A CreateScene
/// with no `map` restores that snapshot.
///
/// driver.c is the loop. Each program supplies the three functions below.
#pragma once

#include <gridwalk/frame.h>

/// `address` is the server's.
void driver_init(const char *address);

/// The response is valid until the next call. Only what is TIMED counts.
const Gridwalk__V1__Response *driver_execute(const Gridwalk__V1__Request *request);

void driver_destroy();

#define TIMED(statement) (stopwatch_start(), (statement), stopwatch_stop())

void stopwatch_start();
void stopwatch_stop();

[[noreturn]] void driver_fail(const char *cause);

/// Zeroed, and never null.
void *driver_allocate(size_t count, size_t item_bytes);
