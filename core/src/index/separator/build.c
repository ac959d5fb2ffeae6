#include "index/separator/build.h"

static uint32_t count_passable_cells(const gw_bitgrid *grid)
{
    uint32_t count = 0;
    for (int32_t x = 0; x < grid->tiles_x * GW_TILE; x += GW_TILE)
        for (int32_t y = 0; y < grid->tiles_y * GW_TILE; y++)
            count += (uint32_t)__builtin_popcount(
                (uint32_t)gw_plane_get_window(&grid->planes[GW_BY_ROWS], x, y));
    return count;
}

static uint8_t select_uniform_steps(const gw_weighted_grid *grid, gw_cell cell, uint32_t steps)
{
    uint32_t bits = 0;
    for (; steps; steps &= steps - 1) {
        uint32_t direction = (uint32_t)__builtin_ctz(steps);
        gw_cell step = gw_direction_to_step(direction);
        gw_cell neighbor = {cell.x + step.x, cell.y + step.y};
        if (gw_get_cost_class(grid, neighbor) == gw_get_cost_class(grid, cell))
            bits |= gw_get_uniform_step_bit(direction);
    }
    return (uint8_t)bits;
}

/// Lists the passable cells in row-major order, with the steps from each.
static void list_cells(const gw_tree_builder *builder)
{
    const gw_weighted_grid *grid = &builder->tree->grid;
    gw_packed_cell *next = builder->tree->cells;
    for (gw_cell cell = {}; cell.y < grid->passable->tiles_y * GW_TILE; cell.y++) {
        for (cell.x = 0; cell.x < builder->stride; cell.x++) {
            if (!gw_bitgrid_is_passable(grid->passable, cell))
                continue;
            *next++ = gw_pack_cell(cell);
            uint32_t steps = gw_get_passable_steps(
                gw_bitgrid_get_neighbor_mask(grid->passable, cell), grid->diagonals);
            int32_t offset = gw_get_grid_offset(builder, cell);
            builder->steps[offset] = (uint16_t)steps;
            builder->tree->uniform_steps[offset] = select_uniform_steps(grid, cell, steps);
        }
    }
}

static gw_cost compute_gcd(gw_cost a, gw_cost b)
{
    while (b) {
        gw_cost remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

/// Dividing by the common factor loses nothing, and lets most matrices have 32-bit entries.
static void scale_step_costs(gw_separator_tree *tree, uint32_t cell_count)
{
    bool is_used[GW_TERRAIN_COUNT] = {};
    for (uint32_t i = 0; i < cell_count; i++)
        is_used[gw_get_cost_class(&tree->grid, gw_unpack_cell(tree->cells[i]))] = true;
    int step_kinds = tree->grid.diagonals == GW_DIAGONALS_NONE ? 1 : 2;
    int class_count = 0;
    for (int cost_class = 0; cost_class < GW_TERRAIN_COUNT; cost_class++) {
        class_count += is_used[cost_class];
        for (int kind = 0; is_used[cost_class] && kind < step_kinds; kind++)
            tree->cost_unit = compute_gcd(tree->cost_unit, tree->grid.step_costs[cost_class][kind]);
    }
    tree->is_uniform = class_count <= 1;
    for (int cost_class = 0; tree->cost_unit && cost_class < GW_TERRAIN_COUNT; cost_class++)
        for (int kind = 0; is_used[cost_class] && kind < step_kinds; kind++)
            tree->step_distances[cost_class][kind] =
                (gw_tree_distance)(tree->grid.step_costs[cost_class][kind] / tree->cost_unit);
}

static gw_status run_phases(gw_tree_builder *builder, size_t grid_cell_count)
{
    const gw_allocator *allocator = builder->allocator;
    gw_separator_tree *tree = builder->tree;
    tree->cells = gw_allocate(allocator, builder->cell_count * sizeof *tree->cells);
    builder->steps = gw_allocate(allocator, grid_cell_count * sizeof *builder->steps);
    builder->labels = gw_allocate_zeroed(allocator, grid_cell_count * sizeof *builder->labels);
    tree->uniform_steps = gw_allocate(allocator, grid_cell_count);
    if (!tree->cells || !tree->uniform_steps || !builder->steps || !builder->labels)
        return GW_OUT_OF_MEMORY;
    list_cells(builder);
    scale_step_costs(tree, builder->cell_count);
    gw_status status =
        gw_search_create(&(gw_search_def){.allocator = *allocator}, &builder->search);
    if (status == GW_OK)
        status = gw_dissect_grid(builder);
    if (status != GW_OK)
        return status;
    tree->stored_paths =
        gw_allocate_zeroed(allocator, builder->stored_path_count * sizeof *tree->stored_paths);
    status = tree->stored_paths ? gw_compute_matrices(builder) : GW_OUT_OF_MEMORY;
    if (status == GW_OK && tree->stored_waypoints)
        tree->stored_waypoints = gw_shrink(allocator, tree->stored_waypoints,
                                           builder->stored_waypoint_count * sizeof(gw_packed_cell));
    return status;
}

gw_status gw_separator_tree_build(const gw_allocator *allocator, const gw_weighted_grid *grid,
                                  gw_tree_budget *budget, gw_separator_tree **tree)
{
    *tree = nullptr;
    gw_tree_builder builder = {.allocator = allocator,
                               .budget = budget,
                               .cell_count = count_passable_cells(grid->passable),
                               .stride = grid->passable->tiles_x * GW_TILE};
    int64_t grid_cell_count = (int64_t)builder.stride * grid->passable->tiles_y * GW_TILE;
    if (grid_cell_count > GW_TREE_MAX_GRID_CELLS || builder.cell_count > GW_TREE_MAX_PASSABLE_CELLS)
        return GW_OK;
    builder.tree = gw_allocate(allocator, sizeof *builder.tree);
    if (!builder.tree)
        return GW_OUT_OF_MEMORY;
    *builder.tree = (gw_separator_tree){.grid = *grid};

    size_t byte_limit = budget->bytes;
    gw_status status = run_phases(&builder, (size_t)grid_cell_count);
    gw_search_destroy(builder.search);
    gw_free(allocator, builder.steps);
    gw_free(allocator, builder.labels);
    gw_buffer_free(&builder.boundary_cells, allocator);
    if (status == GW_OK) {
        *tree = builder.tree;
        return GW_OK;
    }
    gw_separator_tree_destroy(builder.tree, allocator);
    budget->bytes = byte_limit;
    return status == GW_LIMIT ? GW_OK : status;
}

void gw_separator_tree_destroy(gw_separator_tree *tree, const gw_allocator *allocator)
{
    if (!tree)
        return;
    gw_free(allocator, tree->nodes);
    gw_free(allocator, tree->cells);
    gw_free(allocator, tree->parent_indexes);
    gw_free(allocator, tree->matrix_words);
    gw_free(allocator, tree->tile_offsets);
    gw_free(allocator, tree->cell_nodes);
    gw_free(allocator, tree->uniform_steps);
    gw_free(allocator, tree->stored_paths);
    gw_free(allocator, tree->stored_waypoints);
    gw_free(allocator, tree);
}
