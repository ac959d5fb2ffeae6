#include "path/astar.h"

#include "base/assert.h"
#include "path/index_repair.h"
#include "path/reachability.h"
#include "terrain/terrain_state.h"

const gw_node_storage gw_engine_node_storage = {};
GW_DEFINE_SCRATCH(gw_bucket_scratch);
GW_DEFINE_SCRATCH(gw_queue_entry_scratch);
static GW_DEFINE_SCRATCH(successor_scratch);

static bool uses_jps(gw_astar_variant variant)
{
    return variant == GW_ASTAR_JPS || variant == GW_ASTAR_LANDMARK_JPS ||
           variant == GW_ASTAR_INDEXED_JPS;
}

/// Never more than the cost that is left. Where it falls by more than a step costs, nodes reopen.
GW_INLINE gw_cost get_heuristic(gw_astar *astar, const gw_goal *goal, gw_astar_variant variant,
                                gw_cell cell)
{
    if (variant == GW_ASTAR_INDEXED_JPS)
        return gw_length_to_cost(gw_subgoal_query_get_distance(astar->repair->index_query, cell));
    if (variant == GW_ASTAR_INDEXED_NEIGHBORS) {
        gw_cost distance = 0;
        if (astar->oracle_status == GW_OK)
            astar->oracle_status = gw_oracle_get_distance(astar->oracle, cell, &distance);
        return astar->oracle_status == GW_OK ? distance : 0;
    }
    if (variant == GW_ASTAR_LANDMARK_JPS) {
        uint32_t open =
            gw_grid_distance(cell.x - goal->cell.x, cell.y - goal->cell.y, astar->diagonal_extra);
        uint32_t bound = gw_view_get_landmark_bound(astar->view, cell, &astar->goal_distances);
        return gw_length_to_cost(bound > open ? bound : open);
    }
    if (variant == GW_ASTAR_BACKWARD)
        return gw_get_distance_to_box(cell, &astar->target, astar->diagonal_extra) *
               astar->cost_scale;
    return gw_goal_get_min_length(goal, cell, astar->diagonal_extra) * astar->cost_scale;
}

GW_INLINE gw_cost get_edge_cost(const gw_astar *astar, const gw_mover_view *view,
                                gw_astar_variant variant, gw_cell from, gw_successor next)
{
    gw_cell to = gw_get_successor_cell(next);
    if (uses_jps(variant))
        return gw_length_to_cost(
            gw_grid_distance(to.x - from.x, to.y - from.y, astar->diagonal_extra));
    gw_cell entered = variant == GW_ASTAR_BACKWARD ? from : to;
    return view->map->step_costs[gw_layer_get_cost_class(view->layer, entered)]
                                [~gw_get_successor_direction(next) & 1];
}

GW_INLINE void relax_edge(gw_astar *astar, const gw_goal *goal, gw_astar_variant variant,
                          gw_cell parent, gw_successor next, gw_cost cost)
{
    gw_cell cell = gw_get_successor_cell(next);
    gw_node *node = gw_claim_node(&astar->nodes, cell);
    if (cost >= gw_get_node_cost(&astar->nodes, node))
        return;
    *node = (gw_node){cost, astar->nodes.stamp, (uint8_t)gw_get_successor_direction(next), true,
                      gw_pack_cell(parent)};
    gw_bucket_queue_push(&astar->queue, cell, cost + get_heuristic(astar, goal, variant, cell));
}

GW_INLINE bool reserve_nodes(gw_astar *astar, gw_search *search, size_t count)
{
    return gw_node_pool_reserve(&astar->nodes, search, count) &&
           gw_bucket_queue_reserve(&astar->queue, search, count);
}

GW_INLINE gw_status expand_node(gw_astar *astar, gw_path_query *query, gw_astar_variant variant,
                                gw_cell cell, gw_node node, gw_successor *list)
{
    const gw_mover_view *view = &query->movement.view;
    int64_t work = GW_WORK_EXPAND_NODE + gw_goal_get_test_work(&query->goal, cell);
    gw_successor *end;
    if (uses_jps(variant)) {
        astar->jps.work = work;
        end = gw_jps_list_successors(&astar->jps, cell, node.direction, list);
        work = astar->jps.work;
    } else {
        end = gw_list_canonical_neighbors(view, cell, node.direction, list);
        work += GW_WORK_WEIGH_NEIGHBORS;
    }
    work += (end - list) *
            (variant == GW_ASTAR_INDEXED_JPS ? GW_WORK_SUBGOAL_DISTANCE : GW_WORK_RELAX_EDGE);
    if (!gw_consume_path_budget(query->search, work))
        return GW_OVER_BUDGET;
    if (!reserve_nodes(astar, query->search, (size_t)(end - list)))
        return GW_OUT_OF_MEMORY;
    for (const gw_successor *next = list; next < end; next++)
        relax_edge(astar, &query->goal, variant, cell, *next,
                   node.cost + get_edge_cost(astar, view, variant, cell, *next));
    return variant == GW_ASTAR_INDEXED_NEIGHBORS ? astar->oracle_status : GW_OK;
}

