/// Validation shared by the formats that are a header followed by fixed-size cells.
#pragma once

#include "formats.h"

typedef struct fixed_layout {
    int64_t width, height;
    int64_t header_bytes, cell_bytes;
} fixed_layout;

/// Allocates `grid` and returns the first cell of `source`. Fails, before it allocates, if the
/// dimensions exceed the limit or do not match the size of `source` exactly.
const char *fixed_layout_create_grid(parse_context *context, const source_file *source,
                                     fixed_layout layout, raw_grid *grid);
