/// Parses each input as a maps.ini, and applies each section's settings to a small grid.
/// The files that it names are never opened.
#include "catalogue/load_list.h"
#include "source_file.h"

typedef struct fuzz_input {
    const uint8_t *bytes;
    size_t size;
} fuzz_input;

static void parse_manifest(parse_context *context, void *argument)
{
    static const char cells[] = "0,1,2\n3,4,-1\n";
    const fuzz_input *input = argument;
    load_list list = {};
    load_list_add_manifest(context, &list, source_copy(context, input->bytes, input->size));
    for (size_t i = 0; i < list.count; i++) {
        maps_options options = {list.maps[i].settings, list.maps[i].setting_count, {}};
        maps_grid grid;
        maps_error error;
        (void)maps_read_bytes(list.maps[i].path, cells, sizeof cells - 1, &options, &grid, &error);
        maps_grid_free(&grid);
    }
    load_list_check_names(context, &list, true);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    maps_error error;
    parse_context context = {.label = "maps.ini", .error = &error};
    (void)context_try(&context, parse_manifest, &(fuzz_input){bytes, size});
    context_destroy(&context);
    return 0;
}
