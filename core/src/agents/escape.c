#include "agents/escape.h"

#include "agents/active_order.h"
#include "base/heap.h"
#include "grid/steps.h"

/// The search covers at most this many cells on each side of the agent. A longer flight is planned
/// in stages.
constexpr int32_t MAX_WINDOW_RADIUS = 48;

/// An escape keeps at least half of the present distance from the target, and at least this many
/// cells, unless it is already nearer.
constexpr double MIN_PASSING_CELLS = 1.5;

constexpr uint32_t UNVISITED = UINT32_MAX;

static GW_DEFINE_SCRATCH(node_scratch);
static GW_DEFINE_SCRATCH(heap_scratch);
static GW_DEFINE_SCRATCH(point_scratch);

typedef struct escape_node {
    uint32_t cost;
    uint8_t direction; ///< Of the step into the cell.
    bool is_closed;
} escape_node;

/// A* over a window of cells, toward any cell outside a range.
typedef struct escape_search {
    const gw_pursuit *pursuit;
    gw_cell start;
    int32_t radius;
    escape_node *nodes;
    gw_heap open; ///< Keys are an estimate and a node's index.
    double min_passing_distance;
    gw_cell best; ///< The farthest from the target so far.
    double start_gap, best_gap;
    int64_t expansion_count;
} escape_search;

static uint32_t get_node_index(const escape_search *search, gw_cell cell)
{
    int32_t radius = search->radius;
    return (uint32_t)((cell.y - search->start.y + radius) * (2 * radius + 1) + cell.x -
                      search->start.x + radius);
}

static gw_cell get_node_cell(const escape_search *search, uint32_t index)
{
    int32_t side = 2 * search->radius + 1;
    return (gw_cell){(int32_t)index % side + search->start.x - search->radius,
                     (int32_t)index / side + search->start.y - search->radius};
}

static void visit_cell(escape_search *search, gw_cell cell, uint32_t cost, uint32_t direction)
{
    const gw_pursuit *pursuit = search->pursuit;
    uint32_t index = get_node_index(search, cell);
    escape_node *node = &search->nodes[index];
    gw_point centre = gw_cell_to_point(&pursuit->view.transform, cell);
    if (node->is_closed || cost >= node->cost ||
        (cost && gw_distance(centre, pursuit->range.goal) < search->min_passing_distance))
        return;
    *node = (escape_node){cost, (uint8_t)direction, false};
    double cell_size = pursuit->view.transform.cell_size;
    double target_gap =
        fmin(pursuit->range.min, search->start_gap + 2 * search->radius * cell_size);
    double cells_left = fmax(target_gap - gw_get_gap(&pursuit->range, centre), 0) / cell_size;
    uint64_t estimate = cost + (uint64_t)(cells_left * GW_STRAIGHT_LENGTH);
    gw_heap_push(&search->open, estimate << 32 | index);
}

static void expand_cell(escape_search *search, gw_cell cell, uint32_t cost)
{
    const gw_mover_view *view = &search->pursuit->view;
    uint32_t steps = gw_get_passable_steps(gw_bitgrid_get_neighbor_mask(view->passable, cell),
                                           view->mover.diagonals);
    for (; steps; steps &= steps - 1) {
        uint32_t direction = (uint32_t)__builtin_ctz(steps);
        gw_cell step = gw_direction_to_step(direction);
        visit_cell(search, (gw_cell){cell.x + step.x, cell.y + step.y},
                   cost + gw_octile_distance(step.x, step.y), direction);
    }
}

/// Leaves the cell to go to in `search->best`.
static void run_search(escape_search *search)
{
    const gw_pursuit *pursuit = search->pursuit;
    double cell_size = pursuit->view.transform.cell_size;
    bool flees = pursuit->agent->order.type == GW_ORDER_FLEE;
    visit_cell(search, search->start, 0, GW_NO_DIRECTION);
    while (search->open.count) {
        uint32_t index = (uint32_t)gw_heap_pop(&search->open);
        escape_node *node = &search->nodes[index];
        if (node->is_closed)
            continue;
        node->is_closed = true;
        search->expansion_count++;
        gw_cell cell = get_node_cell(search, index);
        gw_point centre = gw_cell_to_point(&pursuit->view.transform, cell);
        double gap = gw_get_gap(&pursuit->range, centre);
        bool is_far_enough = gap >= pursuit->range.min;
        bool is_on_border =
            gw_max(abs(cell.x - search->start.x), abs(cell.y - search->start.y)) == search->radius;
        bool is_goal = is_far_enough ||
                       (is_on_border && gap > search->start_gap + search->radius * cell_size / 2);
        if ((is_goal || gap > search->best_gap) &&
            (flees || gw_has_sight_of_goal(&pursuit->range, &pursuit->sight, centre))) {
            search->best = cell;
            search->best_gap = gap;
            if (is_goal)
                return;
        }
        if (!is_far_enough && !is_on_border)
            expand_cell(search, cell, node->cost);
    }
}

