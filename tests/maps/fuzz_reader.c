/// Reads each input with the settings for one reader, whose fixtures are the seeds.
#include "limited_allocator.h"

#include <errno.h>
#include <gridwalk/maps/read.h>
#include <string.h>
#include <zlib.h>

static const struct {
    const char *reader;
    const char *settings[3];
} setting_sets[] = {
    {"text", {nullptr}},
    {"text", {"blocked=#,1", "cost=7-9:2", "transpose"}},
    {"text", {"walkable=space,-1", "flip_y"}},
    {"moving_ai", {nullptr}},
    {"moving_ai", {"blocked=@", "low=W"}},
    {"json_grid", {nullptr}},
    {"json_grid", {"walkable=0", "transpose"}},
    {"tiled", {"flip_y", "transpose"}},
    {"tiled", {"layer=packed/zlib", "low=3"}},
    {"tiled", {"property=collides"}},
    {"tiled", {"objects=wall"}},
    {"tiled", {"shapes", "property=kind=2", "layer=Props"}},
    {"tiled", {"layer=elements", "layer=base64"}},
    {"raw", {"width=6", "height=4", "header_bytes=4"}},
    {"gat", {nullptr}},
    {"map_cache", {nullptr}},
    {"map_cache", {"level=crypt"}},
    {"mir", {nullptr}},
    {"ldtk", {nullptr}},
    {"ldtk", {"level=Crypt", "layer=Walls"}},
    {"png", {nullptr}},
    {"png", {"mask=alpha"}},
};

/// The program is linked once per reader, as fuzz_maps_READER.
static bool is_selected(const char *reader)
{
    return strcmp(program_invocation_short_name + strlen("fuzz_maps_"), reader) == 0;
}

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_grid(const maps_grid *grid)
{
    const gw_map_def *def = &grid->def;
    require(def->width > 0 && def->width <= GW_MAX_SIDE);
    require(def->height > 0 && def->height <= GW_MAX_SIDE);
    uint64_t walkable = 0;
    for (int32_t i = 0; i < def->width * def->height; i++) {
        uint8_t terrain = def->cells[i];
        require(terrain < GW_FIRST_COSTLY || def->settings.costs[terrain] >= GW_MIN_TERRAIN_COST);
        walkable += terrain != GW_WALL && terrain != GW_LOW;
    }
    require(walkable == grid->report.walkable);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    size_t read_count = 0;
    for (size_t i = 0; i < sizeof setting_sets / sizeof *setting_sets; i++) {
        if (!is_selected(setting_sets[i].reader))
            continue;
        limited_allocator memory = {.max_bytes = 2 << 20, .remaining_allocations = SIZE_MAX};
        maps_options options = {setting_sets[i].settings, 0, {resize_within_limits, &memory}};
        while (options.setting_count < 3 && options.settings[options.setting_count])
            options.setting_count++;
        maps_grid grid;
        maps_error error;
        if (maps_read_bytes("input", bytes, size, &options, &grid, &error))
            check_grid(&grid);
        else
            require(strncmp(error.text, "input:", 6) == 0 && !strchr(error.text, '\n'));
        maps_grid_free(&grid);
        require(memory.bytes == 0);
        read_count++;
    }
    require(read_count > 0);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

/// Repairs each PNG chunk's checksum, without which libpng rejects nearly every mutation unparsed.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned)
{
    size = LLVMFuzzerMutate(bytes, size, capacity);
    for (size_t offset = 8; is_selected("png") && offset + 12 <= size;) {
        size_t length = (size_t)bytes[offset + 2] << 8 | bytes[offset + 3];
        if (offset + 12 + length > size)
            break;
        unsigned long checksum = crc32_z(0, bytes + offset + 4, length + 4);
        for (size_t i = 0; i < 4; i++)
            bytes[offset + 8 + length + i] = (uint8_t)(checksum >> (24 - 8 * i));
        offset += 12 + length;
    }
    return size;
}
