/// Measures a server under stress. Prints the figures, and fails if they miss their target.
#include "base/host.h"
#include "stress.h"
#include "support/fixture.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_IDLE_BYTES = 8000, MAX_GROWTH_PERCENT = 10 };

size_t stress_argument;

/// Returns the anonymous resident memory: heap and stacks.
static uint64_t get_resident_bytes(const process *server)
{
    char text[128];
    snprintf(text, sizeof text, "/proc/%d/status", server->id);
    FILE *file = fopen(text, "r");
    if (!file)
        abort();
    while (fgets(text, sizeof text, file) && !strstr(text, "RssAnon:")) {
    }
    fclose(file);
    return strtoull(text + strlen("RssAnon:"), nullptr, 10) << 10;
}

static uint64_t get_accounted_bytes(test_client *client)
{
    return get_stats(client)->memory_bytes;
}

static void measure_idle(void **state)
{
    host_raise_descriptor_limit();
    fixture *test = start_server(state, "");
    uint64_t accounted = get_accounted_bytes(&test->client),
             resident = get_resident_bytes(&test->server);
    test_client *clients = test_calloc(stress_argument, sizeof *clients);
    for (size_t i = 0; i < stress_argument; i++) {
        client_connect(&clients[i], test->server.port);
        append_barrier_checks(&test->requests, "room", 1000);
        assert_int_equal(send_requests(test, &clients[i])->barriers->statuses.len, 1000);
    }
    accounted = (get_accounted_bytes(&test->client) - accounted) / stress_argument;
    resident = (get_resident_bytes(&test->server) - resident) / stress_argument;
    printf("connections=%zu counted_bytes_each=%lu resident_bytes_each=%lu\n", stress_argument,
           accounted, resident);
    for (size_t i = 0; i < stress_argument; i++)
        client_close(&clients[i]);
    test_free(clients);
    assert_true(accounted < MAX_IDLE_BYTES && resident < MAX_IDLE_BYTES);
}

// The soak

/// `gridwalk load` checks every reply, and fails if one is wrong.
static pid_t start_load(int port, size_t seconds, const char *mix, const char *shape)
{
    char address[32], duration[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", port);
    snprintf(duration, sizeof duration, "duration=%zu", seconds);
    pid_t id = fork();
    if (id == 0) {
        execl(CLI_PROGRAM, CLI_PROGRAM, "--server", address, "--json", "load", duration, mix, shape,
              nullptr);
        _exit(EXIT_FAILURE);
    }
    return id;
}

static void run_round(const fixture *test, size_t seconds)
{
    pid_t loads[] = {
        start_load(test->server.port, seconds, "mix=barrier:60,path:30,tick:10", "pipeline=16"),
        start_load(test->server.port, seconds, "mix=barrier:50,path:50", "batch=1000"),
        start_load(test->server.port, seconds, "mix=game", "lifetime=5"),
    };
    kill(test->server.id, SIGHUP);
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        int status = -1;
        waitpid(loads[i], &status, 0);
        assert_int_equal(status, 0);
    }
}

static void measure_soak(void **state)
{
    enum { ROUND_COUNT = 10, WARM_UP_ROUND_COUNT = 4 };
    fixture *test = *state;
    process_start(&test->server, "");
    uint64_t accounted = 0, resident = 0, warm_accounted = 0, warm_resident = 0;
    for (int round = 1; round <= ROUND_COUNT; round++) {
        run_round(test, (stress_argument + ROUND_COUNT - 1) / ROUND_COUNT);
        assert_true(process_wait_for_log(&test->server, "reloaded"));
        accounted = get_accounted_bytes(connect_other(test));
        resident = get_resident_bytes(&test->server);
        printf("round=%d counted_bytes=%lu resident_bytes=%lu\n", round, accounted, resident);
        fflush(stdout);
        if (round <= WARM_UP_ROUND_COUNT) {
            warm_accounted = accounted > warm_accounted ? accounted : warm_accounted;
            warm_resident = resident > warm_resident ? resident : warm_resident;
        }
    }
    assert_true(accounted * 100 <= warm_accounted * (100 + MAX_GROWTH_PERCENT));
    assert_true(resident * 100 <= warm_resident * (100 + MAX_GROWTH_PERCENT));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        CMUnitTestFunction run;
    } jobs[] = {{"idle", measure_idle},
                {"soak", measure_soak},
                {"flood", measure_flood},
                {"heavy", measure_heavy},
                {"burst", measure_burst}};
    stress_argument = argc == 3 ? strtoul(argv[2], nullptr, 10) : 0;
    for (size_t i = 0; stress_argument && i < COUNT_OF(jobs); i++) {
        const struct CMUnitTest chosen[] = {
            {jobs[i].name, jobs[i].run, fixture_set_up, fixture_tear_down, nullptr}};
        if (strcmp(argv[1], jobs[i].name) == 0)
            return cmocka_run_group_tests(chosen, nullptr, nullptr);
    }
    fputs("Usage: server_stress idle COUNT | {soak | flood | heavy | burst} SECONDS\n", stderr);
    return EXIT_FAILURE;
}
