#include "grids.h"
#include "tools.h"

#include <math.h>

static json_t *convert_rows(const gw_map_def *grid)
{
    json_t *rows = json_array();
    const uint8_t *cell = grid->cells;
    for (int32_t y = 0; y < grid->height; y++) {
        char symbols[GW_MAX_SIDE];
        for (int32_t x = 0; x < grid->width; x++)
            symbols[x] = maps_get_terrain_symbol(*cell++);
        rows = gw_json_append(rows, json_stringn_nocheck(symbols, (size_t)grid->width));
    }
    return rows;
}

static json_t *create_summary(const maps_report *report, const gw_map_info *map)
{
    const gw_map_settings *settings = &map->settings;
    json_t *fields = json_pack("{si si}", "width", map->width, "height", map->height);
    fields = gw_json_set_number(fields, "walkable", map->walkable);
    fields =
        gw_json_set(fields, "share", json_real(round(report->walkable_fraction * 1000) / 1000));
    fields = gw_json_set_number(fields, "regions", map->regions);
    json_t *read_as =
        json_pack("{ss so sf s[ff] so}", "form", report->format, "rule",
                  gw_json_from_text(report->rule), "cell_size", settings->cell_size, "origin",
                  settings->origin_x, settings->origin_y, "hash", gw_json_from_hash(map->hash));
    return gw_reply_create(GW_OK, gw_json_set(fields, "read_as", read_as));
}

static bool print_report(cli_session *session, const maps_grid *grid, cli_error *error)
{
    gw_map *map = nullptr;
    if (!build_unindexed_map(&grid->def, &map, error))
        return false;
    json_t *reply = create_summary(&grid->report, gw_map_describe(map));
    gw_map_release(map);
    session_print_reply(session, session->prints_json
                                     ? gw_json_set(reply, "rows", convert_rows(&grid->def))
                                     : reply);
    return session->prints_json || print_picture(&(maps_picture){.grid = &grid->def}, error);
}

static bool run_inspect(cli_session *session, gw_tokens arguments, cli_error *error)
{
    if (arguments.count < 1)
        return reject_operands(&inspect_tool, error);
    maps_grid grid = {};
    gw_tokens settings = {arguments.items + 1, arguments.count - 1};
    bool succeeded = read_grid_file(arguments.items[0], settings, &grid, error) &&
                     print_report(session, &grid, error);
    maps_grid_free(&grid);
    return succeeded;
}

const cli_tool inspect_tool = {
    {"inspect", "FILE [setting=value]...", "", "Show how a map file is read. Needs no server."},
    run_inspect,
    .notes = "",
    .reads_map_files = true,
};
