#include "library_answer.h"

#include "driver.h"

#include <stdlib.h>

Gridwalk__V1__Points answer = GRIDWALK__V1__POINTS__INIT;

void answer_resize(size_t status_count, size_t value_count)
{
    free(answer.statuses.data);
    free(answer.points);
    answer.statuses = (ProtobufCBinaryData){status_count, driver_allocate(status_count, 1)};
    answer.n_points = value_count;
    answer.points = driver_allocate(value_count, sizeof(float));
}

void answer_set_count(size_t count)
{
    answer_resize(0, 1);
    answer.points[0] = (float)count;
}

void require_success(gw_status status)
{
    if (gw_status_is_error(status))
        driver_fail(gw_status_message(status));
}
