/// A column of a reply whose length is not known in advance. It grows in the request's arena.
#pragma once

#include "request/context.h"

/// All zeros is empty.
typedef struct dynamic_array {
    void *values;
    size_t size_bytes, capacity_bytes;
} dynamic_array;

/// Appends `size_bytes` from `values`. Fails if the array would exceed `max_reply_bytes`.
[[nodiscard]] status_code dynamic_array_append(request_context *self, dynamic_array *array,
                                               const void *values, size_t size_bytes);
