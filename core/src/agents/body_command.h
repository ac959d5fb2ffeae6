/// Derives what a body tries to do from its agent's order, path and push.
#pragma once

#include "agents/agent_store.h"
#include "agents/crowd/navigation.h"

/// Sets the command of `body`, except for a velocity that depends on the step.
void gw_load_body_command(gw_agent_store *store, const gw_crowd_terrain *terrain,
                          gw_crowd_body *body);

/// Sets the velocity of `body` for a step of `duration` seconds.
void gw_aim_body(gw_agent_store *store, const gw_crowd_terrain *terrain, gw_crowd_body *body,
                 float duration);

/// Converts a speed in world units, and limits it to GW_MAX_BODY_SPEED.
static inline float gw_to_body_speed(const gw_agent_store *store, double speed)
{
    return (float)gw_clamp_double(speed / store->transform.cell_size, 0, GW_MAX_BODY_SPEED);
}

static inline gw_point gw_to_world_point(const gw_agent_store *store, gw_position position)
{
    const gw_grid_transform *transform = &store->transform;
    return (gw_point){(float)(position.x * transform->cell_size + transform->origin_x),
                      (float)(position.y * transform->cell_size + transform->origin_y)};
}
