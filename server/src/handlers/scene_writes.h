/// What ticks and edits share: estimates of the work that the core does not count, and the limits
/// behind failed items. All need the request's entry to be a locked scene.
#pragma once

#include "request/context.h"

uint64_t estimate_area_work(const request_context *self, const gw_area *area);

/// An upper bound for removing or replacing `count` obstacles, whose areas only the core knows.
uint64_t estimate_removal_work(const request_context *self, size_t count);

/// Updates that bound for an obstacle with `area`.
void record_obstacle_area(request_context *self, const gw_area *area);

/// Sets `self->limit` if one of the `count` items in `statuses` was rejected by a limit.
void record_item_limit(request_context *self, const uint8_t *statuses, size_t count);
