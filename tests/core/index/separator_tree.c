/// The separator tree and its oracle, against a plain Dijkstra in exact integer costs.
#include "support/indexed_world.h"

#include "grid/steps.h"
#include "index/separator/oracle.h"
#include "terrain/map.h"

static const gw_tree_oracle_storage oracle_storage = {};
static const gw_tree_budget ample_budget = {.work = INT64_MAX, .bytes = SIZE_MAX};

typedef struct fixture {
    test_world *world;
    gw_weighted_grid grid;
    gw_separator_tree *tree;
    gw_allocator allocator;
} fixture;

static fixture create_fixture(uint64_t seed, cost_table costs)
{
    gw_diagonals diagonals = (gw_diagonals)(seed % GW_DIAGONALS_COUNT);
    fixture self = {.world = create_indexed_world(seed, costs, GW_DIAGONALS_STRICT)};
    gw_map *map = gw_scene_map(self.world->scene);
    const gw_layer *layer = gw_map_get_layer(map, 1, false);
    self.grid =
        (gw_weighted_grid){&layer->passable, layer->cost_classes, map->step_costs, diagonals};
    self.allocator = map->allocator;
    gw_tree_budget budget = ample_budget;
    assert_status(gw_separator_tree_build(&self.allocator, &self.grid, &budget, &self.tree), GW_OK);
    assert_non_null(self.tree);
    return self;
}

static void destroy_fixture(const fixture *self)
{
    gw_separator_tree_destroy(self->tree, &self->allocator);
    world_destroy(self->world);
}

/// GW_NO_COST if the step is not allowed.
static gw_cost get_step_cost(const gw_weighted_grid *grid, gw_cell from, gw_cell step)
{
    gw_cell to = {from.x + step.x, from.y + step.y};
    bool is_diagonal = step.x && step.y;
    int side_count = gw_bitgrid_is_passable(grid->passable, (gw_cell){to.x, from.y}) +
                     gw_bitgrid_is_passable(grid->passable, (gw_cell){from.x, to.y});
    static const int min_side_counts[] = {[GW_DIAGONALS_STRICT] = 2,
                                          [GW_DIAGONALS_NONE] = 3,
                                          [GW_DIAGONALS_ONE_SIDE] = 1,
                                          [GW_DIAGONALS_ALWAYS] = 0};
    if (!gw_bitgrid_is_passable(grid->passable, from) ||
        !gw_bitgrid_is_passable(grid->passable, to) ||
        (is_diagonal && side_count < min_side_counts[grid->diagonals]))
        return GW_NO_COST;
    return grid->step_costs[gw_get_cost_class(grid, to)][is_diagonal];
}

typedef struct target_set {
    gw_cell cells[4];
    int32_t count;
    gw_tree_direction direction;
} target_set;

/// Removes the open cell of least cost, by a linear scan.
static gw_cell pop_cheapest(gw_cell *open, int32_t *count, const gw_cost *costs, int32_t width)
{
    int32_t best = 0;
    for (int32_t i = 1; i < *count; i++)
        if (costs[open[i].y * width + open[i].x] < costs[open[best].y * width + open[best].x])
            best = i;
    gw_cell cell = open[best];
    open[best] = open[--*count];
    return cell;
}

static void run_dijkstra(const fixture *self, const target_set *targets, gw_cost *costs)
{
    static gw_cell open[WORLD_MAX_CELLS + 4];
    int32_t width = self->world->width;
    int32_t count = 0;
    memset(costs, UINT8_MAX, WORLD_MAX_CELLS * sizeof *costs);
    for (; count < targets->count; count++) {
        open[count] = targets->cells[count];
        costs[open[count].y * width + open[count].x] = 0;
    }
    while (count) {
        gw_cell cell = pop_cheapest(open, &count, costs, width);
        for (uint32_t direction = 0; direction < 9; direction++) {
            gw_cell step = gw_direction_to_step(direction);
            gw_cell next = {cell.x + step.x, cell.y + step.y};
            gw_cost cost = targets->direction == GW_TREE_FORWARD
                               ? get_step_cost(&self->grid, cell, step)
                               : get_step_cost(&self->grid, next, (gw_cell){-step.x, -step.y});
            if (cost == GW_NO_COST)
                continue;
            cost += costs[cell.y * width + cell.x];
            gw_cost *known = &costs[next.y * width + next.x];
            if (*known == GW_NO_COST)
                open[count++] = next;
            *known = cost < *known ? cost : *known;
        }
    }
}

static target_set pick_targets(test_world *source)
{
    target_set targets = {.count = random_one_in(&source->rng, 2) ? 1 : 4};
    targets.direction = random_one_in(&source->rng, 2) ? GW_TREE_FORWARD : GW_TREE_BACKWARD;
    for (int32_t i = 0; i < targets.count; i++)
        targets.cells[i] = pick_floor_cell(source);
    return targets;
}

