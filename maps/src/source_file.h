/// Loads files into a parse context.
#pragma once

#include "parse_context.h"

/// Reads a regular file. `location` is the reference to it in another file, or null.
source_file *source_open(parse_context *context, const char *path, const char *location);

/// Reads and decodes a text file that is referenced at `location`. Fails if the context opens no
/// files.
source_file *source_open_reference(parse_context *context, const char *path, const char *location);

/// Returns true if the context opens files and `path` is readable.
bool source_can_open(const parse_context *context, const char *path);

source_file *source_copy(parse_context *context, const void *bytes, size_t size);

/// Converts `source` to UTF-8 without a byte-order mark. Fails if it contains a NUL.
void source_decode_text(parse_context *context, source_file *source);

/// Returns true if `source` contains a NUL byte, as every binary map format does.
bool source_has_nul(const source_file *source);

/// Resolves `relative_path` against the directory of `base_file`.
char *resolve_relative_path(parse_context *context, const char *base_file,
                            const char *relative_path);
