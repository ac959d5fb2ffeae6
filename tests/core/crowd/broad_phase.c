/// The spatial index and the pair kernels, against brute force.
#include "agents/crowd/pairs.h"
#include "agents/spatial/index.h"
#include "support/test.h"

enum { SLOT_COUNT = 300, PADDED_COUNT = SLOT_COUNT + GW_SPATIAL_PADDING };

static float random_coordinate(test_rng *rng, int32_t side)
{
    return (float)random_below(rng, side * 16) / 16;
}

/// Mostly within `side`, with a few outliers that stretch the grid.
static gw_point random_point(test_rng *rng, int32_t side)
{
    side = random_one_in(rng, 200) ? 4000 : side;
    float x = random_coordinate(rng, side);
    return (gw_point){x, random_coordinate(rng, side)};
}

static bool is_in_box(gw_point point, gw_point min, gw_point max)
{
    return point.x >= min.x && point.x <= max.x && point.y >= min.y && point.y <= max.y;
}

/// Adds one to `counts` for each slot that the index has in the box.
static void count_in_box(const gw_spatial_index *index, gw_point min, gw_point max, int *counts)
{
    for (int i = 0; i < GW_SPATIAL_LAYER_COUNT; i++) {
        const gw_spatial_layer *layer = &index->layers[i];
        gw_spatial_window window = gw_spatial_get_window(&layer->grid, min, max);
        for (int32_t row = window.first_row; row <= window.last_row; row++) {
            gw_spatial_run run = gw_spatial_get_run(&layer->grid, window, row);
            for (uint32_t entry = run.first; entry < run.end; entry++)
                counts[layer->slots[entry]] +=
                    is_in_box((gw_point){layer->x[entry], layer->y[entry]}, min, max);
        }
    }
}

static void test_index_finds_each_entry_in_a_box_once(void **state)
{
    const gw_allocator allocator = gw_resolve_allocator((gw_allocator){});
    for (uint64_t seed = 1; seed <= get_seed_count(10); seed++) {
        test_rng rng = {seed};
        gw_spatial_index index = {};
        gw_point positions[SLOT_COUNT];
        bool is_present[SLOT_COUNT] = {};
        for (uint32_t round = 0; round < 200; round++) {
            uint32_t capacity = round < 50 ? SLOT_COUNT / 2 : SLOT_COUNT;
            assert_true(gw_spatial_index_reserve(&index, &allocator, capacity));
            for (int32_t i = random_below(&rng, 30); i > 0; i--) {
                uint32_t slot = (uint32_t)random_below(&rng, (int32_t)capacity);
                bool was_present = is_present[slot];
                positions[slot] = random_point(&rng, 40);
                is_present[slot] = !random_one_in(&rng, 4);
                if (!is_present[slot])
                    gw_spatial_index_remove(&index, slot);
                else if (was_present)
                    gw_spatial_index_move(&index, slot, positions[slot]);
                else
                    gw_spatial_index_put(&index, slot,
                                         (gw_spatial_entry){.position = positions[slot]});
            }
            gw_spatial_index_update(&index, 2);
            gw_point min = random_point(&rng, 40);
            gw_point max = {min.x + 12, min.y + 9};
            int counts[SLOT_COUNT] = {};
            count_in_box(&index, min, max, counts);
            for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
                assert_int_equal(counts[slot],
                                 is_present[slot] && is_in_box(positions[slot], min, max));
        }
        gw_spatial_index_free(&index, &allocator);
    }
}

typedef struct particle_columns {
    float x[PADDED_COUNT], y[PADDED_COUNT], velocity_x[PADDED_COUNT], velocity_y[PADDED_COUNT];
    float radii[PADDED_COUNT], extents[PADDED_COUNT], reaches[PADDED_COUNT];
    uint32_t groups[PADDED_COUNT], collides[PADDED_COUNT];
    alignas(64) char grid[1 << 14];
} particle_columns;

