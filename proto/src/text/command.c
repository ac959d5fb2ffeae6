/// Parses a command into a Request, by the tables of commands, parameters and orders.
#include "command.h"
#include "reflection.h"

#include <gridwalk/order_schema.h>

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void append_options(gw_syntax *syntax, const char *names)
{
    size_t length = strlen(syntax->options);
    assert(length + 1 + strlen(names) < sizeof syntax->options);
    snprintf(syntax->options + length, sizeof syntax->options - length, "%s%s", length ? " " : "",
             names);
}

static gw_syntax build_syntax(const command_definition *definition)
{
    gw_syntax syntax = definition->syntax;
    const gw_order_schema *schema = gw_get_order_schema(definition->order_type);
    if (!schema)
        return syntax;
    // A point's name depends on the order type, so the row of the command lists it.
    for (size_t i = 0; i < GW_ORDER_FIELD_COUNT; i++)
        if (schema->optional_fields >> i & 1 && i != GW_FIELD_INDEX_POINT)
            append_options(&syntax, gw_get_order_field(i)->name);
    if (schema->optional_fields & GW_FIELD_MOVER)
        append_options(&syntax, MOVER_OPTIONS);
    if (schema->optional_fields & GW_FIELD_OPTIONS)
        append_options(&syntax, PATH_OPTIONS);
    append_options(&syntax, "tag routes epoch");
    return syntax;
}

bool gw_command_get_syntax(size_t index, gw_syntax *syntax)
{
    const command_definition *definition = gw_get_command_definition(index);
    if (definition)
        *syntax = build_syntax(definition);
    return definition;
}

static const command_definition *find_definition(const char *name)
{
    for (size_t i = 0;; i++) {
        const command_definition *definition = gw_get_command_definition(i);
        if (!definition || strcmp(definition->syntax.name, name) == 0)
            return definition;
    }
}

/// Sets the first of the parameter's fields that the command's body has, or else the Request.
static bool set_request_field(void *destination, const gw_parameter *parameter, const void *values,
                              size_t count, size_t size)
{
    gw_command *command = destination;
    if (!parameter->field_paths)
        return gw_set_struct_member(command, parameter, values, count, size);
    // The option `seed` implies `random`, also when it is zero.
    if (command->request->body_case == GRIDWALK__V1__REQUEST__BODY_PICK_POINTS &&
        strcmp(parameter->names, "seed") == 0)
        command->request->pick_points->random = true;
    ProtobufCMessage *body = command->body;
    const char *path = parameter->field_paths;
    while (!gw_message_type_has_path(body->descriptor, path)) {
        const char *separator = strchr(path, ' ');
        if (!separator)
            return gw_message_set_path(&command->request->base, path, values, count, size);
        path = separator + 1;
    }
    return gw_message_set_path(body, path, values, count, size);
}

static bool finish_order(gw_command *command, gw_parse_error *error)
{
    const command_definition *definition = command->definition;
    Gridwalk__V1__OrderGroup *group = command->body;
    group->type = (Gridwalk__V1__OrderType)definition->order_type;
    uint32_t required_fields = gw_get_order_schema(definition->order_type)->required_fields;
    for (size_t i = 0; i < GW_ORDER_FIELD_COUNT; i++) {
        const gw_order_field *field = gw_get_order_field(i);
        if (required_fields >> i & 1 && !gw_message_get_array(&group->base, field->column).count)
            return gw_set_parse_error(error, "%s: the option %s= is required",
                                      definition->syntax.name, field->name);
    }
    return true;
}

static bool fill_request(gw_command *command, gw_tokens arguments, gw_parse_error *error)
{
    const command_definition *definition = command->definition;
    command->request = malloc(sizeof *command->request);
    if (command->request) {
        gridwalk__v1__request__init(command->request);
        command->body = gw_message_ensure_path(&command->request->base, definition->body_path);
    }
    if (!command->body)
        return gw_set_parse_error(error, "out of memory");
    gw_syntax syntax = build_syntax(definition);
    return gw_syntax_parse(&syntax, gw_command_parameters, arguments, set_request_field, command,
                           error) &&
           (!definition->order_type || finish_order(command, error)) &&
           (!definition->finish || definition->finish(command, error));
}

gw_command *gw_command_parse(gw_tokens tokens, gw_parse_error *error)
{
    const char *name = tokens.count ? tokens.items[0] : "";
    const command_definition *definition = find_definition(name);
    if (!definition) {
        gw_set_parse_error(error, "unknown command \"%.80s\"; `gridwalk --help` lists them", name);
        return nullptr;
    }
    gw_command *command = malloc(sizeof *command);
    if (!command) {
        gw_set_parse_error(error, "out of memory");
        return nullptr;
    }
    *command = (gw_command){.definition = definition};
    if (fill_request(command, (gw_tokens){tokens.items + 1, tokens.count - 1}, error))
        return command;
    gw_command_free(command);
    return nullptr;
}

void gw_command_free(gw_command *command)
{
    if (command)
        gridwalk__v1__request__free_unpacked(command->request, nullptr);
    free(command);
}

Gridwalk__V1__Request *gw_command_get_request(gw_command *command)
{
    return command->request;
}
