/// Selects the layer or level that a setting names, or fails with the list of candidates.
#pragma once

#include "parse_context.h"

/// Set the first two fields, and zero the rest.
typedef struct name_selector {
    const char *setting;        ///< "layer" or "level"
    const char *requested_name; ///< Null matches any name, so there must be only one candidate.
    const void *best;           ///< Null until a candidate matches.
    int best_score;
    bool is_tied;
    string_builder candidates;
} name_selector;

/// `path` is `name` preceded by the names of its groups.
void selector_add_candidate(name_selector *selector, const void *item, const char *name,
                            const char *path);

/// Returns the best match: a path before a name, and an exact match before a case-insensitive one.
/// Fails on no match or a tie. `kind` describes the candidates in the error.
const void *selector_get_match(parse_context *context, const name_selector *selector,
                               const char *kind);
