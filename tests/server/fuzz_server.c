/// An input is all that one client sends to a real server. State lasts from frame to frame.
///
/// Each complete frame must get one valid reply, and when its maps and scenes have been removed no
/// memory may be left. fuzz_mutator.c makes most inputs well formed.
#include "support/embedded.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define LIMITS                                                                                     \
    "--threads=1", "--max-memory=48M", "--max-scene-memory=256K", "--max-frame-bytes=8K",          \
        "--max-reply-bytes=256K", "--max-batch-items=200", "--max-agents=30", "--max-obstacles=8", \
        "--max-scenes=4", "--max-maps=4", "--half-close-ms=600000"

enum { MAX_FRAME_BYTES = 8 << 10, MAX_INPUT_BYTES = 64 << 10, EMPTY_REGISTRY_BYTES = 600 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition, const char *invariant)
{
    if (condition)
        return;
    fprintf(stderr, "violated invariant: %s\n", invariant);
    abort();
}

/// One keeps requests on its loop, and the other moves nearly all to a thread pool.
static server *select_server(size_t choice)
{
    static char *flags[][16] = {{"fuzz", LIMITS}, {"fuzz", LIMITS, "--loop-work-us=1"}};
    static server servers[2];
    server *chosen = &servers[choice % 2];
    if (!chosen->event_loops)
        require(embedded_start(chosen, flags[choice % 2], (gw_allocator){}), "it starts");
    return chosen;
}

static size_t count_expected_replies(const uint8_t *data, size_t size)
{
    size_t count = 0;
    for (size_t offset = 0, frame = 0; size - offset >= GW_FRAME_HEADER_BYTES;
         offset += frame, count++) {
        if (gw_frame_length(data + offset) > MAX_FRAME_BYTES)
            return count + 1;
        frame = gw_frame_complete(data + offset, size - offset);
        if (!frame)
            break;
    }
    return count;
}

static void check_reply(const uint8_t *message, size_t size)
{
    Gridwalk__V1__Response *reply = gridwalk__v1__response__unpack(nullptr, size, message);
    require(reply && reply->body_case, "a reply is a Response with a body");
    if (reply->body_case == GRIDWALK__V1__RESPONSE__BODY_ERROR) {
        gw_status code = (gw_status)reply->error->code;
        require(gw_status_is_error(code) && code != GW_OVER_BUDGET, "an error has an error's code");
        json_t *text = json_string(reply->error->message);
        require(json_string_length(text) > 0, "an error has a message, in UTF-8");
        json_decref(text);
    }
    gridwalk__v1__response__free_unpacked(reply, nullptr);
}

/// libFuzzer's alarm interrupts a read.
static bool read_exactly(int connection, uint8_t *bytes, size_t size)
{
    for (size_t offset = 0; offset < size;) {
        ssize_t received = recv(connection, bytes + offset, size - offset, 0);
        if (received > 0)
            offset += (size_t)received;
        else if (received == 0 || errno != EINTR)
            return false;
    }
    return true;
}

static size_t read_replies(int connection)
{
    size_t count = 0;
    uint8_t header[GW_FRAME_HEADER_BYTES];
    for (; read_exactly(connection, header, sizeof header); count++) {
        size_t size = gw_frame_length(header);
        uint8_t *message = malloc(size + 1);
        require(read_exactly(connection, message, size), "a reply is complete");
        check_reply(message, size);
        free(message);
    }
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    // The socket's buffer holds this much, so all can be sent before anything is read.
    if (size > MAX_INPUT_BYTES)
        return 0;
    server *target = select_server(size);
    int connection = embedded_connect(target);
    send(connection, data, size / 2, MSG_NOSIGNAL);
    send(connection, data + size / 2, size - size / 2, MSG_NOSIGNAL);
    shutdown(connection, SHUT_WR);
    require(read_replies(connection) == count_expected_replies(data, size),
            "each frame has one reply");
    close(connection);
    require(embedded_remove_entries(target) <= EMPTY_REGISTRY_BYTES, "no state memory remains");
    return 0;
}
