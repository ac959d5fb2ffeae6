/// The paths of an oracle: a second upward search that meets the targets'.
///
/// A path has a highest node whose separator it touches. It reaches that separator from below,
/// crosses the node's piece to its last cell in the separator, and descends.
#include "base/id_table.h"
#include "index/separator/oracle.h"
#include "index/separator/unpack.h"

static const gw_scratch_key cell_scratch[GW_UPWARD_KEY_COUNT] = {{"visits"}, {"distances"}};

/// A cell of a visit's separator, as an index in its front.
typedef struct trace_position {
    const gw_upward_search *search;
    uint32_t visit, index;
} trace_position;

typedef struct meeting {
    gw_tree_distance distance;
    trace_position own, target; ///< Two visits of one node. Only the target's index is set.
} meeting;

/// Updates `best` with the paths that meet in the visit that `own` has just expanded.
static void meet_in_separator(const gw_upward_search *own, trace_position target, meeting *best)
{
    const gw_tree_visit *visit = &own->visits[own->expanded_count - 1];
    const gw_tree_node *node = &own->tree->nodes[visit->node];
    const gw_tree_distance *remaining =
        gw_get_visit_distances(target.search, &target.search->visits[target.visit]);
    gw_tree_distance min_distance = best->distance;
    for (uint32_t i = node->boundary_size; visit->term_count && i < gw_get_front_size(node); i++) {
        gw_tree_distance distance = own->distances[i] + remaining[i];
        target.index = distance < min_distance ? i : target.index;
        min_distance = gw_min_distance(min_distance, distance);
    }
    if (min_distance < best->distance)
        *best = (meeting){min_distance, {own, own->expanded_count - 1, 0}, target};
}

/// A lower bound on the distances in the visits from `first` on, and in those yet to be added.
static gw_tree_distance get_lower_bound(const gw_upward_search *search, uint32_t first)
{
    gw_tree_distance bound = GW_TREE_INFINITY;
    for (uint32_t i = first; i < search->visit_count; i++)
        bound = gw_min_distance(bound, search->visits[i].min_distance);
    return bound;
}

/// Expands both searches until no higher node can improve on `best`.
static gw_status find_meeting(gw_upward_search *own, gw_upward_search *targets, meeting *best)
{
    gw_status status = GW_OK;
    for (uint32_t next = 0; status == GW_OK && own->expanded_count < own->visit_count;) {
        const gw_tree_visit *visit = &own->visits[own->expanded_count];
        uint32_t node = visit->node;
        status = gw_upward_search_expand_to(targets, node + 1);
        if (status != GW_OK)
            break;
        while (next < targets->visit_count && targets->visits[next].node > node)
            next++;
        gw_tree_distance bound = best->distance - get_lower_bound(targets, next);
        if (visit->min_distance >= bound)
            break;
        bool meets = next < targets->visit_count && targets->visits[next].node == node;
        status = gw_upward_search_expand(own, bound, meets);
        if (status == GW_OK && meets)
            meet_in_separator(own, (trace_position){targets, next, 0}, best);
    }
    return status;
}

static gw_tree_distance get_distance(trace_position position)
{
    return gw_get_visit_distances(position.search,
                                  &position.search->visits[position.visit])[position.index];
}

static uint32_t get_node(trace_position position)
{
    return position.search->visits[position.visit].node;
}

static gw_packed_cell get_cell(trace_position position)
{
    const gw_separator_tree *tree = position.search->tree;
    const gw_tree_node *node = &tree->nodes[get_node(position)];
    return tree->cells[node->first_cell + position.index - node->boundary_size];
}

