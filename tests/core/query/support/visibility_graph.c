/// Walls are closed squares, and each node lies slightly inside a passable cell.
#include "visibility_graph.h"

#include <math.h>

enum { MAX_NODES = 4096 };
static const double node_inset = 1e-8;

typedef struct node {
    double x, y; ///< In cells of the mover's grid.
    double distance;
    bool is_closed;
    bool is_at_seam; ///< The mover may cross to the other node at this vertex.
} node;

static bool is_passable(const reference *oracle, int32_t x, int32_t y)
{
    return reference_get_cost(oracle, (gw_cell){x, y}) > 0;
}

static double move_inside_cell(double coordinate)
{
    return fmin(fmax(coordinate, floor(coordinate) + node_inset),
                floor(coordinate) + 1 - node_inset);
}

static node create_node(const reference *oracle, gw_point point)
{
    double x;
    double y;
    reference_locate(oracle, point, &x, &y);
    double offset = (oracle->mover.size - 1) / 2.0;
    return (node){
        .x = move_inside_cell(x - offset), .y = move_inside_cell(y - offset), .distance = INFINITY};
}

static double get_node_distance(const node *a, const node *b)
{
    return hypot(a->x - b->x, a->y - b->y);
}

static bool are_mutually_visible(const reference *oracle, const node *a, const node *b)
{
    for (int32_t y = (int32_t)floor(fmin(a->y, b->y)); y <= fmax(a->y, b->y); y++) {
        for (int32_t x = (int32_t)floor(fmin(a->x, b->x)); x <= fmax(a->x, b->x); x++) {
            // The separating axis test, along the normal of the segment.
            double dx = b->x - a->x;
            double dy = b->y - a->y;
            double offset = (x + 0.5 - a->x) * dy - (y + 0.5 - a->y) * dx;
            if (fabs(offset) <= (fabs(dx) + fabs(dy)) * (0.5 + 1e-11) && !is_passable(oracle, x, y))
                return false;
        }
    }
    return true;
}

bool is_segment_free(const reference *oracle, gw_point from, gw_point to)
{
    node a = create_node(oracle, from);
    node b = create_node(oracle, to);
    return are_mutually_visible(oracle, &a, &b);
}

/// Creates the node in `cell` at its vertex toward `corner`, if a route could turn there.
static bool create_corner_node(const reference *oracle, gw_cell cell, gw_cell corner, node *result)
{
    int side_count = is_passable(oracle, cell.x + corner.x, cell.y) +
                     is_passable(oracle, cell.x, cell.y + corner.y);
    bool is_opposite_passable = is_passable(oracle, cell.x + corner.x, cell.y + corner.y);
    *result = (node){.x = cell.x + 0.5 + corner.x * (0.5 - node_inset),
                     .y = cell.y + 0.5 + corner.y * (0.5 - node_inset),
                     .distance = INFINITY,
                     .is_at_seam = !side_count && is_opposite_passable &&
                                   oracle->mover.diagonals == GW_DIAGONALS_ALWAYS};
    return is_passable(oracle, cell.x, cell.y) &&
           (result->is_at_seam || (side_count == 2 && !is_opposite_passable));
}

/// Appends the corners within `max_length` to the start and the goal. Returns the node count.
static size_t add_corner_nodes(const reference *oracle, node nodes[MAX_NODES], double max_length)
{
    size_t count = 2;
    int32_t radius = (int32_t)(max_length / 2) + 2;
    gw_cell middle = {(int32_t)(nodes[0].x + nodes[1].x) / 2,
                      (int32_t)(nodes[0].y + nodes[1].y) / 2};
    for (int32_t y = middle.y - radius; y <= middle.y + radius; y++) {
        for (int32_t x = middle.x - radius; x <= middle.x + radius; x++) {
            for (int32_t i = 0; i < 4; i++) {
                node *corner = &nodes[count];
                count +=
                    create_corner_node(oracle, (gw_cell){x, y},
                                       (gw_cell){i % 2 * 2 - 1, i / 2 * 2 - 1}, corner) &&
                    get_node_distance(&nodes[0], corner) + get_node_distance(corner, &nodes[1]) <=
                        max_length;
                assert_true(count < MAX_NODES);
            }
        }
    }
    return count;
}

double get_shortest_route_length(const reference *oracle, gw_point from, gw_point to,
                                 double max_length)
{
    static node nodes[MAX_NODES];
    double cell_size = oracle->world->settings.cell_size;
    nodes[0] = create_node(oracle, from);
    nodes[1] = create_node(oracle, to);
    nodes[0].distance = 0;
    size_t count = add_corner_nodes(oracle, nodes, max_length / cell_size);
    for (;;) {
        node *nearest = &nodes[1];
        for (size_t i = 0; i < count; i++)
            if (!nodes[i].is_closed && nodes[i].distance < nearest->distance)
                nearest = &nodes[i];
        if (nearest == &nodes[1])
            return nearest->distance * cell_size <= max_length ? nearest->distance * cell_size
                                                               : INFINITY;
        nearest->is_closed = true;
        for (size_t i = 0; i < count; i++) {
            double length = get_node_distance(nearest, &nodes[i]);
            bool crosses_seam = nearest->is_at_seam && nodes[i].is_at_seam && length < 0.5;
            if (nearest->distance + length < nodes[i].distance &&
                (crosses_seam || are_mutually_visible(oracle, nearest, &nodes[i])))
                nodes[i].distance = nearest->distance + length;
        }
    }
}