static void init_oracle(gw_tree_oracle *oracle, gw_search *search, const fixture *self,
                        const target_set *targets)
{
    gw_tree_oracle_init(oracle, search, self->tree, targets->direction, &oracle_storage);
    for (int32_t i = 0; i < targets->count; i++)
        assert_status(gw_tree_oracle_add_target(oracle, targets->cells[i]), GW_OK);
}

/// Fails if a step of `path` is not allowed.
static gw_cost measure_path(const gw_weighted_grid *grid, const gw_cell_path *path)
{
    gw_cost total = 0;
    gw_cell cell = path->waypoints[0];
    for (uint32_t i = 1; i < path->count; i++) {
        while (!gw_cells_equal(cell, path->waypoints[i])) {
            gw_cell step = gw_get_step_toward(cell, path->waypoints[i]);
            gw_cost cost = get_step_cost(grid, cell, step);
            assert_true(cost != GW_NO_COST);
            total += cost;
            cell = (gw_cell){cell.x + step.x, cell.y + step.y};
        }
    }
    return total;
}

static void assert_cheapest_path(gw_tree_oracle *oracle, const fixture *self, gw_cell cell,
                                 const gw_cost *costs)
{
    int32_t width = self->world->width;
    gw_cost expected = costs[cell.y * width + cell.x];
    gw_cell_path path;
    assert_status(gw_tree_oracle_find_path(oracle, cell, 0, &path),
                  expected == GW_NO_COST ? GW_UNREACHABLE : GW_FOUND);
    if (expected == GW_NO_COST)
        return;
    assert_int_equal(path.cost, expected);
    assert_int_equal(measure_path(&self->grid, &path), expected);
    uint32_t cell_index = oracle->targets.direction == GW_TREE_FORWARD ? path.count - 1 : 0;
    gw_cell target = path.waypoints[path.count - 1 - cell_index];
    assert_true(gw_cells_equal(path.waypoints[cell_index], cell));
    assert_int_equal(costs[target.y * width + target.x], 0);
}

static void test_costs_and_paths_equal_dijkstra(void **state)
{
    static gw_cost costs[WORLD_MAX_CELLS];
    uint32_t wide_count = 0;
    uint32_t stored_count = 0;
    for (uint64_t seed = 0; seed < get_seed_count(96); seed++) {
        fixture self = create_fixture(seed, (cost_table)(seed / 4 % COST_TABLE_COUNT));
        target_set targets = pick_targets(self.world);
        run_dijkstra(&self, &targets, costs);
        gw_tree_oracle oracle;
        for (int round = 0; round < 40; round++) {
            if (round % 4 == 0) // The other rounds resume the search of the targets.
                init_oracle(&oracle, *state, &self, &targets);
            assert_cheapest_path(&oracle, &self, pick_floor_cell(self.world), costs);
        }
        for (int32_t i = 0; i < self.world->width * self.world->height; i++) {
            if (self.world->terrain[i] == GW_WALL)
                continue;
            gw_cost cost;
            gw_cell cell = {i % self.world->width, i / self.world->width};
            assert_status(gw_tree_oracle_get_cost(&oracle, cell, &cost), GW_OK);
            assert_int_equal(cost, costs[i]);
        }
        assert_cheapest_path(&oracle, &self, pick_floor_cell(self.world), costs);
        for (uint32_t node = 0; node < self.tree->node_count; node++) {
            wide_count += self.tree->nodes[node].is_wide;
            stored_count += self.tree->nodes[node].has_stored_paths;
        }
        destroy_fixture(&self);
    }
    assert_true(wide_count && stored_count); // The worlds reach both special kinds of node.
}

static void test_simd_levels_give_the_same_path_cost_and_work(void **state)
{
    gw_search *searches[2] = {*state};
    assert_status(gw_search_create(&(gw_search_def){.vectors = GW_VECTORS_PORTABLE}, &searches[1]),
                  GW_OK);
    for (uint64_t seed = 0; seed < get_seed_count(32); seed++) {
        fixture self = create_fixture(seed, (cost_table)(seed / 4 % COST_TABLE_COUNT));
        for (int round = 0; round < 30; round++) {
            target_set targets = pick_targets(self.world);
            gw_cell cell = pick_floor_cell(self.world);
            gw_cell_path paths[2] = {};
            gw_cost costs[2];
            for (int i = 0; i < 2; i++) {
                gw_tree_oracle oracle;
                searches[i]->path_work = 0;
                init_oracle(&oracle, searches[i], &self, &targets);
                assert_false(
                    gw_status_is_error(gw_tree_oracle_find_path(&oracle, cell, 0, &paths[i])));
                assert_status(gw_tree_oracle_get_cost(&oracle, cell, &costs[i]), GW_OK);
            }
            assert_int_equal(costs[0], costs[1]);
            assert_int_equal(searches[0]->path_work, searches[1]->path_work);
            assert_int_equal(paths[0].count, paths[1].count);
            if (paths[0].count)
                assert_memory_equal(paths[0].waypoints, paths[1].waypoints,
                                    paths[0].count * sizeof(gw_cell));
        }
        destroy_fixture(&self);
    }
    gw_search_destroy(searches[1]);
}

