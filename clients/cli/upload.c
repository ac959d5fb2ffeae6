#include "grids.h"
#include "tools.h"

#include <gridwalk/wire_settings.h>

static bool send_grid(cli_session *session, char *name, const maps_grid *source, cli_error *error)
{
    const gw_map_def *def = &source->def;
    gw_wire_settings settings;
    Gridwalk__V1__Grid grid = GRIDWALK__V1__GRID__INIT;
    grid.width = def->width;
    grid.height = def->height;
    grid.cells.data = (uint8_t *)def->cells;
    grid.cells.len = (size_t)def->width * (size_t)def->height;
    grid.settings = gw_settings_to_wire(&def->settings, &settings);
    Gridwalk__V1__LoadMap load = GRIDWALK__V1__LOAD_MAP__INIT;
    load.source_case = GRIDWALK__V1__LOAD_MAP__SOURCE_GRID;
    load.grid = &grid;
    Gridwalk__V1__Request request = GRIDWALK__V1__REQUEST__INIT;
    request.name = name;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_LOAD_MAP;
    request.load_map = &load;

    const Gridwalk__V1__Response *response =
        session_call(session, &request, RESPONSE_BODY(MAP), error);
    if (response)
        session_print_reply(
            session, gw_json_set(gw_reply_create(GW_OK, gw_json_from_map_info(response->map)),
                                 "rule", gw_json_from_text(source->report.rule)));
    return response;
}

/// The client reads the file, because only it has the tilesets and levels that the file names.
static bool run_upload(cli_session *session, gw_tokens arguments, cli_error *error)
{
    if (arguments.count < 2)
        return reject_operands(&upload_tool, error);
    maps_grid grid = {};
    gw_tokens settings = {arguments.items + 2, arguments.count - 2};
    bool succeeded = read_grid_file(arguments.items[1], settings, &grid, error) &&
                     send_grid(session, arguments.items[0], &grid, error);
    maps_grid_free(&grid);
    return succeeded;
}

const cli_tool upload_tool = {
    {"upload", "NAME FILE [setting=value]...", "", "Send a map file to the server."},
    run_upload,
    .notes = "\nIt replaces a map of that name, and lasts until the server stops.\n",
    .reads_map_files = true,
};
