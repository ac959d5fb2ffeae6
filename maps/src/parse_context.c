#include "parse_context.h"

#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORK_CELLS = 16 * GW_MAX_SIDE * GW_MAX_SIDE };

/// Precedes each allocated block, and links it into the context's list.
typedef struct block_header {
    alignas(max_align_t) struct block_header *next;
    struct block_header **link; ///< The pointer to this header.
} block_header;

static void *reallocate(gw_allocator allocator, void *block, size_t bytes)
{
    if (allocator.resize)
        return allocator.resize(allocator.context, block, bytes);
    if (bytes)
        return realloc(block, bytes);
    free(block);
    return nullptr;
}

static void *resize_arena_chunk(void *allocator, void *chunk, size_t bytes)
{
    return reallocate(*(const gw_allocator *)allocator, chunk, bytes);
}

bool context_try(parse_context *context, void (*step)(parse_context *context, void *argument),
                 void *argument)
{
    *context->error = (maps_error){};
    context->arena_source = (gw_allocator){resize_arena_chunk, &context->allocator};
    context->arena.source = &context->arena_source;
    if (setjmp(context->failure_target))
        return false;
    step(context, argument);
    return true;
}

void context_destroy(parse_context *context)
{
    for (block_header *block = context->blocks, *next = nullptr; block; block = next) {
        next = block->next;
        reallocate(context->allocator, block, 0);
    }
    context->blocks = nullptr;
    gw_arena_free(&context->arena);
}

static size_t get_line_number(const source_file *source, const char *location)
{
    size_t line = 1;
    for (const char *c = source->bytes; c < location; c++)
        line += c[0] == '\n' || (c[0] == '\r' && c[1] != '\n');
    return line;
}

void context_fail(parse_context *context, const char *location, const char *format, ...)
{
    void (*diagnose)(parse_context *) = context->diagnose;
    context->diagnose = nullptr;
    if (diagnose && !context->error->out_of_memory)
        diagnose(context);

    const source_file *source = context->sources;
    while (source && (uintptr_t)location - (uintptr_t)source->bytes > source->size)
        source = source->next;
    string_builder message = {};
    if (source)
        string_append(&message, "%.400s:%zu: ", source->label, get_line_number(source, location));
    else if (context->label)
        string_append(&message, "%.400s: ", context->label);
    va_list arguments;
    va_start(arguments, format);
    string_append_va(&message, format, arguments);
    va_end(arguments);
    string_copy_sanitized(&message, context->error->text, sizeof context->error->text);
    longjmp(context->failure_target, 1);
}

void context_fail_out_of_memory(parse_context *context)
{
    context->format_unconfirmed = false;
    context->error->out_of_memory = true;
    context_fail(context, nullptr, "there is not enough memory to read the map");
}

void context_consume_work(parse_context *context, const char *location, uint64_t cells)
{
    context->work_cells += cells;
    if (context->work_cells > MAX_WORK_CELLS)
        context_fail(context, location,
                     "the layers and objects to read cover more than the limit of %d cells",
                     MAX_WORK_CELLS);
}

void *context_resize(parse_context *context, void *block, size_t bytes)
{
    block_header *old_header = block ? (block_header *)block - 1 : nullptr;
    size_t total;
    if (ckd_add(&total, bytes, sizeof *old_header))
        context_fail_out_of_memory(context);
    block_header *header = reallocate(context->allocator, old_header, total);
    if (!header)
        context_fail_out_of_memory(context);
    if (!block)
        *header = (block_header){.next = context->blocks, .link = &context->blocks};
    *header->link = header;
    if (header->next)
        header->next->link = &header->next;
    return header + 1;
}

static size_t get_array_bytes(parse_context *context, size_t count, size_t item_bytes)
{
    size_t bytes;
    if (ckd_mul(&bytes, count, item_bytes))
        context_fail_out_of_memory(context);
    return bytes;
}

void *context_allocate(parse_context *context, size_t count, size_t item_bytes)
{
    size_t bytes = get_array_bytes(context, count, item_bytes);
    return memset(context_resize(context, nullptr, bytes), 0, bytes);
}

void *context_allocate_from_arena(parse_context *context, size_t bytes)
{
    void *block = gw_arena_allocate(&context->arena, bytes);
    if (!block)
        context_fail_out_of_memory(context);
    return block;
}

void *context_grow_array(parse_context *context, void *array, size_t *capacity, size_t count,
                         size_t item_bytes)
{
    if (array && count <= *capacity)
        return array;
    *capacity = count > 2 * *capacity ? count : 2 * *capacity;
    return context_resize(context, array, get_array_bytes(context, *capacity, item_bytes));
}

void context_detach_block(void *block)
{
    block_header *header = (block_header *)block - 1;
    *header->link = header->next;
    if (header->next)
        header->next->link = header->link;
}

void free_detached_block(gw_allocator allocator, void *block)
{
    if (block)
        reallocate(allocator, (block_header *)block - 1, 0);
}

void context_free(parse_context *context, void *block)
{
    if (block)
        context_detach_block(block);
    free_detached_block(context->allocator, block);
}

char *context_format_string(parse_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t bytes = (size_t)vsnprintf(nullptr, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = context_resize(context, nullptr, bytes);
    va_start(arguments, format);
    (void)vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return text;
}
