#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint64_t started_ns, elapsed_ns;

static uint64_t get_time_ns()
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void stopwatch_start()
{
    started_ns = get_time_ns();
}

void stopwatch_stop()
{
    elapsed_ns += get_time_ns() - started_ns;
}

void driver_fail(const char *cause)
{
    fprintf(stderr, "driver: %s\n", cause);
    exit(EXIT_FAILURE);
}

void *driver_allocate(size_t count, size_t item_bytes)
{
    void *block = calloc(count + 1, item_bytes);
    if (!block)
        driver_fail("out of memory");
    return block;
}

/// Null for an empty frame, and at the end of the input.
static Gridwalk__V1__Request *read_request()
{
    uint8_t header[GW_FRAME_HEADER_BYTES];
    size_t size = fread(header, sizeof header, 1, stdin) ? gw_frame_length(header) : 0;
    if (size == 0)
        return nullptr;
    uint8_t *message = driver_allocate(size, 1);
    Gridwalk__V1__Request *request =
        gridwalk__v1__request__unpack(nullptr, fread(message, 1, size, stdin), message);
    free(message);
    if (!request)
        driver_fail("a frame is not a valid Request");
    return request;
}

static void execute_request(const Gridwalk__V1__Request *request, FILE *out)
{
    elapsed_ns = 0;
    Gridwalk__V1__Response response = *driver_execute(request);
    response.id = elapsed_ns;
    uint8_t *frame = driver_allocate(gw_frame_size(&response.base), 1);
    fwrite(frame, gw_frame_pack(&response.base, frame), 1, out);
    free(frame);
}

/// Buffers the responses, since waking their reader would disturb the next request.
static void execute_list()
{
    char *frames = nullptr;
    size_t size = 0;
    FILE *pending_frames = open_memstream(&frames, &size);
    if (!pending_frames)
        driver_fail("out of memory");
    for (Gridwalk__V1__Request *request = read_request(); request; request = read_request()) {
        execute_request(request, pending_frames);
        gridwalk__v1__request__free_unpacked(request, nullptr);
    }
    fclose(pending_frames);
    fwrite(frames, 1, size, stdout);
    fflush(stdout);
    free(frames);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        driver_fail("expected one argument: HOST:PORT");
    driver_init(argv[1]);
    while (!feof(stdin) && !ferror(stdin))
        execute_list();
    driver_destroy();
    return EXIT_SUCCESS;
}
