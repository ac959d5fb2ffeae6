/// A* over neighbors and links, whose time depends on neither the number of links nor an index.
/// A link can cost more than the bucket queue spans, so the open list is a binary heap.
#include "base/priority_queue.h"
#include "path/engine.h"
#include "path/node_pool.h"
#include "path/portals.h"
#include "path/successors.h"

static GW_DEFINE_SCRATCH(queue_scratch);

/// A node that was reached by a link, or is the start, has GW_NO_DIRECTION.
typedef struct linked_astar {
    gw_path_query *query;
    const gw_portal_graph *graph;
    gw_cost via_link; ///< Caps the heuristic.
    gw_node_pool nodes;
    gw_priority_queue queue;
} linked_astar;

static void relax_edge(linked_astar *self, gw_cell parent, gw_cell cell, uint32_t direction,
                       gw_cost cost)
{
    gw_node *node = gw_claim_node(&self->nodes, cell);
    if (cost >= gw_get_node_cost(&self->nodes, node))
        return;
    *node = (gw_node){cost, self->nodes.stamp, (uint8_t)direction, true, gw_pack_cell(parent)};
    gw_cost without_links = gw_query_get_min_cost(self->query, cell);
    gw_priority_queue_push(
        &self->queue, (gw_priority_entry){.key = cost + gw_min_cost(without_links, self->via_link),
                                          .item = gw_cell_to_id(cell)});
}

/// Returns the edges that leave `cell`, and their number in `count`.
static const gw_portal_edge *find_edges(const gw_portal_graph *graph, gw_cell cell, uint32_t *count)
{
    uint32_t portal = gw_id_table_find(&graph->portals_by_cell, gw_cell_to_id(cell));
    *count =
        portal == GW_NO_INDEX ? 0 : graph->first_edges[portal + 1] - graph->first_edges[portal];
    return *count ? &graph->edges[graph->first_edges[portal]] : nullptr;
}

static gw_status expand_node(linked_astar *self, gw_cell cell, gw_node node)
{
    const gw_mover_view *view = &self->query->movement.view;
    uint32_t edge_count;
    const gw_portal_edge *edges = find_edges(self->graph, cell, &edge_count);
    int64_t work = GW_WORK_EXPAND_LINKED_NODE + gw_goal_get_test_work(&self->query->goal, cell) +
                   (int64_t)edge_count * GW_WORK_PORTAL_EDGE;
    if (!gw_consume_path_budget(self->query->search, work))
        return GW_OVER_BUDGET;
    gw_successor neighbors[8];
    if (!gw_node_pool_reserve(&self->nodes, self->query->search, 8 + edge_count))
        return GW_OUT_OF_MEMORY;
    const gw_successor *end = gw_list_canonical_neighbors(view, cell, node.direction, neighbors);
    for (const gw_successor *next = neighbors; next < end; next++) {
        uint32_t direction = gw_get_successor_direction(*next);
        relax_edge(self, cell, gw_get_successor_cell(*next), direction,
                   node.cost + gw_view_get_step_cost(view, gw_get_successor_cell(*next),
                                                     direction % 2 == 0));
    }
    for (uint32_t i = 0; i < edge_count; i++)
        if (gw_is_usable_link(view, self->graph, &edges[i]))
            relax_edge(self, cell, self->graph->cells[edges[i].to], GW_NO_DIRECTION,
                       node.cost + edges[i].cost);
    return self->queue.failed ? GW_OUT_OF_MEMORY : GW_OK;
}

/// Returns the first link from `entry` to `exit` that accounts for the difference of their costs.
static const gw_portal_edge *find_link(const linked_astar *self, gw_cell entry, gw_cell exit)
{
    gw_cost cost = gw_get_node(&self->nodes, exit)->cost - gw_get_node(&self->nodes, entry)->cost;
    uint32_t edge_count;
    const gw_portal_edge *edges = find_edges(self->graph, entry, &edge_count);
    for (uint32_t i = 0; i < edge_count; i++)
        if (edges[i].link_index != GW_NO_INDEX && edges[i].cost == cost &&
            gw_cells_equal(self->graph->cells[edges[i].to], exit))
            return &edges[i];
    unreachable();
}