/// Moves `position`, which is not a source, to the previous separator cell on its search's path.
/// Returns the index that its former cell has in the front of the new node.
static uint32_t trace_step(trace_position *position)
{
    const gw_upward_search *search = position->search;
    gw_tree_distance distance = get_distance(*position);
    for (trace_position child = *position;;) {
        GW_ASSERT(child.visit > 0);
        const gw_tree_visit *visit = &search->visits[--child.visit];
        const gw_tree_node *node = &search->tree->nodes[visit->node];
        if (node->parent != get_node(*position))
            continue;
        child.index =
            search->kernels->find_index(&search->tree->parent_indexes[node->first_boundary],
                                        node->boundary_size, position->index);
        if (child.index >= node->boundary_size)
            continue;
        if (get_distance(child) == distance) { // It passed through this child unchanged.
            *position = child;
            continue;
        }
        uint32_t row = gw_find_visit_row(search, visit, child.index, distance);
        if (row != GW_NO_INDEX) {
            *position = (trace_position){search, child.visit, node->boundary_size + row};
            return child.index;
        }
    }
}

/// As `trace_step`. Returns the shortcut between the two cells, in the direction of the path.
static gw_shortcut trace_shortcut(trace_position *position)
{
    gw_packed_cell outer_cell = get_cell(*position);
    gw_tree_distance distance = get_distance(*position);
    uint16_t outer = (uint16_t)trace_step(position);
    uint16_t inner = (uint16_t)position->index;
    distance -= get_distance(*position);
    return position->search->direction == GW_TREE_FORWARD
               ? (gw_shortcut){get_node(*position), inner, outer, outer_cell, distance}
               : (gw_shortcut){get_node(*position), outer, inner, get_cell(*position), distance};
}

/// Unpacks the path that arrives at `first`, crosses its node to `last`, and leaves from there.
static gw_status unpack_path(gw_unpacker *unpacker, trace_position first, trace_position last,
                             gw_tree_distance distance, uint32_t kept_count)
{
    gw_shortcut crossing = {get_node(first), (uint16_t)first.index, (uint16_t)last.index,
                            get_cell(last), distance - get_distance(first) - get_distance(last)};
    bool has_memory = !crossing.distance || gw_unpacker_push(unpacker, crossing);
    while (has_memory && get_distance(first))
        has_memory = gw_unpacker_push(unpacker, trace_shortcut(&first));
    if (!has_memory ||
        !gw_unpacker_start_path(unpacker, kept_count, gw_unpack_cell(get_cell(first))))
        return GW_OUT_OF_MEMORY;
    gw_status status = gw_unpacker_run(unpacker);
    while (status == GW_OK && get_distance(last))
        status = gw_unpacker_push(unpacker, trace_shortcut(&last)) ? gw_unpacker_run(unpacker)
                                                                   : GW_OUT_OF_MEMORY;
    return status;
}

gw_status gw_tree_oracle_find_path(gw_tree_oracle *oracle, gw_cell cell, uint32_t kept_count,
                                   gw_cell_path *path)
{
    gw_upward_search *targets = &oracle->targets;
    const gw_separator_tree *tree = targets->tree;
    gw_upward_search own;
    gw_upward_search_init(&own, targets->search, tree, gw_reverse_direction(targets->direction),
                          cell_scratch);
    meeting best = {.distance = GW_TREE_INFINITY};
    gw_status status = gw_upward_search_add_source(&own, cell);
    if (status == GW_OK)
        status = find_meeting(&own, targets, &best);
    if (status != GW_OK || best.distance == GW_TREE_INFINITY)
        return status == GW_OK ? GW_UNREACHABLE : status;

    best.own.index = tree->nodes[get_node(best.own)].boundary_size +
                     gw_find_visit_row(&own, &own.visits[best.own.visit], best.target.index,
                                       best.distance - get_distance(best.target));
    bool is_forward = own.direction == GW_TREE_FORWARD;
    gw_unpacker unpacker;
    gw_unpacker_init(&unpacker, targets->search, tree);
    status = unpack_path(&unpacker, is_forward ? best.own : best.target,
                         is_forward ? best.target : best.own, best.distance, kept_count);
    if (status != GW_OK)
        return status;
    *path = (gw_cell_path){.waypoints = unpacker.waypoints + kept_count,
                           .count = unpacker.waypoint_count - kept_count,
                           .cost = (gw_cost)best.distance * tree->cost_unit};
    return GW_FOUND;
}
