#include "path/portal_search.h"

#include "path/planner.h"

static GW_DEFINE_SCRATCH(label_scratch);
static GW_DEFINE_SCRATCH(queue_scratch);
static const gw_oracle_storage start_oracle_storage = {};
static const gw_oracle_storage goal_oracle_storage = {};
static const gw_oracle_storage portal_oracle_storage = {};

constexpr gw_cost UNKNOWN_COST = GW_NO_COST - 1;

/// The tag of a queue entry, whose item is a portal. A lower tag is an index in its neighbors, from
/// which legs remain to be tried.
enum : uint32_t { TRY_LEG_FROM_START = UINT32_MAX - 2, VISIT_EXIT, TRY_LEG_TO_GOAL };

/// Planned legs cross dug cells by themselves, so only the index needs shortcuts.
GW_INLINE bool is_usable(const gw_portal_search *self, const gw_portal_edge *edge)
{
    if (edge->link_index == GW_NO_INDEX)
        return gw_path_index_exists(self->index);
    return self->labels[edge->from].is_passable && self->labels[edge->to].is_passable;
}

static void init_labels(const gw_portal_search *self)
{
    const gw_path_query *query = self->query;
    const gw_mover_view *view = &query->movement.view;
    uint32_t diagonal_extra = gw_get_diagonal_extra(view->mover.diagonals);
    gw_cost scale = gw_view_get_min_cost_scale(view);
    for (uint32_t portal = 0; portal < self->graph->portal_count; portal++) {
        gw_cell cell = self->graph->cells[portal];
        gw_portal_label *label = &self->labels[portal];
        label->is_passable = gw_bitgrid_is_passable(view->passable, cell);
        label->min_from_start =
            gw_grid_distance(cell.x - query->start.x, cell.y - query->start.y, diagonal_extra) *
            scale;
        label->min_to_goal = gw_goal_get_min_length(&query->goal, cell, diagonal_extra) * scale;
        label->from_start = label->to_goal = UNKNOWN_COST;
    }
}

/// With an index, a leg keeps to the map's own floor, so the landmarks bound it too. A whole route
/// may not, so the heuristics come first.
static void tighten_leg_bounds(const gw_portal_search *self)
{
    const gw_path_query *query = self->query;
    const gw_mover_view *view = &query->movement.view;
    if (!self->index.subgoal || query->goal.ranged || !gw_view_has_landmarks(view) ||
        view->layer->cheap_tile_count)
        return;
    const gw_landmark_distances *start = gw_view_get_landmark_distances(view, query->start);
    const gw_landmark_distances *goal = gw_view_get_landmark_distances(view, query->goal.cell);
    for (uint32_t portal = 0; portal < self->graph->portal_count; portal++) {
        gw_portal_label *label = &self->labels[portal];
        if (!label->is_passable)
            continue;
        gw_cell cell = self->graph->cells[portal];
        gw_cost from_start = gw_length_to_cost(gw_view_get_landmark_bound(view, cell, start));
        gw_cost to_goal = gw_length_to_cost(gw_view_get_landmark_bound(view, cell, goal));
        label->min_from_start =
            from_start > label->min_from_start ? from_start : label->min_from_start;
        label->min_to_goal = to_goal > label->min_to_goal ? to_goal : label->min_to_goal;
    }
}

/// A path to the goal takes no link, or ends with the best link and a leg at the least.
static void init_heuristics(gw_portal_search *self)
{
    const gw_portal_graph *graph = self->graph;
    gw_portal_label *labels = self->labels;
    const gw_portal_edge *end = graph->edges + graph->edge_count;
    gw_cost via_link = GW_NO_COST;
    for (const gw_portal_edge *edge = graph->edges; graph->link_end_count && edge < end; edge++)
        if (edge->link_index != GW_NO_INDEX)
            via_link = gw_min_cost(via_link, edge->cost + labels[edge->to].min_to_goal);
    for (uint32_t portal = 0; portal < graph->portal_count; portal++) {
        labels[portal].heuristic = gw_min_cost(labels[portal].min_to_goal, via_link);
        labels[portal].edge_heuristic = GW_NO_COST;
    }
    gw_cost min_cost = GW_NO_COST;
    for (const gw_portal_edge *edge = graph->edges; edge < end; edge++) {
        gw_cost cost = is_usable(self, edge) ? edge->cost + labels[edge->to].heuristic : GW_NO_COST;
        labels[edge->from].edge_heuristic = gw_min_cost(labels[edge->from].edge_heuristic, cost);
        min_cost = gw_min_cost(min_cost, cost);
    }
    self->min_edge_heuristic = min_cost;
}

