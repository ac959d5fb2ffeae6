#include "http/command.h"

#include <gridwalk/text.h>

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct exchange {
    server *target;
    gw_command *parsed;
    int socket, client_socket;
    byte_buffer *frame; ///< The last reply.
    bool out_of_memory;
} exchange;

json_t *command_reject(server *target, const char *status, setting limit, const char *message)
{
    target->service.shared_counters.rejections[limit]++;
    return gw_json_set(gw_reply_create_error(status, message), "limit",
                       json_string(setting_get_name(limit)));
}

static void send_request(exchange *self, const Gridwalk__V1__Request *request)
{
    uint8_t *frame =
        memory_resize(&self->target->service.memory, nullptr, gw_frame_size(&request->base));
    if (frame)
        send(self->socket, frame, gw_frame_pack(&request->base, frame), MSG_NOSIGNAL);
    else
        self->out_of_memory = true;
    memory_free(frame);
}

static bool receive_bytes(const exchange *self, uint8_t *bytes, size_t size)
{
    struct pollfd sockets[] = {{self->socket, POLLIN, 0}, {self->client_socket, POLLRDHUP, 0}};
    for (size_t offset = 0; offset < size;) {
        if (poll(sockets, COUNT_OF(sockets), -1) < 0)
            continue;
        ssize_t received =
            sockets[0].revents ? recv(self->socket, bytes + offset, size - offset, 0) : 0;
        if (received <= 0)
            return false;
        offset += (size_t)received;
    }
    return true;
}

/// Returns the reply, or null if none was received.
static Gridwalk__V1__Response *exchange_request(exchange *self,
                                                const Gridwalk__V1__Request *request)
{
    uint8_t header[GW_FRAME_HEADER_BYTES];
    send_request(self, request);
    if (self->out_of_memory || !receive_bytes(self, header, sizeof header))
        return nullptr;
    size_t size = gw_frame_length(header);
    memory_free(self->frame);
    // Jansson's memory is not counted, so the frame's block reserves it.
    self->frame = byte_buffer_resize(&self->target->service.memory, nullptr,
                                     gw_command_estimate_reply_bytes(self->parsed, size));
    self->out_of_memory = !self->frame;
    if (!self->frame || !receive_bytes(self, self->frame->bytes, size))
        return nullptr;
    return gridwalk__v1__response__unpack(nullptr, size, self->frame->bytes);
}

static json_t *authenticate_and_run(exchange *self, const char *token)
{
    Gridwalk__V1__Hello hello = GRIDWALK__V1__HELLO__INIT;
    hello.token = (char *)token;
    Gridwalk__V1__Request hello_request = GRIDWALK__V1__REQUEST__INIT;
    hello_request.body_case = GRIDWALK__V1__REQUEST__BODY_HELLO;
    hello_request.hello = &hello;

    Gridwalk__V1__Response *response = exchange_request(self, &hello_request);
    if (response && response->body_case == GRIDWALK__V1__RESPONSE__BODY_WELCOME) {
        gridwalk__v1__response__free_unpacked(response, nullptr);
        response = exchange_request(self, gw_command_get_request(self->parsed));
    }
    if (self->out_of_memory)
        return command_reject(self->target, "OUT_OF_MEMORY", SETTING_MAX_MEMORY,
                              "the reply as JSON would exceed max_memory; "
                              "the command may have been executed");
    if (!response)
        return gw_reply_create_error("UNAVAILABLE", "the server did not answer");
    json_t *reply = gw_command_create_reply(self->parsed, response);
    gridwalk__v1__response__free_unpacked(response, nullptr);
    return reply;
}

static json_t *run_parsed(server *target, gw_command *parsed, const char *token, int client_socket)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return gw_reply_create_error("UNAVAILABLE", "the server is out of descriptors");
    fcntl(sockets[0], F_SETFL, O_NONBLOCK);
    server_adopt(target, sockets[0], nullptr);
    exchange state = {target, parsed, sockets[1], client_socket, nullptr, false};
    json_t *reply = authenticate_and_run(&state, token);
    close(state.socket);
    memory_free(state.frame);
    return reply;
}

json_t *command_run(server *target, char *line, size_t size, const char *token, int client_socket)
{
    if (strlen(line) != size)
        return gw_reply_create_error("BAD_REQUEST", "the command contains a NUL character");
    gw_tokens split = {};
    gw_parse_error complaint;
    gw_command *parsed =
        gw_tokens_split(line, &split, &complaint) ? gw_command_parse(split, &complaint) : nullptr;
    free((void *)split.items);
    if (!parsed)
        return gw_reply_create_error("BAD_REQUEST", complaint.message);
    json_t *reply = run_parsed(target, parsed, token, client_socket);
    gw_command_free(parsed);
    return reply;
}
