/// Carries distances from source cells up the separator tree, one front at a time.
#pragma once

#include "base/search.h"
#include "index/separator/min_plus.h"

/// A node whose piece contains a source.
typedef struct gw_tree_visit {
    uint32_t node;
    uint32_t offset; ///< In `distances`: one for each cell of the front, and then the terms.
    uint32_t term_count;
    gw_tree_distance min_distance;
} gw_tree_visit;

enum { GW_UPWARD_VISIT_KEY, GW_UPWARD_DISTANCE_KEY, GW_UPWARD_KEY_COUNT };

/// A visit's distances are those of paths from a source that meet its front only at their end.
typedef struct gw_upward_search {
    const gw_separator_tree *tree;
    gw_search *search;
    const gw_min_plus_kernels *kernels;
    const gw_scratch_key *keys; ///< GW_UPWARD_KEY_COUNT of them.
    gw_tree_direction direction;
    gw_tree_visit *visits; ///< By descending node, so children come first. These may move.
    uint32_t visit_count, expanded_count;
    gw_tree_distance *distances; ///< Starts with the result of the last expansion. These may move.
    uint32_t distance_count;
} gw_upward_search;

/// Starts a search with no sources.
static inline void gw_upward_search_init(gw_upward_search *self, gw_search *search,
                                         const gw_separator_tree *tree, gw_tree_direction direction,
                                         const gw_scratch_key *keys)
{
    *self = (gw_upward_search){.tree = tree,
                               .search = search,
                               .kernels = gw_get_min_plus_kernels(search->vectors),
                               .keys = keys,
                               .direction = direction,
                               .distance_count = tree->max_front_size + GW_KERNEL_PADDING};
}

/// Adds a passable cell, before any expansion.
[[nodiscard]] gw_status gw_upward_search_add_source(gw_upward_search *self, gw_cell cell);

/// Multiplies the next visit's distances by its matrix, ignoring those not below `bound`, and
/// passes the boundary's on to its parent. The product includes the separator's columns if
/// `includes_separator`.
[[nodiscard]] gw_status gw_upward_search_expand(gw_upward_search *self, gw_tree_distance bound,
                                                bool includes_separator);

/// Expands the visits of all nodes numbered `min_node` or higher.
[[nodiscard]] gw_status gw_upward_search_expand_to(gw_upward_search *self, uint32_t min_node);

static inline gw_tree_distance *gw_get_visit_distances(const gw_upward_search *self,
                                                       const gw_tree_visit *visit)
{
    return &self->distances[visit->offset];
}

/// Returns the row by which the expanded `visit` reaches `column` at `distance`, or GW_NO_INDEX.
uint32_t gw_find_visit_row(const gw_upward_search *self, const gw_tree_visit *visit,
                           uint32_t column, gw_tree_distance distance);
