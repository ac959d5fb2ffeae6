/// Allocation through a `gw_allocator`, growable buffers, and an allocator over an arena.
#pragma once

#include <gridwalk/arena.h>

#define GW_INLINE [[gnu::always_inline]] static inline
/// For a slow path that would make its caller save registers that the fast path does not need.
#define GW_NOINLINE [[gnu::noinline]] static

/// Fills in the default.
gw_allocator gw_resolve_allocator(gw_allocator allocator);

/// These three return null if allocation fails.
[[nodiscard]] void *gw_allocate(const gw_allocator *allocator, size_t bytes);
[[nodiscard]] void *gw_allocate_zeroed(const gw_allocator *allocator, size_t bytes);
[[nodiscard]] void *gw_duplicate(const gw_allocator *allocator, const void *source, size_t bytes);

/// Shrinks `block` to `bytes`, or leaves it if that fails. The block may move.
[[nodiscard]] void *gw_shrink(const gw_allocator *allocator, void *block, size_t bytes);

/// Accepts null.
void gw_free(const gw_allocator *allocator, const void *block);

/// A block that grows by doubling and keeps its contents. All zeros is empty.
typedef struct gw_buffer {
    void *data;
    size_t bytes;
} gw_buffer;

[[nodiscard]] void *gw_buffer_grow(gw_buffer *buffer, const gw_allocator *allocator, size_t bytes);

/// Returns the data, which may have moved, with a capacity of at least `bytes`. If allocation
/// fails, returns null and leaves the buffer unchanged.
[[nodiscard]] static inline void *gw_buffer_reserve(gw_buffer *buffer,
                                                    const gw_allocator *allocator, size_t bytes)
{
    return bytes < buffer->bytes ? buffer->data : gw_buffer_grow(buffer, allocator, bytes);
}

void gw_buffer_zero(gw_buffer *buffer);
void gw_buffer_free(gw_buffer *buffer, const gw_allocator *allocator);

/// Resets `arena`, and returns an allocator that takes blocks from it. They cannot be resized.
gw_allocator gw_arena_start_allocator(gw_arena *arena);
