#include "byte_queue.h"
#include "connect.h"
#include "tls.h"

#include <gridwalk/client.h>

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

constexpr uint32_t DEFAULT_TIMEOUT_MS = 30 * 1000;
constexpr size_t MIN_READ_BYTES = 16 << 10;
/// Past this capacity, the input queue grows only to hold one long frame.
constexpr size_t MAX_READ_BYTES = 1 << 20;
constexpr size_t MAX_MESSAGE_BYTES = 1 << 30;

struct gw_client {
    gw_client_def def; ///< With defaults applied. The client owns its strings.
    int socket;        ///< -1 when not connected.
    gw_tls tls;
    gw_byte_queue input;
    gw_byte_queue output;    ///< The bytes for the socket.
    gw_byte_queue plaintext; ///< With TLS, the requests that are not yet encrypted into `output`.
    bool has_received_message;
    Gridwalk__V1__Response *response;
    char error[768];
    Gridwalk__V1__Status rejection_code;
};

static void close_connection(gw_client *client)
{
    gw_tls_destroy(&client->tls);
    if (client->socket >= 0)
        close(client->socket);
    client->socket = -1;
    client->has_received_message = false;
    gw_byte_queue_clear(&client->input);
    gw_byte_queue_clear(&client->output);
    gw_byte_queue_clear(&client->plaintext);
}

/// Records the error, closes the connection and returns false.
[[gnu::format(printf, 2, 3)]] static bool fail_connection(gw_client *client, const char *format,
                                                          ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->error, sizeof client->error, format, arguments);
    va_end(arguments);
    client->rejection_code = GRIDWALK__V1__STATUS__STATUS_UNSPECIFIED;
    close_connection(client);
    return false;
}

static bool fail_wrong_protocol(gw_client *client)
{
    return fail_connection(client, "%s does not use Gridwalk's protocol", client->def.address);
}

/// `cause` is null if the server closed the connection in order.
static bool fail_disconnected(gw_client *client, const char *cause)
{
    bool may_need_tls = !client->def.tls && !client->has_received_message;
    const char *hint = may_need_tls ? " (does it require TLS?)" : "";
    if (!cause)
        return fail_connection(client, "%s closed the connection%s", client->def.address, hint);
    return fail_connection(client, "lost the connection to %s: %s%s", client->def.address, cause,
                           hint);
}

/// Replaces `*string`, unless it is null, with a copy. Returns false if out of memory.
static bool copy_string(const char **string)
{
    return !*string || (*string = strdup(*string));
}

gw_client *gw_client_create(const gw_client_def *def)
{
    gw_client *client = malloc(sizeof *client);
    if (!client)
        return nullptr;
    *client = (gw_client){.def = *def, .socket = -1, .error = "the client is not connected"};
    gw_client_def *copy = &client->def;
    copy->address = def->address ? def->address : GW_DEFAULT_ADDRESS;
    copy->token = def->token ? def->token : "";
    copy->timeout_ms = def->timeout_ms ? def->timeout_ms : DEFAULT_TIMEOUT_MS;
    copy->tls = def->tls || def->ca_file || def->cert_file || def->key_file || def->server_name;
    const char **strings[] = {&copy->address,   &copy->token,    &copy->ca_file,
                              &copy->cert_file, &copy->key_file, &copy->server_name};
    bool succeeded = true;
    for (size_t i = 0; i < sizeof strings / sizeof *strings; i++)
        succeeded &= copy_string(strings[i]);
    if (succeeded)
        return client;
    gw_client_destroy(client);
    return nullptr;
}

void gw_client_destroy(gw_client *client)
{
    if (!client)
        return;
    close_connection(client);
    gridwalk__v1__response__free_unpacked(client->response, nullptr);
    free(client->input.bytes);
    free(client->output.bytes);
    free(client->plaintext.bytes);
    const gw_client_def *def = &client->def;
    const char *strings[] = {def->address,   def->token,    def->ca_file,
                             def->cert_file, def->key_file, def->server_name};
    for (size_t i = 0; i < sizeof strings / sizeof *strings; i++)
        free((void *)strings[i]);
    free(client);
}

