/// The SIMD diagonal scans of jump point search, against the portable one.
#include "support/test.h"

#include "path/jps.h"

static void create_noise(gw_bitgrid *grid, const gw_allocator *allocator, test_rng *rng,
                         int32_t cells_per_wall)
{
    int32_t tiles_x = 1 + random_below(rng, 14);
    assert_true(gw_bitgrid_create(grid, allocator, tiles_x, 1 + random_below(rng, 14)));
    for (int32_t tile = 0; tile < grid->tiles_x * grid->tiles_y; tile++) {
        uint32_t rows[GW_TILE] = {};
        for (int32_t offset = 0; offset < GW_TILE_CELLS; offset++)
            rows[offset / GW_TILE] |= (uint32_t)!random_one_in(rng, cells_per_wall)
                                      << offset % GW_TILE;
        assert_true(
            gw_bitgrid_write_tile(grid, allocator, gw_get_tile_origin(tile, tiles_x), rows));
    }
}

static void compare_scans(const gw_bitgrid *grid, gw_diagonal_scanner *scanner, test_rng *rng)
{
    gw_diagonal_scan expected = {.cell.x = random_below(rng, grid->tiles_x * GW_TILE)};
    expected.cell.y = random_below(rng, grid->tiles_y * GW_TILE);
    expected.step.x = 2 * random_below(rng, 2) - 1;
    expected.step.y = 2 * random_below(rng, 2) - 1;
    expected.steps = 1 + random_below(rng, GW_MAX_DIAGONAL_STEPS - 1);
    uint32_t neighbor_mask = gw_bitgrid_get_neighbor_mask(grid, expected.cell);
    uint32_t steps = gw_get_passable_steps(neighbor_mask, GW_DIAGONALS_STRICT);
    if (!(neighbor_mask & GW_NEIGHBOR_BIT(0, 0)) ||
        !(steps & GW_NEIGHBOR_BIT(expected.step.x, expected.step.y)))
        return;
    gw_diagonal_scan actual = expected;
    static gw_successor expected_list[GW_MAX_SUCCESSORS];
    static gw_successor actual_list[GW_MAX_SUCCESSORS];
    ptrdiff_t count = gw_scan_diagonal_portable(grid, &expected, expected_list) - expected_list;
    assert_int_equal(scanner(grid, &actual, actual_list) - actual_list, count);
    assert_int_equal(actual.steps, expected.steps);
    assert_memory_equal(actual_list, expected_list, (size_t)count * sizeof *actual_list);
}

static void check_simd_level(gw_vectors level)
{
    gw_search *search;
    assert_status(gw_search_create(&(gw_search_def){.vectors = level}, &search), GW_OK);
    bool is_supported = gw_search_vectors(search) == level;
    gw_search_destroy(search);
    if (!is_supported)
        skip();
    static const int32_t cells_per_wall[] = {5, 30, 300, 5000};
    gw_allocator allocator = gw_resolve_allocator((gw_allocator){});
    for (uint64_t seed = 0; seed < get_seed_count(100); seed++) {
        test_rng rng = {seed};
        gw_bitgrid grid;
        create_noise(&grid, &allocator, &rng, cells_per_wall[seed % 4]);
        for (int round = 0; round < 500; round++)
            compare_scans(&grid, gw_get_diagonal_scanner(level, GW_DIAGONALS_STRICT), &rng);
        gw_bitgrid_destroy(&grid, &allocator);
    }
}

static void test_avx2_scan_equals_the_portable_scan(void **state)
{
    check_simd_level(GW_VECTORS_AVX2);
}

static void test_avx512_scan_equals_the_portable_scan(void **state)
{
    check_simd_level(GW_VECTORS_AVX512);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_avx2_scan_equals_the_portable_scan),
        cmocka_unit_test(test_avx512_scan_equals_the_portable_scan),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
