#include "grids.h"
#include "tools.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/// Removes `png=FILE` from `arguments`, and returns FILE or null.
static const char *extract_png_option(gw_tokens *arguments)
{
    static const char option[] = "png=";
    const char *path = nullptr;
    size_t kept_count = 0;
    for (size_t i = 0; i < arguments->count; i++) {
        if (strncmp(arguments->items[i], option, strlen(option)) == 0)
            path = arguments->items[i] + strlen(option);
        else
            arguments->items[kept_count++] = arguments->items[i];
    }
    arguments->count = kept_count;
    return path;
}

/// Adds the ASCII picture to `reply`, as rows.
static json_t *add_picture_rows(json_t *reply, const maps_picture *picture)
{
    char *text = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    bool succeeded = out && maps_picture_print(picture, (maps_terminal){}, out);
    json_t *rows = out && fclose(out) == 0 && succeeded ? json_array() : nullptr;
    for (char *remainder = text; rows && remainder && *remainder;)
        rows = gw_json_append(rows, json_string(strsep(&remainder, "\n")));
    free(text);
    return gw_json_set(reply, "rows", rows);
}

/// Prints or saves `picture`, and prints and releases `reply`.
static bool output_picture(cli_session *session, const maps_picture *picture, json_t *reply,
                           const char *png_path, cli_error *error)
{
    maps_error save_error;
    if (gw_reply_is_error(reply)) {
        session_print_reply(session, reply);
    } else if (png_path && !maps_picture_save(picture, png_path, &save_error)) {
        json_decref(reply);
        return SET_ERROR(error, "CANNOT_WRITE", "%s", save_error.text);
    } else if (png_path) {
        session_print_reply(session, gw_json_set(reply, "png", gw_json_from_text(png_path)));
    } else {
        session_print_reply(session,
                            session->prints_json ? add_picture_rows(reply, picture) : reply);
        return session->prints_json || print_picture(picture, error);
    }
    return true;
}

/// Adds the result of a query to `picture`, which may then point to `line`.
static void add_query_result(const Gridwalk__V1__Request *request,
                             const Gridwalk__V1__Response *response, gw_segment *line,
                             maps_picture *picture)
{
    if (response->body_case == RESPONSE_BODY(PATHS)) {
        picture->points = (const gw_point *)response->paths->points;
        picture->point_count = response->paths->n_points / 2;
        if (picture->point_count > 0)
            return;
        memcpy(line, request->find_paths->segments, sizeof *line);
        picture->blocked = true;
    } else if (response->body_case == RESPONSE_BODY(HITS)) {
        memcpy(&line->from, request->cast_rays->segments, sizeof line->from);
        memcpy(&line->to, response->hits->stops, sizeof line->to);
        picture->blocked = response->hits->statuses.data[0] != GW_CLEAR;
    } else {
        memcpy(line, request->check_barriers->segments, sizeof *line);
        picture->blocked = response->barriers->statuses.data[0] != GW_CLEAR;
    }
    picture->points = (const gw_point *)line;
    picture->point_count = 2;
}

static bool is_drawable(const char *query)
{
    return strcmp(query, "path") == 0 || strcmp(query, "barrier") == 0 || strcmp(query, "ray") == 0;
}

static bool is_coordinate(const char *token)
{
    char *end = nullptr;
    (void)strtod(token, &end);
    return end > token && !*end;
}

