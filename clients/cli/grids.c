#include "grids.h"

#include <gridwalk/wire_settings.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool check_status(gw_status status, cli_error *error)
{
    return status == GW_OK ||
           SET_ERROR(error, gw_status_name(status), "%s", gw_status_message(status));
}

bool read_grid_file(const char *path, gw_tokens settings, maps_grid *grid, cli_error *error)
{
    const char *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".ini") == 0)
        return SET_ERROR(
            error, "BAD_MAP",
            "%.200s is a list of maps: give a map's file, then its settings as name=value", path);
    maps_options options = {.settings = (const char *const *)settings.items,
                            .setting_count = settings.count};
    maps_error read_error;
    return maps_read_file(path, &options, grid, &read_error) ||
           SET_ERROR(error, "BAD_MAP", "%s", read_error.text);
}

bool fetch_grid(cli_session *session, const char *name, gw_map_def *grid, cli_error *error)
{
    *grid = (gw_map_def){};
    const Gridwalk__V1__Response *response =
        session_call_command(session, "describe", name, RESPONSE_BODY(MAP), error);
    if (!response ||
        !check_status(gw_settings_from_wire(response->map->settings, &grid->settings), error))
        return false;
    response = session_call_command(session, "read", name, RESPONSE_BODY(REGION), error);
    if (!response)
        return false;
    const Gridwalk__V1__Region *region = response->region;
    if (region->width < 1 || region->height < 1 ||
        region->cells.len != (size_t)region->width * (size_t)region->height)
        return check_status(GW_BAD_MAP_SIZE, error);
    uint8_t *cells = malloc(region->cells.len);
    if (!cells)
        return set_memory_error(error);
    grid->cells = memcpy(cells, region->cells.data, region->cells.len);
    grid->width = region->width;
    grid->height = region->height;
    return true;
}

bool build_unindexed_map(const gw_map_def *grid, gw_map **map, cli_error *error)
{
    gw_map_def def = *grid;
    def.settings.index_off = true;
    return check_status(gw_map_create(&def, map), error);
}

bool print_picture(const maps_picture *picture, cli_error *error)
{
    constexpr int RESERVED_ROWS = 5;
    maps_terminal terminal = {};
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_row > RESERVED_ROWS)
        terminal = (maps_terminal){window.ws_col, window.ws_row - RESERVED_ROWS,
                                   .colour = !getenv("NO_COLOR")};
    return maps_picture_print(picture, terminal, stdout) || set_memory_error(error);
}
