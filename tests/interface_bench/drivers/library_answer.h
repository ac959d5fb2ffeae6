/// The library driver answers with a Points message: the statuses, and in `points` the values that
/// run_result.py extracts from the server's response to the same request.
#pragma once

#include <gridwalk/frame.h>
#include <gridwalk/status.h>

extern Gridwalk__V1__Points answer;

/// Replaces the columns of `answer` with zeroed ones.
void answer_resize(size_t status_count, size_t value_count);

/// Sets `answer` to the single value `count`.
void answer_set_count(size_t count);

/// Exits if `status` is an error.
void require_success(gw_status status);