static gw_broad_phase generate_particles(test_rng *rng, particle_columns *columns, bool is_uniform)
{
    gw_broad_phase broad_phase = {.base_reach = 1,
                                  .is_uniform = is_uniform,
                                  .finds_threats = true,
                                  .x = columns->x,
                                  .y = columns->y,
                                  .velocity_x = columns->velocity_x,
                                  .velocity_y = columns->velocity_y,
                                  .radii = columns->radii,
                                  .extents = columns->extents,
                                  .reaches = columns->reaches,
                                  .groups = columns->groups,
                                  .collides = columns->collides};
    gw_layout layout = {.block = columns->grid};
    gw_spatial_grid_lay_out(&broad_phase.grid, &layout, SLOT_COUNT);
    assert_true(layout.bytes <= sizeof columns->grid);
    gw_point points[SLOT_COUNT];
    for (uint32_t i = 0; i < SLOT_COUNT; i++)
        points[i] = random_point(rng, 20);
    gw_spatial_grid_build(&broad_phase.grid, points, SLOT_COUNT, 2);
    for (uint32_t i = 0; i < SLOT_COUNT; i++) {
        columns->x[i] = points[broad_phase.grid.order[i]].x;
        columns->y[i] = points[broad_phase.grid.order[i]].y;
        columns->velocity_x[i] = random_coordinate(rng, 8) - 4;
        columns->velocity_y[i] = random_coordinate(rng, 8) - 4;
        columns->reaches[i] =
            0.0625F + random_coordinate(rng, is_uniform || !random_one_in(rng, 10) ? 1 : 4);
        columns->extents[i] = columns->reaches[i] * 0.75F;
        columns->radii[i] = columns->reaches[i] / 2;
        columns->groups[i] = is_uniform ? 1 : 1U << random_below(rng, 2);
        columns->collides[i] = is_uniform ? 1 : (uint32_t)random_below(rng, 4);
    }
    return broad_phase;
}

/// Adds 1 to `counts` for each contact, and returns a hash of the threats in their order.
static uint64_t run_kernel(gw_pair_kernel *kernel, const gw_broad_phase *broad_phase,
                           uint8_t counts[SLOT_COUNT][SLOT_COUNT])
{
    static gw_pair_batch batch;
    memset(&batch, 0, sizeof batch);
    uint64_t hash = 0;
    while (batch.next_particle < SLOT_COUNT) {
        kernel(broad_phase, &batch);
        for (uint32_t i = 0; i < batch.contacts.count; i++) {
            counts[batch.contacts.firsts[i]][batch.contacts.seconds[i]]++;
            counts[batch.contacts.seconds[i]][batch.contacts.firsts[i]]++;
        }
        for (uint32_t i = 0; i < batch.threats.count; i++)
            hash =
                gw_hash_mix(gw_hash_mix(hash, batch.threats.firsts[i]), batch.threats.seconds[i]);
    }
    return hash;
}

static bool is_contact(const particle_columns *columns, uint32_t a, uint32_t b)
{
    return a != b && columns->groups[a] & columns->collides[b] &&
           columns->groups[b] & columns->collides[a] &&
           gw_length(columns->x[a] - columns->x[b], columns->y[a] - columns->y[b]) <
               columns->extents[a] + columns->extents[b];
}

static void test_each_kernel_lists_each_contact_once_and_the_same_threats(void **state)
{
    gw_search *search;
    assert_status(gw_search_create(&(gw_search_def){}, &search), GW_OK);
    gw_pair_kernel *best_kernel = gw_get_pair_kernel(gw_search_vectors(search));
    gw_search_destroy(search);
    static particle_columns columns;
    static uint8_t counts[SLOT_COUNT][SLOT_COUNT];
    for (uint64_t seed = 1; seed <= get_seed_count(20); seed++) {
        gw_broad_phase broad_phase = generate_particles(&(test_rng){seed}, &columns, seed % 2);
        memset(counts, 0, sizeof counts);
        uint64_t expected_hash = run_kernel(gw_find_pairs_portable, &broad_phase, counts);
        assert_int_not_equal(expected_hash, 0);
        assert_int_equal(run_kernel(best_kernel, &broad_phase, counts), expected_hash);
        for (uint32_t a = 0; a < SLOT_COUNT; a++)
            for (uint32_t b = 0; b < SLOT_COUNT; b++)
                assert_int_equal(counts[a][b], 2 * is_contact(&columns, a, b));
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_index_finds_each_entry_in_a_box_once),
        cmocka_unit_test(test_each_kernel_lists_each_contact_once_and_the_same_threats),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
