/// Two-dimensional float vectors. Every operation rounds the same on any CPU.
#pragma once

#include "base/numbers.h"

typedef gw_point gw_vector;

static inline float gw_min_float(float a, float b)
{
    return a < b ? a : b;
}

static inline float gw_max_float(float a, float b)
{
    return a > b ? a : b;
}

static inline gw_vector gw_add(gw_vector a, gw_vector b)
{
    return (gw_vector){a.x + b.x, a.y + b.y};
}

static inline gw_vector gw_subtract(gw_vector a, gw_vector b)
{
    return (gw_vector){a.x - b.x, a.y - b.y};
}

static inline gw_vector gw_scale(gw_vector vector, float factor)
{
    return (gw_vector){vector.x * factor, vector.y * factor};
}

static inline gw_vector gw_add_scaled(gw_vector a, gw_vector b, float factor)
{
    return gw_add(a, gw_scale(b, factor));
}

static inline float gw_dot(gw_vector a, gw_vector b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float gw_cross(gw_vector a, gw_vector b)
{
    return a.x * b.y - a.y * b.x;
}

/// Turns `vector` a quarter turn, from the x axis toward the y axis.
static inline gw_vector gw_get_perpendicular(gw_vector vector)
{
    return (gw_vector){-vector.y, vector.x};
}

static inline float gw_get_norm(gw_vector vector)
{
    return sqrtf(gw_dot(vector, vector));
}

static inline bool gw_is_zero(gw_vector vector)
{
    return (vector.x == 0) & (vector.y == 0);
}

/// Returns a unit vector, or zero for zero.
static inline gw_vector gw_normalize(gw_vector vector)
{
    return gw_scale(vector, 1 / gw_max_float(gw_get_norm(vector), 0x1p-60F));
}

static inline gw_vector gw_limit_norm(gw_vector vector, float max_norm)
{
    float square = gw_dot(vector, vector);
    return square > max_norm * max_norm ? gw_scale(vector, max_norm / sqrtf(square)) : vector;
}

static inline bool gw_is_within(gw_point a, gw_point b, float distance)
{
    gw_vector offset = gw_subtract(a, b);
    return gw_dot(offset, offset) < distance * distance;
}
