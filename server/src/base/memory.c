#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_BLOCK_BYTES = 32 << 10 };

typedef struct block_header {
    alignas(max_align_t) memory_quota *quota;
    size_t bytes; ///< Including the header.
} block_header;

static thread_local setting last_rejection;

static size_t get_effective_limit(const memory_quota *level, size_t bytes, bool allow_over_limit)
{
    size_t limit = level->limit_bytes;
    if (!limit)
        return SIZE_MAX;
    if (!level->parent)
        return bytes <= SMALL_BLOCK_BYTES ? limit : limit - limit / 16;
    return allow_over_limit ? limit + limit / 4 : limit;
}

static void release_quota(memory_quota *from, const memory_quota *end, size_t bytes)
{
    for (memory_quota *level = from; level != end; level = level->parent)
        atomic_fetch_sub_explicit(&level->used_bytes, bytes, memory_order_relaxed);
}

/// Never exceeds `max_bytes`, even transiently, which would fail another thread's charge.
static bool charge_level(memory_quota *level, size_t bytes, size_t max_bytes)
{
    size_t used = memory_get_used_bytes(level);
    do {
        if (bytes > max_bytes || used > max_bytes - bytes)
            return false;
    } while (!atomic_compare_exchange_weak(&level->used_bytes, &used, used + bytes));
    return true;
}

bool memory_charge(memory_quota *quota, size_t bytes)
{
    for (memory_quota *level = quota; level; level = level->parent) {
        if (!charge_level(level, bytes,
                          get_effective_limit(level, bytes, quota->allow_over_limit))) {
            release_quota(quota, level, bytes);
            last_rejection = level->limit;
            return false;
        }
    }
    return true;
}

void memory_uncharge(memory_quota *quota, size_t bytes)
{
    release_quota(quota, nullptr, bytes);
}

static block_header *resize_at_source(const memory_quota *root, block_header *block, size_t bytes)
{
    while (root->parent)
        root = root->parent;
    if (root->source.resize)
        return root->source.resize(root->source.context, block, bytes);
    if (bytes)
        return realloc(block, bytes);
    free(block);
    return nullptr;
}

void *memory_resize(memory_quota *quota, void *block, size_t bytes)
{
    if (!bytes) {
        memory_free(block);
        return nullptr;
    }
    block_header *old = block ? (block_header *)block - 1 : nullptr;
    size_t old_bytes = old ? old->bytes : 0;
    size_t new_bytes = bytes < PTRDIFF_MAX ? bytes + sizeof(block_header) : PTRDIFF_MAX;
    size_t growth = new_bytes > old_bytes ? new_bytes - old_bytes : 0;
    if (growth && !memory_charge(quota, growth))
        return nullptr;
    block_header *resized = resize_at_source(quota, old, new_bytes);
    if (!resized) {
        memory_uncharge(quota, growth);
        last_rejection = SETTING_NONE;
        return nullptr;
    }
    if (new_bytes < old_bytes)
        memory_uncharge(quota, old_bytes - new_bytes);
    *resized = (block_header){quota, new_bytes};
    return resized + 1;
}

void *memory_allocate_zeroed(memory_quota *quota, size_t bytes)
{
    void *block = memory_resize(quota, nullptr, bytes);
    return block ? memset(block, 0, bytes) : nullptr;
}

void memory_free(void *block)
{
    if (!block)
        return;
    block_header *start = (block_header *)block - 1;
    block_header freed = *start;
    resize_at_source(freed.quota, start, 0);
    memory_uncharge(freed.quota, freed.bytes);
}

size_t memory_get_block_size(const void *block)
{
    return ((const block_header *)block - 1)->bytes - sizeof(block_header);
}

size_t memory_get_used_bytes(const memory_quota *quota)
{
    return atomic_load_explicit(&quota->used_bytes, memory_order_relaxed);
}

static void *resize_for_library(void *quota, void *block, size_t bytes)
{
    return memory_resize(quota, block, bytes);
}

gw_allocator memory_make_allocator(memory_quota *quota)
{
    return (gw_allocator){resize_for_library, quota};
}

setting memory_get_last_rejection()
{
    return last_rejection;
}