gw_status gw_portal_search_init(gw_portal_search *self, gw_path_query *query,
                                gw_portal_graph *graph, gw_path_index index)
{
    const gw_bitgrid *grid = query->movement.view.passable;
    self->query = query;
    self->graph = graph;
    self->index = index;
    self->max_work = query->search->path_work +
                     (int64_t)grid->tiles_x * grid->tiles_y * GW_WORK_PORTAL_LIMIT_PER_TILE;
    self->labels = gw_scratch_reserve(query->search, &label_scratch,
                                      graph->portal_count * sizeof *self->labels);
    self->min_cell_cost = GW_STRAIGHT_LENGTH * gw_view_get_min_cost_scale(&query->movement.view);
    self->start_to_goal = UNKNOWN_COST;
    self->from_start.is_valid = self->to_goal.is_valid = self->from_portal.is_valid = false;
    self->override_count = 0;
    self->queue = (gw_priority_queue){.search = query->search, .storage = &queue_scratch};
    if (!self->labels)
        return GW_OUT_OF_MEMORY;
    init_labels(self);
    init_heuristics(self);
    tighten_leg_bounds(self);
    return gw_consume_path_budget(query->search, (int64_t)graph->edge_count * GW_WORK_PORTAL_EDGE)
               ? GW_OK
               : GW_OVER_BUDGET;
}

// The costs of legs

static gw_status prepare_oracle(gw_portal_search *self, gw_lazy_oracle *lazy,
                                const gw_oracle_storage *storage, uint32_t portal)
{
    if (lazy->is_valid && lazy->portal == portal)
        return GW_OK;
    lazy->is_valid = true;
    lazy->portal = portal;
    return gw_oracle_init(&lazy->oracle, self->query->search, self->index, storage,
                          gw_get_portal_cell(self, portal),
                          portal == GW_GOAL_PORTAL ? GW_TO_TARGET : GW_FROM_TARGET);
}

gw_status gw_portal_search_get_goal_oracle(gw_portal_search *self, gw_oracle **oracle)
{
    *oracle = &self->to_goal.oracle;
    return prepare_oracle(self, &self->to_goal, &goal_oracle_storage, GW_GOAL_PORTAL);
}

gw_status gw_portal_search_plan_leg(gw_portal_search *self, uint32_t from, uint32_t to,
                                    gw_cell_path *path)
{
    gw_path_query *query = self->query;
    gw_goal goal = query->goal;
    if (to != GW_GOAL_PORTAL)
        gw_goal_set_cell(&goal, self->graph->cells[to]);
    gw_cell start = gw_get_portal_cell(self, from);
    // An obstacle can cover the end of a shortcut.
    if (!gw_view_is_passable(&query->movement.view, start) ||
        (!goal.ranged && !gw_view_is_passable(&query->movement.view, goal.cell)))
        return GW_UNREACHABLE;
    return gw_plan_leg(query, start, &goal, query->limit, path);
}

static gw_status get_planned_cost(gw_portal_search *self, uint32_t from, uint32_t to, gw_cost *cost)
{
    gw_cell_path path;
    gw_status status = gw_portal_search_plan_leg(self, from, to, &path);
    *cost = status == GW_FOUND ? path.cost : GW_NO_COST;
    return gw_status_is_error(status) ? status : GW_OK;
}

static gw_status resolve_leg_from_start(gw_portal_search *self, uint32_t portal, gw_cost *cost)
{
    if (*cost != UNKNOWN_COST)
        return GW_OK;
    if (!gw_path_index_exists(self->index))
        return get_planned_cost(self, GW_START_PORTAL, portal, cost);
    gw_status status =
        prepare_oracle(self, &self->from_start, &start_oracle_storage, GW_START_PORTAL);
    return status == GW_OK
               ? gw_oracle_get_distance(&self->from_start.oracle, self->graph->cells[portal], cost)
               : status;
}

