/// Rays against bodies.
#pragma once

#include "agents/agent_store.h"

#include <gridwalk/query.h>

/// Looks for the first body on `ray` within `hit->distance`, which is where the terrain ends it.
/// If there is one, sets `has_agent`, `agent` and `distance`. GW_OK or an error.
gw_status gw_find_first_body(gw_search *search, gw_scene *scene, gw_agent_store *store,
                             gw_segment ray, const gw_ray_options *options, gw_hit *hit);

/// The point at `distance` from the start of `ray`, which must have a length.
gw_point gw_get_point_on_ray(gw_segment ray, double distance);
