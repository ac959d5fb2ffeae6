#include "fixed_layout.h"

#include <inttypes.h>

const char *fixed_layout_create_grid(parse_context *context, const source_file *source,
                                     fixed_layout layout, raw_grid *grid)
{
    raw_grid_check_size(context, nullptr, layout.width, layout.height);
    int64_t expected_bytes = layout.header_bytes + layout.width * layout.height * layout.cell_bytes;
    if ((int64_t)source->size != expected_bytes)
        context_fail(context, nullptr,
                     "the file has %zu bytes, but a %" PRId64 "-byte header and %" PRId64
                     " x %" PRId64 " %" PRId64 "-byte cells need exactly %" PRId64,
                     source->size, layout.header_bytes, layout.width, layout.height,
                     layout.cell_bytes, expected_bytes);
    raw_grid_create(context, grid, nullptr, layout.width, layout.height);
    return source->bytes + layout.header_bytes;
}
