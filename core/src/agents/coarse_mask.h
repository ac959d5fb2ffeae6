/// A broad-phase bitmask of some cells: the map divided into 16 x 16 blocks, with a bit for each.
///
/// An edit can affect only the agents whose masks intersect its own.
#pragma once

#include "grid/geometry.h"

enum { GW_MASK_SIDE = 16, GW_MASK_ROWS_PER_WORD = 4 };

typedef struct gw_coarse_mask {
    uint64_t words[GW_MASK_SIDE / GW_MASK_ROWS_PER_WORD];
} gw_coarse_mask;

/// The block that holds `cell`, along an axis of `cells`.
static inline int32_t gw_coarse_mask_get_block(int32_t cell, int32_t cells)
{
    int32_t bits = 32 - __builtin_clz((uint32_t)(cells - 1) | (GW_MASK_SIDE - 1));
    return (gw_clamp(cell, 0, cells - 1) * GW_MASK_SIDE) >> bits;
}

static inline void gw_coarse_mask_add(gw_coarse_mask *mask, const gw_grid_transform *transform,
                                      gw_box box)
{
    uint64_t columns = (2U << gw_coarse_mask_get_block(box.high.x, transform->width)) -
                       (1U << gw_coarse_mask_get_block(box.low.x, transform->width));
    int32_t last = gw_coarse_mask_get_block(box.high.y, transform->height);
    for (int32_t row = gw_coarse_mask_get_block(box.low.y, transform->height); row <= last; row++)
        mask->words[row / GW_MASK_ROWS_PER_WORD] |= columns
                                                    << (row % GW_MASK_ROWS_PER_WORD * GW_MASK_SIDE);
}

static inline bool gw_coarse_masks_intersect(const gw_coarse_mask *a, const gw_coarse_mask *b)
{
    uint64_t shared = 0;
    for (size_t i = 0; i < sizeof a->words / sizeof *a->words; i++)
        shared |= a->words[i] & b->words[i];
    return shared;
}
