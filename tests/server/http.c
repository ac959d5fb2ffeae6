/// The HTTP port.
#include "http/http.h"
#include "base/settings.h"
#include "support/embedded.h"
#include "support/fixture.h"
#include "support/http_client.h"

#include <semaphore.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define WITH_HTTP "--http 127.0.0.1:0 "

static const char *send_http(const fixture *test, const char *target, const char *headers,
                             const char *body)
{
    test_client client;
    client_connect(&client, test->server.http_port);
    return http_exchange(&client, target, headers, body);
}

static const char *http_get(const fixture *test, const char *target)
{
    return send_http(test, target, HOST, "");
}

static const char *http_post(const fixture *test, const char *headers, const char *line)
{
    return send_http(test, "POST /command", headers, line);
}

static void readiness_ends_with_sigterm_and_health_does_not(void **state)
{
    fixture *test = start_server(state, WITH_HTTP "--grace-ms 600000");
    assert_command(&test->client, "OK", "health");
    assert_contains(http_get(test, "GET /readyz"), "200 OK");
    kill(test->server.id, SIGTERM);
    assert_true(process_wait_for_log(&test->server, "draining"));
    assert_contains(http_get(test, "GET /readyz"), " 503 ");
    assert_contains(http_get(test, "GET /healthz"), "200 OK");
    client_close(&test->client);
    assert_int_equal(process_wait(&test->server), 0);
}

static void metrics_count_requests_rejections_and_contents(void **state)
{
    fixture *test = start_server(state, WITH_HTTP "--max-scenes 1");
    assert_command(&test->client, "OK", "scene secret room");
    assert_command(&test->client, "OVER_LIMIT", "scene second room");
    assert_command(&test->client, "OK", "place secret 1 0.5 0.5");
    const char *text = http_get(test, "GET /metrics");
    assert_contains(text, "\ngridwalk_requests_total{request=\"create_scene\"} 2\n");
    assert_contains(text, "_seconds_bucket{request=\"create_scene\",le=\"+Inf\"} 2\n");
    assert_contains(text, "\ngridwalk_refusals_total{limit=\"max_scenes\"} 1\n");
    assert_contains(text, "\ngridwalk_errors_total{code=\"OVER_LIMIT\"} 1\n");
    assert_contains(text, "\ngridwalk_scenes 1\n");
    assert_contains(text, "\ngridwalk_agents 1\n");
    assert_null(strstr(text, "secret"));
}

static void assert_in_manual(const char *name, const char *prefix)
{
    static char manual[64 << 10];
    FILE *file = fopen(TEST_DIRECTORY "/../../docs/operations.md", "r");
    if (!file)
        abort();
    manual[fread(manual, 1, sizeof manual - 1, file)] = '\0';
    fclose(file);
    char row[128];
    snprintf(row, sizeof row, "\n| `%s%.*s`", prefix, (int)strcspn(name, " "), name);
    assert_contains(manual, row);
    assert_null(strstr(strstr(manual, row) + 1, row));
}

static void the_manual_lists_each_metric_and_setting_once(void **state)
{
    const char *text = http_get(start_server(state, WITH_HTTP), "GET /metrics");
    assert_contains(text, "# TYPE ");
    while ((text = strstr(text + 1, "# TYPE ")))
        assert_in_manual(text + strlen("# TYPE "), "");

    char *help = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&help, &size);
    settings_print_help(out);
    fclose(out);
    for (text = help; (text = strstr(text + 1, "\n  --"));)
        assert_in_manual(text + strlen("\n  --"), "--");
    free(help);
}

