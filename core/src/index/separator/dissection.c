/// Nested dissection: creates the nodes of a separator tree and their fronts.
///
/// A cell's label is the node of the smallest piece so far that contains it. A piece is a range of
/// `tree->cells`; splitting it moves its separator to the start, followed by each child's piece.
#include "index/separator/build.h"
#include "index/separator/kernels.h"

static GW_DEFINE_SCRATCH(piece_stack_scratch);
static GW_DEFINE_SCRATCH(child_scratch);

/// A piece of at most this many cells is not split: all of it is the separator.
constexpr uint32_t MAX_LEAF_SIZE = 8;
constexpr int64_t WORK_PER_SCANNED_CELL = 32;
/// Set in the label of a cell that is in a separator.
constexpr uint32_t SEPARATOR_BIT = 1U << 31;

typedef struct pending_piece {
    uint32_t node, cell_count;
    bool is_in_stored_piece; ///< It or an ancestor has stored paths.
} pending_piece;

typedef struct child_counters {
    uint32_t cell_count, placed_count;
    uint32_t last_front_index; ///< The last cell added to its boundary, plus one.
} child_counters;

typedef struct dissector {
    gw_tree_builder *builder;
    gw_buffer nodes, parent_indexes;
    uint32_t boundary_count;
    uint32_t pending_count;
    int32_t step_offsets[9];    ///< By direction, in the builder's grids.
    gw_packed_cell *piece_copy; ///< These three have an element for each passable cell.
    int32_t *flood_queue;
    bool *is_separator;
    child_counters *children; ///< Of the node being split.
} dissector;

static uint32_t *get_label(const dissector *self, gw_packed_cell cell)
{
    return &self->builder->labels[gw_get_grid_offset(self->builder, gw_unpack_cell(cell))];
}

/// Relabels the component of `seed` as `child`, and returns its cell count.
static uint32_t flood_component(const dissector *self, gw_packed_cell seed, uint32_t child)
{
    uint32_t *labels = self->builder->labels;
    const uint16_t *steps = self->builder->steps;
    int32_t *queue = self->flood_queue;
    queue[0] = gw_get_grid_offset(self->builder, gw_unpack_cell(seed));
    uint32_t parent = labels[queue[0]];
    labels[queue[0]] = child;
    uint32_t count = 1;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t mask = steps[queue[i]]; mask; mask &= mask - 1) {
            int32_t neighbor = queue[i] + self->step_offsets[__builtin_ctz(mask)];
            if (labels[neighbor] == parent) {
                labels[neighbor] = child;
                queue[count++] = neighbor;
            }
        }
    }
    return count;
}

/// Adds a node for each component that is left of `piece` without its separator.
static gw_status create_children(dissector *self, uint32_t parent, gw_piece piece)
{
    gw_tree_builder *builder = self->builder;
    gw_separator_tree *tree = builder->tree;
    uint32_t first_child = tree->node_count;
    uint32_t first_cell = tree->nodes[parent].first_cell + tree->nodes[parent].separator_size;
    for (uint32_t i = 0; i < piece.count; i++) {
        if (*get_label(self, piece.cells[i]) != parent)
            continue;
        uint32_t child = tree->node_count;
        gw_tree_node *nodes =
            gw_buffer_reserve(&self->nodes, builder->allocator, (child + 1) * sizeof *nodes);
        self->children = gw_scratch_reserve(builder->search, &child_scratch,
                                            (child - first_child + 1) * sizeof *self->children);
        tree->nodes = self->nodes.data;
        if (!nodes || !self->children)
            return GW_OUT_OF_MEMORY;
        uint32_t cell_count = flood_component(self, piece.cells[i], child);
        self->children[child - first_child] = (child_counters){.cell_count = cell_count};
        nodes[tree->node_count++] = (gw_tree_node){.parent = parent, .first_cell = first_cell};
        first_cell += cell_count;
    }
    tree->nodes[parent].first_child = first_child;
    tree->nodes[parent].child_count = tree->node_count - first_child;
    return GW_OK;
}

/// Distributes the cells of `piece` to the separator of `node` and to its children, in order.
static void partition_cells(const dissector *self, const gw_tree_node *node, gw_piece piece)
{
    gw_separator_tree *tree = self->builder->tree;
    memcpy(self->piece_copy, piece.cells, piece.count * sizeof *piece.cells);
    uint32_t next_separator = node->first_cell;
    for (uint32_t i = 0; i < piece.count; i++) {
        uint32_t label = *get_label(self, self->piece_copy[i]);
        uint32_t index = label & SEPARATOR_BIT
                             ? next_separator++
                             : tree->nodes[label].first_cell +
                                   self->children[label - node->first_child].placed_count++;
        tree->cells[index] = self->piece_copy[i];
    }
}

