#include "http/http.h"

#include "http/command.h"
#include "http/metrics.h"
#include "http/origin.h"
#include "viewer_files.h"

#include <gridwalk/text.h>

#include <limits.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/un.h>

/// libmicrohttpd stores an address with each connection. These mark the connections of the proxy.
static const struct sockaddr_un certified_client_address = {AF_UNIX, "certified"},
                                anonymous_client_address = {AF_UNIX, "anonymous"};

#define PLAIN_TEXT "text/plain; charset=utf-8"

static const char *const common_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

/// The errors whose HTTP status is not 400.
static const struct {
    const char *status;
    unsigned code;
} error_codes[] = {
    {"UNAUTHENTICATED", MHD_HTTP_UNAUTHORIZED},
    {"FORBIDDEN", MHD_HTTP_FORBIDDEN},
    {"NO_SUCH_NAME", MHD_HTTP_NOT_FOUND},
    {"NAME_TAKEN", MHD_HTTP_CONFLICT},
    {"STALE_EPOCH", MHD_HTTP_CONFLICT},
    {"OUT_OF_MEMORY", MHD_HTTP_SERVICE_UNAVAILABLE},
    {"DEADLINE_EXCEEDED", MHD_HTTP_GATEWAY_TIMEOUT},
    {"DRAINING", MHD_HTTP_SERVICE_UNAVAILABLE},
    {"UNAVAILABLE", MHD_HTTP_SERVICE_UNAVAILABLE},
};

typedef struct MHD_Connection http_client;

static const char *get_header(http_client *client, const char *name)
{
    return MHD_lookup_connection_value(client, MHD_HEADER_KIND, name);
}

