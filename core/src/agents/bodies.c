#include "agents/bodies.h"

#include "agents/agent_path.h"
#include "agents/body_command.h"
#include "agents/crowd/walls.h"
#include "agents/motion.h"

/// A smaller body collides as one of this radius, in cells.
constexpr double MIN_RADIUS = 1.0 / GW_FRACTIONS;

/// A sleeping body may be this many radii too close to a wall.
constexpr float WALL_TOLERANCE = 0.05F;

/// A step is divided until no steered body walks more than this many radii in one part...
constexpr float MAX_SUBSTEP_IN_RADII = 0.8F;
/// ...but into no more parts than this. Faster bodies still collide, and jostle more.
constexpr int32_t MAX_SUBSTEPS = 4;

constexpr uint32_t PREFETCH_DISTANCE = 8;

gw_status gw_reserve_body(gw_agent_store *store, const gw_agent_state *agent, const gw_order *order)
{
    gw_status status = gw_check_body_settings(store, order->has_radius ? order->radius : 0,
                                              order->has_mass ? order->mass : 1);
    if (status != GW_OK)
        return status;
    bool gains_body = order->has_radius && order->radius > 0 && !(agent && agent->body.radius > 0);
    return !gains_body || gw_crowd_reserve(&store->crowd, store->allocator, store->crowd.count + 1,
                                           store->slot_count + 1)
               ? GW_OK
               : GW_OUT_OF_MEMORY;
}

void gw_remove_body(gw_agent_store *store, const gw_agent_state *agent)
{
    if (gw_crowd_find_body(&store->crowd, agent->slot))
        gw_crowd_remove(&store->crowd, agent->slot);
}

void gw_update_body(gw_agent_store *store, const gw_agent_state *agent)
{
    gw_remove_body(store, agent);
    if (agent->body.radius == 0)
        return;
    gw_crowd_body body = gw_describe_body(store, agent);
    gw_crowd_add(&store->crowd, &body, true);
}

gw_crowd_body gw_describe_body(const gw_agent_store *store, const gw_agent_state *agent)
{
    gw_position position = gw_to_position(&store->transform, agent->position);
    return (gw_crowd_body){
        .position = position,
        .slot = agent->slot,
        .id = agent->id,
        .radius = (float)gw_clamp_double(agent->body.radius / store->transform.cell_size,
                                         MIN_RADIUS, GW_MAX_BODY_RADIUS),
        .inverse_mass = 1 / agent->body.mass,
        .groups = agent->body.groups,
        .collides = agent->body.collides,
        .size = (uint8_t)agent->mover.size,
        .diagonals = (uint8_t)agent->mover.diagonals,
        .flies = agent->mover.flies,
        .is_fixed = agent->body.fixed,
        .is_stale = true,
        .goal = gw_round_position(position),
        .target_slot = GW_NO_INDEX,
        .is_unstepped = true,
    };
}

bool gw_needs_clearance(const gw_agent_store *store, const gw_agent_state *agent,
                        const gw_mover_view *view)
{
    const gw_crowd_body *body = gw_crowd_find_body(&store->crowd, agent->slot);
    if (body->is_fixed || gw_is_body_awake(store, agent))
        return false;
    gw_walls walls = gw_get_walls(view, body, body->position);
    return gw_get_norm(gw_slide_along_walls(&walls, (gw_vector){})) > WALL_TOLERANCE * body->radius;
}

bool gw_wake_waiting_bodies(const gw_tick_context *context)
{
    gw_crowd *crowd = &context->store->crowd;
    return !crowd->vacated_count ||
           gw_consume_budget(context->search, gw_crowd_wake_waiters(crowd));
}

// Stepping

static gw_status load_terrain(const gw_tick_context *context, gw_crowd_terrain *terrain)
{
    gw_status status = GW_OK;
    for (uint32_t layer = 0; layer < GW_LAYER_COUNT && status == GW_OK; layer++)
        if (context->store->crowd.layer_counts[layer])
            status = gw_view_init(&terrain->views[layer], context->search, context->scene,
                                  (gw_mover){.size = layer / 2 + 1, .flies = layer % 2});
    return status;
}

/// Loads the stale commands. Returns the parts to divide a step of `duration` into.
static int32_t load_commands(gw_agent_store *store, const gw_crowd_terrain *terrain, float duration)
{
    float max_radii_per_second = 0;
    for (uint32_t row = 0; row < store->crowd.awake_count; row++) {
        gw_crowd_body *body = &store->crowd.bodies[row];
        if (body->is_stale)
            gw_load_body_command(store, terrain, body);
        if (body->mode == GW_BODY_SEEKING && body->speed > max_radii_per_second * body->radius)
            max_radii_per_second = body->speed / body->radius;
    }
    float component_count = max_radii_per_second * duration / MAX_SUBSTEP_IN_RADII;
    return (int32_t)gw_min_float(component_count + 1, MAX_SUBSTEPS);
}

static void aim_bodies(gw_agent_store *store, const gw_crowd_terrain *terrain, float duration)
{
    for (uint32_t row = 0; row < store->crowd.awake_count; row++) {
        gw_crowd_body *body = &store->crowd.bodies[row];
        if (body->is_stale)
            gw_load_body_command(store, terrain, body);
        if (body->mode != GW_BODY_IDLE &&
            (body->mode != GW_BODY_SEEKING || !gw_head_for_waypoint(body, duration)))
            gw_aim_body(store, terrain, body, duration);
    }
}

