/// One document tree for XML and JSON, so that a format with both syntaxes needs one reader.
/// An XML attribute is a child node, and precedes the child elements.
#pragma once

#include "parse_context.h"

typedef enum tree_kind { TREE_SCALAR, TREE_ARRAY, TREE_OBJECT, TREE_ELEMENT } tree_kind;

typedef struct tree_node {
    const char *name;     ///< Its key, tag or attribute name; "" in an array.
    const char *location; ///< Its position in the source file.
    struct tree_node *first, *next;
    union {
        char *text;        ///< A scalar's source text, or an element's content. May be null.
        uint32_t *numbers; ///< An array's integers, which are not among its children.
    };
    uint32_t length; ///< Of `text` or `numbers`.
    tree_kind kind;
} tree_node;

/// Returns null if `source` is neither XML nor a JSON object. Null JSON members are omitted.
const tree_node *tree_parse(parse_context *context, const source_file *source);

/// Parses the file at `path`, which is referenced at `location`.
const tree_node *tree_open(parse_context *context, const char *path, const char *location);

/// Returns the first child named `name`, or null if there is none or `parent` is null.
const tree_node *tree_get(const tree_node *parent, const char *name);

/// Returns the first child named `name`, or fails.
const tree_node *tree_require(parse_context *context, const tree_node *parent, const char *name);

/// Returns the first item of the JSON array `array_name`, or the first XML element `element_name`.
const tree_node *tree_get_first_item(const tree_node *parent, const char *array_name,
                                     const char *element_name);

/// Continues from `tree_get_first_item`. Returns null after the last item.
const tree_node *tree_get_next_item(const tree_node *item);

/// Returns the text of `node`, or "".
const char *tree_get_content(const tree_node *node);

/// Returns the text of the child `name`, or "".
const char *tree_get_text(const tree_node *parent, const char *name);

bool tree_text_equals(const tree_node *parent, const char *name, const char *text);

/// Returns the child `name` as an integer. Fails if it is missing.
int64_t tree_get_integer(parse_context *context, const tree_node *parent, const char *name);

/// Returns the child `name` as a number, or 0 if it is missing.
double tree_get_double(parse_context *context, const tree_node *parent, const char *name);

/// Returns the items of `array`. Fails unless they are exactly `count` integers.
uint32_t *tree_get_integers(parse_context *context, const tree_node *array, size_t count);
