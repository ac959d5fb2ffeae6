#pragma once

#include <stdint.h>
#include <time.h>

constexpr int NS_PER_US = 1000;
constexpr int NS_PER_MS = 1000 * 1000;
constexpr int NS_PER_SECOND = 1000 * 1000 * 1000;

static inline uint64_t clock_read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/// Reads the monotonic clock.
static inline uint64_t clock_now_ns()
{
    return clock_read_ns(CLOCK_MONOTONIC);
}

static inline struct timespec clock_to_timespec(uint64_t time_ns)
{
    return (struct timespec){(time_t)(time_ns / NS_PER_SECOND), (long)(time_ns % NS_PER_SECOND)};
}
