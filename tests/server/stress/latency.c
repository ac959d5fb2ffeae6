/// How long a light request waits beside each kind of load.
#include "base/host.h"
#include "probe.h"
#include "stress.h"

#include <inttypes.h>
#include <sys/socket.h>
#include <unistd.h>

constexpr size_t HEAVY_CONNECTION_COUNT = 64;
constexpr int HEAVY_MAZE_SIDE = 129;
constexpr size_t SAMPLES_PER_SECOND = 500;
constexpr size_t BURSTS_PER_SECOND = 20;

typedef struct load_client {
    pthread_t thread;
    int socket;
    request_buffer requests; ///< One request, sent repeatedly.
    size_t reply_count;
} load_client;

static bool discard_reply(int socket)
{
    uint8_t header[GW_FRAME_HEADER_BYTES];
    return recv(socket, header, sizeof header, MSG_WAITALL) == sizeof header &&
           recv(socket, nullptr, gw_frame_length(header), MSG_WAITALL | MSG_TRUNC) > 0;
}

static void *send_until_closed(void *argument)
{
    load_client *self = argument;
    // It stands for another machine, so it should not take the CPU from the server.
    host_configure_thread("load", 19);
    while (send(self->socket, self->requests.bytes, self->requests.size, MSG_NOSIGNAL) > 0 &&
           discard_reply(self->socket))
        self->reply_count++;
    return nullptr;
}

static void sleep_until(uint64_t time_ns)
{
    struct timespec time = clock_to_timespec(time_ns);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, nullptr);
}

/// The echo server has its own client thread, so that neither's stall delays the other's samples.
static void sample_periodically(probe *target, void (*sample)(probe *, uint64_t))
{
    uint64_t start_ns = clock_now_ns();
    for (size_t i = 0; i < stress_argument * SAMPLES_PER_SECOND; i++) {
        uint64_t due_ns = start_ns + i * (NS_PER_SECOND / SAMPLES_PER_SECOND);
        sleep_until(due_ns);
        sample(target, due_ns);
    }
}

static void *sample_echo_server(void *target)
{
    sample_periodically(target, probe_sample_echo);
    return nullptr;
}

static void measure_beside_load(probe *target, load_client *clients, size_t count)
{
    for (load_client *client = clients; client < clients + count; client++) {
        client->socket = probe_connect(target);
        assert_int_equal(pthread_create(&client->thread, nullptr, send_until_closed, client), 0);
    }
    pthread_t echo_thread;
    assert_int_equal(pthread_create(&echo_thread, nullptr, sample_echo_server, target), 0);
    sample_periodically(target, probe_sample_server);
    pthread_join(echo_thread, nullptr);
    size_t reply_count = 0;
    for (load_client *client = clients; client < clients + count; client++) {
        shutdown(client->socket, SHUT_RDWR);
        pthread_join(client->thread, nullptr);
        close(client->socket);
        free(client->requests.bytes);
        reply_count += client->reply_count;
    }
    printf("load_connections=%zu load_replies=%zu loop_cpu_ms=%" PRIu64 "\n", count, reply_count,
           clock_read_ns(target->loop_clock) / NS_PER_MS);
    probe_finish(target);
}

static void start_with_maze(fixture *test, probe *target, int maze_side)
{
    probe_start(target, stress_argument * SAMPLES_PER_SECOND);
    append_maze(&test->requests, "maze", maze_side);
    assert_int_equal(send_requests(test, &target->client)->map->width, maze_side);
}

void measure_flood(void **state)
{
    enum { BARRIERS, PATHS, ORDERS, REGIONS, MAPS, CLIENT_COUNT };
    enum { MAX_ITEMS = 4000000, MAX_AGENTS = 2000000, MAZE_SIDE = 513, FIELD_SIDE = 4096 };
    static probe target;
    fixture *test = *state;
    start_with_maze(test, &target, MAZE_SIDE);
    append_open_map(&test->requests, "field", FIELD_SIDE);
    send_requests(test, &target.client);
    assert_command(&target.client, "OK", "scene crowd field");

    load_client clients[CLIENT_COUNT] = {};
    append_barrier_checks(&clients[BARRIERS].requests, "room", MAX_ITEMS);
    append_slow_paths(&clients[PATHS].requests, "maze", MAZE_SIDE, MAX_ITEMS);
    append_agent_placement(&clients[ORDERS].requests, "crowd", 1, MAX_AGENTS);
    append_command(&clients[REGIONS].requests, "read field");
    append_open_map(&clients[MAPS].requests, "loaded", FIELD_SIDE);
    measure_beside_load(&target, clients, CLIENT_COUNT);
}

/// The sizes vary from requests that finish on the loop to ones that must leave it.
static void append_heavy_request(request_buffer *requests, size_t index)
{
    append_slow_paths(requests, "maze", HEAVY_MAZE_SIDE, 8 + 2 * index);
}

void measure_heavy(void **state)
{
    static probe target;
    start_with_maze(*state, &target, HEAVY_MAZE_SIDE);
    load_client clients[HEAVY_CONNECTION_COUNT] = {};
    for (size_t i = 0; i < HEAVY_CONNECTION_COUNT; i++)
        append_heavy_request(&clients[i].requests, i);
    measure_beside_load(&target, clients, HEAVY_CONNECTION_COUNT);
}

static void sample_after_burst(probe *target, void (*sample)(probe *, uint64_t))
{
    test_client clients[HEAVY_CONNECTION_COUNT] = {};
    request_buffer requests[HEAVY_CONNECTION_COUNT] = {};
    for (size_t i = 0; i < HEAVY_CONNECTION_COUNT; i++) {
        clients[i].socket = probe_connect(target);
        assert_command(&clients[i], "OK", "health");
        append_heavy_request(&requests[i], i);
    }
    probe_pause_loop(target);
    for (size_t i = 0; i < HEAVY_CONNECTION_COUNT; i++)
        client_flush_requests(&clients[i], &requests[i]);
    sample(target, clock_now_ns());
    for (size_t i = 0; i < HEAVY_CONNECTION_COUNT; i++) {
        assert_true(discard_reply(clients[i].socket));
        client_close(&clients[i]);
    }
}

void measure_burst(void **state)
{
    static probe target;
    start_with_maze(*state, &target, HEAVY_MAZE_SIDE);
    uint64_t end_ns = clock_now_ns() + stress_argument * NS_PER_SECOND;
    while (clock_now_ns() < end_ns && target.sample_count < stress_argument * BURSTS_PER_SECOND) {
        sample_after_burst(&target, probe_sample_server);
        sample_after_burst(&target, probe_sample_echo);
    }
    probe_finish(&target);
}