/// Writes the queue, and waits until the socket is readable or can accept more. Returns the ready
/// events, or 0 after a failure.
static int write_and_poll(gw_client *client)
{
    gw_client_write(client);
    if (!gw_client_is_connected(client))
        return 0;
    short events = gw_client_has_unwritten(client) ? POLLIN | POLLOUT : POLLIN;
    int ready_events = gw_poll_socket(client->socket, events, client->def.timeout_ms);
    if (!ready_events)
        fail_connection(client, "%s did not answer within %u ms", client->def.address,
                        client->def.timeout_ms);
    return ready_events;
}

static bool start_tls(gw_client *client, const char *host)
{
    gw_tls *tls = &client->tls;
    gw_tls_result result = GW_TLS_FAILED;
    if (gw_tls_init(tls, &client->def, host, client->socket, &client->output))
        while ((result = gw_tls_continue_handshake(tls)) == GW_TLS_NEEDS_INPUT)
            if (!write_and_poll(client))
                return false;
    gw_client_write(client); // The end of the handshake, or the alert that explains its failure.
    if (result == GW_TLS_OK)
        return true;
    return fail_connection(
        client, "cannot connect to %s: %s", client->def.address,
        result == GW_TLS_FAILED
            ? tls->error
            : "it closed the connection in the TLS handshake (does it use TLS?)");
}

bool gw_client_connect(gw_client *client)
{
    close_connection(client);
    gw_endpoint endpoint;
    const char *cause = "an address must be HOST:PORT";
    if (gw_parse_address(client->def.address, &endpoint))
        client->socket = gw_connect_socket(&endpoint, client->def.timeout_ms, &cause);
    if (client->socket < 0)
        return fail_connection(client, "cannot connect to %s: %s", client->def.address, cause);
    if (client->def.tls && !start_tls(client, endpoint.host))
        return false;
    return !*client->def.token || gw_client_hello(client);
}

bool gw_client_is_connected(const gw_client *client)
{
    return client->socket >= 0;
}

const char *gw_client_error(const gw_client *client)
{
    return client->error;
}

Gridwalk__V1__Status gw_client_refusal(const gw_client *client)
{
    return client->rejection_code;
}

int gw_client_socket(const gw_client *client)
{
    return client->socket;
}

bool gw_client_has_unwritten(const gw_client *client)
{
    return gw_byte_queue_get_size(&client->output) + gw_byte_queue_get_size(&client->plaintext) > 0;
}

/// Appends `size` bytes to the queue of requests, for the caller to fill. Null after a failure.
static uint8_t *append_request(gw_client *client, size_t size)
{
    if (!gw_client_is_connected(client))
        return nullptr;
    gw_byte_queue *queue = client->def.tls ? &client->plaintext : &client->output;
    uint8_t *buffer = size <= MAX_MESSAGE_BYTES ? gw_byte_queue_reserve(queue, size) : nullptr;
    if (buffer)
        queue->end += size;
    else
        fail_connection(client, "cannot queue a request of %zu bytes", size);
    return buffer;
}

bool gw_client_send(gw_client *client, const Gridwalk__V1__Request *request)
{
    uint8_t *buffer = append_request(client, gw_frame_size(&request->base));
    return buffer && gw_frame_pack(&request->base, buffer);
}

bool gw_client_send_frame(gw_client *client, const uint8_t *frame, size_t size)
{
    uint8_t *buffer = append_request(client, size);
    return buffer && memcpy(buffer, frame, size);
}

static bool is_transient_error()
{
    return errno == EAGAIN || errno == EINTR;
}

void gw_client_write(gw_client *client)
{
    if (client->tls.session && !gw_tls_encrypt(&client->tls, &client->plaintext)) {
        fail_disconnected(client, client->tls.error);
        return;
    }
    gw_byte_queue *output = &client->output;
    size_t size = gw_byte_queue_get_size(output);
    if (size == 0)
        return;
    ssize_t written = send(client->socket, output->bytes + output->start, size, MSG_NOSIGNAL);
    if (written >= 0)
        output->start += (size_t)written;
    else if (!is_transient_error()) // A server sends an error before it closes: that is unread.
        gw_byte_queue_clear(output);
}

