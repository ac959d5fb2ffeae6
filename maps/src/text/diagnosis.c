/// Explains why a text file that is not a grid cannot be read. The scanner's own error would be
/// about the first unexpected field, which is a symptom.
#include "row.h"

#include <string.h>

static const struct {
    const char *markers[2]; ///< The file contains both.
    const char *message;
} unsupported_formats[] = {
    {{"luaversion =", "layers ="},
     "this is Tiled's Lua export, which is not supported: use the map's .tmx or .tmj file"},
    {{"onTileMapLoaded", "TileMaps"},
     "this is Tiled's JavaScript export, which is not supported: use the map's .tmx or .tmj file"},
    {{"[header]", "[layer]"},
     "this is a Flare map, which is not supported: open it in Tiled and save it as .tmx"},
    {{"[gd_scene", "[node"},
     "this is a Godot scene, which is not supported: export its collision grid as CSV or PNG"},
    {{"%YAML", "tag:unity3d.com"},
     "this is a Unity asset, which is not supported: export its collision grid as CSV or PNG"},
};

static const char *find_unsupported_format(const char *text)
{
    for (size_t i = 0; i < sizeof unsupported_formats / sizeof *unsupported_formats; i++) {
        const char *const *markers = unsupported_formats[i].markers;
        if (strstr(text, markers[0]) && strstr(text, markers[1]))
            return unsupported_formats[i].message;
    }
    return nullptr;
}

/// Returns the opening bracket of the next non-empty table that is assigned with '=', or null.
static const char *find_assigned_table(const char *cursor)
{
    while ((cursor = strchr(cursor, '='))) {
        cursor += 1 + strspn(cursor + 1, " \t\r\n");
        if (*cursor != '{' && *cursor != '[')
            continue;
        char first = cursor[1 + strspn(cursor + 1, " \t\r\n")];
        if (first != '}' && first != ']')
            return cursor;
    }
    return nullptr;
}

/// Beside a literal, only another literal is an error: any other table is ignored.
static const char *find_second_table(const char *text)
{
    const char *literal = find_literal(text);
    const char *first = literal ? literal : find_assigned_table(text);
    const char *second = first ? find_assigned_table(first) : nullptr;
    return second && literal ? find_literal(second) : second;
}

void diagnose_unsupported_text(parse_context *context)
{
    const char *text = context->sources->bytes, *message = find_unsupported_format(text);
    if (message) {
        context->format_unconfirmed = true;
        context_fail(context, nullptr, "%s", message);
    }
    const char *second_table = find_second_table(text);
    if (second_table)
        context_fail(context, second_table,
                     "a second table starts here, but a file contains one map: keep only the "
                     "grid's table");
}