static gw_status trace_path(const linked_astar *self, gw_cell end, gw_cell_path *path)
{
    gw_path_query *query = self->query;
    uint32_t count = 1;
    uint32_t link_count = 0;
    for (gw_cell cell = end; !gw_cells_equal(cell, query->start); count++) {
        const gw_node *node = gw_get_node(&self->nodes, cell);
        link_count += node->direction == GW_NO_DIRECTION;
        cell = gw_unpack_cell(node->parent);
    }
    gw_cell *waypoints =
        gw_scratch_reserve(query->search, &gw_cell_path_scratch, count * sizeof end);
    gw_taken_link *links =
        gw_scratch_reserve(query->search, &gw_taken_link_scratch, link_count * sizeof *links);
    if (!waypoints || !links)
        return GW_OUT_OF_MEMORY;
    *path = (gw_cell_path){waypoints, count, gw_get_node(&self->nodes, end)->cost, false};
    query->taken_link_count = link_count;
    waypoints[count - 1] = end;
    for (uint32_t i = count - 1; i; i--) {
        const gw_node *node = gw_get_node(&self->nodes, waypoints[i]);
        waypoints[i - 1] = gw_unpack_cell(node->parent);
        if (node->direction == GW_NO_DIRECTION) {
            const gw_portal_edge *edge = find_link(self, waypoints[i - 1], waypoints[i]);
            links[--link_count] = (gw_taken_link){edge->link_index, i - 1, edge->is_reversed};
        }
    }
    return GW_FOUND;
}

/// Returns a lower bound on the cost from anywhere to the goal by way of a link.
static gw_cost get_min_cost_via_link(const gw_path_query *query, const gw_portal_graph *graph)
{
    gw_cost min_cost = GW_NO_COST;
    for (const gw_portal_edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
        if (edge->link_index != GW_NO_INDEX)
            min_cost = gw_min_cost(
                min_cost, edge->cost + gw_query_get_min_cost(query, graph->cells[edge->to]));
    return min_cost;
}

gw_status gw_plan_by_linked_astar(gw_path_query *query, gw_cell_path *path)
{
    gw_portal_graph *graph;
    gw_status status = gw_query_get_portals(query, &graph);
    if (status != GW_OK)
        return status;
    if (!gw_consume_path_budget(query->search, (int64_t)graph->edge_count * GW_WORK_PORTAL_EDGE))
        return GW_OVER_BUDGET;
    linked_astar self = {.query = query,
                         .graph = graph,
                         .via_link = get_min_cost_via_link(query, graph),
                         .queue = {.search = query->search, .storage = &queue_scratch}};
    if (!gw_node_pool_init(&self.nodes, query->search, &gw_engine_node_storage,
                           query->movement.view.passable) ||
        !gw_node_pool_reserve(&self.nodes, query->search, 1))
        return GW_OUT_OF_MEMORY;
    relax_edge(&self, query->start, query->start, GW_NO_DIRECTION, 0);
    status = self.queue.failed ? GW_OUT_OF_MEMORY : GW_OK;
    while (status == GW_OK && self.queue.count &&
           gw_priority_queue_get_min_key(&self.queue) <= query->limit) {
        gw_cell cell = gw_id_to_cell(gw_priority_queue_pop(&self.queue).item);
        gw_node *node = gw_get_node(&self.nodes, cell);
        if (!node->open)
            continue;
        if (gw_goal_accepts(&query->goal, cell))
            return trace_path(&self, cell, path);
        node->open = false;
        status = expand_node(&self, cell, *node);
    }
    return status == GW_OK ? GW_LIMIT : status; // The planner has checked connectivity.
}
