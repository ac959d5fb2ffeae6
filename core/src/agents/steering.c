/// Joystick steering of agents without bodies.
#include "agents/heading.h"
#include "agents/motion.h"
#include "agents/tick_context.h"
#include "query/ray.h"

/// Moves `*position` toward `goal` until it meets a wall. Writes the wall's normal, or zeros.
static gw_status slide(const gw_tick_context *context, gw_mover mover, gw_point *position,
                       gw_point goal, gw_cell *normal)
{
    gw_hit hit;
    gw_status status =
        gw_cast_terrain_ray(context->search, context->scene, (gw_segment){*position, goal},
                            &(gw_ray_options){.mover = mover}, &hit);
    if (gw_status_is_error(status))
        return status;
    *position = hit.stop;
    *normal = hit.normal;
    return GW_OK;
}

/// Moves `*position` toward `goal`, and then along any wall that it meets.
static gw_status slide_along_walls(const gw_tick_context *context, gw_mover mover,
                                   gw_point *position, gw_point goal)
{
    gw_cell normal;
    gw_status status = slide(context, mover, position, goal, &normal);
    if (status != GW_OK || (!normal.x && !normal.y))
        return status;
    // Exactly into a corner, either face will do.
    bool slides_in_x =
        !normal.x || (normal.y && fabsf(goal.x - position->x) >= fabsf(goal.y - position->y));
    gw_point end = slides_in_x ? (gw_point){goal.x, position->y} : (gw_point){position->x, goal.y};
    return slide(context, mover, position, end, &normal);
}

static float to_finite_float(double value)
{
    return (float)gw_clamp_double(value, -FLT_MAX, FLT_MAX);
}

static gw_status steer_agent(const gw_tick_context *context, gw_agent_state *agent)
{
    gw_agent_store *store = context->store;
    double seconds = context->cursor->step_us / GW_US_PER_SECOND;
    double fraction = store->transform.cell_size / GW_FRACTIONS;
    gw_point from = agent->position;
    double x = from.x + agent->rounding_error.x * fraction + agent->order.point.x * seconds;
    double y = from.y + agent->rounding_error.y * fraction + agent->order.point.y * seconds;
    gw_point goal = {to_finite_float(x), to_finite_float(y)};
    gw_point to = from;
    gw_status status = slide_along_walls(context, agent->mover, &to, goal);
    if (status != GW_OK)
        return status;
    // Carrying the rounding error keeps a slow agent at its true speed.
    agent->rounding_error = (gw_point){to.x == goal.x ? (float)((x - to.x) / fraction) : 0,
                                       to.y == goal.y ? (float)((y - to.y) / fraction) : 0};
    store->move_count += !gw_points_equal(agent->rounding_error, (gw_point){});
    if (gw_points_equal(from, to))
        return GW_OK;
    agent->position = to;
    agent->heading = gw_points_equal(to, goal)
                         ? gw_get_heading(agent->order.point.x, agent->order.point.y)
                         : gw_get_heading((double)to.x - from.x, (double)to.y - from.y);
    gw_mark_moved(store, agent);
    return GW_OK;
}

static bool can_steer(const gw_agent_store *store, const gw_agent_state *agent)
{
    return agent->body.radius == 0 && agent->speed > 0 && !agent->push.active &&
           !agent->validation_pending && !gw_is_trapped(store, agent) &&
           !gw_points_equal(agent->order.point, (gw_point){});
}

bool gw_steer_agents(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_tick_cursor *cursor = context->cursor;
    for (; cursor->step_us && cursor->item < store->steered.count; cursor->item++) {
        gw_agent_state *agent = &store->agents[store->steered.slots[cursor->item]];
        if (can_steer(store, agent) && steer_agent(context, agent) == GW_OVER_BUDGET)
            return false;
    }
    return true;
}
