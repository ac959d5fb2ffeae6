/// The query context of one thread: scratch buffers and the work budget.
#pragma once

#include "base/memory.h"
#include "base/work_costs.h"

#include <gridwalk/search.h>

/// Identifies one scratch buffer by its address. Each algorithm defines keys of its own, so that
/// one query can call another.
typedef struct gw_scratch_key {
    const char *name;
} gw_scratch_key;

/// Defines a key at file scope: `static GW_DEFINE_SCRATCH(heap_scratch);`. Pass `&heap_scratch`.
#define GW_DEFINE_SCRATCH(identifier) const gw_scratch_key identifier = {#identifier}

typedef struct gw_scratch {
    const gw_scratch_key *key;
    gw_buffer buffer;
    uint64_t generation; ///< For the key's owner to invalidate contents by. Starts at 0.
} gw_scratch;

constexpr size_t GW_SCRATCH_SLOTS = 256;

struct gw_search {
    gw_allocator allocator;
    gw_vectors vectors;
    size_t max_points;
    gw_budget budget;
    int64_t work_left;
    /// The work of all path searches so far. What a finished query adds depends only on the scene
    /// and the query, so unlike `work_left` it may decide a result.
    int64_t path_work;
    /// The last path was GW_FOUND, and would cost the same with every obstacle removed. False if
    /// that is unknown. It depends only on the scene and the query.
    bool last_path_is_unobstructed;
    gw_arena arena;                       ///< For the grids that `avoid` masks.
    gw_scratch scratch[GW_SCRATCH_SLOTS]; ///< An open-addressing hash table by key address.
};

static inline size_t gw_scratch_hash(const gw_scratch_key *key)
{
    return (uintptr_t)key / sizeof *key % GW_SCRATCH_SLOTS;
}

// The slow paths of the next three functions.
gw_scratch *gw_scratch_probe(gw_search *search, const gw_scratch_key *key);
[[nodiscard]] void *gw_scratch_grow(gw_search *search, const gw_scratch_key *key, size_t bytes);
[[nodiscard]] void *gw_scratch_grow_zeroed(gw_search *search, const gw_scratch_key *key,
                                           size_t bytes);

/// Returns the entry of `key`. Its address is stable for the life of `search`.
static inline gw_scratch *gw_scratch_get(gw_search *search, const gw_scratch_key *key)
{
    gw_scratch *scratch = &search->scratch[gw_scratch_hash(key)];
    return __builtin_expect(scratch->key == key, true) ? scratch : gw_scratch_probe(search, key);
}

/// Returns the buffer of `key` with a capacity of at least `bytes`, or null if allocation fails.
/// The buffer keeps its contents but may move.
[[nodiscard]] static inline void *gw_scratch_reserve(gw_search *search, const gw_scratch_key *key,
                                                     size_t bytes)
{
    const gw_scratch *scratch = &search->scratch[gw_scratch_hash(key)];
    bool fits = scratch->key == key && bytes < scratch->buffer.bytes;
    return __builtin_expect(fits, true) ? scratch->buffer.data
                                        : gw_scratch_grow(search, key, bytes);
}

/// As `gw_scratch_reserve`, and zeroes any capacity that it adds.
[[nodiscard]] static inline void *gw_scratch_reserve_zeroed(gw_search *search,
                                                            const gw_scratch_key *key, size_t bytes)
{
    const gw_scratch *scratch = &search->scratch[gw_scratch_hash(key)];
    bool fits = scratch->key == key && bytes < scratch->buffer.bytes;
    return __builtin_expect(fits, true) ? scratch->buffer.data
                                        : gw_scratch_grow_zeroed(search, key, bytes);
}

bool gw_search_renew_budget(gw_search *search);

/// Subtracts `work` from the budget. Returns false if the budget is exhausted.
[[nodiscard]] static inline bool gw_consume_budget(gw_search *search, int64_t work)
{
    search->work_left -= work;
    return search->work_left >= 0 || gw_search_renew_budget(search);
}

/// As `gw_consume_budget`, for work that depends only on the scene and the query.
[[nodiscard]] static inline bool gw_consume_path_budget(gw_search *search, int64_t work)
{
    search->path_work += work;
    return gw_consume_budget(search, work);
}
