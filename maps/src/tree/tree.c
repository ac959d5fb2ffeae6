#include "builder.h"
#include "cell_value.h"
#include "source_file.h"
#include "text/row.h"

#include <ctype.h>
#include <string.h>

/// A drawing may also start with '<', but not with an element name after it.
static bool starts_xml(const char *cursor)
{
    if (strncmp(cursor, "<?xml", 5) == 0 || strncmp(cursor, "<!", 2) == 0)
        return true;
    return cursor[0] == '<' && isalpha((unsigned char)cursor[1]) &&
           isalpha((unsigned char)cursor[2]);
}

/// `{"key":` is JSON, where `{"#.#",` and `{{0, 1}` are literals.
static bool starts_json_object(const char *cursor)
{
    if (*cursor != '{')
        return false;
    cursor = skip_blanks(cursor + 1);
    if (*cursor != '"')
        return *cursor == '}';
    cursor = strchr(cursor + 1, '"');
    return cursor && *skip_blanks(cursor + 1) == ':';
}

const tree_node *tree_parse(parse_context *context, const source_file *source)
{
    tree_builder builder = {.context = context, .source = source};
    const char *start = skip_blanks(source->bytes);
    if (starts_xml(start))
        builder_parse_xml(&builder);
    else if (starts_json_object(start))
        builder_parse_json(&builder);
    return builder.root;
}

const tree_node *tree_open(parse_context *context, const char *path, const char *location)
{
    const tree_node *root = tree_parse(context, source_open_reference(context, path, location));
    if (!root)
        context_fail(context, location, "%s is neither XML nor JSON", path);
    return root;
}

static const tree_node *find_sibling(const tree_node *node, const char *name)
{
    while (node && strcmp(node->name, name) != 0)
        node = node->next;
    return node;
}

const tree_node *tree_get(const tree_node *parent, const char *name)
{
    return parent ? find_sibling(parent->first, name) : nullptr;
}

const tree_node *tree_require(parse_context *context, const tree_node *parent, const char *name)
{
    const tree_node *child = tree_get(parent, name);
    if (!child)
        context_fail(context, parent->location, "\"%s\" is missing", name);
    return child;
}

const tree_node *tree_get_first_item(const tree_node *parent, const char *array_name,
                                     const char *element_name)
{
    if (parent && parent->kind == TREE_ELEMENT)
        return tree_get(parent, element_name);
    return tree_get(tree_get(parent, array_name), "");
}

const tree_node *tree_get_next_item(const tree_node *item)
{
    return find_sibling(item->next, item->name);
}

const char *tree_get_content(const tree_node *node)
{
    return node && node->kind != TREE_ARRAY && node->text ? node->text : "";
}

const char *tree_get_text(const tree_node *parent, const char *name)
{
    return tree_get_content(tree_get(parent, name));
}

bool tree_text_equals(const tree_node *parent, const char *name, const char *text)
{
    return strcmp(tree_get_text(parent, name), text) == 0;
}

int64_t tree_get_integer(parse_context *context, const tree_node *parent, const char *name)
{
    const tree_node *child = tree_require(context, parent, name);
    const char *text = tree_get_content(child);
    int64_t number = 0;
    if (!parse_integer(text, text + strlen(text), &number))
        context_fail(context, child->location, "%s is \"%.40s\", not a 32-bit integer", name, text);
    return number;
}

double tree_get_double(parse_context *context, const tree_node *parent, const char *name)
{
    const tree_node *child = tree_get(parent, name);
    const char *text = tree_get_content(child);
    double number = 0;
    if (child && !parse_double(text, text + strlen(text), &number))
        context_fail(context, child->location, "%s is \"%.40s\", not a number", name, text);
    return number;
}

uint32_t *tree_get_integers(parse_context *context, const tree_node *array, size_t count)
{
    if (array->kind != TREE_ARRAY)
        context_fail(context, array->location, "expected an array of integers");
    if (array->first)
        context_fail(context, array->first->location, "expected an integer, not \"%.40s\"",
                     tree_get_content(array->first));
    if (array->length != count)
        context_fail(context, array->location, "this array has %u cells, but should have %zu",
                     array->length, count);
    return array->numbers;
}
