/// Reads a map and asserts on its error, or on its grid drawn as '/'-separated rows of "#.~".
#pragma once

#include <gridwalk/maps/picture.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/// The grid of most fixtures.
#define CRYPT "#####./#..#../#....#/##.###"

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct read_result {
    bool succeeded;
    char drawing[4096];
    maps_report report;
    gw_map_settings settings;
    maps_error error;
} read_result;

static inline read_result create_result(bool succeeded, maps_grid *grid, const maps_error *error)
{
    read_result result = {
        .succeeded = succeeded, .report = grid->report, .settings = grid->def.settings};
    result.error = *error;
    char *next = result.drawing;
    for (int32_t i = 0; i < grid->def.width * grid->def.height; i++) {
        assert_true(next + 2 < result.drawing + sizeof result.drawing);
        if (i && i % grid->def.width == 0)
            *next++ = '/';
        *next++ = maps_get_terrain_symbol(grid->def.cells[i]);
    }
    maps_grid_free(grid);
    return result;
}

/// Splits "name=value name=value". The result is valid until the next call.
static inline maps_options split_settings(const char *settings)
{
    static char copy[1024];
    static const char *words[16];
    maps_options options = {.settings = words};
    snprintf(copy, sizeof copy, "%s", settings);
    for (char *rest = copy; rest && *rest;)
        words[options.setting_count++] = strsep(&rest, " ");
    return options;
}

static inline read_result read_bytes(const void *bytes, size_t size, const char *settings)
{
    maps_options options = split_settings(settings);
    maps_grid grid;
    maps_error error;
    bool succeeded = maps_read_bytes("m", bytes, size, &options, &grid, &error);
    return create_result(succeeded, &grid, &error);
}

static inline read_result read_text(const char *text, const char *settings)
{
    return read_bytes(text, strlen(text), settings);
}

static inline read_result read_fixture(const char *name, const char *settings)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", FIXTURES, name);
    maps_options options = split_settings(settings);
    maps_grid grid;
    maps_error error;
    bool succeeded = maps_read_file(path, &options, &grid, &error);
    return create_result(succeeded, &grid, &error);
}

static inline void assert_grid(read_result result, const char *drawing)
{
    assert_string_equal(result.succeeded ? result.drawing : result.error.text, drawing);
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in \"%s\"", part, text);
}

static inline void assert_rejected(read_result result, const char *cause)
{
    assert_contains(result.succeeded ? result.drawing : result.error.text, cause);
    assert_false(result.succeeded);
}
