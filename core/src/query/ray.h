/// Rays against the terrain and obstacles.
#pragma once

#include <gridwalk/query.h>

/// As `gw_ray_cast`, but ignores bodies: it reads neither `options->groups` nor `options->radius`.
gw_status gw_cast_terrain_ray(gw_search *search, gw_scene *scene, gw_segment ray,
                              const gw_ray_options *options, gw_hit *hit);
