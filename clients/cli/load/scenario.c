#include "scenario.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct scenario_row {
    char *map;
    gw_cell size, from, to;
    float length;
} scenario_row;

#define FIELD(name) .offset = offsetof(scenario_row, name)

static const gw_parameter columns[] = {
    {"BUCKET MAP", GW_VALUE_TEXT, FIELD(map)},
    {"WIDTH", GW_VALUE_INT32, FIELD(size.x)},
    {"HEIGHT", GW_VALUE_INT32, FIELD(size.y)},
    {"X1", GW_VALUE_INT32, FIELD(from.x)},
    {"Y1", GW_VALUE_INT32, FIELD(from.y)},
    {"X2", GW_VALUE_INT32, FIELD(to.x)},
    {"Y2", GW_VALUE_INT32, FIELD(to.y)},
    {"LENGTH", GW_VALUE_FLOAT, FIELD(length)},
    {},
};

static const gw_syntax row_syntax = {"query", "BUCKET MAP WIDTH HEIGHT X1 Y1 X2 Y2 [LENGTH]", "",
                                     ""};

typedef struct scenario_reader {
    const char *path;
    FILE *file;
    char *line;
    size_t capacity, line_number;
    bool has_failed;
} scenario_reader;

static bool fail_at_line(scenario_reader *reader, const char *cause, cli_error *error)
{
    reader->has_failed = true;
    return SET_ERROR(error, "BAD_SCENARIO", "%s:%zu: %s", reader->path, reader->line_number, cause);
}

/// Returns false at the end of the file or after a failure. `row->map` is valid until the next
/// call.
static bool read_row(scenario_reader *reader, scenario_row *row, cli_error *error)
{
    while (!reader->has_failed && getline(&reader->line, &reader->capacity, reader->file) >= 0) {
        if (reader->line_number++ == 0 && strcasestr(reader->line, "version"))
            continue;
        *row = (scenario_row){.length = -1};
        gw_tokens tokens;
        gw_parse_error parse_error;
        bool succeeded =
            gw_tokens_split(reader->line, &tokens, &parse_error) &&
            (!tokens.count || gw_syntax_parse(&row_syntax, columns, tokens, gw_set_struct_member,
                                              row, &parse_error));
        free(tokens.items);
        if (!succeeded)
            return fail_at_line(reader, parse_error.message, error);
        if (row->map)
            return true;
    }
    return false; // NOLINT(clang-analyzer-unix.Stream): `close_reader` closes it.
}

static bool open_reader(scenario_reader *reader, const char *path, cli_error *error)
{
    *reader = (scenario_reader){.path = path, .file = fopen(path, "r")};
    return reader->file || SET_ERROR(error, "BAD_SCENARIO", "%s: %s", path, strerror(errno));
}

static bool close_reader(scenario_reader *reader, bool has_queries, cli_error *error)
{
    if (!reader->has_failed && !has_queries)
        fail_at_line(reader, "the file contains no queries", error);
    fclose(reader->file);
    free(reader->line);
    return !reader->has_failed;
}

bool scenario_read_map_name(const char *path, char *name, size_t capacity, cli_error *error)
{
    scenario_reader reader;
    scenario_row first;
    if (!open_reader(&reader, path, error))
        return false;
    bool found = read_row(&reader, &first, error);
    if (found) {
        snprintf(name, capacity, "%s", basename(first.map));
        char *extension = strrchr(name, '.');
        if (extension)
            *extension = '\0';
    }
    return close_reader(&reader, found, error);
}

/// Doubles the capacity whenever the count reaches a power of two.
static bool append_query(query_list *list, load_query query)
{
    if ((list->count & (list->count - 1)) == 0) {
        load_query *queries =
            realloc(list->queries, (list->count ? 2 * list->count : 1) * sizeof query);
        if (!queries)
            return false;
        list->queries = queries;
    }
    list->queries[list->count++] = query;
    return true;
}

bool scenario_read_queries(const char *path, const map_copy *map, query_list *list,
                           cli_error *error)
{
    *list = (query_list){};
    scenario_reader reader;
    if (!open_reader(&reader, path, error))
        return false;
    for (scenario_row row; read_row(&reader, &row, error);) {
        load_query query = {{map_copy_get_centre(map, row.from), map_copy_get_centre(map, row.to)},
                            (float)(row.length * map->grid.settings.cell_size)};
        if (row.size.x != map->grid.width || row.size.y != map->grid.height)
            fail_at_line(&reader, "the query is for a map of another size", error);
        else if (!append_query(list, query))
            fail_at_line(&reader, "out of memory", error);
    }
    return close_reader(&reader, list->count > 0, error);
}
