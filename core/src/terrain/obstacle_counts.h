/// The number of obstacles on each cell of a tile, as bit-sliced counters: one bit grid for each
/// binary digit. So adding or removing an obstacle takes a few passes however many others overlap
/// it.
#pragma once

#include "base/memory.h"
#include "grid/bitgrid.h"

/// The cells of a tile where each kind of mover is stopped.
typedef struct gw_blocked_masks {
    uint32_t walkers[GW_TILE], flyers[GW_TILE];
} gw_blocked_masks;

typedef struct gw_obstacle_counts {
    gw_blocked_masks any;     ///< Where the count is above zero.
    gw_blocked_masks *digits; ///< From the lowest.
    uint32_t digit_count, obstacle_count;
} gw_obstacle_counts;

/// Reserves capacity for one more obstacle. Returns false if allocation fails.
[[nodiscard]] bool gw_obstacle_counts_reserve(gw_obstacle_counts *counts,
                                              const gw_allocator *allocator);

/// Adds an obstacle for a `delta` of 1, or for -1 removes one that was added.
void gw_obstacle_counts_add(gw_obstacle_counts *counts, const uint32_t rows[GW_TILE],
                            bool blocks_flyers, int delta);
