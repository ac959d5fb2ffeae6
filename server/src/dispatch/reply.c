#include "dispatch/reply.h"

#include "request/wire.h"

/// Clients treat a longer frame as a corrupt stream.
enum { MAX_CLIENT_FRAME_BYTES = 1 << 30 };

static wire_reply make_envelope(const request_context *request,
                                Gridwalk__V1__Response__BodyCase member, const void *body)
{
    return (wire_reply){
        .id = request->request ? request->request->id : 0,
        .draining = atomic_load_explicit(&request->service->draining, memory_order_relaxed),
        .member = member,
        .body = body,
    };
}

static bool store_frame(dispatcher *self, const wire_reply *reply, size_t capacity)
{
    thread_context *thread = self->context.thread;
    if (capacity <= (size_t)(thread->replies_end - thread->replies_next)) {
        thread->replies_next += wire_encode(reply, thread->replies_next);
        return true;
    }
    self->long_reply = byte_buffer_resize(&self->context.service->memory, nullptr, capacity);
    if (self->long_reply)
        self->long_reply->end = wire_encode(reply, self->long_reply->bytes);
    return self->long_reply != nullptr;
}

/// Sets the message for an error of the core, and the limit that caused it.
static void describe_error(request_context *request, status_code code)
{
    setting limit = SETTING_NONE;
    if (code == GW_OUT_OF_MEMORY)
        limit = memory_get_last_rejection();
    else if (code == GW_TOO_MANY_POINTS)
        limit = SETTING_MAX_REPLY_BYTES;
    if (limit)
        request_reject(request, limit, gw_status_message(code));
    else if (!request->thread->error[0])
        request_fail(request, code, "%s", gw_status_message(code));
}

static void write_error(dispatcher *self, status_code code)
{
    request_context *request = &self->context;
    describe_error(request, code);
    Gridwalk__V1__Error error = GRIDWALK__V1__ERROR__INIT;
    error.code = code;
    error.message = request->thread->error;
    if (request->limit)
        error.limit = (char *)setting_get_name(request->limit);
    if (code == GW_BAD_TICK_NUMBER)
        error.expected_tick = request->entry->next_tick;
    wire_reply reply = make_envelope(request, GRIDWALK__V1__RESPONSE__BODY_ERROR, &error);
    self->unanswered = !store_frame(self, &reply, wire_measure(&reply));
}

static status_code write_result(dispatcher *self)
{
    request_context *request = &self->context;
    wire_reply reply = make_envelope(request, self->command->reply_member, request->reply);
    size_t capacity = wire_measure(&reply);
    if (self->command->flags & WRITES) {
        // An error would mean that nothing changed. A closed connection makes the client retry.
        self->unanswered = reply.body_bytes > INT32_MAX || !store_frame(self, &reply, capacity);
        return GW_OK;
    }
    if (reply.body_bytes > service_get_setting(request->service, SETTING_MAX_REPLY_BYTES) &&
        (!(self->command->flags & (ALLOWED_BEFORE_AUTH | LISTS_SCENE)) ||
         capacity >= MAX_CLIENT_FRAME_BYTES))
        return request_admit_reply(request, reply.body_bytes);
    return store_frame(self, &reply, capacity) ? GW_OK : GW_OUT_OF_MEMORY;
}

status_code reply_write(dispatcher *self, status_code result)
{
    if (result == GW_OK)
        result = write_result(self);
    if (result != GW_OK)
        write_error(self, result);
    return result;
}
