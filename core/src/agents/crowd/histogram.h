/// A polar histogram of the directions that obstacles block, as in the vector field histogram
/// method.
///
/// Angles are diamond angles, which need no trigonometry: a quarter turn is 16 sectors.
#pragma once

#include "agents/crowd/walls.h"

/// A bit for each of 64 sectors, set if it is blocked. Bit GW_SECTOR_AHEAD is the `direction` that
/// all the calls for one histogram are given, a unit vector.
typedef uint64_t gw_histogram;

constexpr int32_t GW_SECTOR_AHEAD = 32;
/// Obstacles shrink by this factor, so that a gap of exactly a body's width counts as free.
constexpr float GW_OBSTACLE_SCALE = 0.97F;

/// Returns the sectors in which a step of `lookahead` would enter the disc at `offset`.
gw_histogram gw_get_disc_sectors(gw_vector direction, gw_vector offset, float radius,
                                 float lookahead);

/// Returns the sectors in which a step of `lookahead` would come too close to a wall.
gw_histogram gw_get_wall_sectors(gw_vector direction, const gw_walls *walls, float lookahead);

/// Returns `direction` turned by `sectors`, from -32 to 32.
gw_vector gw_turn_by_sectors(gw_vector direction, int32_t sectors);

/// Returns the sectors from straight ahead to the first free one on `side`, which is 1 or -1.
static inline int32_t gw_count_blocked_sectors(gw_histogram histogram, int32_t side)
{
    return side > 0 ? __builtin_ctzll(~(histogram >> GW_SECTOR_AHEAD))
                    : __builtin_clzll(~(histogram << (63 - GW_SECTOR_AHEAD)));
}
