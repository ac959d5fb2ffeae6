#include "base/log_writer.h"

#include "base/clock.h"
#include "base/host.h"
#include "base/macros.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

constexpr size_t LOG_BUFFER_BYTES = 512 << 10;

/// A double buffer: lines are appended to one half while the thread writes the other.
static struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool is_started, is_writing;
    char *pending;
    size_t pending_size;
    _Atomic uint64_t dropped_count;
} writer = {.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static char buffers[2][LOG_BUFFER_BYTES];

/// Each write is whole lines within PIPE_BUF where possible, which a shared pipe keeps unmixed.
static void write_lines(const char *text, size_t size)
{
    while (size > 0) {
        const char *line_end = memrchr(text, '\n', MIN(size, PIPE_BUF));
        ssize_t written =
            write(STDERR_FILENO, text, line_end ? (size_t)(line_end - text) + 1 : size);
        if (written >= 0) {
            text += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

[[noreturn]] static void *run_writer(void *)
{
    host_configure_thread("log", 0);
    pthread_mutex_lock(&writer.mutex);
    for (;;) {
        while (writer.pending_size == 0)
            pthread_cond_wait(&writer.changed, &writer.mutex);
        const char *text = writer.pending;
        size_t size = writer.pending_size;
        writer.pending = buffers[text == buffers[0]];
        writer.pending_size = 0;
        writer.is_writing = true;
        pthread_mutex_unlock(&writer.mutex);
        write_lines(text, size);
        pthread_mutex_lock(&writer.mutex);
        writer.is_writing = false;
        pthread_cond_broadcast(&writer.changed);
    }
}

bool log_writer_start()
{
    pthread_t thread;
    writer.pending = buffers[0];
    writer.is_started =
        pthread_create(&thread, nullptr, run_writer, nullptr) == 0 && pthread_detach(thread) == 0;
    return writer.is_started;
}

void log_writer_append(const char *line, size_t size)
{
    if (!writer.is_started) {
        write_lines(line, size);
        return;
    }
    pthread_mutex_lock(&writer.mutex);
    if (size <= LOG_BUFFER_BYTES - writer.pending_size) {
        memcpy(writer.pending + writer.pending_size, line, size);
        writer.pending_size += size;
        pthread_cond_broadcast(&writer.changed);
    } else {
        writer.dropped_count++;
    }
    pthread_mutex_unlock(&writer.mutex);
}

uint64_t log_writer_get_dropped_count()
{
    return writer.dropped_count;
}

void log_writer_flush(unsigned timeout_ms)
{
    struct timespec deadline = clock_to_timespec(clock_now_ns() + (uint64_t)timeout_ms * NS_PER_MS);
    pthread_mutex_lock(&writer.mutex);
    while ((writer.pending_size > 0 || writer.is_writing) &&
           pthread_cond_clockwait(&writer.changed, &writer.mutex, CLOCK_MONOTONIC, &deadline) ==
               0) {
    }
    pthread_mutex_unlock(&writer.mutex);
}
