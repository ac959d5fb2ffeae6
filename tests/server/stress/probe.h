/// A server with one event loop in this process, a light client, and an echo server to compare
/// with.
#pragma once

#include "net/listener.h"
#include "support/embedded.h"
#include "support/fixture.h"

#include <semaphore.h>

typedef struct probe {
    server server;
    listener port;
    test_client client, echo_client;
    int echo_socket;
    pthread_t echo_thread;
    clockid_t loop_clock;
    task pause;
    sem_t paused, resumed;
    bool is_paused;
    size_t sample_count, echo_count;
    uint64_t *cpu_waits_ns, *latencies_ns, *echo_latencies_ns;
} probe;

void probe_start(probe *self, size_t max_samples);

/// Returns the client's socket of a new TCP connection to the server.
int probe_connect(probe *self);

/// Blocks the event loop until the next sample has been sent, so that all requests that are sent
/// meanwhile arrive at once.
void probe_pause_loop(probe *self);

/// Sends one light request. Its latency counts from `due_ns`, so that a stall counts against every
/// request that it delays.
void probe_sample_server(probe *self, uint64_t due_ns);

void probe_sample_echo(probe *self, uint64_t due_ns);

/// Prints the percentiles, stops the servers, and checks the target.
void probe_finish(probe *self);
