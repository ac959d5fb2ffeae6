#include "formats.h"
#include "source_file.h"

#include <string.h>

typedef struct map_format {
    const char *name;
    format_family family;
    bool (*matches)(const map_input *input); ///< Null matches any file.
    void (*read)(parse_context *context, const map_input *input, raw_grid *grid);
} map_format;

static bool is_document(const map_input *input)
{
    return input->root;
}

/// In order of precedence. The last row of each table matches any file.
static const map_format binary_formats[] = {
    {"raw bytes", FAMILY_GRID, is_raw_bytes, read_raw_bytes},
    {"PNG", FAMILY_PNG, is_png, read_png},
    {"Ragnarok GAT", FAMILY_GRID, is_gat, read_gat},
    {"rAthena map cache", FAMILY_MAP_CACHE, is_map_cache, read_map_cache},
    {"Legend of Mir", FAMILY_GRID, is_mir, read_mir},
    {nullptr, FAMILY_GRID, nullptr, nullptr},
};

static const map_format text_formats[] = {
    {"MovingAI", FAMILY_GRID, is_moving_ai, read_moving_ai},
    {"Tiled TMX", FAMILY_TILED, is_tiled_xml, read_tiled},
    {"roadDataArr", FAMILY_GRID, is_road_data, read_road_data},
    {"Tiled JSON", FAMILY_TILED, is_tiled_json, read_tiled},
    {"LDtk", FAMILY_LDTK, is_ldtk, read_ldtk},
    {"JSON grid", FAMILY_GRID, is_document, read_json_grid},
    {"text grid", FAMILY_GRID, nullptr, read_text_grid},
};

static const map_format *find_format(const map_format *format, const map_input *input)
{
    while (format->matches && !format->matches(input))
        format++;
    return format;
}

/// Decodes `source` and sets `input->root` if the file is text.
static const map_format *detect_format(parse_context *context, source_file *source,
                                       map_input *input)
{
    const map_format *format = find_format(binary_formats, input);
    if (format->read)
        return format;
    context->format_unconfirmed = true;
    source_decode_text(context, source);
    context->format_unconfirmed = false;
    if (!source->bytes[strspn(source->bytes, " \t\r\n")])
        context_fail(context, nullptr, "the file is empty");
    input->root = tree_parse(context, source);
    return find_format(text_formats, input);
}

typedef struct read_request {
    const void *bytes; ///< Unused if the context opens files.
    size_t size;
    const maps_options *options;
    maps_grid *result;
} read_request;

static void read_map(parse_context *context, void *argument)
{
    const read_request *request = argument;
    read_settings settings = {};
    for (size_t i = 0; i < request->options->setting_count; i++)
        read_settings_add(context, &settings, request->options->settings[i], nullptr);
    read_settings_finalize(context, &settings);

    source_file *source = context->opens_files
                              ? source_open(context, context->label, nullptr)
                              : source_copy(context, request->bytes, request->size);
    map_input input = {.source = source, .settings = &settings};
    const map_format *format = detect_format(context, source, &input);
    read_settings_check_format(context, &settings, format->family, format->name);

    raw_grid grid = {};
    format->read(context, &input, &grid);
    raw_grid_map_terrain(context, &grid, &settings, request->result);
    request->result->report.format = format->name;
}

static bool run_request(parse_context *context, read_request request)
{
    static const maps_options default_options;
    if (!request.options)
        request.options = &default_options;
    context->allocator = request.options->allocator;
    *request.result = (maps_grid){};
    bool succeeded = context_try(context, read_map, &request);
    context_destroy(context);
    return succeeded;
}

bool read_candidate_file(const char *path, const maps_options *options, maps_grid *grid,
                         maps_error *error, bool *is_not_a_map)
{
    parse_context context = {.label = path, .error = error, .opens_files = true};
    bool succeeded = run_request(&context, (read_request){.options = options, .result = grid});
    *is_not_a_map = !succeeded && context.format_unconfirmed;
    return succeeded;
}

bool maps_read_file(const char *path, const maps_options *options, maps_grid *grid,
                    maps_error *error)
{
    bool is_not_a_map = false;
    return read_candidate_file(path, options, grid, error, &is_not_a_map);
}

bool maps_read_bytes(const char *label, const void *bytes, size_t size, const maps_options *options,
                     maps_grid *grid, maps_error *error)
{
    parse_context context = {.label = label, .error = error};
    return run_request(&context, (read_request){bytes, size, options, grid});
}

void maps_grid_free(maps_grid *grid)
{
    free_detached_block(grid->def.allocator, (void *)grid->def.cells);
    *grid = (maps_grid){};
}
