/// A bump allocator whose blocks are all released at once. The core and the programs share this
/// header; it is not installed.
#pragma once

#include <gridwalk/base.h>

// Lets AddressSanitizer see the end of each block. Clang has the header only with its sanitizers.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(start, size) (void)0
#endif

/// Chunks double from the first size to the maximum. A larger block gets a chunk of its own size.
enum { GW_ARENA_FIRST_CHUNK_BYTES = 24 << 10, GW_ARENA_MAX_CHUNK_BYTES = 1 << 20 };

typedef struct gw_arena_chunk {
    struct gw_arena_chunk *next;
    size_t capacity;
    alignas(max_align_t) unsigned char data[];
} gw_arena_chunk;

/// Set `source` and zero the rest. `source` may be changed between uses if the new allocator can
/// free the chunks of the old one.
typedef struct gw_arena {
    const gw_allocator *source;
    gw_arena_chunk *first, *current;
    size_t used_bytes; ///< Of `current`.
    bool failed;       ///< An allocation has failed since the last reset.
} gw_arena;

/// Moves to the next chunk, and allocates one of at least `bytes` if there is none.
static inline bool gw_arena_advance(gw_arena *arena, size_t bytes)
{
    gw_arena_chunk **next = arena->current ? &arena->current->next : &arena->first;
    if (!*next) {
        size_t capacity =
            arena->current ? arena->current->capacity * 2 : GW_ARENA_FIRST_CHUNK_BYTES;
        capacity = capacity < GW_ARENA_MAX_CHUNK_BYTES ? capacity : GW_ARENA_MAX_CHUNK_BYTES;
        capacity = capacity > bytes ? capacity : bytes;
        *next = arena->source->resize(arena->source->context, nullptr, sizeof **next + capacity);
        if (!*next)
            return false;
        **next = (gw_arena_chunk){.capacity = capacity};
    }
    arena->current = *next;
    arena->used_bytes = 0;
    ASAN_POISON_MEMORY_REGION(arena->current->data, arena->current->capacity);
    return true;
}

/// Returns `bytes` of uninitialized memory, aligned for any type; or null, and sets `failed`.
[[nodiscard]] static inline void *gw_arena_allocate(gw_arena *arena, size_t bytes)
{
    size_t padded_bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    while (!arena->current || bytes > arena->current->capacity - arena->used_bytes) {
        if (bytes > PTRDIFF_MAX || !gw_arena_advance(arena, padded_bytes)) {
            arena->failed = true;
            return nullptr;
        }
    }
    void *block = arena->current->data + arena->used_bytes;
    arena->used_bytes += padded_bytes;
    ASAN_UNPOISON_MEMORY_REGION(block, bytes);
    return block;
}

/// Releases every block, and keeps the chunks for reuse.
static inline void gw_arena_reset(gw_arena *arena)
{
    arena->current = nullptr;
    arena->failed = false;
}

/// Releases every block, and frees the chunks that come after the first `kept_bytes` of capacity.
static inline void gw_arena_trim(gw_arena *arena, size_t kept_bytes)
{
    gw_arena_chunk **next = &arena->first;
    for (; *next && (*next)->capacity <= kept_bytes; next = &(*next)->next)
        kept_bytes -= (*next)->capacity;
    while (*next) {
        gw_arena_chunk *chunk = *next;
        *next = chunk->next;
        ASAN_UNPOISON_MEMORY_REGION(chunk->data, chunk->capacity);
        arena->source->resize(arena->source->context, chunk, 0);
    }
    gw_arena_reset(arena);
}

/// Frees every chunk. The arena can be used again.
static inline void gw_arena_free(gw_arena *arena)
{
    gw_arena_trim(arena, 0);
}
