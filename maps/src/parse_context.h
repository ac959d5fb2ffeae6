/// The state of one read: its memory, its source files and its error exit.
///
/// A context owns every block that it allocates, for the readers and for their parser libraries.
/// An error at any depth therefore jumps directly to `context_try`, and readers neither propagate
/// errors nor clean up.
#pragma once

#include "string_builder.h"

#include <gridwalk/arena.h>
#include <gridwalk/maps/read.h>
#include <setjmp.h>

/// The content of a file, followed by a NUL.
typedef struct source_file {
    const char *label; ///< Its path, or the label of a map read from memory.
    char *bytes;
    size_t size;
    bool is_transcoded; ///< It was converted from UTF-16, so its declared encoding is obsolete.
    struct source_file *next;
} source_file;

/// Set the first three fields, and zero the rest.
typedef struct parse_context {
    const char *label; ///< The file named by an error that has no location.
    gw_allocator allocator;
    maps_error *error;

    bool opens_files;        ///< `label` is a path, and the files that it references may be opened.
    bool format_unconfirmed; ///< The file may not be a map, so a directory scan skips it on error.
    /// If set, called on an error other than out of memory. It may fail with a better message.
    void (*diagnose)(struct parse_context *context);
    source_file *sources;
    size_t source_bytes, node_count; ///< Totals over all sources, for the limits.
    uint64_t work_cells;
    struct block_header *blocks;
    gw_arena arena;
    gw_allocator arena_source;
    jmp_buf failure_target;
} parse_context;

/// Calls `step`. Returns false, with `context->error` set, if it failed.
[[nodiscard]] bool context_try(parse_context *context,
                               void (*step)(parse_context *context, void *argument),
                               void *argument);

/// Frees every block that has not been detached.
void context_destroy(parse_context *context);

/// `location` is null or points into a source file, and gives the error its file and line.
[[gnu::format(printf, 3, 4)]] [[noreturn]] void
context_fail(parse_context *context, const char *location, const char *format, ...);

[[noreturn]] void context_fail_out_of_memory(parse_context *context);

/// Counts decoded or rasterized cells against a limit. A small file can request any number.
void context_consume_work(parse_context *context, const char *location, uint64_t cells);

/// Returns zeroed memory. No allocation function returns null.
void *context_allocate(parse_context *context, size_t count, size_t item_bytes);

/// Returns uninitialized memory that cannot be resized or freed, and has no per-block overhead.
void *context_allocate_from_arena(parse_context *context, size_t bytes);

/// Equivalent to `realloc`.
void *context_resize(parse_context *context, void *block, size_t bytes);

/// Returns `array`, reallocated if `*capacity` is less than `count` items.
void *context_grow_array(parse_context *context, void *array, size_t *capacity, size_t count,
                         size_t item_bytes);

void context_free(parse_context *context, void *block);

[[gnu::format(printf, 2, 3)]] char *context_format_string(parse_context *context,
                                                          const char *format, ...);

/// Transfers `block` to the caller, who must pass it to `free_detached_block`.
void context_detach_block(void *block);
void free_detached_block(gw_allocator allocator, void *block);
