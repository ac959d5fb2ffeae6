/// Small arithmetic that the whole core shares.
#pragma once

#include <float.h>
#include <gridwalk/status.h>
#include <math.h>
#include <string.h>

static inline int32_t gw_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t gw_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int16_t gw_max_int16(int16_t a, int16_t b)
{
    return (int16_t)(a > b ? a : b);
}

static inline int32_t gw_clamp(int32_t value, int32_t low, int32_t high)
{
    return gw_min(gw_max(value, low), high);
}

/// As `?:`, where a branch would be mispredicted or would keep a loop from being vectorised.
static inline int32_t gw_select(bool condition, int32_t if_true, int32_t if_false)
{
    return if_false ^ ((if_true ^ if_false) & -(int32_t)condition);
}

static inline double gw_clamp_double(double value, double low, double high)
{
    double at_least_low = value > low ? value : low; // A NaN becomes `low`.
    return at_least_low < high ? at_least_low : high;
}

static inline int32_t gw_sign(int32_t value)
{
    return (value > 0) - (value < 0);
}

/// The lowest `count` bits, for a count from 1 to 64.
static inline uint64_t gw_low_bits(int32_t count)
{
    return UINT64_MAX >> (64 - count);
}

/// Unlike `hypot`, this rounds the same in every C library.
static inline double gw_length(double dx, double dy)
{
    return sqrt(dx * dx + dy * dy);
}

static inline double gw_distance(gw_point a, gw_point b)
{
    return gw_length((double)b.x - a.x, (double)b.y - a.y);
}

static inline bool gw_points_equal(gw_point a, gw_point b)
{
    return a.x == b.x && a.y == b.y;
}

static inline bool gw_point_is_finite(gw_point point)
{
    return (fabsf(point.x) <= FLT_MAX) & (fabsf(point.y) <= FLT_MAX);
}

/// Checks a range, distance, cost or speed.
[[nodiscard]] static inline gw_status gw_check_non_negative(float value)
{
    if (value >= 0 && value <= FLT_MAX)
        return GW_OK;
    return isfinite(value) ? GW_NEGATIVE : GW_NOT_FINITE;
}

/// Folds `value` into `hash`. On a counter, it also serves as a random generator.
static inline uint64_t gw_hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U + 1;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
    return hash ^ hash >> 32;
}

static inline uint64_t gw_double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
