/// The envelope of a snapshot: a header, the sections, and a checksum of all that precedes it.
#include "base/numbers.h"
#include "scene/snapshot/sections.h"

#include <gridwalk/snapshot.h>

constexpr uint64_t MAGIC = 0x0A50414E53574789; ///< "\x89GWSNAP\n", which text transfers damage.

/// Four independent lanes over 64-bit words, so that their multiplications overlap. The last block
/// is padded with zeros.
static uint64_t compute_checksum(const uint8_t *bytes, size_t size)
{
    uint64_t lanes[4] = {};
    for (size_t offset = 0; offset < size; offset += sizeof lanes) {
        uint64_t words[4] = {};
        if (size - offset >= sizeof words)
            memcpy(words, bytes + offset, sizeof words);
        else
            memcpy(words, bytes + offset, size - offset);
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            lanes[i] = gw_hash_mix(lanes[i], words[i]);
    }
    uint64_t checksum = size;
    for (size_t i = 0; i < 4; i++)
        checksum = gw_hash_mix(checksum, lanes[i]);
    return checksum;
}

static void code_header(gw_codec *codec, gw_snapshot_info *info)
{
    uint64_t magic = MAGIC;
    GW_CODE(codec, magic);
    GW_CODE(codec, info->version);
    gw_codec_require(codec, magic == MAGIC && info->version);
    gw_codec_check(codec, info->version <= GW_SNAPSHOT_VERSION ? GW_OK : GW_NEWER_SNAPSHOT);
    codec->version = info->version;
    GW_CODE(codec, info->map_hash);
    GW_CODE(codec, info->next_tick);
    gw_codec_require(codec, info->next_tick > 0 && info->next_tick < INT64_MAX);
}

static void code_sections(gw_codec *codec, gw_scene *scene)
{
    gw_code_terrain(codec, scene);
    if (!gw_code_byte(codec, scene->simulation != nullptr, 1) ||
        !gw_codec_require_memory(codec, gw_ensure_simulation(scene)))
        return;
    gw_code_pending_edits(codec, scene);
    gw_code_agents(codec, scene);
}

/// Returns the size without the checksum.
static size_t encode_scene(gw_codec codec, const gw_scene *scene)
{
    gw_snapshot_info info = {GW_SNAPSHOT_VERSION, scene->terrain.map->info.hash,
                             gw_scene_next_tick(scene)};
    code_header(&codec, &info);
    code_sections(&codec, (gw_scene *)scene);
    return codec.offset;
}

size_t gw_scene_snapshot_size(const gw_scene *scene)
{
    return encode_scene((gw_codec){.mode = GW_CODEC_MEASURE, .status = GW_OK}, scene) +
           sizeof(uint64_t);
}

void gw_scene_save(const gw_scene *scene, uint8_t *snapshot)
{
    size_t size =
        encode_scene((gw_codec){.mode = GW_CODEC_WRITE, .bytes = snapshot, .status = GW_OK}, scene);
    uint64_t checksum = compute_checksum(snapshot, size);
    memcpy(snapshot + size, &checksum, sizeof checksum);
}

/// Returns a codec at the first section. The checksum is checked first, so that damage to the
/// version is reported as damage.
static gw_codec open_snapshot(const uint8_t *snapshot, size_t size, gw_snapshot_info *info)
{
    *info = (gw_snapshot_info){};
    uint64_t checksum = 0;
    gw_codec codec = {.mode = GW_CODEC_READ, .bytes = (uint8_t *)snapshot, .status = GW_OK};
    if (gw_codec_require(&codec, size > sizeof checksum)) {
        codec.size = size - sizeof checksum;
        memcpy(&checksum, snapshot + codec.size, sizeof checksum);
        gw_codec_require(&codec, checksum == compute_checksum(snapshot, codec.size));
    }
    code_header(&codec, info);
    return codec;
}

gw_status gw_snapshot_describe(const uint8_t *snapshot, size_t size, gw_snapshot_info *info)
{
    return open_snapshot(snapshot, size, info).status;
}

gw_status gw_scene_restore(gw_scene *scene, const uint8_t *snapshot, size_t size,
                           const gw_restore_options *options)
{
    if (gw_scene_is_read_only(scene))
        return GW_READ_ONLY;
    gw_snapshot_info info;
    gw_codec codec = open_snapshot(snapshot, size, &info);
    if (!gw_codec_check(&codec,
                        info.map_hash == scene->terrain.map->info.hash ? GW_OK : GW_WRONG_MAP))
        return codec.status;
    gw_scene *restored;
    if (!gw_codec_check(&codec, gw_scene_create(&scene->def, &restored)))
        return codec.status;
    code_sections(&codec, restored);
    uint64_t next_tick =
        options && options->keep_tick_number ? gw_scene_next_tick(scene) : info.next_tick;
    if (gw_codec_require(&codec, codec.offset == codec.size) &&
        gw_codec_require_memory(&codec,
                                gw_ensure_simulation(restored) && gw_ensure_simulation(scene))) {
        restored->simulation->cache.number = next_tick - 1;
        gw_swap_scenes(scene, restored);
    }
    gw_scene_destroy(restored);
    return codec.status;
}
