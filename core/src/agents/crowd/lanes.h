/// Arithmetic on four particles at once, in the vector instructions that every CPU has.
#pragma once

#include "base/memory.h"
#include "base/numbers.h"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

constexpr uint32_t GW_LANE_COUNT = 4;

typedef float gw_lanes [[gnu::vector_size(16)]];
/// The result of a comparison: all ones in the lanes where it holds.
typedef int32_t gw_lane_mask [[gnu::vector_size(16)]];

typedef struct gw_vector_lanes {
    gw_lanes x, y;
} gw_vector_lanes;

/// Four consecutive floats of each of four structs, by member.
typedef union gw_quad {
    gw_lanes scalars[4];
    gw_vector_lanes vectors[2];
} gw_quad;

GW_INLINE gw_quad gw_transpose_quad(gw_quad quad)
{
    const gw_lanes *rows = quad.scalars;
    gw_lanes low_01 = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
    gw_lanes low_23 = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
    gw_lanes high_01 = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
    gw_lanes high_23 = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
    return (gw_quad){{__builtin_shufflevector(low_01, low_23, 0, 1, 4, 5),
                      __builtin_shufflevector(low_01, low_23, 2, 3, 6, 7),
                      __builtin_shufflevector(high_01, high_23, 0, 1, 4, 5),
                      __builtin_shufflevector(high_01, high_23, 2, 3, 6, 7)}};
}

/// Reads the quad at `offset` in each of four structs that are `stride` bytes apart.
GW_INLINE gw_quad gw_load_quad(const void *structs, size_t stride, size_t offset)
{
    gw_quad quad;
#pragma GCC unroll 4
    for (size_t i = 0; i < GW_LANE_COUNT; i++)
        memcpy(&quad.scalars[i], (const char *)structs + i * stride + offset, sizeof(gw_lanes));
    return gw_transpose_quad(quad);
}

GW_INLINE void gw_store_quad(void *structs, size_t stride, size_t offset, gw_quad quad)
{
    quad = gw_transpose_quad(quad);
#pragma GCC unroll 4
    for (size_t i = 0; i < GW_LANE_COUNT; i++)
        memcpy((char *)structs + i * stride + offset, &quad.scalars[i], sizeof(gw_lanes));
}

/// `member` is the first of four consecutive floats in each of four consecutive `structs`.
#define GW_LOAD_QUAD(structs, member)                                                              \
    gw_load_quad(structs, sizeof *(structs), offsetof(typeof(*(structs)), member))
#define GW_STORE_QUAD(structs, member, ...)                                                        \
    gw_store_quad(structs, sizeof *(structs), offsetof(typeof(*(structs)), member),                \
                  (gw_quad){__VA_ARGS__})

GW_INLINE gw_lanes gw_load_lanes(const float *column)
{
    gw_lanes lanes;
    memcpy(&lanes, column, sizeof lanes);
    return lanes;
}

GW_INLINE void gw_store_lanes(float *column, gw_lanes lanes)
{
    memcpy(column, &lanes, sizeof lanes);
}

GW_INLINE gw_lanes gw_broadcast(float value)
{
    return (gw_lanes){value, value, value, value};
}

GW_INLINE gw_lanes gw_blend(gw_lane_mask mask, gw_lanes if_true, gw_lanes if_false)
{
    return (gw_lanes)((mask & (gw_lane_mask)if_true) | (~mask & (gw_lane_mask)if_false));
}

GW_INLINE gw_lanes gw_min_lanes(gw_lanes a, gw_lanes b)
{
#ifdef __SSE__
    return _mm_min_ps(a, b);
#else
    return gw_blend(a < b, a, b);
#endif
}

GW_INLINE gw_lanes gw_max_lanes(gw_lanes a, gw_lanes b)
{
#ifdef __SSE__
    return _mm_max_ps(a, b);
#else
    return gw_blend(a > b, a, b);
#endif
}

GW_INLINE gw_lanes gw_abs_lanes(gw_lanes lanes)
{
    return (gw_lanes)((gw_lane_mask)lanes & INT32_MAX);
}

GW_INLINE gw_lanes gw_sqrt_lanes(gw_lanes lanes)
{
#ifdef __SSE__
    return _mm_sqrt_ps(lanes);
#else
    return (gw_lanes){sqrtf(lanes[0]), sqrtf(lanes[1]), sqrtf(lanes[2]), sqrtf(lanes[3])};
#endif
}

GW_INLINE gw_vector_lanes gw_scale_lanes(gw_vector_lanes vector, gw_lanes factor)
{
    return (gw_vector_lanes){vector.x * factor, vector.y * factor};
}

GW_INLINE gw_vector_lanes gw_add_scaled_lanes(gw_vector_lanes a, gw_vector_lanes b, gw_lanes factor)
{
    return (gw_vector_lanes){a.x + b.x * factor, a.y + b.y * factor};
}

/// Returns the vector at `fraction` of the way from `a` to `b`.
GW_INLINE gw_vector_lanes gw_interpolate_lanes(gw_vector_lanes a, gw_vector_lanes b,
                                               gw_lanes fraction)
{
    return gw_add_scaled_lanes(a, (gw_vector_lanes){b.x - a.x, b.y - a.y}, fraction);
}

GW_INLINE gw_lanes gw_dot_lanes(gw_vector_lanes a, gw_vector_lanes b)
{
    return a.x * b.x + a.y * b.y;
}

GW_INLINE gw_vector_lanes gw_limit_norm_lanes(gw_vector_lanes vector, gw_lanes max_norm)
{
    gw_lanes norm = gw_sqrt_lanes(gw_dot_lanes(vector, vector));
    return gw_scale_lanes(vector, gw_blend(norm > max_norm, max_norm / norm, gw_broadcast(1)));
}

/// `atan2(y, x)` to within 1e-6, by formula 4.4.49 of Abramowitz and Stegun. Zero for zero.
GW_INLINE gw_lanes gw_get_angle_lanes(gw_vector_lanes vector)
{
    constexpr float QUARTER_TURN = 1.57079633F;
    gw_lanes across = gw_abs_lanes(vector.x);
    gw_lanes down = gw_abs_lanes(vector.y);
    gw_lanes ratio = gw_min_lanes(across, down) / (gw_max_lanes(across, down) + FLT_MIN);
    gw_lanes square = ratio * ratio;
    gw_lanes fourth = square * square;
    gw_lanes plus =
        1 + fourth * (0.1999355085F +
                      fourth * (0.1065626393F + fourth * (0.0429096138F + fourth * 0.0028662257F)));
    gw_lanes minus = 0.3333314528F +
                     fourth * (0.1420889944F + fourth * (0.0752896400F + fourth * 0.0161657367F));
    gw_lanes angle = ratio * (plus - square * minus);
    angle = gw_blend(down > across, QUARTER_TURN - angle, angle);
    angle = gw_blend(vector.x < 0, 2 * QUARTER_TURN - angle, angle);
    return gw_blend(vector.y < 0, -angle, angle);
}
