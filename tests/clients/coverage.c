/// Every field of a Request can be set from the command line, so that the schema and the commands
/// cannot drift apart.
#include "../core/support/test.h"

#include <gridwalk/text.h>

#include <string.h>

/// The fields that no command sets. A name that ends with a dot stands for a whole message.
static const char *const exempt_fields[] = {
    "Request.id",
    "Hello.token", // The session sets these.
    // `upload`, `save` and `restore` set these, and test_commands.py runs them.
    "Request.load_map",
    "LoadMap.",
    "Grid.",
    "MapSettings.",
    "TerrainCost.",
    "Request.read_map",
    "CreateScene.grid",
    "ReadScene.rebuild",
    "OrderGroup.snapshot",
    "SnapshotPart.",
    // `upload` parses a file itself and sends a Grid.
    "MapFile.",
    "Setting.",
    // An edit has two equivalent forms: `block` and `set` use EditScene, and `link` an order.
    "OrderGroup.areas",
    "OrderGroup.terrain",
    "EditScene.put_links",
    "EditScene.remove_links",
    "Link.",
};

static const ProtobufCFieldDescriptor *set_fields[512];
static size_t set_field_count;

static bool was_set(const ProtobufCFieldDescriptor *field)
{
    for (size_t i = 0; i < set_field_count; i++)
        if (set_fields[i] == field)
            return true;
    return false;
}

static bool is_set(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    const void *member = (const char *)message + field->offset;
    const void *quantifier = (const char *)message + field->quantifier_offset;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        return *(const uint32_t *)quantifier == field->id;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return *(const size_t *)quantifier > 0;
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return **(char *const *)member != '\0';
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        return *(void *const *)member != nullptr;
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        return ((const ProtobufCBinaryData *)member)->len > 0;
    bool is_wide = field->type == PROTOBUF_C_TYPE_UINT64 || field->type == PROTOBUF_C_TYPE_FIXED64;
    return memcmp(member, &(uint64_t){}, is_wide ? sizeof(uint64_t) : sizeof(uint32_t)) != 0;
}

static void record_set_fields(const ProtobufCMessage *message)
{
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (!is_set(message, field))
            continue;
        if (!was_set(field))
            set_fields[set_field_count++] = field;
        if (field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        void *child = *(void *const *)(const void *)((const char *)message + field->offset);
        record_set_fields(field->label == PROTOBUF_C_LABEL_REPEATED ? *(void **)child : child);
    }
}

/// Returns false if `line` is invalid.
static bool record_command(char *line)
{
    gw_tokens tokens;
    gw_parse_error error;
    assert_true(gw_tokens_split(line, &tokens, &error));
    gw_command *command = gw_command_parse(tokens, &error);
    bool is_valid = command;
    if (command)
        record_set_fields(&gw_command_get_request(command)->base);
    gw_command_free(command);
    free(tokens.items);
    return is_valid;
}

/// Writes the command with 1 for each operand, or for each required one, and any required option.
static void format_command(const gw_syntax *syntax, bool has_optional_operands, char line[256])
{
    char *end = stpcpy(line, syntax->name);
    for (const char *cursor = syntax->operands; *cursor; cursor++) {
        if (*cursor == '[' && !has_optional_operands)
            break;
        if (cursor == syntax->operands || cursor[-1] == ' ')
            end = stpcpy(end, " 1");
    }
    if (strcmp(syntax->name, "link") == 0)
        stpcpy(end, " cost=1");
}

static void record_option(const gw_syntax *syntax, const char *option)
{
    static const char *const values[] = {"1", "1,1", "none", "cells", "low"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        char line[256];
        format_command(syntax, false, line);
        if (!strstr(line, "cost=") || strcmp(option, "cost") != 0)
            snprintf(line + strlen(line), sizeof line - strlen(line), " %s=%s", option, values[i]);
        if (record_command(line))
            return;
    }
    fail_msg("no value is valid for the option %s of %s", option, syntax->name);
}

static bool is_exempt(const char *name)
{
    for (size_t i = 0; i < sizeof exempt_fields / sizeof *exempt_fields; i++) {
        size_t length = strlen(exempt_fields[i]);
        if (strncmp(name, exempt_fields[i], length) == 0 &&
            (name[length] == '\0' || name[length - 1] == '.'))
            return true;
    }
    return false;
}

static void assert_fields_were_set(const ProtobufCMessageDescriptor *type)
{
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        char name[128];
        snprintf(name, sizeof name, "%s.%s", type->short_name, field->name);
        if (was_set(field) == is_exempt(name))
            fail_msg("%s %s", name, was_set(field) ? "needs no exemption" : "is set by no command");
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            assert_fields_were_set(field->descriptor);
    }
}

static void test_commands_set_every_request_field(void **state)
{
    gw_syntax syntax;
    for (size_t i = 0; gw_command_get_syntax(i, &syntax); i++) {
        char line[256];
        format_command(&syntax, true, line);
        assert_true(record_command(line));
        for (char *options = syntax.options; options && *options;)
            record_option(&syntax, strsep(&options, " "));
    }
    assert_fields_were_set(&gridwalk__v1__request__descriptor);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_commands_set_every_request_field),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