static void a_command_gets_the_json_of_the_command_line(void **state)
{
    fixture *test = start_server(state, WITH_HTTP);
    const char *expected = send_command(&test->client, "path room 0 0 8 0 shape=smooth");
    assert_contains(http_post(test, HOST, "path room 0 0 8 0 shape=smooth\n"), expected);
    assert_contains(http_post(test, HOST, "scene copy room"), "200 OK");
    assert_command(&test->client, "OK", "tick copy 50");
    assert_contains(http_post(test, HOST, "tick nowhere 50"), " 404 ");
    assert_contains(http_post(test, HOST, "path room"), " 400 ");
    assert_contains(http_post(test, HOST, ""), " 400 ");
    assert_contains(http_post(test, HOST, "inspect " ROOM_MAP), " 400 ");
    assert_contains(http_get(test, "GET /command"), " 405 ");
}

static void a_command_needs_the_token_wherever_tcp_does(void **state)
{
    fixture *test = start_server(state, WITH_HTTP "GRIDWALK_TOKEN=open-sesame");
    assert_contains(http_post(test, HOST, "unload room"), " 401 ");
    assert_contains(http_post(test, HOST "Authorization: Bearer open\r\n", "unload room"), " 401 ");
    assert_contains(
        http_post(test, "Host: nav.test\r\nAuthorization: Bearer open-sesame\r\n", "maps"),
        "\"room\"");
    assert_contains(http_get(test, "GET /healthz"), "200 OK");
}

static void a_page_from_another_site_cannot_send_commands(void **state)
{
    static const char *const forgeries[] = {
        HOST "Origin: http://other.test\r\n",
        HOST "Origin: http://127.0.0.1:8000\r\n",
        HOST "Origin: null\r\n",
        HOST "Sec-Fetch-Site: cross-site\r\n",
        "Host: rebound.test:7471\r\nOrigin: http://rebound.test:7471\r\n",
        "Host: 127.0.0.1.rebound.test\r\n",
        "Host: localhost.rebound.test\r\n",
    };
    fixture *test = start_server(state, WITH_HTTP);
    for (size_t i = 0; i < sizeof forgeries / sizeof *forgeries; i++)
        assert_contains(http_post(test, forgeries[i], "unload room"), " 403 ");
    assert_contains(http_post(test, "Host: [::1]:7471\r\n", "maps"), "\"room\"");
    assert_contains(
        http_post(
            test,
            "Host: localhost:1\r\nOrigin: http://localhost:1\r\nSec-Fetch-Site: same-origin\r\n",
            "maps"),
        "\"room\"");
}

static void the_viewer_comes_with_a_strict_policy(void **state)
{
    fixture *test = start_server(state, WITH_HTTP);
    assert_contains(http_get(test, "GET /"), "Content-Type: text/html");
    assert_contains(http_get(test, "GET /"), "Content-Security-Policy: default-src 'none';");
    assert_contains(http_get(test, "GET /../room.txt"), " 404 ");
}

static void a_command_over_the_limit_is_rejected(void **state)
{
    fixture *test = start_server(state, WITH_HTTP "--max-http-body-bytes 64");
    char line[128];
    snprintf(line, sizeof line, "%-64s", "maps");
    assert_contains(http_post(test, HOST, line), "200 OK");
    snprintf(line, sizeof line, "%-65s", "maps");
    assert_contains(http_post(test, HOST, line), "max_http_body_bytes");
    assert_int_equal(get_counter(&test->client, "refusals.max_http_body_bytes"), 1);
}

/// Connects from 127.0.0.`host`.
static int connect_from(const fixture *test, uint32_t host)
{
    struct sockaddr_in from = {.sin_family = AF_INET,
                               .sin_addr.s_addr = htonl(INADDR_LOOPBACK - 1 + host)};
    struct sockaddr_in to = {.sin_family = AF_INET,
                             .sin_port = htons((uint16_t)test->server.http_port),
                             .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0)
        abort();
    assert_int_equal(bind(connection, (struct sockaddr *)&from, sizeof from), 0);
    assert_int_equal(connect(connection, (struct sockaddr *)&to, sizeof to), 0);
    return connection;
}

