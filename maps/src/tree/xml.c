#include "builder.h"

#include <expat.h>
#include <string.h>

/// Expat's memory functions take no context.
static thread_local parse_context *current_context;

static void *xml_resize(void *block, size_t bytes)
{
    return context_resize(current_context, block, bytes);
}

static void *xml_alloc(size_t bytes)
{
    return xml_resize(nullptr, bytes);
}

static void xml_free(void *block)
{
    context_free(current_context, block);
}

static tree_builder *get_builder(XML_Parser parser)
{
    return XML_GetUserData(parser);
}

static const char *get_location(XML_Parser parser)
{
    XML_Index offset = XML_GetCurrentByteIndex(parser);
    return get_builder(parser)->source->bytes + (offset > 0 ? offset : 0);
}

static void on_start(void *parser, const char *tag, const char **attributes)
{
    tree_builder *builder = get_builder(parser);
    const char *location = get_location(parser);
    builder_begin_node(builder, builder_copy_string(builder, tag, strlen(tag)), TREE_ELEMENT,
                       location);
    for (const char **pair = attributes; *pair; pair += 2)
        builder_add_scalar(builder, builder_copy_string(builder, pair[0], strlen(pair[0])), pair[1],
                           strlen(pair[1]), location);
}

static void on_end(void *parser, const char *)
{
    builder_end_node(get_builder(parser));
}

static void on_text(void *parser, const char *text, int length)
{
    builder_add_text(get_builder(parser), text, (size_t)length);
}

/// Old Tiled files name an external DTD, which is never fetched. An internal subset could declare
/// entities or default attributes that multiply the size of the document.
static void on_doctype(void *parser, const char *, const char *, const char *, int has_declarations)
{
    if (has_declarations)
        context_fail(get_builder(parser)->context, get_location(parser),
                     "a DOCTYPE must not contain declarations");
}

void builder_parse_xml(tree_builder *builder)
{
    static const XML_Memory_Handling_Suite memory = {xml_alloc, xml_resize, xml_free};
    current_context = builder->context;
    XML_Parser parser =
        XML_ParserCreate_MM(builder->source->is_transcoded ? "UTF-8" : nullptr, &memory, nullptr);
    XML_SetUserData(parser, builder);
    XML_UseParserAsHandlerArg(parser);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    if (XML_Parse(parser, builder->source->bytes, (int)builder->source->size, XML_TRUE) !=
        XML_STATUS_OK)
        context_fail(builder->context, get_location(parser), "bad XML: %s",
                     XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
}
