#include "builder.h"

#include <string.h>

char *builder_copy_string(tree_builder *builder, const char *text, size_t length)
{
    char *copy = memcpy(context_allocate_from_arena(builder->context, length + 1), text, length);
    copy[length] = '\0';
    return copy;
}

static tree_node *add_node(tree_builder *builder, const char *name, tree_kind kind,
                           const char *location)
{
    if (++builder->context->node_count > MAPS_MAX_NODES)
        context_fail(builder->context, location,
                     "there are more than the limit of %d elements, attributes and values: "
                     "save layers as CSV or base64",
                     MAPS_MAX_NODES);
    tree_node *node = context_allocate_from_arena(builder->context, sizeof *node);
    *node = (tree_node){.name = name, .location = location, .kind = kind};
    if (!builder->depth)
        return builder->root = node;
    struct open_node *parent = &builder->open_nodes[builder->depth - 1];
    *(parent->last_child ? &parent->last_child->next : &parent->node->first) = node;
    return parent->last_child = node;
}

void builder_begin_node(tree_builder *builder, const char *name, tree_kind kind,
                        const char *location)
{
    if (builder->depth == MAPS_MAX_NESTING)
        context_fail(builder->context, location, "the nesting is deeper than the limit of %d",
                     MAPS_MAX_NESTING);
    tree_node *node = add_node(builder, name, kind, location);
    builder->open_nodes[builder->depth++] = (struct open_node){.node = node};
}

void builder_add_scalar(tree_builder *builder, const char *name, const char *text, size_t length,
                        const char *location)
{
    tree_node *node = add_node(builder, name, TREE_SCALAR, location);
    node->text = builder_copy_string(builder, text, length);
    node->length = (uint32_t)length;
}

void builder_add_number(tree_builder *builder, uint32_t number)
{
    struct open_node *parent = &builder->open_nodes[builder->depth - 1];
    tree_node *array = parent->node;
    if (array->length == parent->capacity)
        array->numbers = context_grow_array(builder->context, array->numbers, &parent->capacity,
                                            (size_t)array->length + 4, sizeof number);
    array->numbers[array->length++] = number;
}

void builder_add_text(tree_builder *builder, const char *text, size_t length)
{
    struct open_node *parent = &builder->open_nodes[builder->depth - 1];
    tree_node *element = parent->node;
    for (; !element->length && length && (unsigned char)*text <= ' '; length--)
        text++; // Leading white space is dropped, so indentation allocates nothing.
    if (!length)
        return;
    element->text = context_grow_array(builder->context, element->text, &parent->capacity,
                                       element->length + length + 8, 1);
    memcpy(element->text + element->length, text, length);
    element->length += (uint32_t)length;
    element->text[element->length] = '\0';
}
