#include "base/memory.h"

#include "base/assert.h"

#include <stdlib.h>
#include <string.h>

static void *resize_with_libc(void *, void *block, size_t bytes)
{
    if (bytes)
        return realloc(block, bytes);
    free(block);
    return nullptr;
}

gw_allocator gw_resolve_allocator(gw_allocator allocator)
{
    return allocator.resize ? allocator : (gw_allocator){.resize = resize_with_libc};
}

void *gw_allocate(const gw_allocator *allocator, size_t bytes)
{
    return allocator->resize(allocator->context, nullptr, bytes ? bytes : 1);
}

void *gw_allocate_zeroed(const gw_allocator *allocator, size_t bytes)
{
    void *block = gw_allocate(allocator, bytes);
    return block ? memset(block, 0, bytes) : nullptr;
}

void *gw_duplicate(const gw_allocator *allocator, const void *source, size_t bytes)
{
    void *block = gw_allocate(allocator, bytes);
    return block && bytes ? memcpy(block, source, bytes) : block;
}

void *gw_shrink(const gw_allocator *allocator, void *block, size_t bytes)
{
    void *shrunk = allocator->resize(allocator->context, block, bytes ? bytes : 1);
    return shrunk ? shrunk : block;
}

void gw_free(const gw_allocator *allocator, const void *block)
{
    if (block)
        allocator->resize(allocator->context, (void *)block, 0);
}

void *gw_buffer_grow(gw_buffer *buffer, const gw_allocator *allocator, size_t bytes)
{
    enum { EXTRA_BYTES = 64 };
    size_t capacity = bytes < buffer->bytes * 2 ? buffer->bytes * 2 : bytes + EXTRA_BYTES;
    void *data = allocator->resize(allocator->context, buffer->data, capacity);
    if (data)
        *buffer = (gw_buffer){data, capacity};
    return data;
}

void gw_buffer_zero(gw_buffer *buffer)
{
    if (buffer->data)
        memset(buffer->data, 0, buffer->bytes);
}

void gw_buffer_free(gw_buffer *buffer, const gw_allocator *allocator)
{
    gw_free(allocator, buffer->data);
    *buffer = (gw_buffer){};
}

static void *allocate_from_arena(void *arena, void *block, size_t bytes)
{
    GW_ASSERT(!block || !bytes);
    return bytes ? gw_arena_allocate(arena, bytes) : nullptr;
}

gw_allocator gw_arena_start_allocator(gw_arena *arena)
{
    gw_arena_reset(arena);
    return (gw_allocator){allocate_from_arena, arena};
}
