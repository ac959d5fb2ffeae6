/// Snapshots: exact restores, damage, limits, and the stored format.
#include "snapshot_support.h"
#include "tick_fixture.h"

#include <stdio.h>
#include <string.h>

static gw_status restore_scene(gw_scene *scene, snapshot saved)
{
    return gw_scene_restore(scene, saved.bytes, saved.size, nullptr);
}

/// Replaces `*copy` by a scene that is restored from it.
static void migrate_scene(gw_scene **copy)
{
    snapshot saved = save_scene(*copy);
    gw_scene *restored;
    assert_status(gw_scene_create(&(gw_scene_def){.map = gw_scene_map(*copy)}, &restored), GW_OK);
    assert_status(restore_scene(restored, saved), GW_OK);
    free(saved.bytes);
    gw_scene_destroy(*copy);
    *copy = restored;
}

/// Applies the same edit to both scenes between ticks, so that a snapshot finds it pending.
static void edit_both(test_world *random_world, gw_scene *copy)
{
    uint32_t id = (uint32_t)random_below(&random_world->rng, WORLD_OBSTACLES);
    gw_obstacle door = {id, GW_WALL, {.rect = {.width = 3, .height = 1}}};
    door.area.rect.x = random_below(&random_world->rng, random_world->width);
    door.area.rect.y = random_below(&random_world->rng, random_world->height);
    int32_t choice = random_below(&random_world->rng, 4);
    gw_scene *scenes[] = {random_world->scene, copy};
    gw_status statuses[2];
    for (size_t i = 0; i < 2; i++)
        statuses[i] = choice == 0   ? gw_scene_put_obstacle(scenes[i], &door)
                      : choice == 1 ? gw_scene_remove_obstacle(scenes[i], id)
                      : choice == 2 ? gw_scene_remove_link(scenes[i], id)
                                    : gw_scene_set_cells(scenes[i], &door.area, GW_FLOOR);
    assert_status(statuses[1], statuses[0]);
}

static uint64_t hash_tick(gw_search *search, gw_scene *scene, const gw_tick *tick)
{
    gw_tick_result result;
    assert_status(gw_scene_tick(search, scene, tick, &result), GW_OK);
    return hash_result(0, tick, &result);
}

static void test_restored_scene_gives_the_same_ticks_bit_for_bit(void **state)
{
    for (uint64_t seed = 1; seed <= get_seed_count(60); seed++) {
        test_world *random_world = world_create_varied(seed);
        order_generator *generator = run_busy_scene(get_search(state), random_world, seed % 2, 0);
        gw_scene *copy;
        assert_status(
            gw_scene_create(&(gw_scene_def){.map = gw_scene_map(random_world->scene)}, &copy),
            GW_OK);
        snapshot initial = save_scene(random_world->scene);
        assert_status(restore_scene(copy, initial), GW_OK);
        free(initial.bytes);
        for (int i = 0; i < 50; i++) {
            gw_tick tick = *generate_tick(generator);
            tick.number =
                random_one_in(&random_world->rng, 5) ? 0 : gw_scene_next_tick(random_world->scene);
            if (hash_tick(get_search(state), random_world->scene, &tick) !=
                hash_tick(get_search(state), copy, &tick))
                fail_msg("seed %d: tick %d differs", (int)seed, i);
            if (random_one_in(&random_world->rng, 3))
                edit_both(random_world, copy);
            if (random_one_in(&random_world->rng, 2))
                migrate_scene(&copy);
        }
        gw_scene_destroy(copy);
        free(generator);
        world_destroy(random_world);
    }
}

static const char two_rooms[] = "....#.....\n"
                                "....#..33.\n"
                                "..........\n";

/// The scene of `fixtures/version_1.snapshot`.
static tick_fixture create_sample_scene(void **state)
{
    tick_fixture fixture = create_tick_fixture(state, two_rooms);
    const gw_point patrol[] = {get_centre(0, 2), get_centre(3, 2)};
    const gw_order orders[] = {
        ORDER(SET_CELLS, .terrain = GW_LOW, .area = &(gw_area){.rect = {9, 2, 1, 1}}),
        ORDER(PUT_OBSTACLE, .id = 1, .area = &(gw_area){.rect = {4, 2, 1, 1}}),
        ORDER(PUT_LINK, .id = 7, .point = get_centre(3, 0), .exit = get_centre(5, 0), .cost = 1),
        ORDER(PLACE, .id = 1, .point = get_centre(0, 0)),
        ORDER(PLACE, .id = 2, .point = get_centre(0, 2)),
        ORDER(PLACE, .id = 3, .point = get_centre(9, 0), .has_view = true, .view = 3),
        ORDER(PLACE, .id = 4, .point = get_centre(5, 2), .has_radius = true, .radius = 0.4F),
        ORDER(MOVE, .id = 1, .tag = 11, .point = get_centre(8, 0)),
        ORDER(WALK, .id = 2, .points = patrol, .point_count = 2, .loop = true),
        ORDER(FOLLOW, .id = 4, .target = 3, .options = OPTIONS(.stop_range = 1)),
    };
    gw_tick tick = {1, 1000000, false, orders, sizeof orders / sizeof *orders};
    assert_status(gw_scene_tick(fixture.search, fixture.scene, &tick, &fixture.result), GW_OK);
    return fixture;
}

static snapshot read_fixture(const char *path)
{
    enum { MAX_SIZE = 1 << 16 };
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    snapshot saved = {malloc(MAX_SIZE), 0};
    saved.size = fread(saved.bytes, 1, MAX_SIZE, file);
    fclose(file);
    return saved;
}

