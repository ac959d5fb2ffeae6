/// Turns the route of a portal search into a path.
///
/// The index's distances are lower bounds, so a route whose legs all cost what it says is cheapest.
/// A leg that costs more is overridden with its true cost, and the search is run again.
#include "path/portal_search.h"
#include "path/reachability.h"

static GW_DEFINE_SCRATCH(route_scratch);
static GW_DEFINE_SCRATCH(waypoint_scratch);

typedef struct path_builder {
    gw_portal_search *portals;
    gw_cell_path *path; ///< Its cost is GW_NO_COST if a leg has no path.
    /// Shortcuts stand for paths that need not pass their ends, so no true cost may replace a
    /// bound.
    bool has_shortcuts;
} path_builder;

static gw_status append_waypoints(const path_builder *self, const gw_cell *waypoints,
                                  uint32_t count)
{
    gw_cell_path *path = self->path;
    path->waypoints = gw_scratch_reserve(self->portals->query->search, &waypoint_scratch,
                                         (path->count + count) * sizeof *waypoints);
    if (!path->waypoints)
        return GW_OUT_OF_MEMORY;
    memcpy(path->waypoints + path->count, waypoints, count * sizeof *waypoints);
    path->count += count;
    return GW_OK;
}

/// Finds a direct or indexed path, with its true cost: GW_NO_COST if it is blocked.
static gw_status look_up_leg(gw_portal_search *portals, uint32_t from, uint32_t to, gw_cost bound,
                             gw_cell_path *leg)
{
    gw_path_query *query = portals->query;
    const gw_mover_view *view = &query->movement.view;
    gw_cell start = gw_get_portal_cell(portals, from);
    gw_cell end = gw_get_portal_cell(portals, to);
    leg->waypoints = gw_scratch_reserve(query->search, &gw_cell_path_scratch, 3 * sizeof start);
    if (!leg->waypoints)
        return GW_OUT_OF_MEMORY;
    if (gw_find_direct_path(view, start, end, leg) && leg->cost <= bound)
        return GW_FOUND;
    gw_oracle leg_oracle;
    gw_oracle *oracle = &leg_oracle;
    gw_status status = to == GW_GOAL_PORTAL
                           ? gw_portal_search_get_goal_oracle(portals, &oracle)
                           : gw_oracle_init(oracle, query->search, portals->index,
                                            &gw_engine_oracle_storage, end, GW_TO_TARGET);
    if (status == GW_OK)
        status = gw_oracle_find_path(oracle, start, leg);
    bool is_exact = gw_query_is_unobstructed(query) &&
                    !(portals->index.subgoal && view->layer->weighted_tile_count);
    if (status == GW_FOUND && !is_exact)
        leg->cost = gw_cell_path_measure(view, leg);
    return status;
}

static bool override_leg(gw_portal_search *portals, uint32_t from, uint32_t to, gw_cost cost)
{
    if (portals->override_count == GW_MAX_LEG_OVERRIDES)
        return false;
    portals->overrides[portals->override_count++] = (gw_leg_override){from, to, cost};
    if (from == GW_START_PORTAL)
        *(to == GW_GOAL_PORTAL ? &portals->start_to_goal : &portals->labels[to].from_start) = cost;
    else if (to == GW_GOAL_PORTAL)
        portals->labels[from].to_goal = cost;
    return true;
}

/// Appends a leg or a shortcut that the search took to cost `bound`.
static gw_status append_leg(const path_builder *self, uint32_t from, uint32_t to, gw_cost bound,
                            bool is_shortcut)
{
    gw_portal_search *portals = self->portals;
    bool is_indexed = !is_shortcut && gw_path_index_exists(portals->index) &&
                      !(to == GW_GOAL_PORTAL && portals->query->goal.ranged);
    gw_cell_path leg = {};
    gw_status status = is_indexed ? look_up_leg(portals, from, to, bound, &leg) : GW_UNREACHABLE;
    if (status == GW_UNREACHABLE || (status == GW_FOUND && leg.cost > bound))
        status = is_indexed && self->has_shortcuts
                     ? GW_UNREACHABLE
                     : gw_portal_search_plan_leg(portals, from, to, &leg);
    if (gw_status_is_error(status))
        return status;
    gw_cost cost = status == GW_FOUND ? leg.cost : GW_NO_COST;
    if (cost > bound && (self->has_shortcuts || !override_leg(portals, from, to, cost)))
        return GW_NEXT_ENGINE;
    self->path->cost = gw_add_costs(self->path->cost, cost);
    return status == GW_FOUND ? append_waypoints(self, leg.waypoints + 1, leg.count - 1) : GW_OK;
}

static gw_status append_edge(const path_builder *self, const gw_portal_edge *edge)
{
    if (edge->link_index == GW_NO_INDEX)
        return append_leg(self, edge->from, edge->to, edge->cost, true);
    gw_path_query *query = self->portals->query;
    gw_taken_link *links = gw_scratch_reserve(query->search, &gw_taken_link_scratch,
                                              (query->taken_link_count + 1) * sizeof *links);
    if (!links)
        return GW_OUT_OF_MEMORY;
    links[query->taken_link_count++] =
        (gw_taken_link){edge->link_index, self->path->count - 1, edge->is_reversed};
    self->path->cost = gw_add_costs(self->path->cost, edge->cost);
    return append_waypoints(self, &self->portals->graph->cells[edge->to], 1);
}

