/// Validates the packed columns of a request, and sets those of a reply. Columns are the core's
/// arrays in place, without a copy.
#pragma once

#include "request/context.h"

static_assert(sizeof(gw_point) == 2 * sizeof(float) && sizeof(gw_segment) == 4 * sizeof(float) &&
              sizeof(gw_cell) == 2 * sizeof(int32_t) && sizeof(gw_rect) == 4 * sizeof(int32_t));

/// Points the repeated `field` of `message` at `count` numbers.
#define SET_COLUMN(message, field, values, count)                                                  \
    ((message)->field = (void *)(values), (message)->n_##field = (count))

/// Gives the repeated `field` of `message` `count` uninitialized numbers from the request's arena.
#define NEW_COLUMN(self, message, field, count)                                                    \
    SET_COLUMN(message, field, REQUEST_NEW_ARRAY(self, typeof(*(message)->field), count), count)

static inline ProtobufCBinaryData make_bytes(const uint8_t *values, size_t count)
{
    return (ProtobufCBinaryData){count, (uint8_t *)values};
}

/// As NEW_COLUMN, for a bytes field.
static inline ProtobufCBinaryData allocate_bytes(request_context *self, size_t count)
{
    return make_bytes(REQUEST_NEW_ARRAY(self, uint8_t, count), count);
}

/// Returns GW_OK if the column `name`, of `size` numbers, has whole items of `item_size` numbers.
[[nodiscard]] status_code check_item_size(request_context *self, const char *name, size_t size,
                                          size_t item_size);

/// As `check_item_size`, and then admits the batch of those items.
[[nodiscard]] status_code admit_column(request_context *self, const char *name, size_t size,
                                       size_t item_size, uint64_t work_per_item);

/// Returns GW_OK if the column `name` has `expected_size` numbers.
[[nodiscard]] status_code check_column_size(request_context *self, const char *name, size_t size,
                                            uint64_t expected_size);

/// Returns GW_OK if the column `points`, of `points_size` numbers, has the sum of `counts` points.
[[nodiscard]] status_code check_point_counts(request_context *self, const uint32_t *counts,
                                             size_t item_count, size_t points_size);

/// Returns true if the `status` of one item fails its whole batch.
static inline bool fails_batch(gw_status status)
{
    return status == GW_OUT_OF_MEMORY || status == GW_OVER_BUDGET || status == GW_BAD_ENUM ||
           status == GW_BAD_MOVER_SIZE || status == GW_TOO_MANY_POINTS;
}
