/// The broad phase: lists the pairs of particles that may touch, and those on a collision course.
#pragma once

#include "agents/spatial/grid.h"

#include <gridwalk/search.h>

/// Kernels test this many neighbors at a time, and check their limits only between such groups.
constexpr uint32_t GW_PAIR_GROUP_SIZE = 8;
/// The contacts of a step are limited to this many for each particle, and GW_SPARE_CONTACTS.
/// Tightly packed bodies have about 8.
constexpr uint32_t GW_CONTACTS_PER_PARTICLE = 12;
constexpr uint32_t GW_SPARE_CONTACTS = 2048;
/// A batch ends once either list has this length. Pairs that would take it past the maximum are
/// dropped, which only a body with hundreds of neighbors can cause. Both are powers of two.
constexpr uint32_t GW_MIN_BATCH_LENGTH = 256;
constexpr uint32_t GW_MAX_BATCH_LENGTH = 1024;
constexpr uint32_t GW_PAIR_LIST_CAPACITY = GW_MAX_BATCH_LENGTH + 2 * GW_PAIR_GROUP_SIZE;

/// A pair is a threat if it would pass within this many times the sum of its radii...
constexpr float GW_PASSING_DISTANCE_RATIO = 1.15F;
/// ...and would be closest within this many seconds.
constexpr float GW_THREAT_HORIZON = 1.0F;

/// Bodies whose directions have a cosine above this travel together, if their speeds are equal...
constexpr float GW_CONVOY_COSINE = 0.5F;
/// ...which means that their squares are within this fraction. They are no threat to each other.
constexpr float GW_CONVOY_SPEED_TOLERANCE = 0.2F;

typedef struct gw_pair_list {
    uint32_t count;
    uint32_t firsts[GW_PAIR_LIST_CAPACITY], seconds[GW_PAIR_LIST_CAPACITY];
} gw_pair_list;

/// The columns are in the order of `grid`, and padded by GW_SPATIAL_PADDING.
typedef struct gw_broad_phase {
    gw_spatial_grid grid;
    /// Half the height of a row. A particle with a longer reach lists all its smaller neighbors;
    /// the others list only their successors, which halves the search.
    float base_reach;
    /// No reach is above `base_reach` and all particles collide; `groups` and `collides` are unset.
    bool is_uniform;
    /// Otherwise only contacts are listed, a reach is an extent, and the velocities, `radii` and
    /// `extents` are unset.
    bool finds_threats;
    float *x, *y, *velocity_x, *velocity_y;
    float *radii, *extents, *reaches;
    uint32_t *groups, *collides;
} gw_broad_phase;

typedef struct gw_pair_batch {
    uint32_t next_particle;       ///< Where the next batch starts.
    uint32_t total_contact_count; ///< Of the earlier batches.

    int64_t group_count; ///< Tested so far, beyond the first of each run.
    gw_pair_list contacts, threats;
} gw_pair_batch;

/// The lengths of the lists of a batch, while a kernel holds them in registers.
typedef struct gw_pair_counts {
    uint32_t contacts, threats;
} gw_pair_counts;

/// Replaces the lists of `batch` with those of the next particles. Every kernel lists the same.
typedef void gw_pair_kernel(const gw_broad_phase *broad_phase, gw_pair_batch *batch);

gw_pair_kernel gw_find_pairs_portable, gw_find_pairs_avx2;

gw_pair_kernel *gw_get_pair_kernel(gw_vectors vectors);
