/// The state of one path query in the planner.
#pragma once

#include "base/search.h"
#include "path/direct_path.h"
#include "path/goal.h"

#include <gridwalk/query.h>

/// A view with the cells of `avoid` masked, in the search's arena.
typedef struct gw_masked_view {
    gw_mover_view view;
    gw_bitgrid passable;
    uint8_t *masked_tiles;     ///< By tile: whether it differs from the layer. Null if none does.
    const gw_regions *regions; ///< Null until they are needed.
} gw_masked_view;

typedef struct gw_path_query {
    // These hold for a whole batch.
    gw_search *search;
    gw_terrain_state *terrain;
    const gw_path_options *options;
    gw_masked_view movement, sight;
    gw_allocator arena;
    gw_cost limit;               ///< The maximum cost to accept.
    struct gw_path_group *group; ///< What the items with this goal share, or null.
    /// What earlier items of the batch have written to the output scratch.
    size_t output_point_count, output_link_count;
    bool is_leg;            ///< It is part of a portal search, and so uses no portal itself.
    bool ignores_obstacles; ///< The path found would be cheapest with every obstacle removed too.
    uint32_t taken_link_count; ///< Of the last path planned, in `gw_taken_link_scratch`.

    gw_cell start;
    gw_goal goal;
} gw_path_query;

/// A link on a cell path: waypoint `entry_index` is its entry, and the next one its exit.
typedef struct gw_taken_link {
    uint32_t link_index, entry_index;
    bool is_reversed;
} gw_taken_link;

extern const gw_scratch_key gw_taken_link_scratch;

/// Returns a consistent lower bound on the cost of a path without links from `cell` to the goal.
GW_INLINE gw_cost gw_query_get_min_cost(const gw_path_query *query, gw_cell cell)
{
    const gw_mover_view *view = &query->movement.view;
    return gw_goal_get_min_length(&query->goal, cell,
                                  gw_get_diagonal_extra(view->mover.diagonals)) *
           gw_view_get_min_cost_scale(view);
}

/// Exchanges the start and the goal, which must be one cell.
static inline void gw_query_swap_ends(gw_path_query *query)
{
    gw_cell goal = query->goal.cell;
    gw_goal_set_cell(&query->goal, query->start);
    query->start = goal;
}

/// Whether paths of `query` may take links.
static inline bool gw_query_has_links(const gw_path_query *query)
{
    return query->terrain->links.indexes.count && !query->is_leg;
}

/// Whether the mover's grid is the map's, so that an exact index needs no check.
static inline bool gw_query_is_unobstructed(const gw_path_query *query)
{
    return gw_layer_is_unchanged(query->movement.view.layer) && !query->movement.masked_tiles;
}

static inline gw_connectivity gw_query_get_connectivity(const gw_path_query *query)
{
    return query->movement.view.mover.diagonals == GW_DIAGONALS_ALWAYS ? GW_CONNECTIVITY_8
                                                                       : GW_CONNECTIVITY_4;
}
