#include "handlers/columns.h"

#include <inttypes.h>

status_code check_item_size(request_context *self, const char *name, size_t size, size_t item_size)
{
    if (size % item_size == 0)
        return GW_OK;
    return request_fail(self, STATUS(BAD_REQUEST),
                        "%s has %zu numbers, which is not a multiple of %zu", name, size,
                        item_size);
}

status_code admit_column(request_context *self, const char *name, size_t size, size_t item_size,
                         uint64_t work_per_item)
{
    status_code status = check_item_size(self, name, size, item_size);
    return status == GW_OK ? request_admit_batch(self, size / item_size, work_per_item) : status;
}

status_code check_column_size(request_context *self, const char *name, size_t size,
                              uint64_t expected_size)
{
    if (size == expected_size)
        return GW_OK;
    return request_fail(self, STATUS(BAD_REQUEST),
                        "%s has %zu entries, but the other columns require %" PRIu64, name, size,
                        expected_size);
}

status_code check_point_counts(request_context *self, const uint32_t *counts, size_t item_count,
                               size_t points_size)
{
    uint64_t point_count = 0;
    for (size_t i = 0; i < item_count; i++)
        point_count += counts[i];
    return check_column_size(self, "points", points_size, 2 * point_count);
}