static void test_decimal_costs_need_no_wide_matrix(void **state)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        fixture self = create_fixture(seed, COSTS_DECIMAL);
        for (uint32_t node = 0; node < self.tree->node_count; node++)
            assert_false(self.tree->nodes[node].is_wide);
        destroy_fixture(&self);
    }
}

static void test_exhausted_budget_gives_no_tree(void **state)
{
    fixture self = create_fixture(3, COSTS_DECIMAL);
    gw_tree_budget remaining = ample_budget;
    gw_separator_tree *tree;
    assert_status(gw_separator_tree_build(&self.allocator, &self.grid, &remaining, &tree), GW_OK);
    gw_separator_tree_destroy(tree, &self.allocator);
    int64_t work = ample_budget.work - remaining.work;
    size_t bytes = ample_budget.bytes - remaining.bytes;
    const gw_tree_budget budgets[] = {
        {work, 2 * bytes}, {work - 1, 2 * bytes}, {1, 2 * bytes}, {work, bytes - 1}};
    for (size_t i = 0; i < sizeof budgets / sizeof *budgets; i++) {
        remaining = budgets[i];
        assert_status(gw_separator_tree_build(&self.allocator, &self.grid, &remaining, &tree),
                      GW_OK);
        assert_int_equal(tree != nullptr, i == 0);
        gw_separator_tree_destroy(tree, &self.allocator);
    }
    destroy_fixture(&self);
}

/// Fails the allocation at which `*context` counts down to zero. The sanitizers detect leaks.
static void *resize_until_failure(void *context, void *block, size_t bytes)
{
    int64_t *countdown = context;
    if (bytes)
        return --*countdown ? realloc(block, bytes) : nullptr;
    free(block);
    return nullptr;
}

/// Builds a tree and queries it between two ends of a row. Returns the first error, or GW_OK.
static gw_status build_and_query(const gw_weighted_grid *grid, gw_allocator allocator, gw_cell end)
{
    gw_tree_budget budget = ample_budget;
    gw_separator_tree *tree;
    gw_search *search = nullptr;
    gw_tree_oracle oracle;
    gw_cost cost = 0;
    gw_cell_path path = {};
    gw_status status = gw_separator_tree_build(&allocator, grid, &budget, &tree);
    if (status == GW_OK)
        status = gw_search_create(&(gw_search_def){.allocator = allocator}, &search);
    if (status == GW_OK) {
        gw_tree_oracle_init(&oracle, search, tree, GW_TREE_BACKWARD, &oracle_storage);
        status = gw_tree_oracle_add_target(&oracle, end);
    }
    if (status == GW_OK)
        status = gw_tree_oracle_find_path(&oracle, (gw_cell){}, 0, &path);
    if (status == GW_FOUND)
        status = gw_tree_oracle_get_cost(&oracle, (gw_cell){}, &cost);
    if (status == GW_OK) {
        assert_int_equal(cost, path.cost);
        assert_int_equal(measure_path(grid, &path), path.cost);
    }
    gw_search_destroy(search);
    gw_separator_tree_destroy(tree, &allocator);
    return status;
}

static void test_each_failed_allocation_is_reported(void **state)
{
    constexpr int32_t LENGTH = 200; // A corridor this long has stored paths.
    uint8_t cells[LENGTH];
    memset(cells, GW_FLOOR, sizeof cells);
    cells[LENGTH / 3] = GW_FIRST_COSTLY;
    gw_map_def def = {LENGTH, 1, cells, {.costs[GW_FIRST_COSTLY] = 2, .index_off = true}, {}};
    gw_map *map;
    assert_status(gw_map_create(&def, &map), GW_OK);
    const gw_layer *layer = gw_map_get_layer(map, 1, false);
    gw_weighted_grid grid = {&layer->passable, layer->cost_classes, map->step_costs,
                             GW_DIAGONALS_STRICT};
    int64_t failure_count = 0;
    for (int64_t failing_index = 1, countdown = 0; countdown <= 0; failing_index++) {
        countdown = failing_index;
        gw_status status = build_and_query(&grid, (gw_allocator){resize_until_failure, &countdown},
                                           (gw_cell){LENGTH - 1, 0});
        // A block that fails to shrink is kept, so not every failure is an error.
        assert_true(status == GW_OK || (status == GW_OUT_OF_MEMORY && countdown <= 0));
        failure_count += status != GW_OK;
    }
    assert_true(failure_count > 0);
    gw_map_release(map);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_costs_and_paths_equal_dijkstra),
        cmocka_unit_test(test_simd_levels_give_the_same_path_cost_and_work),
        cmocka_unit_test(test_decimal_costs_need_no_wide_matrix),
        cmocka_unit_test(test_exhausted_budget_gives_no_tree),
        cmocka_unit_test(test_each_failed_allocation_is_reported),
    };
    return cmocka_run_group_tests(tests, create_search_fixture, destroy_search_fixture);
}