static gw_status resolve_leg_to_goal(gw_portal_search *self, uint32_t portal, gw_cost *cost)
{
    if (*cost != UNKNOWN_COST)
        return GW_OK;
    if (!gw_path_index_exists(self->index) || self->query->goal.ranged)
        return get_planned_cost(self, portal, GW_GOAL_PORTAL, cost);
    gw_oracle *oracle;
    gw_status status = gw_portal_search_get_goal_oracle(self, &oracle);
    return status == GW_OK ? gw_oracle_get_distance(oracle, gw_get_portal_cell(self, portal), cost)
                           : status;
}

/// Fills in `neighbor->distance`. That is cached, so it must not count as path work.
static gw_status look_up_distance(gw_portal_search *self, uint32_t from,
                                  gw_portal_neighbor *neighbor)
{
    int64_t path_work = self->query->search->path_work;
    gw_cost distance;
    gw_status status = prepare_oracle(self, &self->from_portal, &portal_oracle_storage, from);
    if (status == GW_OK)
        status = gw_oracle_get_distance(&self->from_portal.oracle,
                                        self->graph->cells[neighbor->portal], &distance);
    if (status == GW_OK)
        neighbor->distance = distance;
    self->query->search->path_work = path_work;
    return status;
}

static gw_status resolve_inner_leg(gw_portal_search *self, uint32_t from,
                                   gw_portal_neighbor *neighbor, gw_cost *cost)
{
    if (!gw_path_index_exists(self->index))
        return get_planned_cost(self, from, neighbor->portal, cost);
    gw_status status = neighbor->distance || neighbor->portal == from
                           ? GW_OK
                           : look_up_distance(self, from, neighbor);
    *cost = neighbor->distance;
    for (uint32_t i = 0; i < self->override_count; i++)
        if (self->overrides[i].from == from && self->overrides[i].to == neighbor->portal)
            *cost = self->overrides[i].cost;
    return status;
}

// The search

GW_INLINE void push(gw_portal_search *self, gw_cost key, uint32_t portal, uint32_t tag)
{
    if (key < self->best_cost)
        gw_priority_queue_push(&self->queue, (gw_priority_entry){key, portal, tag});
}

static bool is_over_limit(const gw_portal_search *self)
{
    return self->query->search->path_work > self->max_work;
}

/// Whether a leg that reaches `label` at `cost` could be part of a better route.
static bool could_improve(const gw_portal_search *self, const gw_portal_label *label, gw_cost cost)
{
    return cost < label->entry_cost && gw_add_costs(cost, label->edge_heuristic) < self->best_cost;
}

/// Records that a leg from `parent` reaches `portal` at `cost`, and follows the portal's edges.
static void relax_entry(gw_portal_search *self, uint32_t portal, uint32_t parent, gw_cost cost)
{
    gw_portal_label *label = &self->labels[portal];
    if (cost >= label->entry_cost)
        return;
    label->entry_cost = cost;
    label->entry_parent = parent;
    const gw_portal_graph *graph = self->graph;
    for (uint32_t i = graph->first_edges[portal]; i < graph->first_edges[portal + 1]; i++) {
        const gw_portal_edge *edge = &graph->edges[i];
        gw_portal_label *exit = &self->labels[edge->to];
        if (cost + edge->cost >= exit->exit_cost || !is_usable(self, edge))
            continue;
        exit->exit_cost = cost + edge->cost;
        exit->exit_edge = i;
        push(self, exit->exit_cost + exit->heuristic, edge->to, VISIT_EXIT);
    }
}

static gw_status try_leg_from_start(gw_portal_search *self, uint32_t portal)
{
    gw_portal_label *label = &self->labels[portal];
    if (!could_improve(self, label, label->min_from_start))
        return GW_OK;
    gw_status status = resolve_leg_from_start(self, portal, &label->from_start);
    if (status == GW_OK)
        relax_entry(self, portal, GW_START_PORTAL, label->from_start);
    return status;
}

static gw_status try_leg_to_goal(gw_portal_search *self, uint32_t portal)
{
    bool is_start = portal == GW_START_PORTAL;
    gw_cost *leg_cost = is_start ? &self->start_to_goal : &self->labels[portal].to_goal;
    gw_status status = resolve_leg_to_goal(self, portal, leg_cost);
    gw_cost cost = gw_add_costs(is_start ? 0 : self->labels[portal].exit_cost, *leg_cost);
    if (status == GW_OK && cost < self->best_cost) {
        self->best_cost = cost;
        self->last_portal = portal;
    }
    return status;
}

