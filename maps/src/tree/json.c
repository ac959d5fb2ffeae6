/// Parses JSON with YAJL, which streams, so that each integer of a layer takes four bytes. Jansson
/// and json-c allocate an object for each, of 40 bytes or more.
#include "builder.h"
#include "cell_value.h"

#include <string.h>
#include <yajl/yajl_parse.h>

typedef struct json_parser {
    tree_builder *builder;
    yajl_handle handle;
    const char *key; ///< The most recent object key.
} json_parser;

static void *json_alloc(void *context, size_t bytes)
{
    return context_resize(context, nullptr, bytes);
}

static void *json_resize(void *context, void *block, size_t bytes)
{
    return context_resize(context, block, bytes);
}

static void json_free(void *context, void *block)
{
    context_free(context, block);
}

static const char *get_location(const json_parser *parser)
{
    return parser->builder->source->bytes + yajl_get_bytes_consumed(parser->handle);
}

static bool is_in_array(const json_parser *parser)
{
    const tree_builder *builder = parser->builder;
    return builder->depth && builder->open_nodes[builder->depth - 1].node->kind == TREE_ARRAY;
}

static const char *get_next_name(const json_parser *parser)
{
    return is_in_array(parser) ? "" : parser->key;
}

static int add_scalar(json_parser *parser, const char *text, size_t length)
{
    builder_add_scalar(parser->builder, get_next_name(parser), text, length, get_location(parser));
    return true;
}

static int on_null(void *parser)
{
    return !is_in_array(parser) || add_scalar(parser, "null", 4);
}

static int on_boolean(void *parser, int value)
{
    return value ? add_scalar(parser, "true", 4) : add_scalar(parser, "false", 5);
}

static int on_number(void *argument, const char *text, size_t length)
{
    json_parser *parser = argument;
    int64_t number = 0;
    if (!is_in_array(parser) || !parse_integer(text, text + length, &number))
        return add_scalar(parser, text, length);
    builder_add_number(parser->builder, (uint32_t)number);
    return true;
}

static int on_string(void *parser, const unsigned char *text, size_t length)
{
    return add_scalar(parser, (const char *)text, length);
}

static int on_key(void *argument, const unsigned char *text, size_t length)
{
    json_parser *parser = argument;
    parser->key = builder_copy_string(parser->builder, (const char *)text, length);
    return true;
}

static int begin_node(json_parser *parser, tree_kind kind)
{
    builder_begin_node(parser->builder, get_next_name(parser), kind, get_location(parser));
    return true;
}

static int on_object(void *parser)
{
    return begin_node(parser, TREE_OBJECT);
}

static int on_array(void *parser)
{
    return begin_node(parser, TREE_ARRAY);
}

static int on_close(void *argument)
{
    json_parser *parser = argument;
    builder_end_node(parser->builder);
    return true;
}

void builder_parse_json(tree_builder *builder)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    yajl_alloc_funcs memory = {json_alloc, json_resize, json_free, builder->context};
    json_parser parser = {.builder = builder, .key = ""};
    parser.handle = yajl_alloc(&callbacks, &memory, &parser);
    yajl_config(parser.handle, yajl_allow_comments, 1);
    yajl_config(parser.handle, yajl_dont_validate_strings, 1); // Names may be in GBK.
    const source_file *source = builder->source;
    if (yajl_parse(parser.handle, (const unsigned char *)source->bytes, source->size) !=
        yajl_status_ok) {
        const char *cause = (const char *)yajl_get_error(parser.handle, 0, nullptr, 0);
        context_fail(builder->context, get_location(&parser), "bad JSON: %.*s",
                     (int)strcspn(cause, "\n"), cause);
    }
    if (builder->depth || !builder->root)
        context_fail(builder->context, source->bytes + source->size,
                     "bad JSON: the file is truncated");
    yajl_free(parser.handle);
}