static void wait_until_healthy(const fixture *test)
{
    WAIT_UNTIL(strstr(http_get(test, "GET /healthz"), "200 OK"));
}

static void each_connection_over_the_limit_is_rejected_and_counted(void **state)
{
    fixture *test = start_server(state, WITH_HTTP "--max-http-connections 2");
    int first = connect_from(test, 1);
    for (int i = 0; i < 3; i++) // This address has half of the limit already.
        assert_string_equal(http_get(test, "GET /healthz"), "");
    int second = connect_from(test, 2), third = connect_from(test, 3);
    assert_int_equal(recv(third, &(char){}, 1, 0), 0);
    assert_int_equal(get_counter(&test->client, "refusals.max_http_connections"), 4);
    close(third);
    close(second);
    close(first);
    wait_until_healthy(test);
}

static void a_reply_too_large_for_memory_as_json_is_rejected(void **state)
{
    fixture *test = start_server(state, WITH_HTTP "--max-memory 16M");
    append_open_map(&test->requests, "field", 500);
    send_requests(test, &test->client);
    assert_contains(http_post(test, HOST, "read field"), "200 OK");
    assert_contains(http_post(test, HOST, "read field bytes=true"), "\"limit\":\"max_memory\"");
    assert_int_equal(get_counter(&test->client, "refusals.max_memory"), 1);
}

typedef struct stall {
    task task;
    sem_t started, released;
} stall;

static void block_loop(task *item, thread_context *thread)
{
    stall *self = CONTAINER_OF(item, stall, task);
    sem_post(&self->started);
    sem_wait(&self->released);
}

static void one_stalled_loop_fails_the_probes_until_it_resumes(void **state)
{
    static server embedded;
    static http http_port = {.maps_loaded = true};
    static stall blocker = {.task.run = block_loop};
    static char *flags[] = {"test", "--threads=2", nullptr};
    fixture *test = *state;
    listener port;
    assert_true(embedded_start(&embedded, flags, (gw_allocator){}));
    assert_true(listener_bind(&port, "127.0.0.1:0", nullptr) && listener_listen(&port));
    test->server.http_port = (int)strtol(strchr(port.address, ':') + 1, nullptr, 10);
    assert_true(http_start(&http_port, &embedded, &port, nullptr));
    wait_until_healthy(test);

    sem_init(&blocker.started, 0, 0);
    sem_init(&blocker.released, 0, 0);
    loop_task_queue_post(&embedded.event_loops[1].context.tasks, &blocker.task);
    sem_wait(&blocker.started);
    embedded.service.loops[1].heartbeat_ns -= UINT64_C(5) * NS_PER_SECOND; // Instead of waiting.
    assert_contains(http_get(test, "GET /healthz"), " 503 ");
    assert_contains(http_get(test, "GET /readyz"), "stalled");
    test->client.socket = embedded_connect(&embedded); // The first goes to the other loop.
    send_command(&test->client, "health");
    assert_false(test->client.last->health->ready);

    sem_post(&blocker.released);
    wait_until_healthy(test);
    http_stop(&http_port);
    server_stop(&embedded);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(readiness_ends_with_sigterm_and_health_does_not),
        SERVER_TEST(metrics_count_requests_rejections_and_contents),
        SERVER_TEST(the_manual_lists_each_metric_and_setting_once),
        SERVER_TEST(a_command_gets_the_json_of_the_command_line),
        SERVER_TEST(a_command_needs_the_token_wherever_tcp_does),
        SERVER_TEST(a_page_from_another_site_cannot_send_commands),
        SERVER_TEST(the_viewer_comes_with_a_strict_policy),
        SERVER_TEST(a_command_over_the_limit_is_rejected),
        SERVER_TEST(each_connection_over_the_limit_is_rejected_and_counted),
        SERVER_TEST(a_reply_too_large_for_memory_as_json_is_rejected),
        SERVER_TEST(one_stalled_loop_fails_the_probes_until_it_resumes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
