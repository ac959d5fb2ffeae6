/// `gridwalk load`: prepares maps, queries, scenes and connections, and then runs the test.
#include "run.h"

#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>

constexpr size_t MAX_MAPS = 16;
constexpr size_t MAX_NAME_BYTES = 256;

/// Owns all that a test prepares.
typedef struct load_test {
    load_options options;
    map_copy maps[MAX_MAPS];
    query_source source;
    request_pool pools[QUERY_KIND_COUNT];
    scene_workload *scenes;
    load_connection *connections;
} load_test;

typedef struct name_list {
    char names[MAX_MAPS][MAX_NAME_BYTES];
    size_t count;
} name_list;

static bool select_map_names(cli_session *session, const load_options *options, name_list *list,
                             cli_error *error)
{
    list->count = 1;
    if (options->map)
        return snprintf(list->names[0], MAX_NAME_BYTES, "%s", options->map) > 0;
    if (options->scenario)
        return scenario_read_map_name(options->scenario, list->names[0], MAX_NAME_BYTES, error);
    const Gridwalk__V1__Response *response =
        session_call_command(session, "maps", nullptr, RESPONSE_BODY(MAPS), error);
    if (!response)
        return false;
    list->count = 0;
    for (size_t i = 0; i < response->maps->n_maps && list->count < MAX_MAPS; i++)
        if (response->maps->maps[i]->walkable > 0)
            snprintf(list->names[list->count++], MAX_NAME_BYTES, "%s",
                     response->maps->maps[i]->name);
    return list->count > 0 ||
           SET_ERROR(error, "NO_SUCH_NAME", "the server has no map with a floor cell");
}

static bool fetch_maps(cli_session *session, load_test *test, cli_error *error)
{
    query_source *source = &test->source;
    name_list list;
    if (!select_map_names(session, &test->options, &list, error))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        map_copy *map = &test->maps[source->map_count++];
        if (!map_copy_fetch(session, list.names[i], map, error))
            return false;
        if (gw_map_describe(map->map)->walkable == 0)
            return SET_ERROR(error, "BAD_MAP", "%s has no floor", map->name);
        if (test->options.scene_count > 0 &&
            !map_copy_generate_walks(map, source->search, &source->rng, error))
            return false;
    }
    return !test->options.scenario ||
           scenario_read_queries(test->options.scenario, test->maps, &source->scenario, error);
}

static bool generate_request_pools(cli_session *session, load_test *test, cli_error *error)
{
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
        if (test->options.uses_kind[kind] &&
            !request_pool_generate(session, &test->source, (request_kind)kind, &test->pools[kind],
                                   error))
            return false;
    return true;
}

static bool init_scenes(load_test *test, cli_error *error)
{
    uint32_t run_id = 0;
    test->scenes = calloc(test->options.scene_count + 1, sizeof *test->scenes);
    if (!test->scenes || getrandom(&run_id, sizeof run_id, 0) < 0)
        return set_memory_error(error);
    for (uint32_t i = 0; i < test->options.scene_count; i++)
        if (!scene_workload_init(&test->scenes[i], &test->options,
                                 &test->maps[i % test->source.map_count], run_id, i))
            return set_memory_error(error);
    return true;
}

static void raise_descriptor_limit()
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static bool open_connections(const cli_session *session, load_test *test, cli_error *error)
{
    const load_options *options = &test->options;
    raise_descriptor_limit();
    test->connections = calloc(options->connection_count, sizeof *test->connections);
    if (!test->connections)
        return set_memory_error(error);
    for (uint32_t i = 0; i < options->connection_count; i++) {
        size_t first = (size_t)i * options->scene_count / options->connection_count;
        size_t end = (size_t)(i + 1) * options->scene_count / options->connection_count;
        test->connections[i] = (load_connection){
            options, test->pools, .scenes = test->scenes + first, .scene_count = end - first};
        if (!connection_open(&test->connections[i], i, &session->server, error))
            return false;
    }
    return true;
}

static void free_test(load_test *test)
{
    for (size_t i = 0; test->connections && i < test->options.connection_count; i++)
        connection_close(&test->connections[i]);
    free(test->connections);
    for (size_t i = 0; test->scenes && i < test->options.scene_count; i++)
        scene_workload_free(&test->scenes[i]);
    free(test->scenes);
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
        request_pool_free(&test->pools[kind]);
    for (size_t i = 0; i < test->source.map_count; i++)
        map_copy_free(&test->maps[i]);
    free(test->source.scenario.queries);
    gw_search_destroy(test->source.search);
}

static bool run_load(cli_session *session, gw_tokens arguments, cli_error *error)
{
    load_test test = {};
    if (!parse_load_options(&load_tool.syntax, arguments, &test.options, &error->detail))
        return false;
    test.source = (query_source){&test.options, test.maps, .rng = test.options.seed};
    if (gw_search_create(&(gw_search_def){}, &test.source.search) != GW_OK)
        return set_memory_error(error);
    bool succeeded = fetch_maps(session, &test, error) &&
                     generate_request_pools(session, &test, error) && init_scenes(&test, error) &&
                     open_connections(session, &test, error) &&
                     run_workers(session, &test.options, test.connections, error);
    free_test(&test);
    return succeeded;
}

const cli_tool load_tool = {
    {"load", "",
     "mix duration connections pipeline batch rate threads map range scenario seed "
     "scenes agents players radius view finds hz doors lifetime",
     "Test the server under load."},
    run_load,
    load_parameters,
    .notes = "\n"
             "Every reply is checked. Ctrl-C ends a run early, with its report.\n"
             "  gridwalk load mix=barrier connections=50 pipeline=16\n"
             "  gridwalk load mix=barrier:70,path:25,tick:5 rate=20000\n"
             "  gridwalk load mix=game scenes=500 agents=10\n",
};
