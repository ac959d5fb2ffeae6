/// The replies to queries, each a batch of one item.
#include "command.h"

const gw_column gw_status_columns[] = {{}};

static bool has_agent(const void *message, size_t index)
{
    const Gridwalk__V1__Hits *hits = message;
    return index < hits->has_agents.len && hits->has_agents.data[index];
}

const gw_column gw_ray_columns[] = {
    {"stop", "stops", .format = GW_COLUMN_POINT},
    {"cell", "cells", .format = GW_COLUMN_CELL},
    {"normal", "normals", .format = GW_COLUMN_CELL},
    {"distance", "distances", .format = GW_COLUMN_FLOAT},
    {"agent", "agents", GW_COLUMN_INTEGER, .is_optional = true, .is_present = has_agent},
    {},
};

const gw_column gw_check_columns[] = {
    {"index", "indexes", .format = GW_COLUMN_INTEGER},
    {"stop", "stops", .format = GW_COLUMN_POINT},
    {},
};

const gw_column gw_points_columns[] = {
    {"points", "points", GW_COLUMN_POINT, .counts_field = "counts"},
    {},
};

const gw_column gw_find_columns[] = {
    {"ids", "ids", GW_COLUMN_INTEGER, .counts_field = "counts"},
    {},
};

json_t *gw_convert_path_reply(const gw_command *, const void *body)
{
    static const gw_column path_columns[] = {
        {"length", "lengths", .format = GW_COLUMN_FLOAT},
        {"cost", "costs", .format = GW_COLUMN_FLOAT},
        {"points", "points", GW_COLUMN_POINT, .counts_field = "counts"},
        {},
    };
    static const gw_column link_columns[] = {
        {"id", "link_ids", .format = GW_COLUMN_INTEGER},
        {"index", "link_indexes", .format = GW_COLUMN_INTEGER},
        {},
    };
    const Gridwalk__V1__Paths *paths = body;
    if (paths->flags.len != 1 || !gw_columns_are_valid(paths, link_columns, paths->n_link_ids))
        return gw_reply_create_malformed();
    json_t *reply = gw_convert_item_reply(paths, path_columns);
    if (gw_reply_is_error(reply))
        return reply;
    if (paths->n_link_ids)
        reply =
            gw_json_set(reply, "links", gw_columns_to_json(paths, link_columns, paths->n_link_ids));
    if (paths->flags.data[0] & GRIDWALK__V1__PATH_FLAG__PATH_FLAG_SNAPPED)
        reply = gw_json_set(reply, "snapped", json_true());
    if (paths->flags.data[0] & GRIDWALK__V1__PATH_FLAG__PATH_FLAG_CUT)
        reply = gw_json_set(reply, "cut", json_true());
    return reply;
}

/// Converts one row of a grid, of at most GW_MAX_SIDE cells.
typedef json_t *row_converter(const uint8_t *row, size_t width);

static json_t *convert_terrain_symbols(const uint8_t *row, size_t width)
{
    char symbols[GW_MAX_SIDE];
    for (size_t x = 0; x < width; x++)
        symbols[x] = "#.~,"[row[x] < GW_FIRST_COSTLY ? row[x] : GW_FIRST_COSTLY];
    return json_stringn_nocheck(symbols, width);
}

static json_t *convert_terrain_bytes(const uint8_t *row, size_t width)
{
    json_t *numbers = json_array();
    for (size_t x = 0; x < width; x++)
        numbers = gw_json_append(numbers, json_integer(row[x]));
    return numbers;
}

static json_t *convert_bits(const uint8_t *row, size_t width)
{
    char digits[GW_MAX_SIDE];
    for (size_t x = 0; x < width; x++)
        digits[x] = "01"[row[x / 8] >> x % 8 & 1];
    return json_stringn_nocheck(digits, width);
}

static json_t *convert_grid(int status, gw_rect rect, ProtobufCBinaryData grid, size_t row_bytes,
                            row_converter *convert_row)
{
    if (rect.width < 0 || rect.width > GW_MAX_SIDE || rect.height < 0 ||
        grid.len != row_bytes * (size_t)rect.height)
        return gw_reply_create_malformed();
    json_t *rows = json_array();
    for (size_t offset = 0; offset < grid.len; offset += row_bytes)
        rows = gw_json_append(rows, convert_row(grid.data + offset, (size_t)rect.width));
    return gw_reply_create(status, json_pack("{si si si si so}", "x", rect.x, "y", rect.y, "width",
                                             rect.width, "height", rect.height, "rows", rows));
}

json_t *gw_convert_region_reply(const gw_command *command, const void *body)
{
    const Gridwalk__V1__Region *region = body;
    gw_rect rect = {region->x, region->y, region->width, region->height};
    return convert_grid(GW_OK, rect, region->cells, (size_t)rect.width,
                        command->has_terrain_bytes ? convert_terrain_bytes
                                                   : convert_terrain_symbols);
}

json_t *gw_convert_view_reply(const gw_command *, const void *body)
{
    const Gridwalk__V1__Views *views = body;
    if (views->statuses.len != 1 || views->n_windows != 4)
        return gw_reply_create_malformed();
    gw_rect rect = {views->windows[0], views->windows[1], views->windows[2], views->windows[3]};
    return convert_grid(views->statuses.data[0], rect, views->bits, ((size_t)rect.width + 7) / 8,
                        convert_bits);
}
