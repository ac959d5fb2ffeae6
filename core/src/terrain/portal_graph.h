/// The edges that a scene has and its map's index lacks, for one mover: links, and shortcuts
/// through cells that were dug or made cheaper. Their ends are the portals.
///
/// It is derived data, and a function of the scene's contents alone.
#pragma once

#include "base/id_table.h"
#include "grid/cost.h"

typedef struct gw_portal_edge {
    uint32_t from, to; ///< Portals.
    gw_cost cost;
    uint32_t link_index; ///< For `gw_scene_link_at`; GW_NO_INDEX for a shortcut.
    bool is_reversed;    ///< It leads from the link's `to` to its `from`.
} gw_portal_edge;

/// A portal, as seen from another one.
typedef struct gw_portal_neighbor {
    uint32_t portal;
    uint32_t min_cells; ///< The distance over open ground, rounded down to whole cells.
    gw_cost distance;   ///< By the index; zero until it has been looked up.
} gw_portal_neighbor;

/// The columns of link ends are padded to a multiple of this, by repeating the first.
constexpr uint32_t GW_LINK_END_LANES = 16;

typedef struct gw_portal_graph {
    struct gw_portal_graph *next;
    gw_mover mover;
    bool is_built;
    uint64_t links_version, improved_version; ///< When it was built.

    uint32_t portal_count, edge_count;
    gw_id_table portals_by_cell;
    gw_cell *cells;        ///< By portal.
    uint32_t *first_edges; ///< By portal, and one past the last: its outgoing edges.
    gw_portal_edge *edges;
    /// The shortcuts make up for every improved cell, and the index covers every link's ends.
    bool completes_index;

    uint32_t link_end_count; ///< Padded.
    int16_t *link_end_x, *link_end_y;
    gw_cost min_link_cost; ///< GW_NO_COST if there is no link.

    /// By portal: all portals in ascending order of `min_cells`. Null until it is needed.
    gw_portal_neighbor **neighbors;
} gw_portal_graph;

/// Frees the contents of `graph`, and leaves it unbuilt.
void gw_portal_graph_clear(gw_portal_graph *graph, const gw_allocator *allocator);