static gw_status build_path(const path_builder *self)
{
    gw_portal_search *portals = self->portals;
    const gw_portal_label *labels = portals->labels;
    const gw_portal_edge *edges = portals->graph->edges;
    uint32_t *route = gw_scratch_reserve(portals->query->search, &route_scratch,
                                         portals->graph->portal_count * sizeof *route);
    if (!route)
        return GW_OUT_OF_MEMORY;
    uint32_t edge_count = 0;
    for (uint32_t portal = portals->last_portal; portal != GW_START_PORTAL;
         portal = labels[edges[labels[portal].exit_edge].from].entry_parent)
        route[edge_count++] = labels[portal].exit_edge;

    *self->path = (gw_cell_path){};
    portals->query->taken_link_count = 0;
    gw_status status = append_waypoints(self, &portals->query->start, 1);
    uint32_t portal = GW_START_PORTAL;
    gw_cost cost = 0;
    while (edge_count && status == GW_OK) {
        const gw_portal_edge *edge = &edges[route[--edge_count]];
        status = append_leg(self, portal, edge->from, labels[edge->from].entry_cost - cost, false);
        if (status == GW_OK)
            status = append_edge(self, edge);
        portal = edge->to;
        cost = labels[portal].exit_cost;
    }
    return status == GW_OK
               ? append_leg(self, portal, GW_GOAL_PORTAL, portals->best_cost - cost, false)
               : status;
}

static gw_status plan_by_portals(gw_path_query *query, gw_portal_graph *graph, gw_path_index index,
                                 gw_cell_path *path)
{
    gw_portal_search portals;
    gw_status status = gw_portal_search_init(&portals, query, graph, index);
    path_builder builder = {&portals, path,
                            gw_path_index_exists(index) &&
                                query->movement.view.layer->improved_tile_count};
    gw_cost bound = gw_add_costs(query->limit, 1);
    path->cost = GW_NO_COST;
    while (status == GW_OK) {
        status = gw_portal_search_run(&portals, gw_min_cost(bound, path->cost));
        if (status == GW_FOUND)
            status = build_path(&builder);
        if ((status == GW_LIMIT && path->cost < bound) ||
            (status == GW_OK && path->cost <= portals.best_cost))
            return GW_FOUND;
    }
    query->taken_link_count = 0;
    if (status == GW_LIMIT)
        status = gw_check_reachable(query);
    return status == GW_OK ? GW_LIMIT : status;
}

bool gw_can_use_shortcuts(const gw_path_query *query)
{
    constexpr uint32_t MIN_LENGTH = 48 * GW_STRAIGHT_LENGTH; // Nearer, a search is quicker.
    constexpr int32_t TILES_PER_BLOCKED_TILE = 16;
    const gw_layer *layer = query->movement.view.layer;
    // Among many obstacles most routes are blocked, and on uniform terrain the fallback is quick.
    int32_t blocked_tile_count = layer->changed_tile_count - layer->improved_tile_count;
    bool is_cluttered = blocked_tile_count * TILES_PER_BLOCKED_TILE >
                        layer->passable.tiles_x * layer->passable.tiles_y;
    return layer->improved_tile_count && (layer->weighted_tile_count || !is_cluttered) &&
           !query->is_leg && !query->goal.ranged &&
           gw_octile_between(query->start, query->goal.cell) > MIN_LENGTH &&
           gw_path_index_exists(gw_query_get_index(query));
}

gw_status gw_plan_by_indexed_portals(gw_path_query *query, gw_cell_path *path)
{
    gw_path_index index = gw_query_get_index(query);
    const gw_bitgrid *indexed_grid = &gw_layer_get_base(query->movement.view.layer)->passable;
    if (!gw_path_index_exists(index) || !gw_bitgrid_is_passable(indexed_grid, query->start) ||
        (!query->goal.ranged && !gw_bitgrid_is_passable(indexed_grid, query->goal.cell)))
        return GW_NEXT_ENGINE;
    gw_portal_graph *graph;
    gw_status status = gw_query_get_portals(query, &graph);
    if (status != GW_OK)
        return status;
    bool applies = graph->completes_index && graph->portal_count <= GW_MAX_SEARCHED_PORTALS;
    return applies ? plan_by_portals(query, graph, index, path) : GW_NEXT_ENGINE;
}

gw_status gw_plan_by_unindexed_portals(gw_path_query *query, gw_cell_path *path)
{
    gw_portal_graph *graph;
    gw_status status = gw_query_get_portals(query, &graph);
    if (status != GW_OK)
        return status;
    return graph->portal_count <= GW_MAX_SEARCHED_PORTALS
               ? plan_by_portals(query, graph, (gw_path_index){}, path)
               : GW_NEXT_ENGINE;
}
