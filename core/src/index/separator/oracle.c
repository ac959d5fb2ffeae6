/// The costs of an oracle: a lazy sweep down the tree, after the targets' search has gone up.
#include "index/separator/oracle.h"

typedef struct gw_front_slot {
    uint32_t stamp, offset;
} gw_front_slot;

enum { SLOT_KEY = GW_UPWARD_KEY_COUNT, FRONT_KEY };

static GW_DEFINE_SCRATCH(addend_scratch);

void gw_tree_oracle_init(gw_tree_oracle *oracle, gw_search *search, const gw_separator_tree *tree,
                         gw_tree_direction direction, const gw_tree_oracle_storage *storage)
{
    gw_upward_search_init(&oracle->targets, search, tree, direction, storage->keys);
    oracle->slots = nullptr;
}

/// Completes the targets' search, and invalidates the slots of earlier oracles.
static gw_status start_sweep(gw_tree_oracle *oracle)
{
    gw_upward_search *targets = &oracle->targets;
    gw_status status = gw_upward_search_expand_to(targets, GW_TREE_ROOT);
    if (status != GW_OK)
        return status;
    const gw_scratch_key *key = &targets->keys[SLOT_KEY];
    oracle->slots = gw_scratch_reserve_zeroed(targets->search, key,
                                              targets->tree->node_count * sizeof *oracle->slots);
    if (!oracle->slots)
        return GW_OUT_OF_MEMORY;
    gw_scratch *scratch = gw_scratch_get(targets->search, key);
    if (++scratch->generation > UINT32_MAX) {
        gw_buffer_zero(&scratch->buffer);
        scratch->generation = 1;
    }
    oracle->stamp = (uint32_t)scratch->generation;
    oracle->front_distance_count = 0;
    oracle->slots[GW_TREE_ROOT] = (gw_front_slot){oracle->stamp, 0};
    return GW_OK;
}

/// Returns the visit of `node`, or null if its piece has no target.
static const gw_tree_visit *find_visit(const gw_upward_search *targets, uint32_t node)
{
    uint32_t low = 0;
    for (uint32_t high = targets->visit_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (targets->visits[middle].node > node)
            low = middle + 1;
        else
            high = middle;
    }
    return low < targets->visit_count && targets->visits[low].node == node ? &targets->visits[low]
                                                                           : nullptr;
}

/// Sets `result[row]` to the least sum of an entry of that row and of `vector`, which it may
/// overlap.
static bool multiply_rows(const gw_upward_search *targets, gw_tree_matrix matrix,
                          const gw_tree_distance *vector, uint32_t count, gw_tree_distance *result)
{
    gw_tree_distance base = GW_TREE_INFINITY;
    for (uint32_t i = 0; i < count; i++)
        base = gw_min_distance(base, vector[i]);
    if (matrix.is_wide) {
        // A result that has replaced an element of `vector` is also the distance of a real path.
        for (uint32_t row = 0; row < matrix.row_count; row++) {
            gw_tree_distance distance = GW_TREE_INFINITY;
            for (uint32_t i = 0; i < count; i++)
                distance =
                    gw_min_distance(distance, vector[i] + gw_get_matrix_entry(matrix, row, i));
            result[row] = distance;
        }
        return true;
    }
    uint32_t *addends = gw_scratch_reserve(targets->search, &addend_scratch,
                                           (count + GW_KERNEL_PADDING) * sizeof *addends);
    if (!addends)
        return false;
    for (uint32_t i = 0; i < count; i++)
        addends[i] = (uint32_t)gw_min_distance(vector[i] - base, GW_NARROW_LIMIT);
    const uint32_t *entries = matrix.entries;
    for (uint32_t row = 0; row < matrix.row_count; row++)
        result[row] = gw_min_distance(
            GW_TREE_INFINITY, base + targets->kernels->find_min_sum(
                                         &entries[gw_get_row_offset(matrix, row)], addends, count));
    return true;
}

/// Computes the final distances of a front. A path from its separator either leaves the piece at
/// the boundary, whose distances the parent has, or descends to a target inside it.
static gw_status compute_front(gw_tree_oracle *oracle, uint32_t node_index)
{
    const gw_upward_search *targets = &oracle->targets;
    const gw_separator_tree *tree = targets->tree;
    const gw_tree_node *node = &tree->nodes[node_index];
    const gw_front_slot *parent_slot = &oracle->slots[node->parent];
    gw_status status =
        parent_slot->stamp == oracle->stamp ? GW_OK : compute_front(oracle, node->parent);
    if (status != GW_OK)
        return status;
    uint32_t offset = oracle->front_distance_count;
    oracle->front_distance_count += gw_get_front_size(node);
    oracle->front_distances =
        gw_scratch_reserve(targets->search, &targets->keys[FRONT_KEY],
                           oracle->front_distance_count * sizeof *oracle->front_distances);
    if (!oracle->front_distances)
        return GW_OUT_OF_MEMORY;

    gw_tree_distance *front = &oracle->front_distances[offset];
    const uint16_t *indexes = &tree->parent_indexes[node->first_boundary];
    for (uint32_t i = 0; i < node->boundary_size; i++)
        front[i] = oracle->front_distances[parent_slot->offset + indexes[i]];
    uint32_t count = node->boundary_size;
    const gw_tree_visit *visit = find_visit(targets, node_index);
    for (; visit && count < gw_get_front_size(node); count++)
        front[count] = gw_get_visit_distances(targets, visit)[count];
    gw_tree_matrix matrix =
        gw_get_tree_matrix(tree, node, gw_reverse_direction(targets->direction));
    if (!multiply_rows(targets, matrix, front, count, front + node->boundary_size))
        return GW_OUT_OF_MEMORY;
    oracle->slots[node_index] = (gw_front_slot){oracle->stamp, offset};
    int64_t work = GW_WORK_TREE_NODE + 2 * gw_get_front_size(node) +
                   matrix.row_count * count / GW_TREE_ENTRIES_PER_WORK;
    return gw_consume_path_budget(targets->search, work) ? GW_OK : GW_OVER_BUDGET;
}

gw_status gw_tree_oracle_get_cost(gw_tree_oracle *oracle, gw_cell cell, gw_cost *cost)
{
    const gw_separator_tree *tree = oracle->targets.tree;
    gw_tree_vertex vertex = gw_locate_tree_vertex(tree, cell);
    gw_status status = oracle->slots ? GW_OK : start_sweep(oracle);
    if (status == GW_OK && oracle->slots[vertex.node].stamp != oracle->stamp)
        status = compute_front(oracle, vertex.node);
    if (status != GW_OK)
        return status;
    gw_tree_distance distance =
        oracle->front_distances[oracle->slots[vertex.node].offset + vertex.index];
    *cost = distance < GW_TREE_INFINITY ? (gw_cost)distance * tree->cost_unit : GW_NO_COST;
    return GW_OK;
}
