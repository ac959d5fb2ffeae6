#include "connection.h"

#include <stdlib.h>
#include <string.h>

constexpr int MAX_REQUESTS_PER_FRAME = 4; // Drop, create, tick and find.

static bool call_scene(load_connection *connection, scene_workload *scene, request_kind kind,
                       cli_error *error)
{
    gw_client *client = connection->client;
    if (!scene_workload_send(scene, kind, client))
        return gw_client_is_connected(client) ? set_memory_error(error)
                                              : set_client_error(error, client);
    const Gridwalk__V1__Response *response =
        expect_body(client, gw_client_receive(client), get_response_body(kind), error);
    return response && scene_workload_verify(scene, kind, response, error);
}

bool connection_open(load_connection *connection, uint32_t index, const gw_client_def *server,
                     cli_error *error)
{
    const load_options *options = connection->options;
    connection->window = options->pipeline_depth * (options->is_game ? connection->scene_count : 1);
    uint64_t max_in_flight = connection->window + MAX_REQUESTS_PER_FRAME * connection->scene_count;
    while (connection->ring_mask + 1 < max_in_flight)
        connection->ring_mask = 2 * connection->ring_mask + 1;
    connection->ring = calloc(connection->ring_mask + 1, sizeof *connection->ring);
    connection->client = gw_client_create(server);
    if (!connection->ring || !connection->client)
        return set_memory_error(error);

    // Different start indexes keep the connections from sending the same request together.
    connection->pattern_index = (size_t)index * PATTERN_LENGTH / options->connection_count;
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
        connection->pool_indexes[kind] =
            index * connection->pools[kind].count / options->connection_count;

    // Hello shows before the run whether the server admits the connection.
    if (!gw_client_connect(connection->client) || !gw_client_hello(connection->client))
        return set_client_error(error, connection->client);
    for (size_t i = 0; i < connection->scene_count; i++)
        if (!call_scene(connection, &connection->scenes[i], KIND_CREATE, error) ||
            !call_scene(connection, &connection->scenes[i], KIND_TICK, error))
            return false;
    return true;
}

void connection_close(load_connection *connection)
{
    if (connection->client && connection_count_in_flight(connection) == 0)
        for (size_t i = 0; i < connection->scene_count; i++)
            call_scene(connection, &connection->scenes[i], KIND_DROP, &(cli_error){});
    gw_client_destroy(connection->client);
    free(connection->ring);
}

static void push_pending(load_connection *connection, pending_request request)
{
    connection->ring[connection->sent_count++ & connection->ring_mask] = request;
}

static bool send_scene_request(load_connection *connection, scene_workload *scene,
                               request_kind kind, uint64_t scheduled_ns)
{
    push_pending(connection, (pending_request){kind, .scene = scene, scheduled_ns});
    return scene_workload_send(scene, kind, connection->client);
}

static bool send_frame(load_connection *connection, scene_workload *scene, uint64_t scheduled_ns)
{
    if (scene_workload_has_expired(scene) &&
        !(send_scene_request(connection, scene, KIND_DROP, scheduled_ns) &&
          send_scene_request(connection, scene, KIND_CREATE, scheduled_ns)))
        return false;
    return send_scene_request(connection, scene, KIND_TICK, scheduled_ns) &&
           (!connection->options->find_count ||
            send_scene_request(connection, scene, KIND_FIND, scheduled_ns));
}

/// Returns `*index`, and increments it modulo `count`.
static size_t advance_index(size_t *index, size_t count)
{
    size_t current = *index;
    *index = current + 1 < count ? current + 1 : 0;
    return current;
}

bool connection_send_iteration(load_connection *connection, uint64_t scheduled_ns)
{
    connection->iteration_count++;
    request_kind kind =
        connection->options->pattern[advance_index(&connection->pattern_index, PATTERN_LENGTH)];
    if (kind == KIND_TICK) {
        for (size_t i = 0; i < connection->scene_count; i++)
            if (!send_frame(connection, &connection->scenes[i], scheduled_ns))
                return false;
        return true;
    }
    const request_pool *pool = &connection->pools[kind];
    const prepared_request *prepared =
        &pool->requests[advance_index(&connection->pool_indexes[kind], pool->count)];
    push_pending(connection, (pending_request){kind, prepared, .scheduled_ns = scheduled_ns});
    return gw_client_send_frame(connection->client, prepared->bytes, prepared->request_size);
}

/// Verifies any response other than the expected one of a prepared request.
static bool verify_response(gw_client *client, const pending_request *request,
                            ProtobufCBinaryData message, load_statistics *statistics,
                            cli_error *error)
{
    const Gridwalk__V1__Response *response = expect_body(client, gw_client_decode(client, message),
                                                         get_response_body(request->kind), error);
    if (!response)
        return false;
    if (request->prepared)
        return SET_ERROR(error, WRONG_REPLY,
                         "the response to a %s request differs from the one before the run",
                         kind_names[request->kind]);
    if (!scene_workload_verify(request->scene, request->kind, response, error))
        return false;
    if (request->kind == KIND_TICK) {
        statistics->item_counts[KIND_TICK] += response->tick->n_ids;
        statistics->event_count += response->tick->n_event_ids;
    } else if (request->kind == KIND_FIND) {
        statistics->item_counts[KIND_FIND] += response->found_agents->n_counts;
    }
    return true;
}

static void process_response(load_connection *connection, ProtobufCBinaryData message,
                             uint64_t now_ns, load_statistics *statistics)
{
    const load_options *options = connection->options;
    const pending_request *request =
        &connection->ring[connection->answered_count++ & connection->ring_mask];
    uint64_t latency_ns = now_ns - request->scheduled_ns;
    histogram_add(&statistics->latency_ns[request->kind], latency_ns);
    if (request->prepared && is_expected_response(request->prepared, message)) {
        statistics->item_counts[request->kind] += options->batch_size;
        return;
    }
    if (options->is_game && request->kind == (options->find_count ? KIND_FIND : KIND_TICK))
        statistics->late_count += (double)latency_ns > options->interval_ns;
    cli_error error;
    if (verify_response(connection->client, request, message, statistics, &error))
        return;
    statistics_record_error(statistics, &error);
    if (strcmp(error.status, WRONG_REPLY) == 0)
        statistics->wrong_count++;
    else
        statistics->error_count++;
}

void connection_process_responses(load_connection *connection, uint64_t now_ns,
                                  load_statistics *statistics)
{
    gw_client *client = connection->client;
    for (ProtobufCBinaryData message; gw_client_next_message(client, &message);) {
        if (connection_count_in_flight(connection) > 0) {
            process_response(connection, message, now_ns, statistics);
        } else { // The only valid unsolicited response is the Error before a disconnect.
            cli_error error = {WRONG_REPLY, {"the server sent a response to no request"}};
            expect_body(client, gw_client_decode(client, message), RESPONSE_BODY(_NOT_SET), &error);
            statistics_record_error(statistics, &error);
            statistics->error_count++;
        }
    }
}