/// The cheapest goal cell that a search has reached.
typedef struct solution {
    gw_cell cell;
    gw_cost cost;
} solution;

/// GW_FOUND if the search need go no further from `cell`, and then adds what is left to `cost`.
GW_INLINE gw_status test_goal(gw_astar *astar, gw_path_query *query, gw_astar_variant variant,
                              gw_cell cell, gw_cost *cost)
{
    if (variant == GW_ASTAR_INDEXED_JPS)
        return gw_repair_try_rejoin(astar->repair, query, cell, cost);
    bool is_goal = variant == GW_ASTAR_BACKWARD ? gw_cells_equal(cell, query->start)
                                                : gw_goal_accepts(&query->goal, cell);
    return is_goal ? GW_FOUND : GW_OK;
}

/// Expands cells until none is left that could lead to a better arrival within the limit.
GW_INLINE gw_status run_search(gw_astar *astar, gw_path_query *query, gw_astar_variant variant,
                               solution *best)
{
    const gw_bitgrid *grid = query->movement.view.passable;
    gw_successor *list =
        gw_scratch_reserve(query->search, &successor_scratch, GW_MAX_SUCCESSORS * sizeof *list);
    if (!list)
        return GW_OUT_OF_MEMORY;
    // Most goals are reachable, so the regions, which an edit invalidates, are consulted only once
    // the search has cost a few times as much as updating them would.
    constexpr int64_t CONNECTIVITY_CHECK_FACTOR = 4;
    int64_t connectivity_check_threshold =
        query->search->path_work + CONNECTIVITY_CHECK_FACTOR * gw_get_regions_min_work(grid);
    gw_status status = GW_OK;
    gw_cost bound = best->cost < query->limit ? best->cost : query->limit;
    for (gw_cell cell; status == GW_OK && gw_bucket_queue_pop(&astar->queue, bound, &cell);) {
        gw_node *node = gw_get_node(&astar->nodes, cell);
        if (!node->open)
            continue;
        if (variant != GW_ASTAR_BACKWARD && best->cost != GW_NO_COST &&
            node->cost + get_heuristic(astar, &query->goal, variant, cell) >= best->cost)
            continue;
        node->open = false;
        gw_cost cost = node->cost;
        status = test_goal(astar, query, variant, cell, &cost);
        if (status == GW_FOUND) {
            *best = (solution){cell, cost};
            bound = cost < bound ? cost : bound;
            status = GW_OK;
            if (variant != GW_ASTAR_BACKWARD) // Later starts may lie beyond this one.
                continue;
        }
        if (status == GW_OK)
            status = expand_node(astar, query, variant, cell, *node, list);
        if (status == GW_OK && query->search->path_work > connectivity_check_threshold) {
            connectivity_check_threshold = INT64_MAX;
            status = gw_check_reachable(query);
        }
    }
    return status;
}

/// Follows the parents from `end`. A backward search leads from the start; others lead back to it.
static gw_status trace_path(const gw_astar *astar, gw_search *search, solution end,
                            gw_cell_path *path)
{
    bool has_right_angles = uses_jps(astar->variant) && astar->jps.diagonals == GW_DIAGONALS_NONE;
    uint32_t count = 0;
    gw_cell *cells;
    for (gw_cell cell = end.cell;;) {
        cells = gw_scratch_reserve(search, &gw_cell_path_scratch, (count + 2) * sizeof cell);
        if (!cells)
            return GW_OUT_OF_MEMORY;
        cells[count++] = cell;
        gw_cell parent = gw_unpack_cell(gw_get_node(&astar->nodes, cell)->parent);
        if (gw_cells_equal(parent, cell))
            break;
        if (has_right_angles) // The jump went along a column and then a row.
            cells[count++] = (gw_cell){parent.x, cell.y};
        cell = parent;
    }
    if (astar->variant != GW_ASTAR_BACKWARD)
        gw_reverse_cells(cells, count);
    *path = (gw_cell_path){cells, count, end.cost, false};
    return GW_FOUND;
}

static gw_status finish_search(gw_astar *astar, gw_path_query *query, solution best,
                               gw_cell_path *path)
{
    gw_status status;
    switch (astar->variant) { // Each variant gets a specialized copy of the loop.
    case GW_ASTAR_NEIGHBORS:
        status = run_search(astar, query, GW_ASTAR_NEIGHBORS, &best);
        break;
    case GW_ASTAR_JPS:
        status = run_search(astar, query, GW_ASTAR_JPS, &best);
        break;
    case GW_ASTAR_LANDMARK_JPS:
        status = run_search(astar, query, GW_ASTAR_LANDMARK_JPS, &best);
        break;
    case GW_ASTAR_INDEXED_JPS:
        status = run_search(astar, query, GW_ASTAR_INDEXED_JPS, &best);
        break;
    case GW_ASTAR_INDEXED_NEIGHBORS:
        status = run_search(astar, query, GW_ASTAR_INDEXED_NEIGHBORS, &best);
        break;
    default:
        status = run_search(astar, query, GW_ASTAR_BACKWARD, &best);
    }
    if (status != GW_OK || astar->oracle_status != GW_OK)
        return status != GW_OK ? status : astar->oracle_status;
    if (best.cost != GW_NO_COST)
        return best.cost <= query->limit ? trace_path(astar, query->search, best, path) : GW_LIMIT;
    status = astar->queue.count ? gw_check_reachable(query) : GW_UNREACHABLE;
    return status == GW_OK ? GW_LIMIT : status;
}

