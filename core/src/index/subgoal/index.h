/// The subgoal graph with hub labels: a path index for uniform cost and one diagonal rule.
///
/// A shortest path can be pulled taut, so that it turns only at subgoals: the cells at the corners
/// of walls. Each cell lists the subgoals that such a path can reach first. Each subgoal has a
/// label, its distances to a few hub subgoals, chosen so that any two labels share a hub on a
/// shortest path between them. A query joins the labels of its two ends, with no search.
#pragma once

#include "base/search.h"
#include "grid/cell_path.h"
#include "grid/line_kernels.h"

/// One subgoal on the path to a hub.
typedef struct gw_next_hop {
    gw_packed_cell cell;
    uint32_t next; ///< The next hop toward the hub. At the hub: GW_HOP_END plus its number.
} gw_next_hop;

constexpr uint32_t GW_HOP_END = 0x80000000;

/// Longer than any path through the index.
constexpr uint32_t GW_NO_DISTANCE = 0x80000000;

enum { GW_HOP_BITS = 24, GW_BLOCK_ENTRIES = 8 };

/// Labels are padded to whole blocks, so that reading one takes no branch. A padding entry has half
/// of GW_NO_DISTANCE and a dummy hub of its own, so that the stores do not depend on each other.
typedef struct gw_label_block {
    uint64_t entries[GW_BLOCK_ENTRIES]; ///< The distance to a hub, above the first hop toward it.
    uint16_t hubs[GW_BLOCK_ENTRIES];
} gw_label_block;

/// A subgoal as reached from one of its two sides, numbered `2 * subgoal + side`. It has only the
/// part of the label that continues around the corner.
typedef struct gw_directed_subgoal {
    gw_packed_cell cell;
    uint32_t first_block; ///< Its blocks end at the next one's `first_block`.
} gw_directed_subgoal;

typedef struct gw_subgoal_index {
    const gw_bitgrid *grid;
    gw_diagonals diagonals;
    uint32_t subgoal_count;
    uint32_t max_list_length; ///< Of any cell.
    uint32_t max_block_count; ///< Of any directed subgoal.
    gw_directed_subgoal *directed_subgoals;
    /// By tile: for each cell, the offset of its list in pairs of words; and then the lists, each
    /// preceded by its length. Equal lists in a tile, and runs of equal tiles, are stored once.
    uint16_t **lists;
    gw_label_block *blocks;
    gw_next_hop *next_hops;
} gw_subgoal_index;

/// Builds the index of `grid`, which must outlive it. Returns GW_OK and a null `index` if it would
/// exceed the limits in `index/subgoal/build.h`.
gw_status gw_subgoal_index_build(const gw_allocator *allocator, const gw_bitgrid *grid,
                                 gw_diagonals diagonals, gw_subgoal_index **index);

/// Accepts null.
void gw_subgoal_index_destroy(gw_subgoal_index *index, const gw_allocator *allocator);

/// Returns the list of a passable cell: its length, then directed subgoals in ascending order.
static inline const uint16_t *gw_get_subgoal_list(const gw_subgoal_index *index, gw_cell cell)
{
    const uint16_t *tile = index->lists[gw_get_tile_index(cell, index->grid->tiles_x)];
    return tile + (size_t)tile[gw_get_offset_in_tile(cell)] * 2;
}

/// A distance oracle for one goal. Valid until the search next uses `storage`.
typedef struct gw_subgoal_query {
    const gw_subgoal_index *index;
    gw_search *search;
    const gw_scratch_key *storage;
    gw_cell goal;
    uint64_t epoch; ///< Added to its values in `by_hub`. Earlier queries have higher ones.
    uint64_t *by_hub;
    struct gw_label_block_ref *block_refs;
    uint16_t *filtered_list;
    bool is_complete;     ///< `by_hub` has the labels of the goal's whole list.
    uint64_t *by_subgoal; ///< As `by_hub`, by directed subgoal. Filled on demand.
} gw_subgoal_query;

gw_status gw_subgoal_query_init(gw_subgoal_query *query, gw_search *search,
                                const gw_subgoal_index *index, const gw_scratch_key *storage,
                                gw_cell goal);

/// Whether a shortest path with at most one turn leads from `cell` to the goal on the index's grid.
bool gw_subgoal_query_is_direct(const gw_subgoal_query *query, gw_cell cell);

/// Finds a shortest path for a `start` that has no direct one. It follows the first `kept_count`
/// waypoints in the scratch, which `path` does not include. GW_FOUND, GW_UNREACHABLE or an error.
gw_status gw_subgoal_query_find_path(gw_subgoal_query *query, gw_cell start, uint32_t kept_count,
                                     gw_cell_path *path);

/// As `gw_subgoal_query_find_path`, for a `start` that has a direct path.
gw_status gw_subgoal_query_get_direct_path(const gw_subgoal_query *query, gw_cell start,
                                           uint32_t kept_count, gw_cell_path *path);

/// Returns the exact distance from a passable cell to the goal, or GW_NO_DISTANCE.
uint32_t gw_subgoal_query_get_distance(gw_subgoal_query *query, gw_cell cell);
