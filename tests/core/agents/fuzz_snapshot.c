/// Restores snapshots that an input has modified, and runs the scenes that are accepted.
///
/// The input's first byte picks a snapshot. Each further six bytes are an offset, a length, an
/// operation and a value. The checksum is then made right, so that the sections are reached.
#include "snapshot_support.h"

#include <string.h>

enum { SAMPLE_COUNT = 8, PATCH_SIZE = 6 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct sample {
    test_world *world;
    snapshot saved;
    order_generator *generator; ///< Holds the orders of the next tick.
} sample;

static gw_search *search;
static sample samples[SAMPLE_COUNT];

static void create_samples()
{
    assert_status(gw_search_create(&(gw_search_def){}, &search), GW_OK);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        test_world *random_world =
            world_create((uint64_t)i + 1, (world_def){.costs = i % 3 == 0, .scaled = i % 4 == 0});
        order_generator *generator = run_busy_scene(search, random_world, i % 2, 3 + 5 * i);
        world_edit(random_world);
        samples[i] = (sample){random_world, save_scene(random_world->scene), generator};
        generate_tick(generator);
        generator->tick.number = 0;
    }
}

static void apply_patch(snapshot saved, const uint8_t *patch)
{
    static const uint32_t special_words[] = {0,          1,          UINT32_MAX, 0x7F7FFFFF,
                                             0xFF7FFFFF, 0x7F800000, 0x7FEFFFFF, 0xBF800000};
    size_t range = saved.size - 2 * sizeof(uint64_t);
    uint8_t *destination = saved.bytes + ((size_t)patch[1] << 8 | patch[0]) % range;
    size_t value = (size_t)patch[5] << 8 | patch[4];
    switch (patch[3] % 4) {
    case 0:
        *destination = patch[4];
        break;
    case 1:
        *destination ^= (uint8_t)(1 << value % 8);
        break;
    case 2:
        memcpy(destination, &special_words[value % 8], sizeof *special_words);
        break;
    default:
        memmove(destination, saved.bytes + value % range, 1 + patch[2] % 8U);
    }
}

/// What was accepted must tick, and must then be valid as a snapshot again.
static void exercise_scene(gw_scene *scene, const gw_tick *orders)
{
    const gw_tick ticks[] = {
        {.duration_us = 60000, .routes = true}, *orders, {.duration_us = 110000}};
    for (size_t i = 0; i < sizeof ticks / sizeof *ticks; i++)
        if (gw_scene_tick(search, scene, &ticks[i], &(gw_tick_result){}) != GW_OK)
            abort();
    for (uint32_t i = 0; i < gw_scene_agent_count(scene); i++)
        gw_scene_agent_at(scene, i, &(gw_agent){.reason = GW_OK});
    snapshot saved = save_scene(scene);
    if (gw_scene_restore(scene, saved.bytes, saved.size, nullptr) != GW_OK)
        abort();
    free(saved.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!search)
        create_samples();
    const sample *original = &samples[size ? data[0] % SAMPLE_COUNT : 0];
    snapshot patched = {malloc(original->saved.size), original->saved.size};
    if (!patched.bytes)
        abort();
    memcpy(patched.bytes, original->saved.bytes, patched.size);
    for (size_t offset = 1; offset + PATCH_SIZE <= size; offset += PATCH_SIZE)
        apply_patch(patched, data + offset);
    update_checksum(patched);

    gw_scene *scene;
    if (gw_scene_create(&(gw_scene_def){.map = gw_scene_map(original->world->scene)}, &scene) !=
        GW_OK)
        abort();
    if (gw_scene_restore(scene, patched.bytes, patched.size, nullptr) == GW_OK)
        exercise_scene(scene, &original->generator->tick);
    gw_scene_destroy(scene);
    free(patched.bytes);
    return 0;
}