static void init_astar(gw_astar *astar, const gw_path_query *query, gw_astar_variant variant,
                       gw_box target)
{
    gw_diagonals diagonals = query->movement.view.mover.diagonals;
    astar->variant = variant;
    astar->oracle_status = GW_OK;
    astar->target = target;
    astar->cost_scale = gw_view_get_min_cost_scale(&query->movement.view);
    // An indexed search can rejoin the index at any node, so its scans are kept short.
    astar->jps = (gw_jps){
        .grid = query->movement.view.passable,
        .goal = target,
        .diagonals = diagonals,
        .scan_diagonal = gw_get_diagonal_scanner(query->search->vectors, diagonals),
        .max_diagonal_steps = variant == GW_ASTAR_INDEXED_JPS ? 17 : GW_MAX_DIAGONAL_STEPS};
    astar->diagonal_extra = gw_get_diagonal_extra(diagonals);
}

static bool init_open_list(gw_astar *astar, const gw_path_query *query, gw_cost min_priority)
{
    return gw_node_pool_init(&astar->nodes, query->search, &gw_engine_node_storage,
                             query->movement.view.passable) &&
           gw_bucket_queue_init(&astar->queue, query->search, min_priority);
}

static bool add_source(gw_astar *astar, const gw_path_query *query, gw_cell cell)
{
    if (!reserve_nodes(astar, query->search, 1))
        return false;
    relax_edge(astar, &query->goal, astar->variant, cell, gw_make_successor(cell, GW_NO_DIRECTION),
               0);
    return true;
}

static gw_status search_forward(gw_astar *astar, gw_path_query *query, gw_astar_variant variant,
                                gw_cell_path *path)
{
    init_astar(astar, query, variant, query->goal.box);
    if (!init_open_list(astar, query, get_heuristic(astar, &query->goal, variant, query->start)) ||
        !add_source(astar, query, query->start))
        return GW_OUT_OF_MEMORY;
    return finish_search(astar, query, (solution){.cost = GW_NO_COST}, path);
}

gw_status gw_astar_find(gw_path_query *query, gw_astar_variant variant, gw_repair *repair,
                        gw_cell_path *path)
{
    gw_astar astar;
    astar.oracle = nullptr;
    astar.repair = repair;
    astar.view = &query->movement.view;
    if (variant == GW_ASTAR_LANDMARK_JPS)
        astar.goal_distances = *gw_view_get_landmark_distances(astar.view, query->goal.cell);
    return search_forward(&astar, query, variant, path);
}

gw_status gw_astar_find_with_oracle(gw_path_query *query, gw_oracle *oracle, gw_cell_path *path)
{
    gw_astar astar;
    astar.oracle = oracle;
    return search_forward(&astar, query, GW_ASTAR_INDEXED_NEIGHBORS, path);
}

static gw_status seed_goal_cells(gw_astar *astar, const gw_path_query *query)
{
    const gw_goal *goal = &query->goal;
    for (gw_cell cell = goal->box.low; cell.y <= goal->box.high.y; cell.y++) {
        for (cell.x = goal->box.low.x; cell.x <= goal->box.high.x; cell.x++) {
            if (!gw_consume_path_budget(query->search, gw_goal_get_test_work(goal, cell)))
                return GW_OVER_BUDGET;
            if (gw_view_is_passable(&query->movement.view, cell) && gw_goal_accepts(goal, cell) &&
                !add_source(astar, query, cell))
                return GW_OUT_OF_MEMORY;
        }
    }
    return GW_OK;
}

gw_status gw_astar_begin_backward(gw_astar *astar, gw_path_query *query, gw_box starts,
                                  const gw_nearest_cells *seeds)
{
    init_astar(astar, query, GW_ASTAR_BACKWARD, starts);
    if (!init_open_list(astar, query, 0))
        return GW_OUT_OF_MEMORY;
    astar->generation = gw_scratch_get(query->search, &gw_engine_node_storage.nodes)->generation;
    if (!seeds)
        return seed_goal_cells(astar, query);
    for (uint32_t i = 0; i < seeds->count; i++)
        if (!add_source(astar, query, seeds->cells[i]))
            return GW_OUT_OF_MEMORY;
    return GW_OK;
}

gw_status gw_astar_resume_backward(gw_astar *astar, gw_path_query *query, gw_cell_path *path)
{
    GW_ASSERT(astar->variant == GW_ASTAR_BACKWARD && gw_astar_can_resume(astar, query));
    if (!reserve_nodes(astar, query->search, 1))
        return GW_OUT_OF_MEMORY;
    gw_cost known = gw_get_node_cost(&astar->nodes, gw_claim_node(&astar->nodes, query->start));
    return finish_search(astar, query, (solution){query->start, known}, path);
}
