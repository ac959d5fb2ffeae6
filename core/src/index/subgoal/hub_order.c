/// Chooses hubs. Labels stay small if each next hub lies on as many as possible of the shortest
/// paths that no hub does yet, and a sample of trees of such paths is enough to tell which that is.
#include "base/heap.h"
#include "index/subgoal/pruned_dijkstra.h"

constexpr uint32_t NONE = UINT32_MAX;

enum {
    NODES_PER_SUBGOAL = 24, ///< The size of a sample.
    FIRST_ROUND_HUBS = 4,
    PRIOR_TREE_COUNT = 8, ///< Keeps a subgoal that few trees have met from looking cheap.
};

/// A subgoal in a sample tree.
typedef struct sample_node {
    uint32_t subgoal;
    uint32_t parent, first_child, sibling; ///< Other nodes, or NONE.
    uint32_t same_subgoal;                 ///< In an earlier tree.
    uint32_t paths;                        ///< From the root through here, and still uncovered.
} sample_node;

typedef struct coverage_count {
    uint32_t last_node;
    uint32_t paths, trees;
} coverage_count;

typedef struct sample {
    sample_node *nodes;
    coverage_count *coverage; ///< By subgoal.
    uint32_t node_count;
} sample;

static void add_tree(sample *self, const gw_path_tree_node *tree, uint32_t size)
{
    uint32_t base = self->node_count;
    sample_node *nodes = self->nodes;
    self->node_count += size;
    for (uint32_t i = 0; i < size; i++)
        nodes[base + i] = (sample_node){.subgoal = tree[i].subgoal,
                                        .parent = i ? base + tree[i].parent : NONE,
                                        .first_child = NONE,
                                        .paths = 1};
    for (uint32_t index = base + size; index-- > base;) {
        sample_node *node = &nodes[index];
        coverage_count *count = &self->coverage[node->subgoal];
        node->same_subgoal = count->last_node;
        count->last_node = index;
        if (node->parent == NONE)
            continue;
        count->paths += node->paths;
        count->trees++;
        nodes[node->parent].paths += node->paths;
        node->sibling = nodes[node->parent].first_child;
        nodes[node->parent].first_child = index;
    }
}

static void subtract_paths(sample *self, sample_node *node, uint32_t paths)
{
    node->paths -= paths;
    if (node->parent != NONE) {
        self->coverage[node->subgoal].paths -= paths;
        self->coverage[node->subgoal].trees -= !node->paths;
    }
}

/// Takes all the paths through one node out of the sample.
static void remove_paths_through(sample *self, uint32_t top)
{
    sample_node *nodes = self->nodes;
    uint32_t paths = nodes[top].paths;
    for (uint32_t index = nodes[top].parent; paths && index != NONE; index = nodes[index].parent)
        subtract_paths(self, &nodes[index], paths);
    for (uint32_t index = top; nodes[top].paths;) {
        uint32_t child = nodes[index].first_child;
        if (child == NONE) {
            subtract_paths(self, &nodes[index], nodes[index].paths);
            index = nodes[index].parent;
        } else {
            nodes[index].first_child = nodes[child].sibling;
            index = nodes[child].paths ? child : index;
        }
    }
}

/// Lower is better. A hub costs an entry for each tree that it is in, so that counts against it.
static uint64_t get_priority(const sample *self, uint32_t subgoal)
{
    const coverage_count *count = &self->coverage[subgoal];
    uint64_t score = (uint64_t)count->paths * 256 / (count->trees + PRIOR_TREE_COUNT);
    return ~score << 16 | subgoal;
}

static gw_status draw_sample(sample *self, gw_label_builder *label_builder, const bool *is_hub,
                             uint32_t capacity)
{
    uint32_t subgoal_count = label_builder->graph->count;
    for (uint32_t c = 0; c < subgoal_count; c++)
        self->coverage[c] = (coverage_count){.last_node = NONE};
    // Steps of a prime above any count visit every subgoal once, in a scattered order.
    const uint64_t stride = 2654435761U;
    uint64_t first = (uint32_t)gw_hash_mix(0, label_builder->hub_count);
    for (uint64_t i = 0; i < subgoal_count && self->node_count + subgoal_count <= capacity; i++) {
        uint32_t root = (uint32_t)((first + i * stride) % subgoal_count);
        if (is_hub[root])
            continue;
        gw_status status = gw_build_pruned_tree(label_builder, root);
        if (status != GW_OK)
            return status;
        add_tree(self, label_builder->tree, label_builder->tree_size);
    }
    return GW_OK;
}

static void pick_greedily(sample *self, gw_heap *heap, uint32_t *order, uint32_t count)
{
    for (uint32_t picked = 0; picked < count;) {
        uint64_t key = gw_heap_pop(heap);
        uint32_t subgoal = key & UINT16_MAX;
        if (get_priority(self, subgoal) > key) { // It has lost paths since it was queued.
            gw_heap_push(heap, get_priority(self, subgoal));
            continue;
        }
        order[picked++] = subgoal;
        for (uint32_t index = self->coverage[subgoal].last_node; index != NONE;
             index = self->nodes[index].same_subgoal)
            remove_paths_through(self, index);
    }
}

gw_status gw_choose_hubs(gw_label_builder *self, const bool *is_hub, uint32_t *order,
                         uint32_t *count)
{
    const gw_allocator *allocator = self->builder->allocator;
    uint32_t subgoal_count = self->graph->count;
    uint32_t capacity = subgoal_count * NODES_PER_SUBGOAL;
    sample trees = {.nodes = gw_allocate(allocator, capacity * sizeof(sample_node)),
                    .coverage = gw_allocate(allocator, subgoal_count * sizeof(coverage_count))};
    gw_heap heap = {.keys = gw_allocate(allocator, subgoal_count * sizeof(uint64_t))};
    gw_status status = trees.nodes && trees.coverage && heap.keys
                           ? draw_sample(&trees, self, is_hub, capacity)
                           : GW_OUT_OF_MEMORY;
    if (status == GW_OK) {
        for (uint32_t c = 0; c < subgoal_count; c++)
            if (!is_hub[c])
                gw_heap_push(&heap, get_priority(&trees, c));
        // A sample goes stale as hubs are chosen, by the time that their number has doubled.
        *count = self->hub_count + FIRST_ROUND_HUBS < heap.count
                     ? self->hub_count + FIRST_ROUND_HUBS
                     : heap.count;
        pick_greedily(&trees, &heap, order, *count);
    }
    gw_free(allocator, trees.nodes);
    gw_free(allocator, trees.coverage);
    gw_free(allocator, heap.keys);
    return status;
}
