/// One connection of a load test: what it sends next, and which responses it expects.
///
/// It sends in iterations. An iteration is one request, or in a game one frame of all its scenes.
#pragma once

#include "request_pool.h"
#include "scene_workload.h"
#include "statistics.h"

typedef struct pending_request {
    request_kind kind;
    const prepared_request *prepared; ///< For a query of a map.
    scene_workload *scene;            ///< For any other kind.
    uint64_t scheduled_ns;            ///< When it was due to be sent; its latency counts from then.
} pending_request;

typedef struct load_connection {
    const load_options *options;
    const request_pool *pools; ///< By kind of query.
    gw_client *client;
    scene_workload *scenes;
    size_t scene_count;

    uint64_t iteration_count;
    size_t pattern_index, pool_indexes[QUERY_KIND_COUNT];

    /// A ring buffer of the requests from `answered_count` up to `sent_count`.
    pending_request *ring;
    uint64_t sent_count, answered_count, ring_mask;
    uint64_t window; ///< An iteration may start while fewer requests than this are in flight.

    bool polls_for_write;
} load_connection;

/// Connects and creates its scenes. `connection` has its options, pools and scenes, and is
/// otherwise zero. The caller closes it, also after a failure.
[[nodiscard]] bool connection_open(load_connection *connection, uint32_t index,
                                   const gw_client_def *server, cli_error *error);

/// Drops its scenes, if the server is still responding, and disconnects.
void connection_close(load_connection *connection);

static inline uint64_t connection_count_in_flight(const load_connection *connection)
{
    return connection->sent_count - connection->answered_count;
}

static inline bool connection_can_send(const load_connection *connection)
{
    return connection_count_in_flight(connection) < connection->window &&
           gw_client_is_connected(connection->client);
}

/// Queues the requests of its next iteration. Returns false if out of memory.
[[nodiscard]] bool connection_send_iteration(load_connection *connection, uint64_t scheduled_ns);

/// Verifies and counts each response that has been read, as received at `now_ns`.
void connection_process_responses(load_connection *connection, uint64_t now_ns,
                                  load_statistics *statistics);