static void publish_position(gw_agent_store *store, gw_agent_state *agent,
                             const gw_crowd_body *body, gw_body_outcome outcome)
{
    gw_point position = gw_to_world_point(store, body->position);
    if (gw_points_equal(position, agent->position))
        return;
    agent->position = position;
    if (outcome.flags & GW_BODY_TURNED)
        agent->heading = outcome.heading;
    gw_mark_moved(store, agent);
}

static void reach_stop(gw_agent_store *store, const gw_crowd_terrain *terrain,
                       gw_agent_state *agent)
{
    gw_reach_path_stop(store, agent);
    gw_crowd_body *body = gw_crowd_wake(&store->crowd, agent->slot);
    gw_point goal = body->goal;
    gw_load_body_command(store, terrain, body);
    if (body->mode == GW_BODY_IDLE)
        gw_set_rest_position(body, goal);
}

/// For a body that is driven, or is on a link.
static void finish_push_or_link(gw_agent_store *store, gw_agent_state *agent, gw_body_mode mode)
{
    if (agent->segment_remaining > 0)
        return;
    if (mode == GW_BODY_TRAVERSING) {
        gw_exit_link(store, agent);
        gw_update_body(store, agent);
        gw_mark_moved(store, agent);
    } else if (agent->push.active) {
        if (agent->push.duration_us == 0) // It may stand for a snap, which the result must list.
            gw_mark_moved(store, agent);
        gw_finish_push(store, agent);
        gw_wake_body(store, agent);
    }
}

GW_INLINE void apply_outcome(gw_agent_store *store, const gw_crowd_terrain *terrain,
                             gw_body_outcome outcome)
{
    gw_agent_state *agent = &store->agents[outcome.slot];
    gw_crowd_body *body = &store->crowd.bodies[store->crowd.rows[outcome.slot]];
    bool is_seeking = body->mode == GW_BODY_SEEKING;
    bool has_arrived = is_seeking && gw_may_have_arrived(body, outcome.flags) &&
                       gw_check_arrival(body, outcome.flags);
    if (has_arrived || outcome.flags & GW_BODY_MOVED)
        publish_position(store, agent, body, outcome);
    if (has_arrived)
        reach_stop(store, terrain, agent);
    else if (body->mode == GW_BODY_DRIVEN || body->mode == GW_BODY_TRAVERSING)
        finish_push_or_link(store, agent, body->mode);
    else if (is_seeking && outcome.flags & GW_BODY_HIT_WALL && !agent->replan_reason &&
             !gw_has_clear_line(body, terrain, body->waypoint))
        gw_request_replan(store, agent, GW_REPLAN_REFRESH);
}

static void apply_outcomes(gw_agent_store *store, const gw_crowd_terrain *terrain)
{
    const gw_crowd *crowd = &store->crowd;
    for (uint32_t i = 0; i < crowd->outcome_count; i++) {
        if (i + PREFETCH_DISTANCE < crowd->outcome_count)
            __builtin_prefetch(&store->agents[crowd->outcomes[i + PREFETCH_DISTANCE].slot].position,
                               1);
        apply_outcome(store, terrain, crowd->outcomes[i]);
        if (crowd->outcomes[i].flags & GW_BODY_WOKE_OR_SLEPT)
            gw_update_path_mask(store, &store->agents[crowd->outcomes[i].slot]);
    }
}

/// Returns the work done.
static int64_t run_step(const gw_tick_context *context, const gw_crowd_terrain *terrain,
                        uint32_t step_us)
{
    gw_agent_store *store = context->store;
    float duration = (float)(step_us / GW_US_PER_SECOND);
    int32_t substep_count = load_commands(store, terrain, duration);
    duration /= (float)substep_count;
    int64_t work = 0;
    for (int32_t i = 0; i < substep_count; i++) {
        aim_bodies(store, terrain, duration);
        work += gw_crowd_step(&store->crowd, terrain, context->search->vectors, duration);
        apply_outcomes(store, terrain);
        work += gw_crowd_wake_waiters(&store->crowd);
    }
    store->move_count++; // A body that is awake may move later, even if it has not in this step.
    return work;
}

bool gw_step_bodies(const gw_tick_context *context)
{
    gw_tick_cursor *cursor = context->cursor;
    if (!gw_wake_waiting_bodies(context)) // Replanning may have snapped a body.
        return false;
    // `item` is the time done. It takes several turns only if a body woke in an undivided tick.
    while (cursor->item < cursor->step_us && context->store->crowd.awake_count) {
        gw_crowd_terrain terrain;
        gw_status status = load_terrain(context, &terrain);
        if (status != GW_OK) // Without memory, the bodies stand still.
            return status != GW_OVER_BUDGET;
        uint32_t step_us =
            (uint32_t)gw_min((int32_t)(cursor->step_us - cursor->item), GW_MAX_STEP_US);
        cursor->item += step_us;
        if (!gw_consume_budget(context->search, run_step(context, &terrain, step_us)))
            return false;
    }
    return true;
}
