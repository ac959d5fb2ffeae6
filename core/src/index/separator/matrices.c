/// Computes the matrices of a separator tree, children first.
///
/// A node starts from a square table over its front, with the steps at its separator and the
/// distances through its children. Floyd-Warshall with the separator's cells as pivots gives its
/// matrices. One product for each boundary cell then gives the distances through the whole piece.
#include "base/id_table.h"
#include "index/separator/build.h"
#include "index/separator/min_plus.h"

static GW_DEFINE_SCRATCH(table_scratch);
static GW_DEFINE_SCRATCH(backward_rows_scratch);
static GW_DEFINE_SCRATCH(product_scratch);

typedef struct matrix_builder {
    gw_tree_builder *builder;
    gw_separator_tree *tree;
    const gw_min_plus_kernels *kernels;
    /// By node, until its parent is done: the distances between its boundary cells.
    gw_tree_distance **boundary_tables;
    gw_buffer words;
    size_t word_count;
    gw_id_table offsets_by_hash; ///< Of the matrices stored so far.
} matrix_builder;

static gw_cell get_front_cell(const matrix_builder *self, const gw_tree_node *node, uint32_t index)
{
    const gw_packed_cell *boundary_cells = self->builder->boundary_cells.data;
    return index < node->boundary_size
               ? gw_unpack_cell(boundary_cells[node->first_boundary + index])
               : gw_get_separator_cell(self->tree, node, index - node->boundary_size);
}

/// Enters the steps between the separator and the rest of the front, in both directions.
static void add_steps(const matrix_builder *self, const gw_tree_node *node, gw_tree_distance *table)
{
    const gw_tree_builder *builder = self->builder;
    const gw_separator_tree *tree = self->tree;
    uint32_t size = gw_get_front_size(node);
    for (uint32_t i = 0; i < size; i++)
        builder->labels[gw_get_grid_offset(builder, get_front_cell(self, node, i))] = i;
    for (uint32_t i = node->boundary_size; i < size; i++) {
        gw_cell cell = get_front_cell(self, node, i);
        table[i * size + i] = 0;
        for (uint32_t mask = builder->steps[gw_get_grid_offset(builder, cell)]; mask;
             mask &= mask - 1) {
            gw_cell step = gw_direction_to_step((uint32_t)__builtin_ctz(mask));
            gw_cell neighbor = {cell.x + step.x, cell.y + step.y};
            // The label of a cell outside the front is stale.
            uint32_t j = builder->labels[gw_get_grid_offset(builder, neighbor)];
            if (j >= size || !gw_cells_equal(get_front_cell(self, node, j), neighbor))
                continue;
            bool is_diagonal = step.x && step.y;
            table[i * size + j] =
                tree->step_distances[gw_get_cost_class(&tree->grid, neighbor)][is_diagonal];
            table[j * size + i] =
                tree->step_distances[gw_get_cost_class(&tree->grid, cell)][is_diagonal];
        }
    }
}

static void merge_children(const matrix_builder *self, const gw_tree_node *node,
                           gw_tree_distance *table)
{
    for (uint32_t c = node->first_child; c < node->first_child + node->child_count; c++) {
        const gw_tree_node *child = &self->tree->nodes[c];
        const uint16_t *indexes = &self->tree->parent_indexes[child->first_boundary];
        const gw_tree_distance *source = self->boundary_tables[c];
        for (uint32_t i = 0; i < child->boundary_size; i++) {
            gw_tree_distance *row = &table[(size_t)indexes[i] * gw_get_front_size(node)];
            for (uint32_t j = 0; j < child->boundary_size; j++)
                row[indexes[j]] = gw_min_distance(row[indexes[j]], *source++);
        }
        gw_free(self->builder->allocator, self->boundary_tables[c]);
        self->boundary_tables[c] = nullptr;
    }
}

/// Runs Floyd-Warshall on the separator's `rows`. Returns whether the result needs wide entries.
static bool close_rows(const matrix_builder *self, const gw_tree_node *node, gw_tree_distance *rows)
{
    size_t size = gw_get_front_size(node);
    for (size_t pivot = 0; pivot < node->separator_size; pivot++) {
        for (size_t row = 0; row < node->separator_size; row++) {
            gw_tree_distance to_pivot = rows[row * size + node->boundary_size + pivot];
            if (row != pivot && to_pivot < GW_TREE_INFINITY)
                self->kernels->relax_row(&rows[row * size], &rows[pivot * size], to_pivot,
                                         (uint32_t)size);
        }
    }
    gw_tree_distance all_bits = 0;
    for (size_t i = 0; i < node->separator_size * size; i++)
        all_bits |= rows[i];
    return all_bits >= GW_NARROW_LIMIT;
}

