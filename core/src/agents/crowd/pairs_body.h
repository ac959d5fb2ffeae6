/// The body of the pair kernels. The file that includes it defines, for its own instructions:
///
/// - KERNEL, the attributes of a function that may use them;
/// - `subject load_subject(broad_phase, particle)`, and that type;
/// - `gw_pair_counts test_group(broad_phase, &subject, run, batch, counts)`, which appends the
/// pairs
///   of the subject with the first GW_PAIR_GROUP_SIZE particles of `run`, and returns the new
///   counts.
#pragma once

#include "agents/crowd/lanes.h"

/// Bounds the work for a pile of bodies that do not collide with each other.
constexpr uint32_t MAX_RUN_LENGTH = 1024;

/// The search windows of GW_LANE_COUNT particles.
typedef struct window_lanes {
    gw_lane_mask first_bins; ///< In the first row.
    gw_lane_mask widths, row_counts;
    gw_lane_mask is_large;
} window_lanes;

/// As `gw_spatial_get_bin`.
KERNEL GW_INLINE gw_lane_mask get_bins(gw_lanes offset, float bins_per_unit, int32_t bin_count)
{
    gw_lanes bins = gw_min_lanes(gw_max_lanes(offset * bins_per_unit, gw_broadcast(0)),
                                 gw_broadcast((float)(bin_count - 1)));
    return __builtin_convertvector(bins, gw_lane_mask);
}

KERNEL GW_INLINE window_lanes get_windows(const gw_broad_phase *broad_phase, uint32_t first)
{
    const gw_spatial_grid *grid = &broad_phase->grid;
    gw_lanes x = gw_load_lanes(broad_phase->x + first);
    gw_lanes y = gw_load_lanes(broad_phase->y + first);
    gw_lanes reach = gw_load_lanes(broad_phase->reaches + first);
    gw_lane_mask is_large = reach > broad_phase->base_reach;
    gw_lanes range = reach + gw_max_lanes(reach, gw_broadcast(broad_phase->base_reach));
    gw_lane_mask left =
        get_bins(x - range - grid->min.x, grid->columns_per_unit, grid->column_count);
    gw_lane_mask right =
        get_bins(x + range - grid->min.x, grid->columns_per_unit, grid->column_count);
    gw_lane_mask top = get_bins(gw_blend(is_large, y - range, y) - grid->min.y, grid->rows_per_unit,
                                grid->row_count);
    gw_lane_mask bottom = get_bins(y + range - grid->min.y, grid->rows_per_unit, grid->row_count);
    return (window_lanes){top * grid->column_count + left, right - left + 1, bottom - top + 1,
                          is_large};
}

/// Returns true if the lists of the batch may grow by the pairs of `particle`. Contacts also have a
/// limit for the step, of which what earlier particles left carries over.
GW_INLINE bool has_capacity(const gw_pair_batch *batch, gw_pair_counts counts, uint32_t particle)
{
    return (counts.contacts | counts.threats) < GW_MAX_BATCH_LENGTH &&
           (uint64_t)batch->total_contact_count + counts.contacts <
               (uint64_t)particle * GW_CONTACTS_PER_PARTICLE + GW_SPARE_CONTACTS;
}

/// Tests the first group of `run` even if that is empty, which costs less than a mispredicted
/// branch.
KERNEL GW_INLINE gw_pair_counts test_run(const gw_broad_phase *broad_phase,
                                         const subject *constants, uint32_t particle,
                                         gw_spatial_run run, gw_pair_batch *batch,
                                         gw_pair_counts counts)
{
    for (uint32_t length = GW_PAIR_GROUP_SIZE;; length += GW_PAIR_GROUP_SIZE) {
        counts = test_group(broad_phase, constants, run, batch, counts);
        run.first += GW_PAIR_GROUP_SIZE;
        if (run.first >= run.end || length >= MAX_RUN_LENGTH ||
            !has_capacity(batch, counts, particle))
            return counts;
        batch->group_count++;
    }
}

KERNEL GW_INLINE gw_pair_counts find_particle_pairs(const gw_broad_phase *broad_phase,
                                                    uint32_t particle, const window_lanes *windows,
                                                    gw_pair_batch *batch, gw_pair_counts counts)
{
    uint32_t lane = particle % GW_LANE_COUNT;
    const subject constants = load_subject(broad_phase, particle);
    const uint32_t *starts = broad_phase->grid.bin_starts + windows->first_bins[lane];
    int32_t width = windows->widths[lane];
    // Unless it is large, its window starts in its own row, where it lists only its successors.
    gw_spatial_run run = {!broad_phase->is_uniform && windows->is_large[lane] ? starts[0]
                                                                              : particle + 1,
                          starts[width]};
    for (int32_t rows_left = windows->row_counts[lane]; has_capacity(batch, counts, particle);) {
        counts = test_run(broad_phase, &constants, particle, run, batch, counts);
        if (!--rows_left)
            break;
        starts += broad_phase->grid.column_count;
        run = (gw_spatial_run){starts[0], starts[width]};
    }
    return counts;
}

KERNEL GW_INLINE void fill_batch(const gw_broad_phase *broad_phase, gw_pair_batch *batch,
                                 bool finds_threats, bool is_uniform)
{
    gw_broad_phase copy = *broad_phase; // The stores to `batch` cannot alias a copy.
    copy.finds_threats = finds_threats;
    copy.is_uniform = is_uniform;
    gw_pair_counts counts = {};
    uint32_t particle = batch->next_particle;
    batch->total_contact_count += batch->contacts.count;
    while (particle < copy.grid.count && (counts.contacts | counts.threats) < GW_MIN_BATCH_LENGTH) {
        window_lanes windows = get_windows(&copy, particle);
        uint32_t end =
            copy.grid.count - particle > GW_LANE_COUNT ? particle + GW_LANE_COUNT : copy.grid.count;
        for (; particle < end; particle++)
            counts = find_particle_pairs(&copy, particle, &windows, batch, counts);
    }
    batch->next_particle = particle;
    batch->contacts.count = counts.contacts;
    batch->threats.count = counts.threats;
}

/// Each branch is compiled for its constants.
KERNEL GW_INLINE void find_pairs(const gw_broad_phase *broad_phase, gw_pair_batch *batch)
{
    if (broad_phase->finds_threats && broad_phase->is_uniform)
        fill_batch(broad_phase, batch, true, true);
    else if (broad_phase->finds_threats)
        fill_batch(broad_phase, batch, true, false);
    else if (broad_phase->is_uniform)
        fill_batch(broad_phase, batch, false, true);
    else
        fill_batch(broad_phase, batch, false, false);
}
