/// Packs the cells' lists of directed subgoals tile by tile, sharing equal lists and equal tiles.
#include "index/subgoal/build.h"

enum { HASH_SLOTS = 4 * GW_TILE_CELLS, MAX_TILE_WORDS = 2 * UINT16_MAX };

/// Copies the list of `cell` to `output`, in the form of the index, and returns its hash.
static uint32_t copy_list(const gw_subgoal_lists *lists, gw_cell cell, uint16_t *output)
{
    int32_t list_index = gw_get_list_index(lists, cell);
    uint32_t hash = 0;
    uint16_t length = 0;
    for (uint32_t i = lists->ends[list_index - 1]; i < lists->ends[list_index]; i++) {
        if (length && output[length] == lists->entries[i]) // The cell is in two of its sectors.
            continue;
        output[++length] = lists->entries[i];
        hash = hash * 31 + lists->entries[i] + 1;
    }
    output[0] = length;
    output[length + 1] = 0;
    return hash * 0x9E3779B1U >> 16;
}

/// Writes the words of one tile, and returns their count, or zero if it exceeds MAX_TILE_WORDS.
static uint32_t pack_tile(gw_subgoal_index *index, const gw_subgoal_lists *lists, gw_cell origin,
                          uint16_t *words)
{
    uint16_t offsets_by_hash[HASH_SLOTS] = {};
    uint32_t word_count = GW_TILE_CELLS;
    for (int32_t i = 0; i < GW_TILE_CELLS; i++) {
        if (word_count > MAX_TILE_WORDS)
            return 0;
        uint16_t *list = words + word_count;
        gw_cell cell = {origin.x + i % GW_TILE, origin.y + i / GW_TILE};
        uint32_t slot = copy_list(lists, cell, list) % HASH_SLOTS;
        index->max_list_length =
            list[0] > index->max_list_length ? list[0] : index->max_list_length;
        while (offsets_by_hash[slot] && memcmp(words + (size_t)offsets_by_hash[slot] * 2, list,
                                               (list[0] + 1U) * sizeof *list) != 0)
            slot = (slot + 1) % HASH_SLOTS;
        if (!offsets_by_hash[slot]) {
            offsets_by_hash[slot] = (uint16_t)(word_count / 2);
            word_count += (list[0] + 2U) & ~1U;
        }
        words[i] = offsets_by_hash[slot];
    }
    return word_count;
}

gw_status gw_pack_subgoal_lists(const gw_subgoal_builder *builder, gw_subgoal_lists *lists)
{
    const gw_allocator *allocator = builder->allocator;
    gw_subgoal_index *index = builder->index;
    int32_t tile_count = index->grid->tiles_x * index->grid->tiles_y;
    uint16_t *words =
        gw_allocate(&builder->scratch, (MAX_TILE_WORDS + 4 * GW_SUBGOAL_MAX_COUNT) * sizeof *words);
    index->lists = gw_allocate_zeroed(allocator, (size_t)tile_count * sizeof(void *));
    if (!words || !index->lists)
        return GW_OUT_OF_MEMORY;
    size_t last_bytes = 0;
    // From the last tile back, so that what has been read can be freed from the end of `lists`.
    for (int32_t tile = tile_count; tile--;) {
        gw_cell origin = gw_get_tile_origin(tile, index->grid->tiles_x);
        size_t bytes = pack_tile(index, lists, origin, words) * sizeof *words;
        if (!bytes)
            return GW_LIMIT;
        // Solid wall and open ground come in runs of equal tiles.
        bool is_repeat = bytes == last_bytes && !memcmp(index->lists[tile + 1], words, bytes);
        index->lists[tile] =
            is_repeat ? index->lists[tile + 1] : gw_duplicate(allocator, words, bytes);
        if (!index->lists[tile])
            return GW_OUT_OF_MEMORY;
        last_bytes = bytes;
        if (!origin.x)
            lists->entries = gw_shrink(allocator, lists->entries,
                                       lists->ends[gw_get_list_index(lists, origin) - 1] *
                                           sizeof *lists->entries);
    }
    return GW_OK;
}
