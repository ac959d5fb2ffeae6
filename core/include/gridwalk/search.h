/// A search is one thread's scratch for queries and ticks, on any number of maps and scenes.
///
/// It grows to fit the work, and then allocates no more. Results that it holds are valid until its
/// next call.
#pragma once

#include <gridwalk/status.h>

/// The SIMD level. All levels give the same results, bit for bit.
typedef enum gw_vectors {
    GW_VECTORS_BEST,
    GW_VECTORS_PORTABLE,
    GW_VECTORS_AVX2,
    GW_VECTORS_AVX512,
} gw_vectors;

typedef struct gw_search_def {
    size_t max_points;  ///< In one result; more gives GW_TOO_MANY_POINTS. Default: no limit.
    gw_vectors vectors; ///< The highest level to use, if the CPU has it.
    gw_allocator allocator;
} gw_search_def;

/// Bounds the time that calls take, without a clock. A unit of work is roughly a nanosecond.
typedef struct gw_budget {
    int64_t work; ///< Shared by the calls that follow. Default: no limit.
    /// If set, is called each time that `work` runs out, and returns whether to grant as much
    /// again.
    bool (*renew)(void *context);
    void *context;
} gw_budget;

GW_API GW_NODISCARD gw_status gw_search_create(const gw_search_def *def, gw_search **search);

/// Accepts null.
GW_API void gw_search_destroy(gw_search *search);

/// A call that runs out returns GW_OVER_BUDGET. A repeated query then restarts, and so does the
/// step at which a tick paused: give them a larger budget. A budget never changes a result.
GW_API void gw_search_set_budget(gw_search *search, gw_budget budget);

/// Frees the scratch that earlier calls grew, and their results with it.
GW_API void gw_search_trim(gw_search *search);

/// The level in use; never GW_VECTORS_BEST.
GW_API gw_vectors gw_search_vectors(const gw_search *search);
