#include "process/supervisor.h"

#include "base/host.h"
#include "base/log.h"
#include "dispatch/reclaim.h"
#include "http/http.h"
#include "process/loader.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PERIODIC_TASKS_MS = 100, RELOAD_NICENESS = 10, SIGNAL_EXIT_BASE = 128 };

static const int handled_signals[] = {SIGTERM, SIGINT, SIGHUP};

typedef struct supervisor {
    server server;
    http http;
    listener port, http_port;
    tls_context certificates;
    tls_context *tls; ///< Null without TLS.

    uv_loop_t loop;
    uv_poll_t acceptor;
    uv_timer_t periodic_timer;
    uv_signal_t signals[COUNT_OF(handled_signals)];
    uv_async_t load_ended;

    pthread_t loader;
    bool serving, loading, load_succeeded, reload_requested;
    uint64_t grace_end_ms;
    int exit_status;
} supervisor;

static supervisor *get_supervisor(const void *handle)
{
    return uv_loop_get_data(uv_handle_get_loop(handle));
}

static void stop_with_failure(supervisor *self)
{
    self->exit_status = EXIT_FAILURE;
    uv_stop(&self->loop);
}

// Accepting

static void accept_clients(uv_poll_t *acceptor, int, int)
{
    supervisor *self = get_supervisor(acceptor);
    int socket = listener_accept(&self->port);
    if (socket >= 0)
        server_adopt(&self->server, socket, self->tls);
    else if (listener_is_exhausted(errno))
        uv_poll_stop(acceptor); // Until the periodic tasks restart it.
}

static const char *get_tls_mode(const supervisor *self)
{
    if (!self->tls)
        return "off";
    return self->tls->client_ca_path ? "mutual" : "on";
}

static void start_serving(supervisor *self)
{
    if (!listener_listen(&self->port) ||
        uv_poll_init_socket(&self->loop, &self->acceptor, self->port.socket) != 0) {
        stop_with_failure(self);
        return;
    }
    uv_poll_start(&self->acceptor, UV_READABLE, accept_clients);
    self->serving = true;
    self->http.maps_loaded = true;
    const service *shared = &self->server.service;
    if (self->http.daemon) {
        char url[sizeof self->http_port.address + sizeof "https:///"];
        snprintf(url, sizeof url, "%s://%s/", self->tls ? "https" : "http",
                 self->http_port.address);
        LOG(LOG_INFO, "http", LOG_TEXT("url", url));
    }
    LOG(LOG_INFO, "listening", LOG_TEXT("address", self->port.address),
        LOG_NUMBER("maps", shared->registry.counts[ENTRY_MAP]),
        LOG_NUMBER("threads", self->server.loop_count),
        LOG_TEXT("access", shared->needs_token ? "token" : "open"),
        LOG_TEXT("tls", get_tls_mode(self)), LOG_TEXT("version", GRIDWALK_VERSION));
}

// Loading

static void *run_loader(void *argument)
{
    supervisor *self = argument;
    host_configure_thread("loader", self->serving ? RELOAD_NICENESS : 0);
    bool tls_succeeded = !self->serving || !self->tls || tls_context_reload(self->tls);
    self->load_succeeded = loader_run(&self->server.service, self->serving) && tls_succeeded;
    uv_async_send(&self->load_ended);
    return nullptr;
}

/// A reload requested during a load runs after it, since the load may have read the old file.
static void start_load(supervisor *self)
{
    if (self->loading)
        return;
    self->loading = pthread_create(&self->loader, nullptr, run_loader, self) == 0;
    self->reload_requested = !self->loading;
}

static void on_load_ended(uv_async_t *load_ended)
{
    supervisor *self = get_supervisor(load_ended);
    pthread_join(self->loader, nullptr);
    self->loading = false;
    if (self->server.service.draining)
        return;
    if (self->serving)
        LOG(self->load_succeeded ? LOG_INFO : LOG_WARNING, "reloaded",
            LOG_TEXT("result", self->load_succeeded ? "complete" : "partial"));
    else if (self->load_succeeded)
        start_serving(self);
    else
        stop_with_failure(self);
}

// Signals and periodic tasks

static void exit_immediately(int number)
{
    _exit(SIGNAL_EXIT_BASE + number);
}

static void start_draining(supervisor *self)
{
    service *shared = &self->server.service;
    // A handler of its own, because the first process of a container has no default actions.
    struct sigaction action = {.sa_handler = exit_immediately};
    sigaction(SIGTERM, &action, nullptr);
    sigaction(SIGINT, &action, nullptr);
    shared->draining = true;
    self->grace_end_ms = uv_now(&self->loop) + service_get_setting(shared, SETTING_GRACE_MS);
    LOG(LOG_INFO, "draining", LOG_NUMBER("connections", shared->connection_count),
        LOG_NUMBER("grace_ms", service_get_setting(shared, SETTING_GRACE_MS)));
}

