/// The stages of building an index.
#pragma once

#include "index/subgoal/index.h"

/// A build that would exceed one of these limits ends with GW_LIMIT.
enum {
    GW_SUBGOAL_MAX_GRID_CELLS = 1 << 24,
    GW_SUBGOAL_MAX_COUNT = INT16_MAX,
    GW_SUBGOAL_MAX_LIST_ENTRIES = 1 << 26, ///< Subgoals in all cells' lists, before any are shared.
    GW_SUBGOAL_MAX_LABEL_ENTRIES = 1 << 22,
    GW_SUBGOAL_MAX_DISTANCE = 1 << 29, ///< Of a path between subgoals, so that sums fit 31 bits.
};
constexpr int64_t GW_SUBGOAL_MAX_WORK = 3'000'000'000;

typedef struct gw_subgoal_edge {
    uint32_t subgoal, length;
} gw_subgoal_edge;

/// Subgoals, joined where each lists the other.
typedef struct gw_subgoal_graph {
    uint32_t count;
    uint32_t *first_edge; ///< By subgoal, and one past the last.
    gw_subgoal_edge *edges;
} gw_subgoal_graph;

/// A stage returns GW_OK, GW_OUT_OF_MEMORY, or GW_LIMIT if the index would cost too much. It puts
/// what it allocates permanently into `index`, and takes the rest from `scratch`, which is an
/// arena.
typedef struct gw_subgoal_builder {
    const gw_allocator *allocator;
    gw_allocator scratch;
    gw_subgoal_index *index;
} gw_subgoal_builder;

/// The lists of all cells, concatenated in row-major order, with a border of one cell.
typedef struct gw_subgoal_lists {
    int32_t stride;
    uint32_t *ends;    ///< Where each cell's list ends in `entries`; while counting, its length.
    uint16_t *entries; ///< Null while counting.
} gw_subgoal_lists;

static inline int32_t gw_get_list_index(const gw_subgoal_lists *lists, gw_cell cell)
{
    return (cell.y + 1) * lists->stride + cell.x + 1;
}

/// Stores `lists` in the index, shrinking `lists->entries` as it goes.
gw_status gw_pack_subgoal_lists(const gw_subgoal_builder *builder, gw_subgoal_lists *lists);

/// Fills in the index's lists, and the cells of its subgoals.
gw_status gw_find_subgoals(const gw_subgoal_builder *builder);

/// Fills in its labels.
gw_status gw_label_subgoals(const gw_subgoal_builder *builder, const gw_subgoal_graph *graph);

static inline gw_cell gw_get_subgoal_cell(const gw_subgoal_index *index, uint32_t subgoal)
{
    return gw_unpack_cell(index->directed_subgoals[(size_t)subgoal * 2].cell);
}

/// Returns the sides of `subgoal`, as bits 0 and 1, from which a taut path can continue to `next`.
uint32_t gw_get_sides_toward(const gw_subgoal_index *index, uint32_t subgoal, gw_cell next);
