#include "terrain/portal_graph.h"

void gw_portal_graph_clear(gw_portal_graph *graph, const gw_allocator *allocator)
{
    for (uint32_t portal = 0; graph->neighbors && portal < graph->portal_count; portal++)
        gw_free(allocator, graph->neighbors[portal]);
    gw_free(allocator, graph->neighbors);
    gw_free(allocator, graph->link_end_x);
    gw_free(allocator, graph->edges);
    gw_free(allocator, graph->first_edges);
    gw_free(allocator, graph->cells);
    gw_id_table_free(&graph->portals_by_cell, allocator);
    *graph = (gw_portal_graph){.next = graph->next, .mover = graph->mover};
}
