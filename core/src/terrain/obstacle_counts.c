#include "terrain/obstacle_counts.h"

#include "base/assert.h"

bool gw_obstacle_counts_reserve(gw_obstacle_counts *counts, const gw_allocator *allocator)
{
    if ((uint64_t)counts->obstacle_count + 1 < UINT64_C(1) << counts->digit_count)
        return true;
    gw_blocked_masks *digits = allocator->resize(allocator->context, counts->digits,
                                                 (counts->digit_count + 1) * sizeof *digits);
    if (!digits)
        return false;
    digits[counts->digit_count++] = (gw_blocked_masks){};
    counts->digits = digits;
    return true;
}

static uint32_t *get_rows(gw_blocked_masks *masks, bool flies)
{
    return flies ? masks->flyers : masks->walkers;
}

void gw_obstacle_counts_add(gw_obstacle_counts *counts, const uint32_t rows[GW_TILE],
                            bool blocks_flyers, int delta)
{
    GW_ASSERT(delta == 1 || (delta == -1 && counts->obstacle_count));
    uint32_t borrows = delta < 0 ? UINT32_MAX : 0; // Then a zero passes it on, and not a one.
    for (int flies = 0; flies <= blocks_flyers; flies++) {
        uint32_t carry[GW_TILE], any[GW_TILE] = {};
        memcpy(carry, rows, sizeof carry);
        for (uint32_t digit = 0; digit < counts->digit_count; digit++) {
            uint32_t *bits = get_rows(&counts->digits[digit], flies);
            for (int y = 0; y < GW_TILE; y++) {
                uint32_t before = bits[y];
                bits[y] = before ^ carry[y];
                carry[y] &= before ^ borrows;
                any[y] |= bits[y];
            }
        }
        memcpy(get_rows(&counts->any, flies), any, sizeof any);
    }
    counts->obstacle_count += (uint32_t)delta;
}
