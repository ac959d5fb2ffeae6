/// How far a goal can be seen from, so that a search for a view of it knows where to head.
#pragma once

#include "path/path_query.h"

/// Shrinks the box of a goal that needs sight to about the cells that have it.
[[nodiscard]] gw_status gw_goal_clip_to_visible(gw_goal *goal, gw_search *search);
