#include "test_client.h"

#include "testing.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

static uint8_t *extend_buffer(request_buffer *self, size_t size)
{
    uint8_t *bytes = realloc(self->bytes, self->size + size);
    if (!bytes)
        abort();
    *self = (request_buffer){bytes, self->size + size};
    return bytes + self->size - size;
}

void append_message(request_buffer *self, const void *message)
{
    gw_frame_pack(message, extend_buffer(self, gw_frame_size(message)));
}

void append_frame(request_buffer *self, const void *message, size_t size)
{
    uint32_t length = htonl((uint32_t)size);
    memcpy(extend_buffer(self, sizeof length), &length, sizeof length);
    memcpy(extend_buffer(self, size), message, size);
}

static gw_command *parse_command(const char *line)
{
    char *copy = strdup(line);
    gw_tokens split = {};
    gw_parse_error complaint;
    gw_command *command =
        gw_tokens_split(copy, &split, &complaint) ? gw_command_parse(split, &complaint) : nullptr;
    free((void *)split.items);
    free(copy);
    if (!command)
        fail_msg("%s: %s", line, complaint.message);
    return command;
}

void append_command(request_buffer *self, const char *line)
{
    gw_command *command = parse_command(line);
    append_message(self, gw_command_get_request(command));
    gw_command_free(command);
}

int loopback_connect(int port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct timeval timeout = {.tv_sec = TEST_TIMEOUT_SECONDS};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0)
        abort();
    setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    assert_int_equal(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    return connection;
}

void client_connect(test_client *self, int port)
{
    *self = (test_client){.socket = loopback_connect(port)};
}

void client_close(test_client *self)
{
    SSL_free(self->ssl);
    if (self->socket > 0)
        close(self->socket);
    gridwalk__v1__response__free_unpacked(self->last, nullptr);
    free(self->last_json);
    *self = (test_client){};
}

void client_reset(test_client *self)
{
    struct linger no_linger = {.l_onoff = 1};
    setsockopt(self->socket, SOL_SOCKET, SO_LINGER, &no_linger, sizeof no_linger);
    client_close(self);
}

void client_write(test_client *self, const void *bytes, size_t size)
{
    if (self->ssl)
        assert_true(SSL_write_ex(self->ssl, bytes, size, &(size_t){}));
    else
        assert_int_equal(send(self->socket, bytes, size, MSG_NOSIGNAL), size);
}

void client_flush_requests(test_client *self, request_buffer *requests)
{
    client_write(self, requests->bytes, requests->size);
    free(requests->bytes);
    *requests = (request_buffer){};
}

static ssize_t read_available(const test_client *self, void *bytes, size_t capacity)
{
    if (!self->ssl)
        return recv(self->socket, bytes, capacity, 0);
    size_t size = 0;
    bool timed_out = !SSL_read_ex(self->ssl, bytes, capacity, &size) &&
                     SSL_get_error(self->ssl, 0) == SSL_ERROR_WANT_READ;
    ERR_clear_error();
    return timed_out ? -1 : (ssize_t)size;
}

size_t client_read(const test_client *self, void *bytes, size_t size)
{
    size_t total = 0;
    while (total < size) {
        ssize_t received = read_available(self, (uint8_t *)bytes + total, size - total);
        if (received < 0 && errno != ECONNRESET)
            fail_msg("no reply: %s", strerror(errno));
        if (received <= 0)
            break;
        total += (size_t)received;
    }
    return total;
}

bool client_has_reply(const test_client *self)
{
    return poll(&(struct pollfd){self->socket, POLLIN, 0}, 1, 0) > 0;
}

const response *client_try_receive(test_client *self)
{
    gridwalk__v1__response__free_unpacked(self->last, nullptr);
    self->last = nullptr;
    uint8_t header[GW_FRAME_HEADER_BYTES] = {};
    if (client_read(self, header, sizeof header) < sizeof header)
        return nullptr;
    size_t size = gw_frame_length(header);
    uint8_t *message = malloc(size + 1);
    if (client_read(self, message, size) == size) {
        self->last = gridwalk__v1__response__unpack(nullptr, size, message);
        assert_non_null(self->last);
    }
    free(message);
    return self->last;
}

const response *client_receive(test_client *self)
{
    assert_non_null(client_try_receive(self));
    return self->last;
}

const response *client_call(test_client *self, const request *message)
{
    request_buffer requests = {};
    append_message(&requests, message);
    client_flush_requests(self, &requests);
    return client_receive(self);
}

const char *send_command(test_client *self, const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    gw_command *command = parse_command(line);
    json_t *reply =
        gw_command_create_reply(command, client_call(self, gw_command_get_request(command)));
    free(self->last_json);
    self->last_json = json_dumps(reply, GW_REPLY_JSON_FLAGS);
    json_decref(reply);
    gw_command_free(command);
    return self->last_json;
}

void assert_error(const response *reply, Gridwalk__V1__Status code, const char *limit)
{
    assert_int_equal(reply->body_case, GRIDWALK__V1__RESPONSE__BODY_ERROR);
    assert_string_equal(gw_get_status_name((int)reply->error->code), gw_get_status_name((int)code));
    assert_string_equal(reply->error->limit, limit);
    assert_true(reply->error->message[0] != '\0');
    assert_contains(reply->error->message, limit);
}

const Gridwalk__V1__Stats *get_stats(test_client *self)
{
    assert_command(self, "OK", "stats");
    return self->last->stats;
}

static bool is_counter_name(const char *name)
{
    for (size_t i = 0; i < counter_family_count; i++) {
        const counter_family *family = &counter_families[i];
        for (unsigned index = 0; index < family->size; index++) {
            const char *label = family->label ? family->get_label(index) : "";
            char known_name[128];
            if (!label)
                continue;
            snprintf(known_name, sizeof known_name, "%s%s%s", family->name, *label ? "." : "",
                     label);
            if (strcmp(name, known_name) == 0)
                return true;
        }
    }
    return false;
}

uint64_t get_counter(test_client *self, const char *name)
{
    if (!is_counter_name(name))
        fail_msg("the server has no counter named %s", name);
    const Gridwalk__V1__Stats *stats = get_stats(self);
    for (size_t i = 0; i < stats->n_counters; i++)
        if (strcmp(stats->counters[i]->name, name) == 0)
            return stats->counters[i]->value;
    return 0; // Counters that are zero are omitted.
}

void wait_for_counter(test_client *self, const char *name, uint64_t min_value)
{
    WAIT_UNTIL(get_counter(self, name) >= min_value);
}
