/// Access to a scene's portal graph, which is built when a query first needs it.
#pragma once

#include "path/path_query.h"

/// The most portals that a search with distances between all pairs takes on.
constexpr uint32_t GW_MAX_SEARCHED_PORTALS = 1024;

/// Gets the graph of the mover of `query`, up to date. The scene must not be read-only.
[[nodiscard]] gw_status gw_query_get_portals(gw_path_query *query, gw_portal_graph **graph);

/// Gets every portal in ascending order of its distance over open ground from `portal`.
[[nodiscard]] gw_status gw_get_portal_neighbors(gw_path_query *query, gw_portal_graph *graph,
                                                uint32_t portal, gw_portal_neighbor **neighbors);

/// Gets a lower bound on the cost of any path of `query` that takes a link.
[[nodiscard]] gw_status gw_get_min_linked_cost(gw_path_query *query, gw_cost *cost);

/// Whether `edge` is a link whose ends the mover can stand on.
static inline bool gw_is_usable_link(const gw_mover_view *view, const gw_portal_graph *graph,
                                     const gw_portal_edge *edge)
{
    return edge->link_index != GW_NO_INDEX && gw_view_is_passable(view, graph->cells[edge->from]) &&
           gw_view_is_passable(view, graph->cells[edge->to]);
}

/// Edges in the making, with cell ids in place of portals.
typedef struct gw_edge_list {
    gw_search *search;
    gw_portal_edge *edges; ///< In the search's scratch.
    uint32_t count;
} gw_edge_list;

[[nodiscard]] gw_status gw_edge_list_append(gw_edge_list *list, gw_portal_edge edge);

/// Appends a few edges with which the map's grid has no distance longer than in `view`.
/// GW_OK, an error, or GW_LIMIT if the scene has improved too many cells.
[[nodiscard]] gw_status gw_find_shortcuts(const gw_mover_view *view, gw_edge_list *list);