static enum MHD_Result send_response(http_client *client, unsigned code, const char *content_type,
                                     const void *body, size_t size,
                                     enum MHD_ResponseMemoryMode mode)
{
    struct MHD_Response *response = MHD_create_response_from_buffer(size, (void *)body, mode);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, content_type);
    for (size_t i = 0; i < COUNT_OF(common_headers); i++)
        MHD_add_response_header(response, common_headers[i][0], common_headers[i][1]);
    if (code == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    enum MHD_Result queued = MHD_queue_response(client, code, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result send_text(http_client *client, unsigned code, const char *line)
{
    return send_response(client, code, PLAIN_TEXT, line, strlen(line), MHD_RESPMEM_PERSISTENT);
}

static unsigned get_http_status(const json_t *reply)
{
    if (!gw_reply_is_error(reply))
        return MHD_HTTP_OK;
    const char *status = json_string_value(json_object_get(reply, "status"));
    for (size_t i = 0; status && i < COUNT_OF(error_codes); i++)
        if (strcmp(status, error_codes[i].status) == 0)
            return error_codes[i].code;
    return MHD_HTTP_BAD_REQUEST;
}

/// Takes ownership of `reply`, which is null if allocation failed.
static enum MHD_Result send_json(http_client *client, json_t *reply)
{
    char *text = reply ? json_dumps(reply, GW_REPLY_JSON_FLAGS) : nullptr;
    unsigned code = text ? get_http_status(reply) : 0;
    json_decref(reply);
    if (!text)
        return MHD_NO;
    size_t size = strlen(text);
    text[size] = '\n';
    return send_response(client, code, "application/json", text, size + 1, MHD_RESPMEM_MUST_FREE);
}

// POST /command

static const struct sockaddr *get_client_address(http_client *client)
{
    return MHD_get_connection_info(client, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
}

static bool has_client_certificate(http_client *client)
{
    const struct sockaddr_un *address = (const void *)get_client_address(client);
    return address->sun_family == AF_UNIX &&
           strcmp(address->sun_path, certified_client_address.sun_path) == 0;
}

/// Returns the error reply if `client` may run no command now, or null.
static json_t *check_command_access(const http *self, http_client *client)
{
    const service *shared = &self->server->service;
    bool needs_certificate = shared->settings.text[SETTING_TLS_CLIENT_CA] != nullptr;
    if (needs_certificate && !has_client_certificate(client))
        return gw_reply_create_error("UNAUTHENTICATED",
                                     "this server needs a TLS client certificate");
    origin_headers headers = {get_header(client, MHD_HTTP_HEADER_HOST),
                              get_header(client, "Origin"), get_header(client, "Sec-Fetch-Site")};
    const char *rejection = origin_get_rejection(headers, shared->needs_token || needs_certificate);
    if (rejection)
        return gw_reply_create_error("FORBIDDEN", rejection);
    return self->maps_loaded ? nullptr
                             : gw_reply_create_error("UNAVAILABLE", "the maps are still loading");
}

static const char *get_bearer_token(http_client *client)
{
    static const char scheme[] = "Bearer ";
    const char *value = get_header(client, MHD_HTTP_HEADER_AUTHORIZATION);
    return value && strncasecmp(value, scheme, strlen(scheme)) == 0 ? value + strlen(scheme) : "";
}

static enum MHD_Result handle_command(http *self, http_client *client, byte_buffer *body)
{
    json_t *reply = check_command_access(self, client);
    if (!reply && body->end >= byte_buffer_get_capacity(body))
        reply = command_reject(self->server, "OVER_LIMIT", SETTING_MAX_HTTP_BODY_BYTES,
                               "the command is longer than max_http_body_bytes");
    if (reply)
        return send_json(client, reply);
    body->bytes[body->end] = '\0';
    int socket = MHD_get_connection_info(client, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    return send_json(client, command_run(self->server, (char *)body->bytes, body->end,
                                         get_bearer_token(client), socket));
}

/// Called once for the headers, once for each part of the body, and once at its end.
static enum MHD_Result receive_command(http *self, http_client *client, const char *data,
                                       size_t *data_size, void **state)
{
    service *shared = &self->server->service;
    byte_buffer *body = *state;
    if (!body) {
        size_t max_bytes = service_get_setting(shared, SETTING_MAX_HTTP_BODY_BYTES);
        *state = byte_buffer_resize(&shared->memory, nullptr, max_bytes + 1);
        return *state ? MHD_YES : MHD_NO;
    }
    if (*data_size == 0)
        return handle_command(self, client, body);
    // The buffer has one extra byte, which shows that the body is too long.
    size_t capacity = byte_buffer_get_capacity(body) - body->end,
           copied_size = *data_size < capacity ? *data_size : capacity;
    memcpy(body->bytes + body->end, data, copied_size);
    body->end += copied_size;
    *data_size = 0;
    return MHD_YES;
}

static void free_command_body(void *, http_client *, void **state, enum MHD_RequestTerminationCode)
{
    memory_free(*state);
    *state = nullptr;
}

// GET

static enum MHD_Result handle_probe(const http *self, http_client *client, bool is_readiness)
{
    const service *shared = &self->server->service;
    if (!service_is_alive(shared))
        return send_text(client, MHD_HTTP_SERVICE_UNAVAILABLE, "an event loop has stalled\n");
    if (is_readiness && shared->draining)
        return send_text(client, MHD_HTTP_SERVICE_UNAVAILABLE, "draining\n");
    if (is_readiness && !self->maps_loaded)
        return send_text(client, MHD_HTTP_SERVICE_UNAVAILABLE, "loading maps\n");
    return send_text(client, MHD_HTTP_OK, "ok\n");
}

static enum MHD_Result handle_metrics(http *self, http_client *client)
{
    char *text = metrics_print(&self->server->service);
    if (!text)
        return MHD_NO;
    return send_response(client, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", text,
                         strlen(text), MHD_RESPMEM_MUST_FREE);
}

static enum MHD_Result handle_file(http_client *client, const char *path)
{
    for (size_t i = 0; i < viewer_file_count; i++) {
        const viewer_file *file = &viewer_files[i];
        if (strcmp(path, file->path) == 0)
            return send_response(client, MHD_HTTP_OK, file->content_type, file->bytes, file->size,
                                 MHD_RESPMEM_PERSISTENT);
    }
    return send_text(client, MHD_HTTP_NOT_FOUND, "not found\n");
}

static enum MHD_Result route_request(void *context, http_client *client, const char *path,
                                     const char *method, const char *, const char *data,
                                     size_t *data_size, void **state)
{
    http *self = context;
    bool is_command = strcmp(path, "/command") == 0;
    if (is_command && strcmp(method, MHD_HTTP_METHOD_POST) == 0)
        return receive_command(self, client, data, data_size, state);
    if (is_command ||
        (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0))
        return send_text(client, MHD_HTTP_METHOD_NOT_ALLOWED,
                         "/command takes POST, and the rest GET\n");
    if (strcmp(path, "/healthz") == 0 || strcmp(path, "/readyz") == 0)
        return handle_probe(self, client, strcmp(path, "/readyz") == 0);
    if (strcmp(path, "/metrics") == 0)
        return handle_metrics(self, client);
    return handle_file(client, strcmp(path, "/") == 0 ? "/index.html" : path);
}

// Connections

static enum MHD_Result admit_connection(void *limiter, const struct sockaddr *address, socklen_t)
{
    return connection_limiter_admit(limiter, address) ? MHD_YES : MHD_NO;
}

static void track_connection(void *limiter, http_client *client, void **,
                             enum MHD_ConnectionNotificationCode change)
{
    const struct sockaddr *address = get_client_address(client);
    (change == MHD_CONNECTION_NOTIFY_STARTED ? connection_limiter_add
                                             : connection_limiter_remove)(limiter, address);
}

static void add_proxied_connection(tls_proxy *proxy, int socket, bool is_certified)
{
    const struct sockaddr_un *address =
        is_certified ? &certified_client_address : &anonymous_client_address;
    // On failure this closes `socket`, which ends the relay.
    MHD_add_connection(CONTAINER_OF(proxy, http, proxy)->daemon, socket,
                       (const struct sockaddr *)address, sizeof *address);
}

/// Without a `listen_socket`, the proxy adds the connections and enforces the limits.
static bool start_daemon(http *self, int listen_socket)
{
    bool listens = listen_socket >= 0;
    // A thread for each connection, since a command blocks until its reply.
    unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC |
                     (listens ? 0 : MHD_USE_NO_LISTEN_SOCKET);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_CONNECTION_LIMIT, UINT_MAX, nullptr},
        {MHD_OPTION_CONNECTION_TIMEOUT, HTTP_IDLE_SECONDS, nullptr},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)free_command_body, nullptr},
        {listens ? MHD_OPTION_LISTEN_SOCKET : MHD_OPTION_END, listen_socket, nullptr},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)track_connection, &self->limiter},
        {MHD_OPTION_END, 0, nullptr},
    };
    self->daemon = MHD_start_daemon(flags, 0, listens ? admit_connection : nullptr, &self->limiter,
                                    route_request, self, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    return self->daemon != nullptr;
}

bool http_start(http *self, server *target, listener *port, tls_context *tls)
{
    self->server = target;
    if (!connection_limiter_init(&self->limiter, &target->service) ||
        !start_daemon(self, tls ? -1 : port->socket))
        return false;
    self->proxy = (tls_proxy){add_proxied_connection, tls, &self->limiter, .port = *port};
    if (tls && !tls_proxy_start(&self->proxy)) {
        self->proxy.tls = nullptr;
        return false;
    }
    port->socket = -1;
    return true;
}

void http_stop(http *self)
{
    if (self->proxy.tls)
        tls_proxy_stop(&self->proxy);
    if (self->daemon)
        MHD_stop_daemon(self->daemon);
    connection_limiter_destroy(&self->limiter);
}
