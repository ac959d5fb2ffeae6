#include "net/output.h"

static void handle_send_result(connection *self, ssize_t sent)
{
    if (sent < 0) {
        connection_close_for_error(self, sent);
    } else if (sent > 0) {
        counter_add(&connection_get_counters(self)->sent_bytes, (uint64_t)sent);
        self->timeouts.write_ms = 0;
    }
}

/// Sends the loop's reply buffer, and queues what the transport does not take.
static void send_gathered_replies(connection *self)
{
    thread_context *thread = &self->loop->context.thread;
    struct iovec replies = {thread->replies, (size_t)(thread->replies_next - thread->replies)};
    thread->replies_next = thread->replies;
    if (replies.iov_len == 0 || self->state == CONNECTION_CLOSED)
        return;
    ssize_t sent = self->output.first ? 0 : transport_send(&self->transport, &replies, 1);
    handle_send_result(self, sent);
    if (sent < 0 || (size_t)sent == replies.iov_len)
        return;
    byte_buffer *unsent = byte_buffer_copy(&self->loop->service->memory, thread->replies + sent,
                                           replies.iov_len - (size_t)sent);
    if (unsent)
        output_queue_append(&self->output, unsent);
    else
        connection_close(self, CLOSE_OUT_OF_MEMORY);
}

void output_append(connection *self, byte_buffer *reply)
{
    send_gathered_replies(self);
    output_queue_append(&self->output, reply);
}

static void finish_ending(connection *self)
{
    if (!self->output_ended)
        transport_end_output(&self->transport);
    self->output_ended = true;
    if (self->input_ended)
        connection_close(self, self->end_reason);
}

void output_flush(connection *self, bool is_writable)
{
    send_gathered_replies(self);
    bool may_accept = is_writable || !(self->watched_events & UV_WRITABLE);
    if (self->state != CONNECTION_CLOSED && output_can_send(self) && may_accept)
        handle_send_result(self, output_queue_send(&self->output, &self->transport,
                                                   connection_get_free_pool(self)));
    if (self->state == CONNECTION_BLOCKED && !output_is_over_limit(self))
        connection_yield(self);
    if (self->state == CONNECTION_ENDING && !output_can_send(self) &&
        (!self->output.first || self->input_ended))
        finish_ending(self);
}
