#include "net/input.h"

#include "base/work_costs.h"
#include "net/output.h"

#include <string.h>

/// A long frame gets its full capacity only after this much of it, so that a bare header cannot
/// claim the memory.
constexpr size_t INITIAL_LONG_FRAME_BYTES = 1 << 20;

static size_t get_frame_size(const uint8_t *header)
{
    return GW_FRAME_HEADER_BYTES + (size_t)gw_frame_length(header);
}

/// Checks the size in a frame's header against the limits.
static bool admit_frame(connection *self, size_t size)
{
    if (!self->is_authenticated &&
        self->unauthenticated_bytes + size > connection_get_limit(self, SETTING_MAX_AUTH_BYTES))
        connection_reject(self, STATUS(UNAUTHENTICATED), SETTING_MAX_AUTH_BYTES,
                          "too many bytes were sent before the token");
    else if (size - GW_FRAME_HEADER_BYTES > connection_get_limit(self, SETTING_MAX_FRAME_BYTES))
        connection_reject(self, STATUS(OVER_LIMIT), SETTING_MAX_FRAME_BYTES,
                          "the frame is too long, or does not begin with its big-endian length");
    return self->state == CONNECTION_READING;
}

/// Pauses the connection and returns false if it may not start another request now.
static bool begin_frame(connection *self, size_t size, bool is_first_of_turn)
{
    const thread_context *thread = &self->loop->context.thread;
    bool is_half_full =
        thread->replies_next - thread->replies > thread->replies_end - thread->replies_next;
    if (output_is_over_limit(self)) {
        self->state = CONNECTION_BLOCKED;
        counter_add(&connection_get_counters(self)->rejections[SETTING_MAX_OUTPUT_BYTES], 1);
        return false;
    }
    if (is_half_full || (!is_first_of_turn && thread->now_ns > self->loop->turn_end_ns)) {
        connection_yield(self);
        return false;
    }
    self->timeouts.frame_ms = 0;
    if (!self->is_authenticated)
        self->unauthenticated_bytes += size;
    return true;
}

static void save_input(connection *self, const uint8_t *bytes, size_t size)
{
    self->input = byte_buffer_copy(&self->loop->service->memory, bytes, size);
    if (self->input)
        return;
    if (self->state == CONNECTION_READING)
        connection_reject(self, GW_OUT_OF_MEMORY, SETTING_NONE, nullptr);
    else
        connection_close(self, CLOSE_OUT_OF_MEMORY);
}

/// Moves the saved input back to the loop's buffer, and returns its size.
static size_t restore_input(connection *self)
{
    if (!self->input)
        return 0;
    size_t size = self->input->end;
    memcpy(self->loop->input, self->input->bytes, size);
    memory_free(self->input);
    self->input = nullptr;
    return size;
}

/// Dispatches the frames in the first `size` bytes of the loop's buffer, and saves the remainder.
static void dispatch_frames(connection *self, size_t size)
{
    const uint8_t *next = self->loop->input, *end = next + size;
    bool finished = true;
    while (self->state == CONNECTION_READING && end - next >= GW_FRAME_HEADER_BYTES) {
        size_t frame_size = get_frame_size(next);
        if (!admit_frame(self, frame_size) || frame_size > (size_t)(end - next) ||
            !begin_frame(self, frame_size, next == self->loop->input))
            break;
        finished = dispatch_message(&self->dispatcher, next + GW_FRAME_HEADER_BYTES,
                                    frame_size - GW_FRAME_HEADER_BYTES);
        connection_handle_dispatch(self, finished);
        next += frame_size;
    }
    if (finished)
        dispatcher_release_entry(&self->dispatcher);
    if (next < end && self->state < CONNECTION_ENDING)
        save_input(self, next, (size_t)(end - next));
}

static void reject_plaintext(connection *self)
{
    transport_disable_tls(&self->transport);
    if (self->state != CONNECTION_READING)
        return; // It has been rejected already.
    connection_end(self, CLOSE_TLS);
    connection_reject(self, STATUS(UNAUTHENTICATED), SETTING_NONE,
                      "this server requires TLS, and the client sent plaintext");
}

/// Returns the number of bytes read, which is 0 if there were none or the input has ended.
static size_t receive_bytes(connection *self, uint8_t *bytes, size_t capacity)
{
    ssize_t received = transport_receive(&self->transport, bytes, capacity);
    self->loop->context.thread.now_ns = clock_now_ns();
    if (received >= 0) {
        counter_add(&connection_get_counters(self)->received_bytes, (uint64_t)received);
        return (size_t)received;
    }
    if (received == IO_END_OF_INPUT) {
        self->input_ended = self->is_half_closed = true;
        connection_end(self, CLOSE_CLIENT_LEFT);
    } else if (received == IO_NOT_TLS) {
        reject_plaintext(self);
    } else {
        connection_close_for_error(self, received);
    }
    return 0;
}

static void read_long_frame(connection *self)
{
    size_t size = get_frame_size(self->input->bytes), received = self->input->end;
    size_t capacity =
        received < INITIAL_LONG_FRAME_BYTES ? MIN(size, INITIAL_LONG_FRAME_BYTES) : size;
    if (capacity > byte_buffer_get_capacity(self->input)) {
        byte_buffer *grown =
            byte_buffer_resize(&self->loop->service->memory, self->input, capacity);
        if (!grown) {
            connection_reject(self, GW_OUT_OF_MEMORY, SETTING_NONE, nullptr);
            return;
        }
        self->input = grown;
    }
    byte_buffer *frame = self->input;
    frame->end +=
        receive_bytes(self, frame->bytes + received, MIN(capacity - received, MAX_TURN_IO_BYTES));
    if (frame->end == size)
        input_resume(self);
}

static bool has_long_frame(const connection *self)
{
    return self->input && self->input->end >= GW_FRAME_HEADER_BYTES &&
           get_frame_size(self->input->bytes) > LOOP_INPUT_BYTES;
}

void input_read(connection *self)
{
    uint8_t *buffer = self->loop->input;
    if (self->state == CONNECTION_ENDING) {
        receive_bytes(self, buffer, LOOP_INPUT_BYTES);
    } else if (has_long_frame(self)) {
        read_long_frame(self);
    } else {
        size_t saved = restore_input(self);
        dispatch_frames(self,
                        saved + receive_bytes(self, buffer + saved, LOOP_INPUT_BYTES - saved));
    }
}

void input_resume(connection *self)
{
    dispatcher_release_entry(&self->dispatcher);
    if (self->state != CONNECTION_READING)
        return;
    if (!has_long_frame(self)) {
        dispatch_frames(self, restore_input(self));
        return;
    }
    byte_buffer *frame = self->input;
    size_t size = get_frame_size(frame->bytes);
    if (!admit_frame(self, size) || frame->end < size || !begin_frame(self, size, true))
        return;
    self->input = nullptr;
    connection_handle_dispatch(self, dispatch_long_frame(&self->dispatcher, frame));
}
