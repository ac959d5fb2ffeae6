/// Queries from a Moving AI .scen file: bucket, map, width, height, x1, y1, x2, y2, length.
#pragma once

#include "map_copy.h"

typedef struct load_query {
    gw_segment ends;
    float expected_cost; ///< In world units; negative if the file lists none.
} load_query;

typedef struct query_list {
    load_query *queries;
    size_t count;
} query_list;

/// Writes the name of the first query's map, without its directories and extension.
[[nodiscard]] bool scenario_read_map_name(const char *path, char *name, size_t capacity,
                                          cli_error *error);

/// The caller frees `list->queries`, also after a failure.
[[nodiscard]] bool scenario_read_queries(const char *path, const map_copy *map, query_list *list,
                                         cli_error *error);