static bool read_plain(gw_client *client)
{
    gw_byte_queue *input = &client->input;
    // After a read that filled the queue, its capacity doubles.
    bool grows = input->end == input->capacity && input->capacity < MAX_READ_BYTES;
    uint8_t *buffer = gw_byte_queue_reserve(input, MIN_READ_BYTES + (grows ? input->capacity : 0));
    if (!buffer)
        return fail_connection(client, "out of memory for a response");
    ssize_t received = recv(client->socket, buffer, input->capacity - input->end, 0);
    if (received > 0)
        input->end += (size_t)received;
    else if (received == 0 || !is_transient_error())
        return fail_disconnected(client, received ? strerror(errno) : nullptr);
    return true;
}

bool gw_client_read(gw_client *client)
{
    if (!gw_client_is_connected(client))
        return false;
    if (!client->def.tls)
        return read_plain(client);
    gw_tls_result result = gw_tls_read(&client->tls, &client->input);
    if (result == GW_TLS_OK || result == GW_TLS_NEEDS_INPUT)
        return true;
    return fail_disconnected(client, result == GW_TLS_FAILED ? client->tls.error : nullptr);
}

bool gw_client_next_message(gw_client *client, ProtobufCBinaryData *message)
{
    gw_byte_queue *input = &client->input;
    if (gw_byte_queue_get_size(input) < GW_FRAME_HEADER_BYTES)
        return false;
    if (gw_frame_length(input->bytes + input->start) > MAX_MESSAGE_BYTES)
        return fail_wrong_protocol(client);
    size_t size = gw_frame_complete(input->bytes + input->start, gw_byte_queue_get_size(input));
    if (size == 0)
        return false;
    message->data = input->bytes + input->start + GW_FRAME_HEADER_BYTES;
    message->len = size - GW_FRAME_HEADER_BYTES;
    input->start += size;
    client->has_received_message = true;
    return true;
}

const Gridwalk__V1__Response *gw_client_decode(gw_client *client, ProtobufCBinaryData message)
{
    gridwalk__v1__response__free_unpacked(client->response, nullptr);
    client->response = gridwalk__v1__response__unpack(nullptr, message.len, message.data);
    if (!client->response)
        fail_wrong_protocol(client);
    return client->response;
}

const Gridwalk__V1__Response *gw_client_receive(gw_client *client)
{
    ProtobufCBinaryData message = {};
    while (!gw_client_next_message(client, &message)) {
        int ready_events = write_and_poll(client);
        if (!ready_events || (ready_events != POLLOUT && !gw_client_read(client)))
            return nullptr;
    }
    return gw_client_decode(client, message);
}

const Gridwalk__V1__Response *gw_client_call(gw_client *client,
                                             const Gridwalk__V1__Request *request)
{
    return gw_client_send(client, request) ? gw_client_receive(client) : nullptr;
}

const Gridwalk__V1__Welcome *gw_client_hello(gw_client *client)
{
    Gridwalk__V1__Hello hello = GRIDWALK__V1__HELLO__INIT;
    hello.token = (char *)client->def.token;
    Gridwalk__V1__Request request = GRIDWALK__V1__REQUEST__INIT;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_HELLO;
    request.hello = &hello;
    const Gridwalk__V1__Response *response = gw_client_call(client, &request);
    if (!response)
        return nullptr;
    if (response->body_case == GRIDWALK__V1__RESPONSE__BODY_WELCOME)
        return response->welcome;
    if (response->body_case == GRIDWALK__V1__RESPONSE__BODY_ERROR) {
        fail_connection(client, "%s rejected the connection: %s", client->def.address,
                        response->error->message);
        client->rejection_code = response->error->code;
    } else {
        fail_wrong_protocol(client);
    }
    return nullptr;
}
