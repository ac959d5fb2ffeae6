/// A* over the visibility graph of convex corners. Edges are generated on demand, and only those
/// that keep the route taut.
#include "query/any_angle.h"

#include "base/heap.h"
#include "base/id_table.h"
#include "base/sort_key.h"
#include "query/corner_scan.h"

static GW_DEFINE_SCRATCH(node_scratch);
static GW_DEFINE_SCRATCH(heap_scratch);

/// In cells. Exceeds the rounding error of any sum of lengths here.
constexpr double LENGTH_EPSILON = 0x1p-26;

typedef struct node {
    gw_wedge wedge;
    double distance; ///< From the start, in cells.
    bool is_open;
} node;

typedef struct route_search {
    gw_corner_scan scan;
    double max_length; ///< In cells.
    node current;      ///< The node being expanded.
    node *nodes;
    gw_id_table node_indexes; ///< By vertex.
    gw_allocator arena;
    gw_heap open_list; ///< The bits of the estimated length as a float, then a node index.
} route_search;

static int64_t to_exact_coordinate(double cells, int32_t cell)
{
    double offset = gw_clamp_double((cells - cell) * GW_EXACT_CELL, 1, GW_EXACT_CELL - 1);
    return cell * GW_EXACT_CELL + (int64_t)offset;
}

/// A position on a grid line moves just inside the cell that it belongs to.
static gw_exact_point to_exact_point(const gw_grid_transform *transform, gw_point point)
{
    gw_cell cell = gw_fixed_to_cell(gw_point_to_fixed(transform, point));
    double offset = transform->footprint_offset;
    return (gw_exact_point){to_exact_coordinate(gw_to_grid_x(transform, point.x) - offset, cell.x),
                            to_exact_coordinate(gw_to_grid_y(transform, point.y) - offset, cell.y)};
}

/// The index of the node at `vertex`, which is added if absent. GW_NO_INDEX if out of memory.
static uint32_t find_or_add_node(route_search *self, gw_exact_point vertex)
{
    uint32_t key =
        (uint32_t)((vertex.y >> GW_EXACT_BITS) * (GW_MAX_SIDE + 1) + (vertex.x >> GW_EXACT_BITS));
    uint32_t index = gw_id_table_find(&self->node_indexes, key);
    if (index != GW_NO_INDEX)
        return index;
    index = self->node_indexes.count;
    self->nodes = gw_scratch_reserve(self->scan.search, &node_scratch, (index + 1) * sizeof(node));
    if (!self->nodes || !gw_id_table_reserve(&self->node_indexes, &self->arena))
        return GW_NO_INDEX;
    gw_id_table_set(&self->node_indexes, key, index);
    self->nodes[index].distance = INFINITY;
    return index;
}

static bool relax_corner(void *context, const gw_wedge *corner)
{
    route_search *self = context;
    double distance =
        self->current.distance + gw_get_exact_distance(self->current.wedge.apex, corner->apex);
    double estimate = distance + gw_get_exact_distance(corner->apex, self->scan.goal);
    if (estimate > self->max_length || !self->open_list.keys)
        return self->open_list.keys;
    uint32_t index = find_or_add_node(self, corner->apex);
    self->open_list.keys = index == GW_NO_INDEX
                               ? nullptr
                               : gw_scratch_reserve(self->scan.search, &heap_scratch,
                                                    (self->open_list.count + 1) * sizeof(uint64_t));
    if (!self->open_list.keys)
        return false;
    if (distance < self->nodes[index].distance - LENGTH_EPSILON) {
        self->nodes[index] = (node){*corner, distance, true};
        gw_heap_push(&self->open_list, gw_make_sort_key(estimate, index));
    }
    return true;
}

static gw_status expand_node(route_search *self, node current)
{
    self->current = current;
    if (!gw_consume_budget(self->scan.search, GW_WORK_EXPAND_CORNER))
        return GW_OVER_BUDGET;
    return gw_scan_wedge(&self->scan, &current.wedge, self->max_length - current.distance);
}

/// GW_FOUND if the goal is visible from `self->current`, GW_OK if there is no route, or an error.
static gw_status run_search(route_search *self, gw_exact_point start)
{
    static const gw_cell quadrants[] = {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    gw_status status = GW_OK;
    for (size_t i = 0; status == GW_OK && i < sizeof quadrants / sizeof *quadrants; i++)
        status = expand_node(self, (node){.wedge = {start, quadrants[i], GW_FULL_QUADRANT}});
    while (status == GW_OK && self->open_list.count) {
        node *best = &self->nodes[(uint32_t)gw_heap_pop(&self->open_list)];
        if (best->is_open) {
            best->is_open = false;
            status = expand_node(self, *best);
        }
    }
    return status;
}

gw_status gw_measure_any_angle_route(gw_search *search, const gw_mover_view *view,
                                     gw_segment segment, double max_length, double *length)
{
    const gw_grid_transform *transform = &view->transform;
    route_search self = {
        .scan = {search, view, to_exact_point(transform, segment.to), relax_corner, &self},
        .max_length = max_length / transform->cell_size + LENGTH_EPSILON,
        .arena = gw_arena_start_allocator(&search->arena),
        .open_list.keys = gw_scratch_reserve(search, &heap_scratch, sizeof(uint64_t)),
    };
    if (!self.open_list.keys)
        return GW_OUT_OF_MEMORY;
    gw_status status = run_search(&self, to_exact_point(transform, segment.from));
    if (status != GW_FOUND)
        return status == GW_OK ? GW_BLOCKED : status;
    double cells =
        self.current.distance + gw_get_exact_distance(self.current.wedge.apex, self.scan.goal);
    *length = cells * transform->cell_size;
    return cells <= self.max_length ? GW_OK : GW_BLOCKED;
}