/// Adds `cell`, at `front_index` of `node`, to the boundary of each adjacent child. Only counts it
/// unless `is_stored`.
static void add_to_boundaries(const dissector *self, const gw_tree_node *node, gw_packed_cell cell,
                              uint32_t front_index, bool is_stored)
{
    gw_tree_builder *builder = self->builder;
    int32_t offset = gw_get_grid_offset(builder, gw_unpack_cell(cell));
    for (uint32_t mask = builder->steps[offset]; mask; mask &= mask - 1) {
        uint32_t label = builder->labels[offset + self->step_offsets[__builtin_ctz(mask)]];
        uint32_t child_index = label - node->first_child;
        if (child_index >= node->child_count ||
            self->children[child_index].last_front_index == front_index + 1)
            continue;
        self->children[child_index].last_front_index = front_index + 1;
        gw_tree_node *child = &builder->tree->nodes[label];
        uint32_t index = child->first_boundary + child->boundary_size++;
        if (is_stored) {
            builder->tree->parent_indexes[index] = (uint16_t)front_index;
            ((gw_packed_cell *)builder->boundary_cells.data)[index] = cell;
        }
    }
}

static bool precedes(gw_packed_cell a, gw_packed_cell b)
{
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

/// Visits the front in row-major order, so that congruent pieces get equal matrices.
static void distribute_front(const dissector *self, const gw_tree_node *node, bool is_stored)
{
    const gw_packed_cell *boundary =
        (gw_packed_cell *)self->builder->boundary_cells.data + node->first_boundary;
    const gw_packed_cell *separator = &self->builder->tree->cells[node->first_cell];
    for (uint32_t b = 0, s = 0; b + s < gw_get_front_size(node);) {
        if (s == node->separator_size ||
            (b < node->boundary_size && precedes(boundary[b], separator[s]))) {
            add_to_boundaries(self, node, boundary[b], b, is_stored);
            b++;
        } else {
            add_to_boundaries(self, node, separator[s], node->boundary_size + s, is_stored);
            s++;
        }
    }
}

static bool reserve_boundaries(dissector *self)
{
    gw_tree_builder *builder = self->builder;
    size_t count = (size_t)self->boundary_count + GW_KERNEL_PADDING;
    bool is_reserved =
        gw_buffer_reserve(&self->parent_indexes, builder->allocator, count * sizeof(uint16_t)) &&
        gw_buffer_reserve(&builder->boundary_cells, builder->allocator,
                          count * sizeof(gw_packed_cell));
    builder->tree->parent_indexes = self->parent_indexes.data;
    return is_reserved;
}

static gw_status create_boundaries(dissector *self, const gw_tree_node *node)
{
    distribute_front(self, node, false);
    for (uint32_t i = 0; i < node->child_count; i++) {
        gw_tree_node *child = &self->builder->tree->nodes[node->first_child + i];
        child->first_boundary = self->boundary_count;
        self->boundary_count += child->boundary_size;
        child->boundary_size = 0;
        self->children[i].last_front_index = 0;
    }
    if (!reserve_boundaries(self))
        return GW_OUT_OF_MEMORY;
    distribute_front(self, node, true);
    return GW_OK;
}

/// Labels the separator of `piece`. The root's is empty.
static gw_status choose_separator(dissector *self, uint32_t node_index, gw_piece piece)
{
    gw_separator_tree *tree = self->builder->tree;
    gw_status status = GW_OK;
    int64_t scanned_count = piece.count;
    if (node_index == GW_TREE_ROOT || piece.count <= MAX_LEAF_SIZE)
        memset(self->is_separator, node_index != GW_TREE_ROOT, piece.count);
    else
        status =
            gw_find_separator(self->builder->search, piece, self->is_separator, &scanned_count);
    if (status != GW_OK)
        return status;
    uint32_t size = 0;
    for (uint32_t i = 0; i < piece.count; i++) {
        if (self->is_separator[i]) {
            *get_label(self, piece.cells[i]) |= SEPARATOR_BIT;
            size++;
        }
    }
    uint32_t front_size = size + tree->nodes[node_index].boundary_size;
    self->builder->budget->work -= scanned_count * WORK_PER_SCANNED_CELL;
    if (front_size > GW_TREE_MAX_FRONT_SIZE || self->builder->budget->work < 0)
        return GW_LIMIT;
    tree->nodes[node_index].separator_size = (uint16_t)size;
    tree->max_front_size = front_size > tree->max_front_size ? front_size : tree->max_front_size;
    return GW_OK;
}

static gw_status push_children(dissector *self, const gw_tree_node *node, bool is_in_stored_piece)
{
    pending_piece *stack =
        gw_scratch_reserve(self->builder->search, &piece_stack_scratch,
                           (self->pending_count + node->child_count) * sizeof *stack);
    if (!stack)
        return GW_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < node->child_count; i++) {
        gw_tree_node *child = &self->builder->tree->nodes[node->first_child + i];
        uint32_t cell_count = self->children[i].cell_count;
        if (!is_in_stored_piece && gw_should_store_paths(cell_count, child->boundary_size)) {
            child->has_stored_paths = true;
            child->first_stored_path = self->builder->stored_path_count;
            self->builder->stored_path_count +=
                (uint32_t)child->boundary_size * child->boundary_size;
        }
        stack[self->pending_count++] = (pending_piece){
            node->first_child + i, cell_count, is_in_stored_piece || child->has_stored_paths};
    }
    return GW_OK;
}