/// Tries legs from `portal` to its neighbors from index `first` on, nearest first, until the queue
/// holds something more promising.
static gw_status try_inner_legs(gw_portal_search *self, uint32_t portal, uint32_t first)
{
    gw_portal_neighbor *neighbors;
    gw_status status = gw_get_portal_neighbors(self->query, self->graph, portal, &neighbors);
    gw_cost exit_cost = self->labels[portal].exit_cost;
    uint32_t i = first;
    for (; i < self->graph->portal_count && status == GW_OK; i++) {
        gw_cost cost = exit_cost + neighbors[i].min_cells * self->min_cell_cost;
        gw_cost key = gw_add_costs(cost, self->min_edge_heuristic);
        if (key >= self->best_cost)
            break;
        if (!could_improve(self, &self->labels[neighbors[i].portal], cost))
            continue;
        if (key > gw_priority_queue_get_min_key(&self->queue)) {
            push(self, key, portal, i);
            break;
        }
        status = is_over_limit(self) ? GW_NEXT_ENGINE
                                     : resolve_inner_leg(self, portal, &neighbors[i], &cost);
        if (status == GW_OK)
            relax_entry(self, neighbors[i].portal, portal, gw_add_costs(exit_cost, cost));
    }
    bool within_budget =
        gw_consume_path_budget(self->query->search, (int64_t)(i - first) * GW_WORK_PORTAL_EDGE);
    return within_budget ? status : GW_OVER_BUDGET;
}

static gw_status visit_exit(gw_portal_search *self, uint32_t portal, gw_cost key)
{
    const gw_portal_label *label = &self->labels[portal];
    // If a leg gets here as cheaply, the triangle inequality makes this exit useless. Overrides
    // and ranged goals mix bounds with true costs, for which it does not hold.
    bool is_metric = !self->override_count && !self->query->goal.ranged;
    if (key != label->exit_cost + label->heuristic ||
        (is_metric && label->entry_cost <= label->exit_cost))
        return GW_OK;
    push(self, label->exit_cost + label->min_to_goal, portal, TRY_LEG_TO_GOAL);
    return try_inner_legs(self, portal, 0);
}

static gw_status process_entry(gw_portal_search *self, gw_priority_entry entry)
{
    switch (entry.tag) {
    case TRY_LEG_FROM_START:
        return try_leg_from_start(self, entry.item);
    case VISIT_EXIT:
        return visit_exit(self, entry.item, entry.key);
    case TRY_LEG_TO_GOAL:
        return try_leg_to_goal(self, entry.item);
    default:
        return try_inner_legs(self, entry.item, entry.tag);
    }
}

gw_status gw_portal_search_run(gw_portal_search *self, gw_cost bound)
{
    gw_search *search = self->query->search;
    self->queue.count = 0;
    self->best_cost = bound;
    // The index answers this one at once, and the bound that it gives keeps the queue short.
    bool is_cheap = gw_path_index_exists(self->index) && !self->query->goal.ranged;
    gw_status status = is_cheap ? try_leg_to_goal(self, GW_START_PORTAL) : GW_OK;
    if (!is_cheap)
        push(self, gw_query_get_min_cost(self->query, self->query->start), GW_START_PORTAL,
             TRY_LEG_TO_GOAL);
    for (uint32_t portal = 0; portal < self->graph->portal_count; portal++) {
        gw_portal_label *label = &self->labels[portal];
        label->entry_cost = label->exit_cost = GW_NO_COST;
        push(self, gw_add_costs(label->min_from_start, label->edge_heuristic), portal,
             TRY_LEG_FROM_START);
    }
    while (status == GW_OK && gw_priority_queue_get_min_key(&self->queue) < self->best_cost) {
        if (is_over_limit(self))
            return GW_NEXT_ENGINE;
        status = gw_consume_path_budget(search, GW_WORK_PORTAL_STEP)
                     ? process_entry(self, gw_priority_queue_pop(&self->queue))
                     : GW_OVER_BUDGET;
    }
    if (status != GW_OK || self->queue.failed)
        return status != GW_OK ? status : GW_OUT_OF_MEMORY;
    return self->best_cost < bound ? GW_FOUND : GW_LIMIT;
}
