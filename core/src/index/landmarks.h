/// A differential heuristic: each cell's distances to a few landmarks.
///
/// By the triangle inequality, two cells are at least as far apart as their distances to any one
/// landmark differ. That is looser than an index's exact distance, but costs a few instructions.
/// It holds for any mover that cuts no corners and stands only where this grid is passable.
#pragma once

#include "grid/bitgrid.h"
#include "grid/cost.h"

constexpr int GW_LANDMARK_COUNT = 16;
constexpr int GW_LANDMARK_PAGE_BITS = 3;

/// In units of `gw_landmarks.unit`, rounded down. Zero where no landmark can be reached.
typedef struct gw_landmark_distances {
    int16_t units[GW_LANDMARK_COUNT];
} gw_landmark_distances;

typedef struct gw_landmarks {
    uint32_t unit; ///< A length.
    int32_t pages_x;
    /// By page of 8 x 8 cells: the index of its first cell. Pages without floor share one.
    uint32_t *first_cells;
    gw_landmark_distances cells[];
} gw_landmarks;

/// Spreads the landmarks over the region of `seed`, which must be passable. Returns null if
/// allocation fails. `gw_free` frees the result.
[[nodiscard]] gw_landmarks *gw_landmarks_build(const gw_allocator *allocator,
                                               const gw_bitgrid *grid, gw_cell seed);

static inline uint32_t gw_get_landmark_index(const gw_landmarks *landmarks, gw_cell cell)
{
    constexpr int BITS = GW_LANDMARK_PAGE_BITS;
    constexpr int MASK = (1 << BITS) - 1;
    return landmarks->first_cells[(cell.y >> BITS) * landmarks->pages_x + (cell.x >> BITS)] +
           (uint32_t)((cell.y & MASK) << BITS | (cell.x & MASK));
}

/// Returns a lower bound on the length of any path between two passable cells. The compiler
/// vectorizes the loop.
GW_INLINE uint32_t gw_get_landmark_bound(const gw_landmarks *landmarks,
                                         const gw_landmark_distances *a,
                                         const gw_landmark_distances *b)
{
    int16_t difference = 1;
    for (int i = 0; i < GW_LANDMARK_COUNT; i++)
        difference = gw_max_int16(difference, gw_max_int16((int16_t)(a->units[i] - b->units[i]),
                                                           (int16_t)(b->units[i] - a->units[i])));
    return (uint32_t)(difference - 1) * landmarks->unit; // Rounding can add a unit.
}
