#include "net/output_queue.h"

#include "base/work_costs.h"

constexpr size_t MAX_WRITE_PARTS = 64;
constexpr size_t BUFFER_OVERHEAD_BYTES = 64;

static size_t get_held_bytes(const byte_buffer *replies)
{
    return replies->end + BUFFER_OVERHEAD_BYTES;
}

void output_queue_append(output_queue *self, byte_buffer *replies)
{
    if (self->first)
        self->last->next = replies;
    else
        self->first = replies;
    self->last = replies;
    self->held_bytes += get_held_bytes(replies);
}

static void remove_first(output_queue *self, thread_pool *deferred_free_pool)
{
    byte_buffer *first = self->first;
    self->first = first->next;
    self->held_bytes -= get_held_bytes(first);
    thread_pool_defer_free(deferred_free_pool, first);
}

ssize_t output_queue_send(output_queue *self, transport *stream, thread_pool *deferred_free_pool)
{
    struct iovec parts[MAX_WRITE_PARTS];
    size_t count = 0, budget = MAX_TURN_IO_BYTES;
    for (byte_buffer *part = self->first; part && budget && count < MAX_WRITE_PARTS;
         part = part->next) {
        size_t size = MIN(byte_buffer_get_size(part), budget);
        parts[count++] = (struct iovec){part->bytes + part->start, size};
        budget -= size;
    }
    ssize_t sent = transport_send(stream, parts, count);
    size_t remaining = sent > 0 ? (size_t)sent : 0;
    while (self->first && remaining >= byte_buffer_get_size(self->first)) {
        remaining -= byte_buffer_get_size(self->first);
        remove_first(self, deferred_free_pool);
    }
    if (self->first)
        self->first->start += remaining;
    return sent;
}

void output_queue_clear(output_queue *self, thread_pool *deferred_free_pool)
{
    while (self->first)
        remove_first(self, deferred_free_pool);
}
