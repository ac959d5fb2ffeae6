#include "index/separator/upward_search.h"

#include "base/id_table.h"

static_assert(sizeof(gw_row_term) == sizeof(gw_tree_distance), "they share one array");

static gw_row_term *get_visit_terms(const gw_upward_search *self, const gw_tree_visit *visit)
{
    return (gw_row_term *)(gw_get_visit_distances(self, visit) +
                           gw_get_front_size(&self->tree->nodes[visit->node]));
}

/// Returns the pending visit of `node_index`, which it adds if there is none. Null if out of
/// memory.
GW_INLINE gw_tree_visit *get_pending_visit(gw_upward_search *self, uint32_t node_index)
{
    uint32_t index = self->expanded_count;
    while (index < self->visit_count && self->visits[index].node > node_index)
        index++;
    if (index < self->visit_count && self->visits[index].node == node_index)
        return &self->visits[index];

    const gw_tree_node *node = &self->tree->nodes[node_index];
    __builtin_prefetch(&self->tree->matrix_words[node->matrices[self->direction]]);
    __builtin_prefetch(&self->tree->parent_indexes[node->first_boundary]);
    __builtin_prefetch(&self->tree->nodes[node->parent]);
    uint32_t offset = self->distance_count;
    self->distance_count += gw_get_front_size(node) + node->separator_size;
    self->distances = gw_scratch_reserve(self->search, &self->keys[GW_UPWARD_DISTANCE_KEY],
                                         self->distance_count * sizeof *self->distances);
    self->visits = gw_scratch_reserve(self->search, &self->keys[GW_UPWARD_VISIT_KEY],
                                      (self->visit_count + 1) * sizeof *self->visits);
    if (!self->distances || !self->visits)
        return nullptr;
    gw_fill_with_infinity(&self->distances[offset], gw_get_front_size(node));
    for (uint32_t i = self->visit_count++; i > index; i--)
        self->visits[i] = self->visits[i - 1];
    self->visits[index] =
        (gw_tree_visit){.node = node_index, .offset = offset, .min_distance = GW_TREE_INFINITY};
    return &self->visits[index];
}

gw_status gw_upward_search_add_source(gw_upward_search *self, gw_cell cell)
{
    gw_tree_vertex vertex = gw_locate_tree_vertex(self->tree, cell);
    gw_tree_visit *visit = get_pending_visit(self, vertex.node);
    if (!visit)
        return GW_OUT_OF_MEMORY;
    gw_get_visit_distances(self, visit)[vertex.index] = visit->min_distance = 0;
    return gw_consume_path_budget(self->search, GW_WORK_TREE_SOURCE + self->visit_count)
               ? GW_OK
               : GW_OVER_BUDGET;
}

/// Lowers the distances of `parent` to those at the boundary of `visit`, which is just expanded.
static void pass_to_parent(const gw_upward_search *self, const gw_tree_visit *visit,
                           gw_tree_visit *parent)
{
    const gw_tree_node *node = &self->tree->nodes[visit->node];
    const uint16_t *indexes = &self->tree->parent_indexes[node->first_boundary];
    const gw_tree_distance *direct = gw_get_visit_distances(self, visit);
    const gw_tree_distance *via_separator = visit->term_count ? self->distances : direct;
    gw_tree_distance *target = gw_get_visit_distances(self, parent);
    gw_tree_distance min_distance = parent->min_distance;
    for (size_t i = 0, count = node->boundary_size; i < count; i++) {
        gw_tree_distance distance = gw_min_distance(direct[i], via_separator[i]);
        target[indexes[i]] = gw_min_distance(target[indexes[i]], distance);
        min_distance = gw_min_distance(min_distance, distance);
    }
    parent->min_distance = min_distance;
}

gw_status gw_upward_search_expand(gw_upward_search *self, gw_tree_distance bound,
                                  bool includes_separator)
{
    uint32_t index = self->expanded_count++;
    const gw_tree_node *node = &self->tree->nodes[self->visits[index].node];
    gw_tree_visit *parent = node->boundary_size ? get_pending_visit(self, node->parent) : nullptr;
    if (node->boundary_size && !parent)
        return GW_OUT_OF_MEMORY;
    gw_tree_visit *visit = &self->visits[index];
    gw_min_plus_product product = {
        .vector = gw_get_visit_distances(self, visit) + node->boundary_size,
        .bound = bound,
        .column_count = includes_separator ? gw_get_front_size(node) : node->boundary_size,
        .result = self->distances,
        .terms = get_visit_terms(self, visit),
    };
    visit->term_count = gw_multiply_min_plus(
        self->kernels, gw_get_tree_matrix(self->tree, node, self->direction), &product);
    if (parent)
        pass_to_parent(self, visit, parent);
    int64_t work = GW_WORK_TREE_NODE + gw_get_front_size(node) +
                   visit->term_count * product.column_count / GW_TREE_ENTRIES_PER_WORK;
    return gw_consume_path_budget(self->search, work) ? GW_OK : GW_OVER_BUDGET;
}

gw_status gw_upward_search_expand_to(gw_upward_search *self, uint32_t min_node)
{
    gw_status status = GW_OK;
    while (status == GW_OK && self->expanded_count < self->visit_count &&
           self->visits[self->expanded_count].node >= min_node)
        status = gw_upward_search_expand(self, GW_TREE_INFINITY, false);
    return status;
}

uint32_t gw_find_visit_row(const gw_upward_search *self, const gw_tree_visit *visit,
                           uint32_t column, gw_tree_distance distance)
{
    const gw_tree_node *node = &self->tree->nodes[visit->node];
    gw_tree_matrix matrix = gw_get_tree_matrix(self->tree, node, self->direction);
    const gw_tree_distance *vector = gw_get_visit_distances(self, visit) + node->boundary_size;
    const gw_row_term *terms = get_visit_terms(self, visit);
    for (const gw_row_term *term = terms; term < terms + visit->term_count; term++)
        if (vector[term->row] + gw_get_matrix_entry(matrix, term->row, column) == distance)
            return term->row;
    return GW_NO_INDEX;
}
