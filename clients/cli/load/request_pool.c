#include "request_pool.h"

#include "random.h"

#include <stdlib.h>
#include <string.h>

/// Enough queries to defeat branch prediction, and few enough to prepare quickly.
static const size_t target_item_counts[QUERY_KIND_COUNT] = {[KIND_BARRIER] = 32768,
                                                            [KIND_PATH] = 8192};

constexpr size_t MAX_RANDOM_REQUESTS = 4096;
constexpr size_t PROGRESS_THRESHOLD_ITEMS = 50000;

typedef struct pool_generator {
    cli_session *session;
    query_source *source;
    request_kind kind;
    load_query *queries;         ///< Of the current request.
    gw_segment *ends;            ///< The same, as its column.
    size_t scenario_query_count; ///< Taken from the scenario so far.
} pool_generator;

/// Cycles through the scenario, and shuffles it for each cycle.
static load_query take_scenario_query(pool_generator *generator)
{
    query_list *scenario = &generator->source->scenario;
    size_t index = generator->scenario_query_count++ % scenario->count;
    size_t swap_index =
        index + random_below(&generator->source->rng, (uint32_t)(scenario->count - index));
    load_query query = scenario->queries[swap_index];
    scenario->queries[swap_index] = scenario->queries[index];
    scenario->queries[index] = query;
    return query;
}

static query_batch generate_batch(pool_generator *generator, size_t index)
{
    query_source *source = generator->source;
    const load_options *options = source->options;
    const map_copy *map = &source->maps[index % source->map_count];
    for (size_t i = 0; i < options->batch_size; i++) {
        generator->queries[i] =
            source->scenario.count
                ? take_scenario_query(generator)
                : (load_query){map_copy_sample_segment(map, options->range_cells, &source->rng),
                               -1};
        generator->ends[i] = generator->queries[i].ends;
    }
    return (query_batch){generator->kind, map, generator->queries, options->batch_size};
}

/// Packs the response as a server that is not draining sends it. Returns the size.
static size_t pack_response(const Gridwalk__V1__Response *response, uint8_t *buffer)
{
    Gridwalk__V1__Response copy = *response;
    copy.draining = false;
    return gridwalk__v1__response__pack(&copy, buffer);
}

static bool prepare_request(pool_generator *generator, size_t index, prepared_request *prepared,
                            cli_error *error)
{
    query_batch batch = generate_batch(generator, index);
    Gridwalk__V1__CheckBarriers barriers = GRIDWALK__V1__CHECK_BARRIERS__INIT;
    Gridwalk__V1__FindPaths paths = GRIDWALK__V1__FIND_PATHS__INIT;
    barriers.segments = paths.segments = (float *)generator->ends;
    barriers.n_segments = paths.n_segments = 4 * batch.count;
    Gridwalk__V1__Request request = GRIDWALK__V1__REQUEST__INIT;
    request.id = index + 1;
    request.name = batch.map->name;
    if (generator->kind == KIND_BARRIER) {
        request.body_case = GRIDWALK__V1__REQUEST__BODY_CHECK_BARRIERS;
        request.check_barriers = &barriers;
    } else {
        request.body_case = GRIDWALK__V1__REQUEST__BODY_FIND_PATHS;
        request.find_paths = &paths;
    }

    const Gridwalk__V1__Response *response =
        session_call(generator->session, &request, get_response_body(generator->kind), error);
    if (!response || !verify_batch(&batch, response, generator->source->search, error))
        return false;
    prepared->bytes = malloc(gw_frame_size(&request.base) + gw_frame_size(&response->base));
    if (!prepared->bytes)
        return set_memory_error(error);
    prepared->request_size = gw_frame_pack(&request.base, prepared->bytes);
    prepared->response_size = pack_response(response, prepared->bytes + prepared->request_size);
    return true;
}

static size_t count_requests(const query_source *source, request_kind kind)
{
    size_t batch = source->options->batch_size;
    size_t random_count = (target_item_counts[kind] + batch - 1) / batch;
    size_t cycle_length =
        source->scenario.count ? (source->scenario.count + batch - 1) / batch : source->map_count;
    random_count = random_count < MAX_RANDOM_REQUESTS ? random_count : MAX_RANDOM_REQUESTS;
    // Whole cycles, so that each query of a scenario, or each map, has the same weight.
    return (random_count + cycle_length - 1) / cycle_length * cycle_length;
}

bool request_pool_generate(cli_session *session, query_source *source, request_kind kind,
                           request_pool *pool, cli_error *error)
{
    size_t count = count_requests(source, kind);
    size_t item_count = count * source->options->batch_size;
    if (item_count >= PROGRESS_THRESHOLD_ITEMS && session_shows_progress(session))
        fprintf(stderr, "checking %zu %ss before the run\n", item_count, kind_names[kind]);
    pool_generator generator = {session, source, kind,
                                .queries = calloc(source->options->batch_size, sizeof(load_query)),
                                .ends = calloc(source->options->batch_size, sizeof(gw_segment))};
    *pool = (request_pool){.requests = calloc(count, sizeof(prepared_request))};
    bool succeeded = generator.queries && generator.ends && pool->requests;
    if (!succeeded)
        set_memory_error(error);
    for (; succeeded && pool->count < count; pool->count++)
        succeeded = prepare_request(&generator, pool->count, &pool->requests[pool->count], error);
    free(generator.queries);
    free(generator.ends);
    return succeeded;
}

void request_pool_free(request_pool *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        free(pool->requests[i].bytes);
    free(pool->requests);
}

static bool equals_expected_bytes(const prepared_request *prepared, const uint8_t *bytes,
                                  size_t size)
{
    return size == prepared->response_size &&
           memcmp(bytes, prepared->bytes + prepared->request_size, size) == 0;
}

bool is_expected_response(const prepared_request *prepared, ProtobufCBinaryData message)
{
    if (equals_expected_bytes(prepared, message.data, message.len))
        return true;
    // A message has more than one valid encoding, so normalize it by packing it again.
    Gridwalk__V1__Response *response =
        gridwalk__v1__response__unpack(nullptr, message.len, message.data);
    uint8_t *packed = response ? malloc(gw_frame_size(&response->base)) : nullptr;
    bool is_equal =
        packed && equals_expected_bytes(prepared, packed, pack_response(response, packed));
    free(packed);
    gridwalk__v1__response__free_unpacked(response, nullptr);
    return is_equal;
}
