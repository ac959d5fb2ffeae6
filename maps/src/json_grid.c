/// JSON objects that contain an array of rows: the Cocos ARPG map editor's format, and ad hoc ones.
#include "formats.h"

#include <string.h>

static const default_rule road_rule = {"only 1 blocks", UNLISTED_FLOOR, 1, {{1, 1, GW_WALL}}};

static void read_rows(parse_context *context, const tree_node *rows, raw_grid *grid)
{
    if (rows->kind != TREE_ARRAY || rows->length || !rows->first)
        context_fail(context, rows->location, "%s must be an array of rows", rows->name);
    for (const tree_node *row = rows->first; row; row = row->next) {
        const cell_value *values = (const cell_value *)tree_get_integers(context, row, row->length);
        for (size_t x = 0; x < row->length; x++) {
            if (values[x] < -VALUE_LIMIT || values[x] > VALUE_LIMIT)
                context_fail(context, row->location, "a value has more than 9 digits");
        }
        raw_grid_add_row(context, grid, row->location, values, row->length);
    }
    grid->location = rows->location;
}

bool is_road_data(const map_input *input)
{
    return tree_get(input->root, "roadDataArr");
}

void read_road_data(parse_context *context, const map_input *input, raw_grid *grid)
{
    enum { STAGGERED, SQUARE, HEXAGONAL };
    int64_t type = tree_get_integer(context, input->root, "type");
    if (type != SQUARE)
        context_fail(context, tree_require(context, input->root, "type")->location,
                     "the cells are %s: only type 1, with square cells, can be read",
                     type == STAGGERED ? "staggered" : "hexagonal or of an unknown type");
    read_rows(context, tree_require(context, input->root, "roadDataArr"), grid);
    grid->rule = &road_rule;
}

void read_json_grid(parse_context *context, const map_input *input, raw_grid *grid)
{
    context->format_unconfirmed = true; // Any JSON file may contain a table of numbers.
    const tree_node *root = input->root, *rows = nullptr;
    if (strcmp(root->name, "tileset") == 0 || tree_text_equals(root, "type", "tileset"))
        context_fail(context, nullptr, "this is a Tiled tileset, not a map");
    for (const tree_node *member = root->first; member; member = member->next) {
        if (member->kind != TREE_ARRAY || !member->first || member->first->kind != TREE_ARRAY)
            continue;
        if (rows)
            context_fail(context, member->location,
                         "both \"%.100s\" and \"%.100s\" may be the grid: keep one", rows->name,
                         member->name);
        rows = member;
    }
    if (!rows)
        context_fail(context, nullptr, "this %s is not a Tiled map, LDtk project or array of rows",
                     root->kind == TREE_ELEMENT ? "XML" : "JSON");
    read_rows(context, rows, grid);
    string_append(&grid->selection, "\"%.100s\"", rows->name);
    grid->rule = &zero_is_wall;
}
