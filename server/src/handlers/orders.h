/// Decodes the schema's columnar groups of orders into the core's orders, by the table of orders.
#pragma once

#include "request/context.h"

/// Validates the groups of `message`, admits them as a batch, and sets the orders of `tick`. They
/// point into `message` and the request's arena.
[[nodiscard]] status_code decode_orders(request_context *self, const Gridwalk__V1__Tick *message,
                                        gw_tick *tick);

/// Returns GW_OK if `group`, of type RESTORE, has a snapshot part and no column.
[[nodiscard]] status_code check_restore_group(request_context *self,
                                              const Gridwalk__V1__OrderGroup *group);
