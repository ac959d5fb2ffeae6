/// A file with one byte per cell, row by row. The settings give its dimensions.
#include "fixed_layout.h"

bool is_raw_bytes(const map_input *input)
{
    return input->settings->is_raw;
}

void read_raw_bytes(parse_context *context, const map_input *input, raw_grid *grid)
{
    const read_settings *settings = input->settings;
    if (settings->lists_characters) // A character would match no cell.
        context_fail(context, nullptr,
                     "the cells of a raw file are numbers from 0 to 255: list 35, not #");
    fixed_layout layout = {settings->width, settings->height, settings->header_bytes, 1};
    const char *cells = fixed_layout_create_grid(context, input->source, layout, grid);
    for (size_t i = 0; i < raw_grid_count_cells(grid); i++)
        grid->values[i] = (uint8_t)cells[i];
    grid->rule = &zero_is_wall;
}
