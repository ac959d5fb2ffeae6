/// Path searches for followers that cannot pursue in a straight line.
#pragma once

#include "agents/pursuit.h"

/// Plans for `leader->agent`, which is at the head of the replan queue, and for up to `*count - 1`
/// after it that can share its search. It stops early once it has done `max_work`, and sets
/// `*count` to the number served. One that needs another stage of search, or memory, keeps its
/// replan reason. After an error none has changed, and `*count` is the size of the group.
[[nodiscard]] gw_status gw_plan_followers(gw_pursuit *leader, int64_t max_work, uint32_t *count);
