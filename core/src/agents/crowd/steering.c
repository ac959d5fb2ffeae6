/// The low-pass filter that turns avoidance into motion, before and after the projection.
#include "agents/crowd/lanes.h"
#include "agents/crowd/solver.h"

// Time constants, in seconds.
constexpr float STEERING_LAG = 0.1F;
constexpr float FACING_LAG = 0.15F;
/// Steering under this fraction of the speed ends, so that a body returns to its exact route.
constexpr float MIN_STEERING_RATIO = 0.01F;
/// A deflected body faces its velocity plus this fraction of its preferred velocity.
constexpr float PREFERRED_FACING_WEIGHT = 0.5F;
/// Pushed back in the open, bodies all veer to one side, by this fraction of the push. That turns a
/// jam into a roundabout.
constexpr float VEER_RATIO = 0.5F;
constexpr float WALL_LOOKAHEAD = 0.5F;
/// Few enough particles that they stay in the first-level cache between passes.
constexpr uint32_t BLOCK_SIZE = 64;

void gw_steer_around_walls(gw_particle *particle, float waypoint_distance)
{
    float lookahead = gw_min_float(WALL_LOOKAHEAD, waypoint_distance);
    gw_vector probe = gw_scale(particle->direction, lookahead);
    gw_vector slid = gw_slide_along_walls(&particle->walls, probe);
    if (gw_points_equal(slid, probe))
        return;
    particle->flags |= GW_BODY_HIT_WALL;
    // Head-on, the slide has no reliable direction.
    if (gw_dot(slid, probe) > 0 && gw_get_norm(slid) > 0.1F * lookahead)
        particle->direction = gw_normalize(slid);
}

/// Updates `steering` and sets `displacement` of GW_LANE_COUNT particles.
static void filter_steering(gw_particle *particles, float duration)
{
    gw_vector_lanes direction = GW_LOAD_QUAD(particles, position).vectors[1];
    gw_quad limits = GW_LOAD_QUAD(particles, speed);
    gw_quad inputs = GW_LOAD_QUAD(particles, steering);
    gw_lanes speed = limits.scalars[0];
    gw_lanes max_avoidance = limits.scalars[1];
    gw_lanes stop_distance = limits.scalars[2];
    gw_lanes fade_distance = limits.scalars[3];

    gw_vector_lanes steering = gw_interpolate_lanes(
        inputs.vectors[0], gw_limit_norm_lanes(inputs.vectors[1], max_avoidance),
        gw_broadcast(duration / (duration + STEERING_LAG)));
    gw_lanes fade = gw_min_lanes(stop_distance / fade_distance, gw_broadcast(1));
    gw_lanes min_steering = MIN_STEERING_RATIO * speed;
    gw_lane_mask is_steering =
        gw_dot_lanes(steering, steering) * fade > min_steering * min_steering;
    steering = gw_scale_lanes(steering, gw_blend(is_steering, gw_broadcast(1), gw_broadcast(0)));
    gw_vector_lanes velocity =
        gw_add_scaled_lanes(gw_scale_lanes(direction, speed), steering, fade);
    gw_vector_lanes displacement =
        gw_scale_lanes(gw_limit_norm_lanes(velocity, speed), gw_broadcast(duration));
    GW_STORE_QUAD(particles, steering, .vectors = {steering, inputs.vectors[1]});
    GW_STORE_QUAD(particles, displacement, .vectors = {displacement, displacement});
}

static void apply_detour(const gw_crowd *crowd, gw_particle *particle)
{
    if (!gw_steer_around_obstacles(particle, &crowd->bodies[particle->row], crowd)) {
        particle->speed = particle->max_avoidance = 0;
        particle->steering = (gw_vector){};
        particle->is_hindered = true;
        particle->is_steered = false;
    } else if (particle->is_detouring) {
        particle->max_avoidance = INFINITY;
        particle->fade_distance = FLT_MIN;
        particle->veers = false;
    }
}

/// For a particle that stands still, or may touch a wall.
static void adjust_displacement(gw_particle *particle, float duration)
{
    if (particle->rank == GW_RANK_IMMOVABLE) {
        particle->displacement = particle->intended = (gw_vector){};
        return;
    }
    if (!particle->is_moving) // It makes way.
        particle->displacement = gw_limit_norm(gw_scale(particle->avoidance, duration),
                                               particle->max_travel / GW_MAX_SPEED_RATIO);
    gw_vector slid = gw_slide_along_walls(&particle->walls, particle->displacement);
    if (!gw_points_equal(slid, particle->displacement)) {
        // A push out of a wall must not be limited by the speed of a body that has none.
        if (particle->max_travel == 0)
            particle->max_travel = particle->travel_limit;
        particle->flags |= GW_BODY_HIT_WALL;
        particle->displacement = gw_limit_norm(slid, particle->max_travel);
    }
    particle->intended = particle->displacement;
}