/// Parses `SCENE QUERY ...`, `QUERY SCENE ...`, or `SCENE X1 ...`, which is a path.
static gw_command *parse_query(gw_tokens arguments, cli_error *error)
{
    char *query = "path", *scene = arguments.items[0];
    size_t first_operand = 2;
    if (is_drawable(arguments.items[1])) {
        query = arguments.items[1];
    } else if (is_coordinate(arguments.items[1])) {
        first_operand = 1;
    } else if (is_drawable(arguments.items[0])) {
        query = arguments.items[0];
        scene = arguments.items[1];
    } else {
        gw_set_parse_error(
            &error->detail,
            "draw: there is no file %.60s, and a map's name takes a path, barrier or ray, "
            "as in `draw %.60s path X1 Y1 X2 Y2`",
            scene, scene);
        return nullptr;
    }
    size_t count = arguments.count - first_operand + 2;
    char **items = (char **)calloc(count, sizeof *items);
    if (!items) {
        set_memory_error(error);
        return nullptr;
    }
    items[0] = query;
    items[1] = scene;
    memcpy((void *)(items + 2), (void *)(arguments.items + first_operand),
           (count - 2) * sizeof *items);
    gw_command *command = gw_command_parse((gw_tokens){items, count}, &error->detail);
    free((void *)items);
    return command;
}

static bool draw_query(cli_session *session, gw_command *command, const gw_map_def *grid,
                       const char *png_path, cli_error *error)
{
    const Gridwalk__V1__Request *request = gw_command_get_request(command);
    const Gridwalk__V1__Response *response = gw_client_call(session->client, request);
    json_t *reply = response ? gw_command_create_reply(command, response) : nullptr;
    gw_segment line;
    maps_picture picture = {.grid = grid};
    if (response && !gw_reply_is_error(reply))
        add_query_result(request, response, &line, &picture);
    return response ? output_picture(session, &picture, reply, png_path, error)
                    : set_client_error(error, session->client);
}

static bool draw_from_server(cli_session *session, gw_tokens arguments, const char *png_path,
                             cli_error *error)
{
    gw_command *query = nullptr;
    if (arguments.count > 1 && !(query = parse_query(arguments, error)))
        return false;
    gw_map_def grid;
    bool succeeded = fetch_grid(
        session, query ? gw_command_get_request(query)->name : arguments.items[0], &grid, error);
    if (succeeded && query)
        succeeded = draw_query(session, query, &grid, png_path, error);
    else if (succeeded)
        succeeded = output_picture(session, &(maps_picture){.grid = &grid},
                                   gw_reply_create(GW_OK, json_object()), png_path, error);
    free((void *)grid.cells);
    gw_command_free(query);
    return succeeded;
}

static bool draw_file(cli_session *session, gw_tokens arguments, const char *png_path,
                      cli_error *error)
{
    if (arguments.count > 1 &&
        (is_drawable(arguments.items[1]) || is_coordinate(arguments.items[1])))
        return gw_set_parse_error(&error->detail,
                                  "draw: queries need a server; upload %.200s and draw its name",
                                  arguments.items[0]);
    maps_grid grid = {};
    gw_tokens settings = {arguments.items + 1, arguments.count - 1};
    bool succeeded = read_grid_file(arguments.items[0], settings, &grid, error) &&
                     output_picture(session, &(maps_picture){.grid = &grid.def},
                                    gw_reply_create(GW_OK, json_object()), png_path, error);
    maps_grid_free(&grid);
    return succeeded;
}

static bool is_file(const char *token)
{
    struct stat status;
    return strpbrk(token, "./") && stat(token, &status) == 0;
}

static bool run_draw(cli_session *session, gw_tokens arguments, cli_error *error)
{
    const char *png_path = extract_png_option(&arguments);
    if (arguments.count < 1)
        return reject_operands(&draw_tool, error);
    return is_file(arguments.items[0]) ? draw_file(session, arguments, png_path, error)
                                       : draw_from_server(session, arguments, png_path, error);
}

const cli_tool draw_tool = {
    {"draw", "SCENE|FILE [QUERY] [png=FILE]", "", "Draw a map, with a path or a line on it."},
    run_draw,
    .notes = "\n"
             "A QUERY is path (the default), barrier or ray, then X1 Y1 X2 Y2 and its options:\n"
             "  gridwalk draw tanks 48 48 400 400 shape=smooth\n"
             "  gridwalk draw tanks barrier 48 48 400 400\n"
             "  gridwalk draw level.tmx layer=walls png=level.png\n",
    .reads_map_files = true,
};