static void run_periodic_tasks(uv_timer_t *periodic_timer)
{
    supervisor *self = get_supervisor(periodic_timer);
    service *shared = &self->server.service;
    if (self->serving && !uv_is_active((uv_handle_t *)&self->acceptor))
        uv_poll_start(&self->acceptor, UV_READABLE, accept_clients);
    if (self->reload_requested && !shared->draining)
        start_load(self);
    service_expire_scenes(shared);
    if (shared->needs_reclaim)
        reclaim_idle_entries(shared);
    if (shared->draining &&
        (shared->connection_count == 0 || uv_now(&self->loop) >= self->grace_end_ms))
        uv_stop(&self->loop);
}

static void on_signal(uv_signal_t *handle, int number)
{
    supervisor *self = get_supervisor(handle);
    if (number == SIGHUP)
        self->reload_requested = true;
    else if (self->server.service.draining)
        exit_immediately(number);
    else
        start_draining(self);
    run_periodic_tasks(&self->periodic_timer);
}

// Starting and stopping

static bool run_loop(supervisor *self)
{
    if (uv_loop_init(&self->loop) != 0)
        return false;
    uv_loop_set_data(&self->loop, self);
    uv_async_init(&self->loop, &self->load_ended, on_load_ended);
    uv_timer_init(&self->loop, &self->periodic_timer);
    uv_timer_start(&self->periodic_timer, run_periodic_tasks, PERIODIC_TASKS_MS, PERIODIC_TASKS_MS);
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        uv_signal_init(&self->loop, &self->signals[i]);
        uv_signal_start(&self->signals[i], on_signal, handled_signals[i]);
    }
    start_load(self);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    // The loop stays open until the process ends, since closing it would undo the signals'
    // handlers.
    if (self->loading)
        pthread_join(self->loader, nullptr);
    return true;
}

/// Returns why `config` is unsafe on an address beyond loopback, or null.
static const char *check_remote_access(const settings *config)
{
    if (!config->token[0] && !config->text[SETTING_TLS_CLIENT_CA] &&
        !config->number[SETTING_NO_AUTH])
        return "other machines can reach this address, so it needs a token: set --token-file or "
               "GRIDWALK_TOKEN, or allow any client with --no-auth";
    if (config->token[0] && !config->text[SETTING_TLS_SERVER_CERT] &&
        !config->number[SETTING_NETWORK_ENCRYPTED])
        return "other machines can reach this address, so the token needs TLS: set "
               "--tls-server-cert and --tls-server-key, or --network-encrypted if the network "
               "already encrypts";
    return nullptr;
}

static bool bind_ports(supervisor *self, const settings *config)
{
    const char *remote_error = check_remote_access(config);
    const char *http_address = config->text[SETTING_HTTP];
    return listener_bind(&self->port, config->text[SETTING_LISTEN], remote_error) &&
           (!http_address || (listener_bind(&self->http_port, http_address, remote_error) &&
                              listener_listen(&self->http_port)));
}

static bool run_server(supervisor *self, const settings *config)
{
    if (!server_start(&self->server, config, (gw_allocator){}))
        return false;
    bool succeeded = (self->http_port.socket < 0 ||
                      http_start(&self->http, &self->server, &self->http_port, self->tls)) &&
                     run_loop(self);
    listener_close(&self->port);
    http_stop(&self->http);
    server_stop(&self->server);
    tls_context_destroy(&self->certificates);
    return succeeded;
}

int supervisor_run(const settings *config)
{
    // Static, since its loop stays open until the process exits.
    static supervisor self = {.port.socket = -1, .http_port.socket = -1};
    if (config->text[SETTING_TLS_SERVER_CERT])
        self.tls = &self.certificates;
    if ((self.tls && !tls_context_init(self.tls, config)) || !bind_ports(&self, config))
        return EXIT_FAILURE;
    if (!run_server(&self, config)) {
        LOG(LOG_ERROR, "cannot_start",
            LOG_TEXT("cause",
                     "there are too few threads or descriptors, or max_memory is too low"));
        return EXIT_FAILURE;
    }
    if (self.exit_status == EXIT_SUCCESS)
        LOG(LOG_INFO, "stopped",
            LOG_NUMBER("uptime_ms", (clock_now_ns() - self.server.service.started_ns) / NS_PER_MS));
    return self.exit_status;
}
