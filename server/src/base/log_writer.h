/// Writes log lines to standard error on its own thread, so that a full pipe blocks no other.
///
/// O_NONBLOCK would not do: the flag is shared with every process that has the pipe or terminal,
/// and has no effect on a file.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// Starts the thread. Until then lines are written synchronously.
[[nodiscard]] bool log_writer_start();

/// Queues a whole line, or drops and counts it if the buffer is full. Thread-safe.
void log_writer_append(const char *line, size_t size);

/// Returns the number of lines dropped so far.
uint64_t log_writer_get_dropped_count();

/// Waits up to `timeout_ms` for the queued lines to be written.
void log_writer_flush(unsigned timeout_ms);
