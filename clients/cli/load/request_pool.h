/// Queries that are packed, sent once and verified before the measurement starts.
///
/// The server gives the same request the same response, so during the run sending is a copy and
/// verifying is a comparison, and neither limits the load.
#pragma once

#include "verify.h"

typedef struct prepared_request {
    uint8_t *bytes; ///< The request's frame, followed by the expected response's message.
    size_t request_size, response_size;
} prepared_request;

typedef struct request_pool {
    prepared_request *requests;
    size_t count;
} request_pool;

typedef struct query_source {
    const load_options *options;
    map_copy *maps;
    size_t map_count;
    query_list scenario; ///< If it has queries, they are on the first map.
    gw_search *search;
    uint64_t rng;
} query_source;

/// The caller frees `pool`, also after a failure.
[[nodiscard]] bool request_pool_generate(cli_session *session, query_source *source,
                                         request_kind kind, request_pool *pool, cli_error *error);

void request_pool_free(request_pool *pool);

/// Returns true if `message` is the expected response, with or without the draining flag.
bool is_expected_response(const prepared_request *prepared, ProtobufCBinaryData message);
