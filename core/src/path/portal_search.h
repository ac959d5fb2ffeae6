/// A* over a portal graph. A route alternates between legs, which cross the grid, and the graph's
/// edges. A leg's cost is looked up only when its lower bound over open ground could still win.
#pragma once

#include "base/priority_queue.h"
#include "path/engine.h"
#include "path/portals.h"

/// In place of a portal, at the ends of a leg.
constexpr uint32_t GW_START_PORTAL = UINT32_MAX;
constexpr uint32_t GW_GOAL_PORTAL = UINT32_MAX - 1;

typedef struct gw_portal_label {
    bool is_passable;
    gw_cost min_from_start, min_to_goal; ///< Lower bounds on the costs of those legs.
    gw_cost heuristic;                   ///< A lower bound on the cost to the goal.
    gw_cost edge_heuristic; ///< The same by way of one of its edges; GW_NO_COST if none is usable.
    gw_cost from_start, to_goal;   ///< The costs of those legs, once they are known.
    gw_cost entry_cost, exit_cost; ///< From the start, arriving by a leg and by an edge.
    uint32_t entry_parent;         ///< Where that leg starts.
    uint32_t exit_edge;            ///< That edge.
} gw_portal_label;

/// A leg that obstacles make more costly than the index says.
typedef struct gw_leg_override {
    uint32_t from, to;
    gw_cost cost;
} gw_leg_override;

/// An oracle that is initialized when it is first needed for a portal.
typedef struct gw_lazy_oracle {
    gw_oracle oracle;
    bool is_valid;
    uint32_t portal;
} gw_lazy_oracle;

constexpr uint32_t GW_MAX_LEG_OVERRIDES = 64;

typedef struct gw_portal_search {
    gw_path_query *query;
    gw_portal_graph *graph;
    gw_path_index index;        ///< If there is none, legs are planned to get their costs.
    int64_t max_work;           ///< The `path_work` at which to give up.
    gw_portal_label *labels;    ///< By portal.
    gw_cost min_edge_heuristic; ///< Of all portals.
    gw_cost min_cell_cost;      ///< Of a straight step.
    gw_cost start_to_goal;      ///< The cost of that leg, once it is known.
    gw_lazy_oracle from_start, to_goal, from_portal;
    gw_leg_override overrides[GW_MAX_LEG_OVERRIDES];
    uint32_t override_count;

    gw_priority_queue queue;
    gw_cost best_cost;    ///< Only cheaper routes are searched for.
    uint32_t last_portal; ///< Where the best route's last leg starts.
} gw_portal_search;

/// Prepares `self` for any number of runs.
[[nodiscard]] gw_status gw_portal_search_init(gw_portal_search *self, gw_path_query *query,
                                              gw_portal_graph *graph, gw_path_index index);

/// Finds the cheapest route that costs less than `bound`, by the index's distances and the
/// overrides. GW_FOUND, GW_LIMIT if there is none, GW_NEXT_ENGINE if it gave up, or an error.
[[nodiscard]] gw_status gw_portal_search_run(gw_portal_search *self, gw_cost bound);

/// Gets the oracle of distances to the goal, which must be one cell.
[[nodiscard]] gw_status gw_portal_search_get_goal_oracle(gw_portal_search *self,
                                                         gw_oracle **oracle);

/// Plans the leg between two portals, the start or the goal. As `gw_plan_leg`.
[[nodiscard]] gw_status gw_portal_search_plan_leg(gw_portal_search *self, uint32_t from,
                                                  uint32_t to, gw_cell_path *path);

static inline gw_cell gw_get_portal_cell(const gw_portal_search *self, uint32_t portal)
{
    if (portal == GW_START_PORTAL)
        return self->query->start;
    return portal == GW_GOAL_PORTAL ? self->query->goal.cell : self->graph->cells[portal];
}
