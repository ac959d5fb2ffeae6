#include "index/subgoal/pruned_dijkstra.h"

#include "base/heap.h"

enum { UNREACHED = 1 << 30 };

gw_status gw_label_builder_init(gw_label_builder *self, const gw_subgoal_builder *builder,
                                const gw_subgoal_graph *graph)
{
    const gw_allocator *scratch = &builder->scratch;
    size_t count = graph->count;
    *self = (gw_label_builder){
        .builder = builder,
        .graph = graph,
        .labels = gw_allocate_zeroed(scratch, count * sizeof *self->labels),
        .tree = gw_allocate(scratch, count * sizeof *self->tree),
        .reached = gw_allocate(scratch, count * sizeof *self->reached),
        .touched = gw_allocate(scratch, count * sizeof *self->touched),
        .from_root = gw_allocate(scratch, count * sizeof *self->from_root),
        .heap = gw_allocate(scratch, (graph->first_edge[count] + 1) * sizeof *self->heap),
    };
    if (!self->labels || !self->tree || !self->reached || !self->touched || !self->from_root ||
        !self->heap)
        return GW_OUT_OF_MEMORY;
    for (uint32_t c = 0; c < count; c++) {
        self->reached[c] = (gw_path_tree_node){.subgoal = c, .distance = UNREACHED};
        self->from_root[c] = UNREACHED;
    }
    return GW_OK;
}

void gw_label_builder_destroy(gw_label_builder *self)
{
    for (uint32_t c = 0; self->labels && c < self->graph->count; c++)
        gw_buffer_free(&self->labels[c].entries, self->builder->allocator);
}

/// Whether some hub of the root's already gives a path to `node` that is as short.
static bool is_covered(gw_label_builder *self, const gw_path_tree_node *node)
{
    const gw_label *label = &self->labels[node->subgoal];
    const gw_label_entry *entries = label->entries.data;
    // The latest hubs are the nearest, and the likeliest.
    uint32_t remaining = label->count;
    while (remaining &&
           self->from_root[entries[remaining - 1].hub] + entries[remaining - 1].distance >
               node->distance)
        remaining--;
    self->work += GW_WORK_VISIT_SUBGOAL + label->count - remaining;
    return remaining;
}

/// The labels outgrow the caches, and waiting for each in `is_covered` would be much of the work.
static void prefetch_label(const gw_label *label)
{
    enum { ENTRIES_PER_CACHE_LINE = 8 };
    const gw_label_entry *entries = label->entries.data;
    for (uint32_t e = 0; e < label->count; e += ENTRIES_PER_CACHE_LINE)
        __builtin_prefetch(&entries[e]);
}

static void index_root_label(gw_label_builder *self, uint32_t root, bool is_present)
{
    const gw_label_entry *entries = self->labels[root].entries.data;
    for (uint32_t e = 0; e < self->labels[root].count; e++)
        self->from_root[entries[e].hub] = is_present ? entries[e].distance : UNREACHED;
}

gw_status gw_build_pruned_tree(gw_label_builder *self, uint32_t root)
{
    const gw_subgoal_graph *graph = self->graph;
    gw_heap heap = {self->heap, 0};
    uint32_t touched = 0;
    uint32_t size = 0;
    index_root_label(self, root, true);
    self->reached[root] = (gw_path_tree_node){.subgoal = root};
    self->touched[touched++] = root;
    gw_heap_push(&heap, root);
    while (heap.count) {
        uint64_t key = gw_heap_pop(&heap);
        gw_path_tree_node node = self->reached[(uint32_t)key];
        if (node.distance != key >> 32 || is_covered(self, &node))
            continue;
        if (node.distance > GW_SUBGOAL_MAX_DISTANCE)
            return GW_LIMIT;
        const gw_subgoal_edge *edge = &graph->edges[graph->first_edge[node.subgoal]];
        const gw_subgoal_edge *end = &graph->edges[graph->first_edge[node.subgoal + 1]];
        self->work += (end - edge) * GW_WORK_SUBGOAL_EDGE;
        for (; edge < end; edge++) {
            gw_path_tree_node *next = &self->reached[edge->subgoal];
            if (node.distance + edge->length >= next->distance)
                continue;
            if (next->distance == UNREACHED) {
                self->touched[touched++] = edge->subgoal;
                prefetch_label(&self->labels[edge->subgoal]);
            }
            *next = (gw_path_tree_node){edge->subgoal, node.distance + edge->length, size};
            gw_heap_push(&heap, (uint64_t)next->distance << 32 | edge->subgoal);
        }
        self->tree[size++] = node;
    }
    self->tree_size = size;
    while (touched)
        self->reached[self->touched[--touched]].distance = UNREACHED;
    index_root_label(self, root, false);
    return self->work > GW_SUBGOAL_MAX_WORK ? GW_LIMIT : GW_OK;
}

void gw_count_hub(gw_label_builder *self, uint32_t subgoal)
{
    self->hub_count++;
    // All paths to a hub are covered. No distance is below 0, so later trees skip it.
    self->reached[subgoal].distance = 0;
}
