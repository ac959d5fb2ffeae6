/// A shortcut is split at a separator cell on its path, until each part costs the same as a path
/// with at most one turn.
#include "index/separator/unpack.h"

static GW_DEFINE_SCRATCH(stack_scratch);

/// The most waypoints that one shortcut adds.
constexpr uint32_t MAX_DIRECT_WAYPOINTS = 2;

void gw_unpacker_init(gw_unpacker *self, gw_search *search, const gw_separator_tree *tree)
{
    *self = (gw_unpacker){
        .tree = tree, .search = search, .kernels = gw_get_min_plus_kernels(search->vectors)};
}

GW_INLINE bool reserve_stack(gw_unpacker *self)
{
    if (self->stack_size < self->stack_capacity)
        return true;
    self->stack_capacity = 2 * self->stack_size + 64;
    self->stack = gw_scratch_reserve(self->search, &stack_scratch,
                                     self->stack_capacity * sizeof *self->stack);
    return self->stack != nullptr;
}

GW_INLINE bool reserve_waypoints(gw_unpacker *self, uint32_t count)
{
    if (self->waypoint_count + count <= self->waypoint_capacity)
        return true;
    self->waypoint_capacity = 2 * (self->waypoint_count + count) + 64;
    self->waypoints = gw_scratch_reserve(self->search, &gw_cell_path_scratch,
                                         self->waypoint_capacity * sizeof *self->waypoints);
    return self->waypoints != nullptr;
}

bool gw_unpacker_push(gw_unpacker *self, gw_shortcut shortcut)
{
    if (!reserve_stack(self))
        return false;
    self->stack[self->stack_size++] = shortcut;
    return true;
}

bool gw_unpacker_start_path(gw_unpacker *self, uint32_t kept_count, gw_cell start)
{
    self->waypoint_count = kept_count;
    if (!reserve_waypoints(self, 1))
        return false;
    self->waypoints[self->waypoint_count++] = self->cell = start;
    self->direction = GW_NO_DIRECTION;
    return true;
}

/// Equal steps along a row, column or diagonal.
typedef struct step_run {
    gw_cell step;
    int32_t count;
} step_run;

/// Moves the last waypoint instead of adding one if the path does not turn there.
GW_INLINE void append_run(gw_unpacker *self, step_run run)
{
    uint32_t direction = run.count ? gw_step_to_direction(run.step) : self->direction;
    self->cell.x += run.count * run.step.x;
    self->cell.y += run.count * run.step.y;
    self->waypoint_count += direction != self->direction;
    self->waypoints[self->waypoint_count - 1] = self->cell;
    self->direction = direction;
}

static bool append_stored_path(gw_unpacker *self, const gw_stored_path *path)
{
    if (!reserve_waypoints(self, path->waypoint_count))
        return false;
    const gw_packed_cell *source = &self->tree->stored_waypoints[path->first_waypoint];
    gw_cell *target = &self->waypoints[self->waypoint_count];
    for (size_t i = 0, count = path->waypoint_count; i < count; i++)
        target[i] = gw_unpack_cell(source[i]);
    self->waypoint_count += path->waypoint_count;
    self->cell = self->waypoints[self->waypoint_count - 1];
    self->direction = GW_NO_DIRECTION;
    return true;
}

// Paths with at most one turn

/// Walks `run` backward from `*cell` while its steps are uniform. Returns how many are left.
GW_INLINE int32_t walk_backward(const uint8_t **cell, ptrdiff_t stride, step_run run)
{
    gw_cell step = {-run.step.x, -run.step.y};
    uint32_t bit = gw_get_uniform_step_bit(gw_step_to_direction(step));
    ptrdiff_t offset = step.y * stride + step.x;
    for (; run.count && **cell & bit; run.count--)
        *cell += offset;
    return run.count;
}

/// Whether the path of two runs that ends at `to` is passable, and enters only cells of one class.
GW_INLINE bool is_uniform_path(const gw_unpacker *self, step_run first, step_run second, gw_cell to)
{
    const gw_weighted_grid *grid = &self->tree->grid;
    ptrdiff_t stride = grid->passable->tiles_x * GW_TILE;
    const uint8_t *cell = &self->tree->uniform_steps[to.y * stride + to.x];
    int32_t remaining = walk_backward(&cell, stride, second);
    remaining += remaining ? first.count : walk_backward(&cell, stride, first);
    if (remaining != 1)
        return !remaining;
    // The first step may come from a cell of another class.
    uint32_t steps = gw_get_passable_steps(gw_bitgrid_get_neighbor_mask(grid->passable, self->cell),
                                           grid->diagonals);
    return steps >> gw_step_to_direction(first.count ? first.step : second.step) & 1;
}

/// Appends a path to `to` that has at most one turn and one cost class, if one costs `distance`.
GW_INLINE bool append_direct_path(gw_unpacker *self, gw_cell to, gw_tree_distance distance)
{
    const gw_weighted_grid *grid = &self->tree->grid;
    gw_cell step = gw_get_step_toward(self->cell, to);
    int32_t dx = abs(to.x - self->cell.x);
    int32_t dy = abs(to.y - self->cell.y);
    step_run first = {{step.x, 0}, dx};
    step_run second = {{0, step.y}, dy};
    bool has_diagonals = grid->diagonals != GW_DIAGONALS_NONE;
    if (has_diagonals) {
        first = (step_run){step, gw_min(dx, dy)};
        second = (step_run){{step.x * (dx > dy), step.y * (dy > dx)}, abs(dx - dy)};
    }
    const gw_tree_distance *steps = self->tree->step_distances[gw_get_cost_class(grid, to)];
    if (first.count * steps[has_diagonals] + second.count * steps[0] != distance)
        return false;
    if (!is_uniform_path(self, first, second, to)) {
        step_run swapped = first;
        first = second;
        second = swapped;
        if (!first.count || !second.count || !is_uniform_path(self, first, second, to))
            return false;
    }
    append_run(self, first);
    append_run(self, second);
    return true;
}