static void steer_block(const gw_crowd *crowd, gw_particle *particles, uint32_t count)
{
    float duration = crowd->solver->duration;
    for (uint32_t i = 0; i < count; i++)
        if (particles[i].needs_detour)
            apply_detour(crowd, &particles[i]);
    for (uint32_t i = 0; i < count; i += GW_LANE_COUNT)
        filter_steering(particles + i, duration);
    for (uint32_t i = 0; i < count; i++) {
        gw_particle *particle = &particles[i];
        particle->is_hindered |= fabsf(particle->steering.x) + fabsf(particle->steering.y) > 0;
        if (!particle->is_moving | particle->may_touch_walls)
            adjust_displacement(particle, duration);
    }
}

void gw_steer_particles(const gw_crowd *crowd)
{
    const gw_solver *solver = crowd->solver;
    for (uint32_t first = 0; first < solver->count; first += BLOCK_SIZE)
        steer_block(crowd, solver->particles + first,
                    solver->count - first < BLOCK_SIZE ? solver->count - first : BLOCK_SIZE);
}

/// Returns a lane for each of `particles`, set where the bool `member` is.
#define LOAD_FLAGS(particles, member)                                                              \
    ((gw_lane_mask){(particles)[0].member, (particles)[1].member, (particles)[2].member,           \
                    (particles)[3].member} != 0)

/// Updates `steering`, `facing` and `heading` of GW_LANE_COUNT particles.
static void filter_corrections(gw_particle *particles, float duration)
{
    gw_vector_lanes direction = GW_LOAD_QUAD(particles, position).vectors[1];
    gw_lanes speed = GW_LOAD_QUAD(particles, speed).scalars[0];
    gw_quad moves = GW_LOAD_QUAD(particles, displacement);
    gw_quad state = GW_LOAD_QUAD(particles, steering);
    gw_quad look = GW_LOAD_QUAD(particles, facing);
    gw_lanes zero = {};

    // Remembering the correction warm-starts the next projection, and keeps a jam smooth.
    gw_vector_lanes correction = gw_scale_lanes(
        gw_add_scaled_lanes(moves.vectors[0], moves.vectors[1], gw_broadcast(-1)),
        gw_blend(LOAD_FLAGS(particles, is_steered), gw_broadcast(1 / duration), zero));
    gw_lanes pushback = gw_max_lanes(-gw_dot_lanes(correction, direction), zero);
    gw_vector_lanes steering =
        gw_add_scaled_lanes(gw_add_scaled_lanes(state.vectors[0], correction, gw_broadcast(1)),
                            (gw_vector_lanes){direction.y, -direction.x},
                            gw_blend(LOAD_FLAGS(particles, veers), VEER_RATIO * pushback, zero));
    GW_STORE_QUAD(particles, steering, .vectors = {steering, state.vectors[1]});

    gw_lane_mask is_hindered = LOAD_FLAGS(particles, is_hindered);
    gw_vector_lanes travel = gw_scale_lanes(moves.vectors[0], 1 / (speed * duration + 0x1p-40F));
    gw_vector_lanes bias = {gw_blend(is_hindered, direction.x, travel.x),
                            gw_blend(is_hindered, direction.y, travel.y)};
    gw_vector_lanes target =
        gw_add_scaled_lanes(travel, bias, gw_broadcast(PREFERRED_FACING_WEIGHT));
    gw_vector_lanes facing = gw_interpolate_lanes(
        look.vectors[0], target,
        gw_blend(is_hindered, gw_broadcast(duration / (duration + FACING_LAG)), gw_broadcast(1)));
    GW_STORE_QUAD(particles, facing,
                  .scalars = {facing.x, facing.y, gw_get_angle_lanes(facing), look.scalars[3]});
}

/// Scaling can take a displacement that has slid around a corner back across it.
static void keep_out_of_walls(gw_particle *particle)
{
    const gw_walls *walls = &particle->walls;
    if (particle->is_hindered && gw_get_norm(particle->displacement) > GW_MAX_WALL_STEP)
        particle->displacement = gw_resolve_wall_contacts(walls, particle->displacement);
    if (!gw_ends_in_passable_cell(walls, particle->displacement))
        particle->displacement = (gw_vector){};
}

void gw_finish_particles(const gw_solver *solver)
{
    for (uint32_t first = 0; first < solver->count; first += GW_LANE_COUNT) {
        gw_particle *particles = solver->particles + first;
        for (uint32_t i = 0; i < GW_LANE_COUNT; i++)
            if (particles[i].may_touch_walls)
                keep_out_of_walls(&particles[i]);
        filter_corrections(particles, solver->duration);
    }
}
