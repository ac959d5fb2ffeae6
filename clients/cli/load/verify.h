/// Verifies the server's responses to queries against the local copy of the map.
#pragma once

#include "options.h"
#include "scenario.h"

typedef struct query_batch {
    request_kind kind;
    const map_copy *map;
    const load_query *queries;
    size_t count;
} query_batch;

/// `response` must have the body that answers `batch->kind`.
[[nodiscard]] bool verify_batch(const query_batch *batch, const Gridwalk__V1__Response *response,
                                gw_search *search, cli_error *error);
