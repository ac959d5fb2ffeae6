/// The resources that the machine or the container gives this process.
#pragma once

#include <stdint.h>

uint64_t host_get_cpu_count();

uint64_t host_get_memory_bytes();

/// Raises the soft limit on open descriptors to the hard limit, and returns the result.
uint64_t host_raise_descriptor_limit();

/// Opens /dev/null on each of descriptors 0 to 2 that is closed. Otherwise a socket would take the
/// number and receive the log, and libuv asserts that it closes none of them.
[[nodiscard]] bool host_open_standard_descriptors();

/// Names the calling thread, and sets its nice value `niceness` above the main thread's.
void host_configure_thread(const char *name, int niceness);
