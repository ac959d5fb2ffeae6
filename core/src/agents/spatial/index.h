/// A set of discs, keyed by slot, that can be searched by position.
///
/// It has two layers, each a grid with columns. Entries that keep changing are in the small, recent
/// layer, and the rest are in the stable one. So an update takes time for the entries that changed,
/// and amortized constant time for the others.
///
/// The layer and the position of an entry depend on the history of updates. A result must not.
#pragma once

#include "agents/spatial/grid.h"

typedef struct gw_spatial_entry {
    gw_point position;
    float radius;
    uint32_t groups, id;
} gw_spatial_entry;

/// The columns are in grid order, and padded by GW_SPATIAL_PADDING. An entry that has left the
/// layer stays in it with `x` infinite and `groups` zero, so it fails any test of distance.
typedef struct gw_spatial_layer {
    gw_spatial_grid grid;
    float max_radius; ///< Widen a window by this to find the discs that touch it.
    float *x, *y, *radii;
    uint32_t *groups, *ids, *slots;
} gw_spatial_layer;

enum { GW_SPATIAL_STABLE, GW_SPATIAL_RECENT, GW_SPATIAL_LAYER_COUNT };

typedef enum gw_spatial_state : uint8_t {
    GW_SPATIAL_ABSENT,
    GW_SPATIAL_IN_STABLE,
    GW_SPATIAL_IN_RECENT,
    GW_SPATIAL_MODIFIED, ///< In the recent list, and written since the last update.
} gw_spatial_state;

/// All zeros is an empty index with no capacity.
typedef struct gw_spatial_index {
    gw_spatial_layer layers[GW_SPATIAL_LAYER_COUNT];
    void *block;
    uint32_t capacity;
    gw_spatial_entry *entries; ///< By slot.
    gw_spatial_state *states;  ///< By slot.
    uint32_t *offsets;         ///< By slot: in the stable layer, or in `recent_slots`.
    uint32_t *recent_slots;
    uint32_t recent_count;
    uint32_t *scratch_slots;
    gw_point *scratch_points;
    uint64_t wasted_work; ///< Unmodified entries that updates have sorted since the last merge.
    bool is_stale;        ///< An entry has changed since the last update.
} gw_spatial_index;

/// Makes the slots below `capacity` usable. No other function allocates. Returns false, with
/// `index` unchanged, if there is no memory.
[[nodiscard]] bool gw_spatial_index_reserve(gw_spatial_index *index, const gw_allocator *allocator,
                                            uint32_t capacity);

/// Leaves `index` empty, with no capacity.
void gw_spatial_index_free(gw_spatial_index *index, const gw_allocator *allocator);

/// Adds or replaces the entry of `slot`. Its position must be finite.
void gw_spatial_index_put(gw_spatial_index *index, uint32_t slot, gw_spatial_entry entry);

/// Accepts an absent `slot`.
void gw_spatial_index_remove(gw_spatial_index *index, uint32_t slot);

/// Changes the position of `slot`, which must be present.
static inline void gw_spatial_index_move(gw_spatial_index *index, uint32_t slot, gw_point position)
{
    index->entries[slot].position = position;
    if (index->states[slot] == GW_SPATIAL_IN_STABLE)
        gw_spatial_index_put(index, slot, index->entries[slot]);
    index->states[slot] = GW_SPATIAL_MODIFIED;
    index->is_stale = true;
}

/// Brings the layers up to date; call it before reading them. `row_height` affects only speed: a
/// good value is between half of the usual search radius and all of it.
void gw_spatial_index_update(gw_spatial_index *index, float row_height);
