#include "handlers/dynamic_array.h"

#include <string.h>

status_code dynamic_array_append(request_context *self, dynamic_array *array, const void *values,
                                 size_t size_bytes)
{
    if (size_bytes == 0)
        return GW_OK;
    size_t new_size = array->size_bytes + size_bytes;
    if (new_size > array->capacity_bytes) {
        size_t max_size = service_get_setting(self->service, SETTING_MAX_REPLY_BYTES);
        if (new_size > max_size)
            return request_admit_reply(self, new_size);
        size_t capacity = 2 * new_size < max_size ? 2 * new_size : max_size;
        void *new_values = gw_arena_allocate(&self->arena, capacity);
        if (!new_values)
            return GW_OUT_OF_MEMORY;
        if (array->size_bytes)
            memcpy(new_values, array->values, array->size_bytes);
        *array = (dynamic_array){new_values, array->size_bytes, capacity};
    }
    memcpy((uint8_t *)array->values + array->size_bytes, values, size_bytes);
    array->size_bytes = new_size;
    return GW_OK;
}
