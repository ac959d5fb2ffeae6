#include "command.h"
#include "reflection.h"

#include <gridwalk/status.h>

#include <string.h>

const char *gw_get_enum_name(const ProtobufCEnumDescriptor *type, int value)
{
    const ProtobufCEnumValue *found = protobuf_c_enum_descriptor_get_value(type, value);
    // The name of value 0 is the prefix and one more word.
    const char *first_name = type->values[0].name;
    return found ? found->name + (strrchr(first_name, '_') + 1 - first_name) : "UNKNOWN";
}

const char *gw_get_status_name(int status)
{
    return gw_get_enum_name(&gridwalk__v1__status__descriptor, status);
}

json_t *gw_reply_create_error(const char *status, const char *message)
{
    return gw_json_set(json_pack("{ss}", "status", status), "error", gw_json_from_text(message));
}

json_t *gw_reply_create_malformed()
{
    return gw_reply_create_error("MALFORMED", "the server's response does not match the request");
}

bool gw_reply_is_error(const json_t *reply)
{
    return !reply || json_object_get(reply, "error");
}

static const char *get_status_message(int status)
{
    if (status == GRIDWALK__V1__STATUS__STATUS_NO_SUCH_NAME)
        return "no scene has that name";
    if (status == GRIDWALK__V1__STATUS__STATUS_STALE_EPOCH)
        return "the scene has a higher epoch";
    return gw_status_message((gw_status)status);
}

json_t *gw_reply_create(int status, json_t *fields)
{
    if (!gw_status_is_error((gw_status)status))
        return gw_json_merge(json_pack("{ss}", "status", gw_get_status_name(status)), fields);
    json_decref(fields);
    return gw_reply_create_error(gw_get_status_name(status), get_status_message(status));
}

json_t *gw_convert_item_reply(const void *body, const gw_column *columns)
{
    gw_array_view statuses = gw_message_get_array(body, "statuses");
    if (statuses.count != 1 || !gw_columns_are_valid(body, columns, 1))
        return gw_reply_create_malformed();
    json_t *items = gw_columns_to_json(body, columns, 1);
    json_t *fields = json_incref(json_array_get(items, 0));
    json_decref(items);
    return gw_reply_create(*(const uint8_t *)statuses.values, fields);
}

static json_t *convert_error(const Gridwalk__V1__Error *error)
{
    json_t *reply = gw_reply_create_error(gw_get_status_name((int)error->code), error->message);
    if (error->expected_tick)
        reply = gw_json_set_number(reply, "expected_tick", error->expected_tick);
    return *error->limit ? gw_json_set(reply, "limit", gw_json_from_text(error->limit)) : reply;
}

static json_t *convert_body(const gw_command *command, const Gridwalk__V1__Response *response)
{
    if (response->body_case == GRIDWALK__V1__RESPONSE__BODY_ERROR)
        return convert_error(response->error);
    const command_definition *definition = command->definition;
    const void *body = gw_message_get_member(&response->base, definition->response_member);
    if (!body)
        return gw_reply_create_malformed();
    if (response->body_case == GRIDWALK__V1__RESPONSE__BODY_HEALTH && response->draining)
        return gw_reply_create_error("NOT_READY", "the server is shutting down");
    return definition->columns ? gw_convert_item_reply(body, definition->columns)
                               : definition->convert(command, body);
}

json_t *gw_command_create_reply(const gw_command *command, const Gridwalk__V1__Response *response)
{
    json_t *reply = convert_body(command, response);
    return response->draining ? gw_json_set(reply, "draining", json_true()) : reply;
}

size_t gw_command_estimate_reply_bytes(const gw_command *command, size_t response_bytes)
{
    // A row of symbols is one string, but each number and each key is an allocation of its own.
    static const size_t symbol_expansion = 8;
    static const size_t number_expansion = 80;
    bool has_symbols =
        command->definition->convert == gw_convert_region_reply && !command->has_terrain_bytes;
    return response_bytes * (has_symbols ? symbol_expansion : number_expansion);
}
