/// Builds a tree from a parser's events.
#pragma once

#include "tree.h"

/// Set the first two fields, and zero the rest.
typedef struct tree_builder {
    parse_context *context;
    const source_file *source;
    tree_node *root;
    struct open_node {
        tree_node *node, *last_child;
        size_t capacity; ///< Of the node's text or numbers.
    } open_nodes[MAPS_MAX_NESTING];
    size_t depth;
} tree_builder;

char *builder_copy_string(tree_builder *builder, const char *text, size_t length);

/// These append to the innermost open node. `name` must live as long as the tree.
void builder_begin_node(tree_builder *builder, const char *name, tree_kind kind,
                        const char *location);
void builder_add_scalar(tree_builder *builder, const char *name, const char *text, size_t length,
                        const char *location);
void builder_add_number(tree_builder *builder, uint32_t number);
void builder_add_text(tree_builder *builder, const char *text, size_t length);

static inline void builder_end_node(tree_builder *builder)
{
    builder->depth--;
}

void builder_parse_xml(tree_builder *builder);
void builder_parse_json(tree_builder *builder);
