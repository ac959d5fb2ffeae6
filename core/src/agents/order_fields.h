/// Validates and hashes orders, by the table in `order_schema.h`.
#pragma once

#include <gridwalk/order_schema.h>

/// Returns the fields that `order` uses; the others may hold anything. Zero if its type is unknown.
uint32_t gw_get_used_fields(const gw_order *order);

/// Checks the values of `fields` by themselves, without the scene.
[[nodiscard]] gw_status gw_check_order_fields(const gw_order *order, uint32_t fields);

/// Returns a hash of all that `tick` says, wherever its parts lie in memory.
uint64_t gw_hash_tick(const gw_tick *tick);
