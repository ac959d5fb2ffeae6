#include "probe.h"

#include "net/transport.h"

#include <inttypes.h>
#include <unistd.h>

constexpr uint64_t MAX_CPU_WAIT_US = 2000;

static atomic_int probed_socket = -1;
static _Atomic uint64_t reply_cpu_ns; ///< The loop's CPU clock at its last write to that socket.

// The linker's --wrap option sends the server's calls of `transport_send` here.
ssize_t send_unobserved(transport *self, const struct iovec *parts,
                        size_t count) __asm__("__real_transport_send");
ssize_t send_observed(transport *self, const struct iovec *parts,
                      size_t count) __asm__("__wrap_transport_send");

ssize_t send_observed(transport *self, const struct iovec *parts, size_t count)
{
    if (self->socket == probed_socket)
        reply_cpu_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    return send_unobserved(self, parts, count);
}

/// Returns the client's socket, and sets `accepted` to the other end.
static int connect_pair(probe *self, int *accepted)
{
    int client = loopback_connect((int)strtol(strchr(self->port.address, ':') + 1, nullptr, 10));
    WAIT_UNTIL((*accepted = listener_accept(&self->port)) >= 0);
    return client;
}

int probe_connect(probe *self)
{
    int accepted, client = connect_pair(self, &accepted);
    server_adopt(&self->server, accepted, nullptr);
    return client;
}

static void *run_echo_server(void *argument)
{
    const probe *self = argument;
    uint8_t bytes[64];
    for (ssize_t size; (size = recv(self->echo_socket, bytes, sizeof bytes, 0)) > 0;)
        send(self->echo_socket, bytes, (size_t)size, MSG_NOSIGNAL);
    return nullptr;
}

void probe_start(probe *self, size_t max_samples)
{
    static char *flags[] = {"stress", "--threads=1", "--query-deadline-ms=0", nullptr};
    *self = (probe){.cpu_waits_ns = test_calloc(max_samples, sizeof(uint64_t)),
                    .latencies_ns = test_calloc(max_samples, sizeof(uint64_t)),
                    .echo_latencies_ns = test_calloc(max_samples, sizeof(uint64_t))};
    sem_init(&self->paused, 0, 0);
    sem_init(&self->resumed, 0, 0);
    assert_true(embedded_start(&self->server, flags, (gw_allocator){}));
    assert_int_equal(pthread_getcpuclockid(self->server.event_loops->thread, &self->loop_clock), 0);
    assert_true(listener_bind(&self->port, "127.0.0.1:0", nullptr) && listener_listen(&self->port));
    int accepted;
    self->client.socket = connect_pair(self, &accepted);
    probed_socket = accepted;
    server_adopt(&self->server, accepted, nullptr);
    self->echo_client.socket = connect_pair(self, &self->echo_socket);
    fcntl(self->echo_socket, F_SETFL, 0);
    assert_int_equal(pthread_create(&self->echo_thread, nullptr, run_echo_server, self), 0);

    request_buffer requests = {};
    append_open_map(&requests, "room", 9);
    client_flush_requests(&self->client, &requests);
    client_receive(&self->client);
    assert_command(&self->client, "OK", "scene light room");
}

static void block_loop(task *pause, thread_context *)
{
    probe *self = CONTAINER_OF(pause, probe, pause);
    sem_post(&self->paused);
    sem_wait(&self->resumed);
}

void probe_pause_loop(probe *self)
{
    self->is_paused = true;
    self->pause.run = block_loop;
    loop_task_queue_post(&self->server.event_loops->context.tasks, &self->pause);
    sem_wait(&self->paused);
}

static void resume_loop(probe *self)
{
    if (!self->is_paused)
        return;
    self->is_paused = false;
    sem_post(&self->resumed);
}

void probe_sample_server(probe *self, uint64_t due_ns)
{
    request_buffer requests = {};
    append_command(&requests, self->sample_count % 2 ? "path light 0 0 8 0" : "tick light 50");
    uint64_t start_cpu_ns = clock_read_ns(self->loop_clock);
    client_flush_requests(&self->client, &requests);
    resume_loop(self);
    assert_int_not_equal(client_receive(&self->client)->body_case,
                         GRIDWALK__V1__RESPONSE__BODY_ERROR);
    self->latencies_ns[self->sample_count] = clock_now_ns() - due_ns;
    self->cpu_waits_ns[self->sample_count++] = reply_cpu_ns - start_cpu_ns;
}

void probe_sample_echo(probe *self, uint64_t due_ns)
{
    uint8_t bytes[32] = {};
    client_write(&self->echo_client, bytes, sizeof bytes);
    resume_loop(self);
    assert_int_equal(client_read(&self->echo_client, bytes, sizeof bytes), sizeof bytes);
    self->echo_latencies_ns[self->echo_count++] = clock_now_ns() - due_ns;
}

static int compare_samples(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/// Frees `samples_ns`, and returns its 99th percentile in microseconds.
static uint64_t print_percentiles(const char *name, uint64_t *samples_ns, size_t count)
{
    qsort(samples_ns, count, sizeof *samples_ns, compare_samples);
    uint64_t p99_us = samples_ns[count * 99 / 100] / NS_PER_US;
    printf("%-16s samples=%zu p50_us=%" PRIu64 " p99_us=%" PRIu64 " max_us=%" PRIu64 "\n", name,
           count, samples_ns[count / 2] / NS_PER_US, p99_us, samples_ns[count - 1] / NS_PER_US);
    test_free(samples_ns);
    return p99_us;
}

void probe_finish(probe *self)
{
    uint64_t cpu_wait_us =
        print_percentiles("loop_cpu_wait", self->cpu_waits_ns, self->sample_count);
    print_percentiles("wall_clock", self->latencies_ns, self->sample_count);
    print_percentiles("echo_wall_clock", self->echo_latencies_ns, self->echo_count);
    assert_null(strstr(send_command(&self->client, "stats"), "errors."));
    client_close(&self->client);
    client_close(&self->echo_client);
    pthread_join(self->echo_thread, nullptr);
    close(self->echo_socket);
    listener_close(&self->port);
    server_stop(&self->server);
    assert_true(cpu_wait_us < MAX_CPU_WAIT_US);
}