// Splitting

/// Looks for a cell of the node's separator inside `shortcut`. If there is one, leaves the part
/// after it in `shortcut`, and the part before it in `head`.
GW_INLINE bool split_at_separator(const gw_separator_tree *tree, gw_shortcut *shortcut,
                                  gw_shortcut *head)
{
    const gw_tree_node *node = &tree->nodes[shortcut->node];
    gw_tree_matrix backward = gw_get_tree_matrix(tree, node, GW_TREE_BACKWARD);
    gw_tree_matrix forward = gw_get_tree_matrix(tree, node, GW_TREE_FORWARD);
    for (uint32_t row = 0; row < node->separator_size; row++) {
        gw_tree_distance before = gw_get_matrix_entry(backward, row, shortcut->from);
        gw_tree_distance after = gw_get_matrix_entry(forward, row, shortcut->to);
        if (before + after != shortcut->distance || !before || !after)
            continue;
        uint16_t middle = (uint16_t)(node->boundary_size + row);
        *head = (gw_shortcut){shortcut->node, shortcut->from, middle,
                              tree->cells[node->first_cell + row], before};
        shortcut->from = middle;
        shortcut->distance = after;
        return true;
    }
    return false;
}

/// What a shortcut consists of: a stored path, or else `head` and the rest of it.
typedef struct expansion {
    const gw_stored_path *stored_path;
    gw_shortcut head;
    int64_t work;
} expansion;

static bool expand_shortcut(const gw_unpacker *self, gw_shortcut *shortcut, expansion *result);

/// As `expand_shortcut`, within one child of the node of `original`.
GW_INLINE bool expand_in_child(const gw_unpacker *self, gw_shortcut original, uint32_t child_index,
                               gw_shortcut *shortcut, expansion *result)
{
    const gw_separator_tree *tree = self->tree;
    const gw_tree_node *child = &tree->nodes[child_index];
    const uint16_t *indexes = &tree->parent_indexes[child->first_boundary];
    uint32_t from = self->kernels->find_index(indexes, child->boundary_size, original.from);
    if (from >= child->boundary_size)
        return false;
    uint32_t to = self->kernels->find_index(indexes, child->boundary_size, original.to);
    if (to >= child->boundary_size)
        return false;
    if (child->has_stored_paths) {
        const gw_stored_path *path =
            &tree->stored_paths[child->first_stored_path + from * child->boundary_size + to];
        result->stored_path = path->distance == original.distance ? path : nullptr;
        return result->stored_path != nullptr;
    }
    shortcut->node = child_index;
    shortcut->from = (uint16_t)from;
    shortcut->to = (uint16_t)to;
    return expand_shortcut(self, shortcut, result);
}

/// Splits `shortcut` in its node or in a descendant, or finds it stored there. Returns false if the
/// piece has no path of that distance with a cell inside. The distances through children are not
/// kept, so it tries each child that is adjacent to both ends.
static bool expand_shortcut(const gw_unpacker *self, gw_shortcut *shortcut, expansion *result)
{
    const gw_tree_node *node = &self->tree->nodes[shortcut->node];
    result->work += GW_WORK_TREE_SPLIT + node->separator_size + node->child_count;
    if (split_at_separator(self->tree, shortcut, &result->head))
        return true;
    gw_shortcut original = *shortcut;
    for (uint32_t i = 0; i < node->child_count; i++)
        if (expand_in_child(self, original, node->first_child + i, shortcut, result))
            return true;
    return false;
}

/// Unpacks the top shortcut by one level. Returns the work done, or -1 if out of memory.
GW_INLINE int64_t unpack_top_shortcut(gw_unpacker *self)
{
    if (!reserve_stack(self) || !reserve_waypoints(self, MAX_DIRECT_WAYPOINTS))
        return -1;
    gw_shortcut *shortcut = &self->stack[self->stack_size - 1];
    if (append_direct_path(self, gw_unpack_cell(shortcut->last_cell), shortcut->distance)) {
        self->stack_size--;
        return GW_WORK_TREE_SHORTCUT;
    }
    expansion result = {.work = GW_WORK_TREE_SHORTCUT};
    bool is_expanded = expand_shortcut(self, shortcut, &result);
    GW_ASSERT(is_expanded);
    if (!result.stored_path) {
        self->stack[self->stack_size++] = result.head;
        return result.work;
    }
    self->stack_size--;
    return append_stored_path(self, result.stored_path)
               ? result.work + result.stored_path->waypoint_count
               : -1;
}

gw_status gw_unpacker_run(gw_unpacker *self)
{
    while (self->stack_size) {
        int64_t work = unpack_top_shortcut(self);
        if (work < 0)
            return GW_OUT_OF_MEMORY;
        if (!gw_consume_path_budget(self->search, work))
            return GW_OVER_BUDGET;
    }
    return GW_OK;
}