static void write_entry(void *entries, bool is_wide, size_t offset, gw_tree_distance distance)
{
    if (is_wide)
        ((gw_tree_distance *)entries)[offset] = distance;
    else
        ((uint32_t *)entries)[offset] = (uint32_t)distance;
}

/// Writes `rows` in the layout of `gw_tree_matrix`.
static void write_matrix(const gw_tree_node *node, const gw_tree_distance *rows, void *entries)
{
    size_t size = gw_get_front_size(node);
    size_t row_count = node->separator_size;
    for (size_t row = 0; row < row_count; row++) {
        const gw_tree_distance *column = &rows[node->boundary_size + row];
        write_entry(entries, node->is_wide, 2 * row, row ? column[(row - 1) * size] : 0);
        write_entry(entries, node->is_wide, 2 * row + 1,
                    row + 1 < row_count ? column[(row + 1) * size] : 0);
    }
    for (size_t i = 0; i < row_count * size; i++)
        write_entry(entries, node->is_wide, 2 * row_count + i, rows[i]);
}

/// `word_count` is even.
static uint32_t hash_words(const uint32_t *words, size_t word_count)
{
    uint64_t hash = word_count;
    for (size_t i = 0; i < word_count; i += 2) {
        uint64_t pair;
        memcpy(&pair, &words[i], sizeof pair);
        hash = ((hash << 5 | hash >> 59) ^ pair) * 0x9E3779B97F4A7C15U;
    }
    return (uint32_t)(hash >> 32);
}

/// Appends the matrix of `rows` unless an equal one is stored, and sets `offset` to either.
static gw_status store_matrix(matrix_builder *self, const gw_tree_node *node,
                              const gw_tree_distance *rows, uint32_t *offset)
{
    const gw_allocator *allocator = self->builder->allocator;
    size_t entry_count = (size_t)node->separator_size * (gw_get_front_size(node) + 2);
    size_t word_count = node->is_wide ? 2 * entry_count : entry_count + entry_count % 2;
    size_t bytes = (self->word_count + word_count + GW_KERNEL_PADDING) * sizeof(uint32_t);
    if (word_count * sizeof(uint32_t) > self->builder->budget->bytes)
        return GW_LIMIT;
    uint32_t *words = gw_buffer_reserve(&self->words, allocator, bytes);
    self->tree->matrix_words = self->words.data;
    if (!words || !gw_id_table_reserve(&self->offsets_by_hash, allocator))
        return GW_OUT_OF_MEMORY;
    uint32_t *matrix = &words[self->word_count];
    memset(&matrix[word_count - 1], 0, (1 + GW_KERNEL_PADDING) * sizeof *matrix);
    write_matrix(node, rows, matrix);

    uint32_t hash = hash_words(matrix, word_count);
    *offset = gw_id_table_find(&self->offsets_by_hash, hash);
    if (*offset != GW_NO_INDEX && *offset + word_count <= self->word_count &&
        !memcmp(&words[*offset], matrix, word_count * sizeof *matrix))
        return GW_OK;
    *offset = (uint32_t)self->word_count;
    gw_id_table_set(&self->offsets_by_hash, hash, *offset);
    self->word_count += word_count;
    self->builder->budget->bytes -= word_count * sizeof(uint32_t);
    return GW_OK;
}

/// Closes the separator's rows of `table` in place, and a copy of its columns, and stores both.
static gw_status store_matrices(matrix_builder *self, gw_tree_node *node, gw_tree_distance *table)
{
    size_t size = gw_get_front_size(node);
    gw_tree_distance *forward = &table[node->boundary_size * size];
    gw_tree_distance *backward = nullptr;
    if (!self->tree->is_uniform) {
        backward = gw_scratch_reserve(self->builder->search, &backward_rows_scratch,
                                      node->separator_size * size * sizeof *backward);
        if (!backward)
            return GW_OUT_OF_MEMORY;
        for (size_t column = 0; column < size; column++)
            for (size_t row = 0; row < node->separator_size; row++)
                backward[row * size + column] = table[column * size + node->boundary_size + row];
        node->is_wide = close_rows(self, node, backward);
    }
    node->is_wide |= close_rows(self, node, forward);
    gw_status status = store_matrix(self, node, forward, &node->matrices[GW_TREE_FORWARD]);
    node->matrices[GW_TREE_BACKWARD] = node->matrices[GW_TREE_FORWARD];
    if (status == GW_OK && backward)
        status = store_matrix(self, node, backward, &node->matrices[GW_TREE_BACKWARD]);
    return status;
}

