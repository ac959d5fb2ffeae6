#include "request/context.h"

#include "base/work_costs.h"
#include "request/wire.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

status_code request_fail(request_context *self, status_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->thread->error, sizeof self->thread->error, format, arguments);
    va_end(arguments);
    return code;
}

status_code request_reject(request_context *self, setting limit, const char *cause)
{
    self->limit = limit;
    return request_fail(self, STATUS(OVER_LIMIT), "%s: %s is %" PRIu64, cause,
                        setting_get_name(limit), service_get_setting(self->service, limit));
}

status_code request_admit_batch(request_context *self, size_t count, uint64_t work_per_item)
{
    if (count > service_get_setting(self->service, SETTING_MAX_BATCH_ITEMS))
        return request_reject(self, SETTING_MAX_BATCH_ITEMS, "the batch has too many items");
    return request_fits_budget(self, count * work_per_item) ? GW_OK : GW_OVER_BUDGET;
}

status_code request_admit_reply(request_context *self, uint64_t bytes)
{
    if (bytes > service_get_setting(self->service, SETTING_MAX_REPLY_BYTES))
        return request_reject(self, SETTING_MAX_REPLY_BYTES, "the reply would be too long");
    return request_fits_budget(self, bytes * WORK_PER_REPLY_BYTE) ? GW_OK : GW_OVER_BUDGET;
}

status_code request_check_name(request_context *self, const char *name)
{
    if (wire_string_has_no_nul(name) && entry_name_is_valid(name))
        return GW_OK;
    return request_fail(self, STATUS(BAD_NAME),
                        "a name must be 1 to %d bytes of UTF-8, with no control character",
                        MAX_NAME_BYTES);
}

entry *request_find_entry(request_context *self, const char *name)
{
    return wire_string_has_no_nul(name) ? registry_find(&self->service->registry, name) : nullptr;
}

status_code request_fail_unknown_name(request_context *self, const char *name)
{
    status_code result = request_check_name(self, name);
    if (result != GW_OK)
        return result;
    return request_fail(self, STATUS(NO_SUCH_NAME), "there is no map or scene named \"%s\"", name);
}

status_code request_compare_epoch(const request_context *self, const entry *scene)
{
    uint64_t epoch = self->request->epoch;
    if (!epoch || !scene->epoch || epoch == scene->epoch)
        return GW_OK;
    return epoch < scene->epoch ? STATUS(STALE_EPOCH) : STATUS(NO_SUCH_NAME);
}

status_code request_check_writable(request_context *self, const entry *item)
{
    if (item->kind != ENTRY_SCENE)
        return request_fail(self, GW_READ_ONLY, "\"%s\" is a map, and this request needs a scene",
                            item->name);
    status_code result = request_compare_epoch(self, item);
    if (result == GW_OK)
        return GW_OK;
    return request_fail(self, result,
                        "scene \"%s\" was created with epoch %" PRIu64 ", not %" PRIu64, item->name,
                        item->epoch, self->request->epoch);
}

void *request_new_message(request_context *self, const ProtobufCMessageDescriptor *type)
{
    void *message = gw_arena_allocate(&self->arena, type->sizeof_message);
    if (message)
        protobuf_c_message_init(type, message);
    return message;
}

void *request_new_messages(request_context *self, const ProtobufCMessageDescriptor *type,
                           size_t count)
{
    void **messages = REQUEST_NEW_ARRAY(self, void *, count);
    for (size_t i = 0; i < count && !self->arena.failed; i++)
        messages[i] = request_new_message(self, type);
    return self->arena.failed ? nullptr : messages;
}

char *request_copy_string(request_context *self, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = REQUEST_NEW_ARRAY(self, char, size);
    return copy ? memcpy(copy, text, size) : nullptr;
}
