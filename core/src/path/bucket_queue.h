/// The open list of A*: a ring of buckets, each a stack of cells with nearly equal priorities.
///
/// Within a bucket the newest comes first, which breaks ties toward the goal. It may come a little
/// out of order, so a search must let a cheaper visit reopen a cell, and drain its last bucket.
#pragma once

#include "base/search.h"
#include "grid/cost.h"

extern const gw_scratch_key gw_bucket_scratch;
extern const gw_scratch_key gw_queue_entry_scratch;

constexpr gw_cost GW_BUCKET_WIDTH = 1024 * GW_COST_SCALE; ///< About a sixth of a cell.
constexpr uint32_t GW_BUCKET_COUNT = 1 << 17;

// One jump raises a priority by at most twice its own length, so the ring never wraps onto itself.
static_assert(GW_DIAGONAL_COST * 2 * GW_MAX_SIDE / GW_BUCKET_WIDTH < GW_BUCKET_COUNT - 1024,
              "the ring is too short");

typedef struct gw_bucket_entry {
    gw_packed_cell cell;
    uint32_t next; ///< In the same bucket; zero at its bottom.
} gw_bucket_entry;

typedef struct gw_buckets {
    uint64_t occupied[GW_BUCKET_COUNT / 64];
    uint32_t top[GW_BUCKET_COUNT]; ///< Stale where not occupied.
} gw_buckets;

typedef struct gw_bucket_queue {
    gw_buckets *buckets;
    gw_bucket_entry *entries;
    uint32_t used_count, count;
    uint64_t min_bucket;  ///< No entry is in a lower bucket.
    uint64_t cleared_end; ///< The words of `occupied` are valid from `min_bucket`'s up to this one.
} gw_bucket_queue;

/// No priority may be below `min_priority`. These two return false if allocation fails.
[[nodiscard]] static inline bool gw_bucket_queue_init(gw_bucket_queue *queue, gw_search *search,
                                                      gw_cost min_priority)
{
    *queue = (gw_bucket_queue){
        .buckets = gw_scratch_reserve(search, &gw_bucket_scratch, sizeof(gw_buckets)),
        .used_count = 1,
        .min_bucket = min_priority / GW_BUCKET_WIDTH,
        .cleared_end = (min_priority / GW_BUCKET_WIDTH) / 64,
    };
    return queue->buckets != nullptr;
}

[[nodiscard]] static inline bool gw_bucket_queue_reserve(gw_bucket_queue *queue, gw_search *search,
                                                         size_t push_count)
{
    queue->entries = gw_scratch_reserve(search, &gw_queue_entry_scratch,
                                        (queue->used_count + push_count) * sizeof(gw_bucket_entry));
    return queue->entries != nullptr;
}

GW_INLINE void gw_bucket_queue_push(gw_bucket_queue *queue, gw_cell cell, gw_cost priority)
{
    enum { WORDS_AT_ONCE = 8 };
    uint64_t bucket = priority / GW_BUCKET_WIDTH;
    bucket = bucket > queue->min_bucket ? bucket : queue->min_bucket;
    while (queue->cleared_end <= bucket / 64)
        for (int i = 0; i < WORDS_AT_ONCE; i++)
            queue->buckets->occupied[queue->cleared_end++ % (GW_BUCKET_COUNT / 64)] = 0;
    uint64_t *word = &queue->buckets->occupied[bucket % GW_BUCKET_COUNT / 64];
    uint32_t *top = &queue->buckets->top[bucket % GW_BUCKET_COUNT];
    uint32_t next = *top & -(uint32_t)(*word >> bucket % 64 & 1);
    *word |= UINT64_C(1) << bucket % 64;
    *top = queue->used_count++;
    queue->entries[*top] = (gw_bucket_entry){gw_pack_cell(cell), next};
    queue->count++;
}

/// Pops a cell from the lowest bucket. Returns false if there is none up to the bucket of `bound`.
GW_INLINE bool gw_bucket_queue_pop(gw_bucket_queue *queue, gw_cost bound, gw_cell *cell)
{
    if (!queue->count)
        return false;
    uint64_t word_index = queue->min_bucket / 64;
    while (!queue->buckets->occupied[word_index % (GW_BUCKET_COUNT / 64)])
        word_index++;
    uint64_t *word = &queue->buckets->occupied[word_index % (GW_BUCKET_COUNT / 64)];
    queue->min_bucket = word_index * 64 + (uint64_t)__builtin_ctzll(*word);
    if (queue->min_bucket > bound / GW_BUCKET_WIDTH)
        return false;
    uint32_t *top = &queue->buckets->top[queue->min_bucket % GW_BUCKET_COUNT];
    gw_bucket_entry entry = queue->entries[*top];
    *top = entry.next;
    *word &= *word - !entry.next;
    queue->count--;
    *cell = gw_unpack_cell(entry.cell);
    return true;
}