static gw_status compute_boundary_table(const matrix_builder *self, uint32_t node_index,
                                        const gw_tree_distance *table)
{
    const gw_tree_node *node = &self->tree->nodes[node_index];
    size_t size = node->boundary_size;
    gw_tree_distance *result = gw_scratch_reserve(self->builder->search, &product_scratch,
                                                  (size + GW_KERNEL_PADDING) * sizeof *result +
                                                      node->separator_size * sizeof(gw_row_term));
    gw_tree_distance *output = gw_allocate(self->builder->allocator, size * size * sizeof *output);
    self->boundary_tables[node_index] = output;
    if (!result || !output)
        return GW_OUT_OF_MEMORY;
    gw_tree_matrix matrix = gw_get_tree_matrix(self->tree, node, GW_TREE_FORWARD);
    for (size_t i = 0; i < size; i++) {
        const gw_tree_distance *row = &table[i * gw_get_front_size(node)];
        gw_min_plus_product product = {.vector = row + size,
                                       .bound = GW_TREE_INFINITY,
                                       .column_count = (uint32_t)size,
                                       .result = result,
                                       .terms = (gw_row_term *)(result + size + GW_KERNEL_PADDING)};
        memcpy(&output[i * size], row, size * sizeof *row);
        if (gw_multiply_min_plus(self->kernels, matrix, &product))
            self->kernels->relax_row(&output[i * size], result, 0, (uint32_t)size);
    }
    return node->has_stored_paths ? gw_store_paths(self->builder, node_index, output) : GW_OK;
}

static gw_status compute_node(matrix_builder *self, uint32_t node_index)
{
    gw_tree_node *node = &self->tree->nodes[node_index];
    size_t entry_count = (size_t)gw_get_front_size(node) * gw_get_front_size(node);
    gw_tree_distance *table =
        gw_scratch_reserve(self->builder->search, &table_scratch, entry_count * sizeof *table);
    if (!table)
        return GW_OUT_OF_MEMORY;
    gw_fill_with_infinity(table, entry_count);
    add_steps(self, node, table);
    merge_children(self, node, table);
    gw_status status = store_matrices(self, node, table);
    return status == GW_OK && node->boundary_size ? compute_boundary_table(self, node_index, table)
                                                  : status;
}

static int64_t count_operations(const gw_separator_tree *tree)
{
    int64_t count = 0;
    for (const gw_tree_node *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        count += (int64_t)node->separator_size * gw_get_front_size(node) * gw_get_front_size(node);
    return count;
}

gw_status gw_compute_matrices(gw_tree_builder *builder)
{
    gw_separator_tree *tree = builder->tree;
    int64_t work = count_operations(tree);
    if (work > builder->budget->work)
        return GW_LIMIT;
    builder->budget->work -= work;
    matrix_builder self = {
        .builder = builder,
        .tree = tree,
        .kernels = gw_get_min_plus_kernels(builder->search->vectors),
        .boundary_tables =
            gw_allocate_zeroed(builder->allocator, tree->node_count * sizeof *self.boundary_tables),
    };
    if (!self.boundary_tables)
        return GW_OUT_OF_MEMORY;
    gw_status status = GW_OK;
    for (uint32_t node = tree->node_count - 1; node != GW_TREE_ROOT && status == GW_OK; node--)
        status = compute_node(&self, node);
    for (uint32_t node = 0; node < tree->node_count; node++)
        gw_free(builder->allocator, self.boundary_tables[node]);
    gw_free(builder->allocator, self.boundary_tables);
    gw_id_table_free(&self.offsets_by_hash, builder->allocator);
    if (status == GW_OK && self.word_count)
        tree->matrix_words = gw_shrink(builder->allocator, tree->matrix_words,
                                       (self.word_count + GW_KERNEL_PADDING) * sizeof(uint32_t));
    return status;
}