/// Never regenerate a fixture: add one for each new version.
static void test_stored_snapshot_of_version_1_continues(void **state)
{
    snapshot saved = read_fixture(FIXTURE_DIRECTORY "/version_1.snapshot");
    tick_fixture fixture = create_tick_fixture(state, two_rooms);
    gw_status status = restore_scene(fixture.scene, saved);
    free(saved.bytes);
    assert_status(status, GW_OK);
    assert_int_equal(gw_scene_next_tick(fixture.scene), 2);
    assert_int_equal(gw_scene_obstacle_count(fixture.scene), 1);
    uint8_t cell;
    assert_status(gw_scene_read(fixture.scene, (gw_rect){9, 2, 1, 1}, &cell), GW_OK);
    assert_int_equal(cell, GW_LOW);
    run_tick_ms(&fixture, 9000);
    assert_events(&fixture, "1 TOOK_LINK, 1 ARRIVED, 4 ARRIVED, 3 ENTERED_VIEW, 3 ENTERED_VIEW");
    assert_int_equal(fixture.result.events.tags[1], 11);
    assert_at(&fixture, 1, 8.5, 0.5);
    assert_at(&fixture, 2, 2.5, 2.5);
}

static void test_damaged_or_truncated_snapshot_is_rejected_and_changes_nothing(void **state)
{
    tick_fixture fixture = create_sample_scene(state);
    snapshot saved = save_scene(fixture.scene);
    run_tick_ms(&fixture, 1000);
    snapshot before = save_scene(fixture.scene);
    for (size_t i = 0; i < saved.size; i++) {
        saved.bytes[i] ^= 1;
        assert_status(restore_scene(fixture.scene, saved), GW_BAD_SNAPSHOT);
        saved.bytes[i] ^= 1;
        assert_status(restore_scene(fixture.scene, (snapshot){saved.bytes, i}), GW_BAD_SNAPSHOT);
    }
    for (saved.size--; saved.size > sizeof(uint64_t); saved.size--) {
        update_checksum(saved);
        assert_status(restore_scene(fixture.scene, saved), GW_BAD_SNAPSHOT);
    }
    snapshot after = save_scene(fixture.scene);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.bytes, before.bytes, before.size);
    free(after.bytes);
    free(before.bytes);
    free(saved.bytes);
}

static void test_restore_names_a_wrong_map_a_limit_and_a_newer_version(void **state)
{
    enum { VERSION_OFFSET = 8 };
    tick_fixture fixture = create_sample_scene(state);
    snapshot saved = save_scene(fixture.scene);
    assert_status(restore_scene(create_test_scene(state, "..\n"), saved), GW_WRONG_MAP);
    assert_status(restore_scene(gw_map_scene(gw_scene_map(fixture.scene)), saved), GW_READ_ONLY);
    gw_scene *small;
    assert_status(gw_scene_create(
                      &(gw_scene_def){.map = gw_scene_map(fixture.scene), .max_agents = 3}, &small),
                  GW_OK);
    assert_status(restore_scene(small, saved), GW_TOO_MANY_AGENTS);
    gw_scene_destroy(small);
    saved.bytes[VERSION_OFFSET] = UINT8_MAX;
    update_checksum(saved);
    assert_status(restore_scene(fixture.scene, saved), GW_NEWER_SNAPSHOT);
    free(saved.bytes);
}

static void test_restore_can_keep_the_tick_number(void **state)
{
    tick_fixture fixture = create_sample_scene(state);
    snapshot saved = save_scene(fixture.scene);
    gw_scene *copy = create_sibling_scene(state, fixture.scene);
    assert_status(gw_scene_restore(copy, saved.bytes, saved.size,
                                   &(gw_restore_options){.keep_tick_number = true}),
                  GW_OK);
    free(saved.bytes);
    assert_int_equal(gw_scene_next_tick(copy), 1);
    assert_int_equal(gw_scene_agent_count(copy), 4);
}

/// `*context` is the number of allocations that succeed before one fails.
static void *resize_or_fail(void *context, void *block, size_t bytes)
{
    if (bytes)
        return (*(int *)context)-- ? realloc(block, bytes) : nullptr;
    free(block);
    return nullptr;
}

static void test_each_allocation_of_a_restore_can_fail(void **state)
{
    tick_fixture fixture = create_sample_scene(state);
    snapshot saved = save_scene(fixture.scene);
    int countdown = -1;
    gw_scene_def def = {.map = gw_scene_map(fixture.scene),
                        .allocator = {resize_or_fail, &countdown}};
    gw_scene *copy;
    assert_status(gw_scene_create(&def, &copy), GW_OK);
    gw_status status = GW_OUT_OF_MEMORY;
    int failure_count = 0;
    for (; status == GW_OUT_OF_MEMORY; failure_count++) {
        assert_int_equal(gw_scene_agent_count(copy) + gw_scene_obstacle_count(copy), 0);
        countdown = failure_count;
        status = restore_scene(copy, saved);
    }
    assert_status(status, GW_OK);
    assert_true(failure_count > 10);
    gw_scene_destroy(copy);
    free(saved.bytes);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_restored_scene_gives_the_same_ticks_bit_for_bit),
        scene_test(test_stored_snapshot_of_version_1_continues),
        scene_test(test_damaged_or_truncated_snapshot_is_rejected_and_changes_nothing),
        scene_test(test_restore_names_a_wrong_map_a_limit_and_a_newer_version),
        scene_test(test_restore_can_keep_the_tick_number),
        scene_test(test_each_allocation_of_a_restore_can_fail),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