/// Returns true if the agent may go straight from `from` to `to`.
static bool can_skip_to(const escape_search *search, gw_point from, gw_point to)
{
    const gw_pursuit *pursuit = search->pursuit;
    if (pursuit->agent->order.options.shape != GW_SHAPE_SMOOTH)
        return false;
    gw_point threat = pursuit->range.goal;
    double dx = (double)to.x - from.x, dy = (double)to.y - from.y;
    double along =
        (((double)threat.x - from.x) * dx + ((double)threat.y - from.y) * dy) / (dx * dx + dy * dy);
    gw_point closest = gw_interpolate(from, to, gw_clamp_double(along, 0, 1));
    return gw_distance(closest, threat) >= search->min_passing_distance &&
           gw_is_line_clear(&pursuit->view, from, to);
}

/// Writes the path to `search->best` at the end of `points`, and returns the index of its first.
static size_t write_points(const escape_search *search, gw_point *points, size_t capacity)
{
    const gw_pursuit *pursuit = search->pursuit;
    size_t first = capacity;
    for (gw_cell cell = search->best;;) {
        gw_point centre = gw_cell_to_point(&pursuit->view.transform, cell);
        while (first + 1 < capacity && can_skip_to(search, centre, points[first + 1]))
            first++;
        points[--first] = centre;
        if (gw_cells_equal(cell, search->start))
            break;
        gw_cell step = gw_direction_to_step(search->nodes[get_node_index(search, cell)].direction);
        cell = (gw_cell){cell.x - step.x, cell.y - step.y};
    }
    return first + (first + 1 < capacity &&
                    gw_is_line_clear(&pursuit->view, pursuit->origin, points[first + 1]));
}

static bool take_best_cell(const escape_search *search, size_t node_count)
{
    const gw_pursuit *pursuit = search->pursuit;
    gw_agent_state *agent = pursuit->agent;
    double gain = search->best_gap - search->start_gap;
    if (search->best_gap < pursuit->range.min && gain < pursuit->view.transform.cell_size / 4) {
        gw_clear_pursuit_path(pursuit, GW_UNREACHABLE);
        return true;
    }
    gw_point *points =
        gw_scratch_reserve(pursuit->context->search, &point_scratch, node_count * sizeof *points);
    if (!points)
        return false;
    gw_planned_path plan = {.start = pursuit->origin, .outcome = GW_FOUND, .is_unobstructed = true};
    size_t first = write_points(search, points, node_count);
    plan.points = points += first;
    plan.count = node_count - first;
    bool is_rerouted = agent->replan_reason == GW_REPLAN_REPAIR;
    if (!gw_set_pursuit_path(pursuit, &plan, points))
        return false;
    if (is_rerouted)
        gw_report_event(pursuit->context->store, agent, GW_EVENT_REROUTED, GW_FOUND);
    return true;
}

gw_status gw_plan_escape(const gw_pursuit *pursuit)
{
    const gw_grid_transform *transform = &pursuit->view.transform;
    double distance = gw_distance(pursuit->origin, pursuit->range.goal);
    double range_cells = (pursuit->range.min + pursuit->range.half_side) / transform->cell_size;
    escape_search search = {
        .pursuit = pursuit,
        .start = gw_fixed_to_cell(gw_point_to_fixed(transform, pursuit->origin)),
        .radius = (int32_t)fmin(2 * range_cells + 3, MAX_WINDOW_RADIUS),
        .min_passing_distance = fmin(fmax(distance / 2, MIN_PASSING_CELLS * transform->cell_size),
                                     distance - pursuit->range.tolerance),
        .start_gap = gw_get_gap(&pursuit->range, pursuit->origin),
    };
    search.best = search.start;
    search.best_gap = search.start_gap;
    if (!gw_view_is_passable(&pursuit->view, search.start)) {
        gw_clear_pursuit_path(pursuit, GW_START_BLOCKED);
        return GW_OK;
    }
    gw_search *scratch = pursuit->context->search;
    size_t node_count = (size_t)(2 * search.radius + 1) * (size_t)(2 * search.radius + 1);
    search.nodes = gw_scratch_reserve(scratch, &node_scratch, node_count * sizeof *search.nodes);
    // Each of a cell's eight neighbors can lower its cost once.
    search.open.keys =
        gw_scratch_reserve(scratch, &heap_scratch, (8 * node_count + 1) * sizeof(uint64_t));
    if (!search.nodes || !search.open.keys)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < node_count; i++)
        search.nodes[i] = (escape_node){.cost = UNVISITED};
    run_search(&search);
    if (!gw_consume_path_budget(scratch, (int64_t)node_count / 2 +
                                             search.expansion_count * GW_WORK_EXPAND_ESCAPE))
        return GW_OVER_BUDGET;
    return take_best_cell(&search, node_count) ? GW_OK : GW_OUT_OF_MEMORY;
}
