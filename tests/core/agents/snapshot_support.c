#include "snapshot_support.h"

#include <string.h>

snapshot save_scene(const gw_scene *scene)
{
    size_t size = gw_scene_snapshot_size(scene);
    snapshot saved = {malloc(size), size};
    assert_non_null(saved.bytes);
    gw_scene_save(scene, saved.bytes);
    return saved;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U + 1;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
    return hash ^ hash >> 32;
}

void update_checksum(snapshot saved)
{
    size_t size = saved.size - sizeof(uint64_t);
    uint64_t lanes[4] = {};
    for (size_t offset = 0; offset < (size + 31) / 32 * 32; offset += 8) {
        uint64_t word = 0;
        if (offset < size)
            memcpy(&word, saved.bytes + offset, size - offset < 8 ? size - offset : 8);
        lanes[offset / 8 % 4] = mix(lanes[offset / 8 % 4], word);
    }
    uint64_t checksum = mix(mix(mix(mix(size, lanes[0]), lanes[1]), lanes[2]), lanes[3]);
    memcpy(saved.bytes + size, &checksum, sizeof checksum);
}

order_generator *run_busy_scene(gw_search *search, test_world *random_world, bool bodies,
                                int tick_count)
{
    order_generator *generator = malloc(sizeof *generator);
    assert_non_null(generator);
    *generator = (order_generator){
        .world = random_world, .edits = true, .all_orders = true, .bodies = bodies};
    for (int i = 0; i < tick_count; i++)
        assert_status(gw_scene_tick(search, random_world->scene, generate_tick(generator),
                                    &(gw_tick_result){}),
                      GW_OK);
    return generator;
}