static gw_status split_piece(dissector *self, pending_piece pending)
{
    gw_separator_tree *tree = self->builder->tree;
    gw_piece piece = {&tree->cells[tree->nodes[pending.node].first_cell], pending.cell_count};
    gw_status status = choose_separator(self, pending.node, piece);
    if (status == GW_OK)
        status = create_children(self, pending.node, piece);
    const gw_tree_node *node = &tree->nodes[pending.node];
    if (status != GW_OK || !node->child_count)
        return status;
    partition_cells(self, node, piece);
    status = create_boundaries(self, node);
    return status == GW_OK ? push_children(self, node, pending.is_in_stored_piece) : status;
}

static gw_status split_all_pieces(dissector *self)
{
    gw_tree_builder *builder = self->builder;
    builder->tree->nodes[builder->tree->node_count++] = (gw_tree_node){};
    gw_status status = split_piece(self, (pending_piece){GW_TREE_ROOT, builder->cell_count, false});
    while (status == GW_OK && self->pending_count) {
        const pending_piece *stack =
            gw_scratch_get(builder->search, &piece_stack_scratch)->buffer.data;
        status = split_piece(self, stack[--self->pending_count]);
    }
    return status;
}

/// Copies the labels into `cell_nodes`, which omits the tiles that have no passable cell.
static gw_status store_cell_nodes(const dissector *self)
{
    const gw_tree_builder *builder = self->builder;
    gw_separator_tree *tree = builder->tree;
    int32_t tiles_x = tree->grid.passable->tiles_x;
    size_t tile_count = (size_t)tiles_x * (size_t)tree->grid.passable->tiles_y;
    tree->tile_offsets = gw_allocate_zeroed(builder->allocator, tile_count * sizeof(uint32_t));
    if (!tree->tile_offsets)
        return GW_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < builder->cell_count; i++)
        tree->tile_offsets[gw_get_tile_index(gw_unpack_cell(tree->cells[i]), tiles_x)] =
            GW_TILE_CELLS;
    uint32_t total = 0;
    for (size_t tile = 0; tile < tile_count; tile++) {
        uint32_t size = tree->tile_offsets[tile];
        tree->tile_offsets[tile] = total;
        total += size;
    }
    tree->cell_nodes = gw_allocate(builder->allocator, total * sizeof *tree->cell_nodes);
    if (!tree->cell_nodes)
        return GW_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < builder->cell_count; i++) {
        gw_cell cell = gw_unpack_cell(tree->cells[i]);
        tree->cell_nodes[tree->tile_offsets[gw_get_tile_index(cell, tiles_x)] +
                         (uint32_t)gw_get_offset_in_tile(cell)] =
            *get_label(self, tree->cells[i]) & ~SEPARATOR_BIT;
    }
    return GW_OK;
}

static void shrink_arrays(const dissector *self)
{
    const gw_allocator *allocator = self->builder->allocator;
    gw_separator_tree *tree = self->builder->tree;
    tree->nodes = gw_shrink(allocator, tree->nodes, tree->node_count * sizeof *tree->nodes);
    memset(&tree->parent_indexes[self->boundary_count], 0, GW_KERNEL_PADDING * sizeof(uint16_t));
    tree->parent_indexes = gw_shrink(allocator, tree->parent_indexes,
                                     (self->boundary_count + GW_KERNEL_PADDING) * sizeof(uint16_t));
}

gw_status gw_dissect_grid(gw_tree_builder *builder)
{
    const gw_allocator *allocator = builder->allocator;
    dissector self = {
        .builder = builder,
        .piece_copy = gw_allocate(allocator, builder->cell_count * sizeof *self.piece_copy),
        .flood_queue = gw_allocate(allocator, builder->cell_count * sizeof *self.flood_queue),
        .is_separator = gw_allocate(allocator, builder->cell_count * sizeof *self.is_separator),
    };
    for (uint32_t direction = 0; direction < 9; direction++)
        self.step_offsets[direction] = gw_get_grid_offset(builder, gw_direction_to_step(direction));
    builder->tree->nodes = gw_buffer_reserve(&self.nodes, allocator, sizeof(gw_tree_node));
    gw_status status = GW_OUT_OF_MEMORY;
    if (self.piece_copy && self.flood_queue && self.is_separator && builder->tree->nodes &&
        reserve_boundaries(&self))
        status = split_all_pieces(&self);
    gw_free(allocator, self.piece_copy);
    gw_free(allocator, self.flood_queue);
    gw_free(allocator, self.is_separator);
    if (status != GW_OK)
        return status;
    shrink_arrays(&self);
    return store_cell_nodes(&self);
}
