/// One step of a crowd: load particles, find pairs, steer, project, and store the bodies.
///
/// Bodies are read and written in their own order, and particles are used in the order of the grid,
/// so only the copy between the two misses the cache.
#include "agents/crowd/lanes.h"
#include "agents/crowd/solver.h"

/// Particles whose reach is within this factor of the mean take the cheaper half search.
constexpr double BASE_REACH_RATIO = 1.25;
constexpr float MAX_AVOIDANCE_RATIO = 1.5F;
/// With a ticket a body pushes forward: in a passage, sidestepping only presses it against a wall.
constexpr float MAX_STALLED_AVOIDANCE_RATIO = 0.4F;
/// Steering fades within this many radii of the stop, which a body would otherwise orbit.
constexpr float FADE_DISTANCE = 2;
/// A displacement under this fraction of the travel limit is rounding error.
constexpr float MIN_TRAVEL_FRACTION = 0x1p-12F;
/// Threats are far ahead and slow to change, and searching for them costs three times as much as
/// for contacts. So a step does that only once this many seconds have passed.
constexpr float THREAT_SCAN_INTERVAL = 0.09F;
constexpr uint32_t PREFETCH_DISTANCE = 8;
/// Fewer particles stay in the second-level cache.
constexpr uint32_t MIN_PREFETCHED_COUNT = 2048;

static void build_grid(const gw_crowd *crowd)
{
    gw_solver *solver = crowd->solver;
    const uint32_t count = solver->count;
    const float duration = solver->duration;
    const bool finds_threats = solver->broad_phase.finds_threats;
    double total_reach = 0;
    float max_reach = 0;
    uint32_t common_groups = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const gw_crowd_body *body = &crowd->bodies[solver->rows[i]];
        float reach = finds_threats ? gw_get_reach(body, duration) : gw_get_extent(body, duration);
        solver->reaches[i] = reach;
        solver->points[i] = gw_round_position(body->position);
        total_reach += reach;
        max_reach = gw_max_float(max_reach, reach);
        common_groups &= body->groups & body->collides;
    }
    gw_broad_phase *broad_phase = &solver->broad_phase;
    broad_phase->base_reach =
        gw_min_float((float)(total_reach / count * BASE_REACH_RATIO), max_reach);
    broad_phase->is_uniform = common_groups && broad_phase->base_reach == max_reach;
    gw_spatial_grid_build(&broad_phase->grid, solver->points, count, 2 * broad_phase->base_reach);
    for (uint32_t i = 0; i < count; i++)
        solver->indexes[broad_phase->grid.order[i]] = i;
}

GW_INLINE void prefetch_particle(const gw_solver *solver, uint32_t entry)
{
    if (solver->count < MIN_PREFETCHED_COUNT || entry >= solver->count)
        return;
    const gw_particle *particle = &solver->particles[solver->indexes[entry]];
    __builtin_prefetch(&particle->position, 1);
    __builtin_prefetch(&particle->steering, 1);
    __builtin_prefetch(&particle->row, 1);
}

// Loading

static gw_rank get_rank(const gw_crowd_body *body, bool is_moving)
{
    if (body->mode >= GW_BODY_TRAVERSING)
        return GW_RANK_IMMOVABLE;
    if (body->is_fixed)
        return is_moving ? GW_RANK_FIXED : GW_RANK_IMMOVABLE;
    return body->is_holding ? GW_RANK_HOLDING : GW_RANK_YIELDING;
}

/// Leaves room below each ticket for the priorities that the bodies it pushes inherit.
static uint32_t get_priority(const gw_crowd *crowd, const gw_crowd_body *body)
{
    constexpr int INHERITANCE_BITS = 6;
    return (crowd->last_ticket - body->ticket + 1) << INHERITANCE_BITS;
}

/// Loads `body` as one that walks to its goal over open ground, which most do.
GW_INLINE void load_walker(gw_particle *particle, const gw_crowd_body *body, float duration)
{
    particle->direction = body->direction;
    particle->speed = body->preferred_speed;
    particle->max_avoidance = MAX_AVOIDANCE_RATIO * body->preferred_speed;
    particle->stop_distance = body->stop_distance;
    particle->fade_distance = FADE_DISTANCE * body->radius;
    particle->steering = body->steering;
    particle->facing = body->facing;
    particle->inverse_mass = body->inverse_mass;
    particle->radius = body->radius;
    particle->max_travel = body->speed * GW_MAX_SPEED_RATIO * duration;
    particle->travel_limit = gw_get_travel_limit(body, duration);
    // The members from `histogram` up to `row` start the same for every walker.
    static const gw_particle walker = {.min_queue_depth = GW_NO_QUEUE,
                                       .rank = GW_RANK_YIELDING,
                                       .is_moving = true,
                                       .is_steered = true,
                                       .is_seeking = true};
    constexpr size_t FIRST = offsetof(gw_particle, histogram);
    memcpy((char *)particle + FIRST, (const char *)&walker + FIRST,
           offsetof(gw_particle, row) - FIRST);
    particle->veers = body->is_last_segment & (body->stop == GW_STOP_AT_GOAL);
}

static bool is_walker(const gw_crowd_body *body)
{
    uint32_t exceptions = (uint32_t)(body->mode ^ GW_BODY_SEEKING) | body->wait | body->is_fixed |
                          body->ticket | (body->target_slot ^ GW_NO_INDEX);
    return !exceptions && body->preferred_speed > 0 && body->detour_length <= 0;
}

/// Corrects `load_walker` for any other body.
static void load_exceptions(const gw_crowd *crowd, gw_particle *particle, const gw_crowd_body *body,
                            bool is_movable)
{
    bool is_seeking = body->mode == GW_BODY_SEEKING && body->preferred_speed > 0;
    particle->is_moving = body->preferred_speed > 0 && body->wait == GW_WAIT_NONE;
    particle->is_steered = is_seeking && particle->is_moving;
    particle->is_seeking = is_seeking && is_movable;
    particle->is_special =
        !particle->is_steered || body->target_slot != GW_NO_INDEX || body->is_fixed;
    particle->needs_detour =
        particle->is_seeking && (body->detour_length > 0 || body->wait != GW_WAIT_NONE);
    particle->rank = is_movable ? get_rank(body, particle->is_moving) : GW_RANK_IMMOVABLE;
    particle->speed = particle->is_moving ? particle->speed : 0;
    particle->stop_distance = is_seeking ? particle->stop_distance : INFINITY;
    if (body->ticket) {
        particle->priority = get_priority(crowd, body);
        particle->max_avoidance = MAX_STALLED_AVOIDANCE_RATIO * particle->speed;
    }
    if (!particle->is_steered) {
        particle->max_avoidance = 0;
        particle->steering = (gw_vector){};
    }
}

static void load_walls(const gw_crowd_terrain *terrain, gw_particle *particle,
                       const gw_crowd_body *body)
{
    particle->walls = gw_get_walls(gw_get_body_view(terrain, body), body, body->position);
    particle->may_touch_walls = true;
    if (!gw_has_nearby_wall(&particle->walls))
        return;
    particle->veers = false;
    if (gw_is_wall(&particle->walls, 0, 0)) {
        particle->rank = GW_RANK_IMMOVABLE;
        particle->is_special = true;
        particle->is_moving = particle->is_steered = particle->is_seeking = false;
        particle->needs_detour = particle->may_touch_walls = false;
        particle->speed = particle->max_avoidance = 0;
        particle->steering = (gw_vector){};
    } else if (particle->is_seeking) {
        gw_steer_around_walls(particle, gw_get_norm(gw_get_offset(body->position, body->waypoint)));
    }
}

static void load_particles(const gw_crowd *crowd, const gw_crowd_terrain *terrain)
{
    const gw_solver solver = *crowd->solver; // The stores below cannot alias a copy.
    for (uint32_t i = 0; i < solver.count; i++) {
        prefetch_particle(&solver, i + PREFETCH_DISTANCE);
        const gw_crowd_body *body = &crowd->bodies[solver.rows[i]];
        uint32_t index = solver.indexes[i];
        gw_particle *particle = &solver.particles[index];
        load_walker(particle, body, solver.duration);
        particle->position = solver.points[i];
        particle->row = solver.rows[i];
        particle->reach = solver.reaches[i];
        particle->avoidance = solver.broad_phase.finds_threats ? (gw_vector){} : body->avoidance;
        particle->walls.neighbor_mask = GW_ALL_NEIGHBORS;
        if (!is_walker(body))
            load_exceptions(crowd, particle, body, i < solver.movable_count);
        if (particle->travel_limit > GW_MAX_WALL_STEP ||
            gw_is_beside_wall(gw_get_body_view(terrain, body), body))
            load_walls(terrain, particle, body);
        if (!solver.broad_phase.is_uniform) {
            solver.broad_phase.groups[index] = body->groups;
            solver.broad_phase.collides[index] = body->collides;
        }
    }
    memset(solver.particles + solver.count, 0, GW_LANE_COUNT * sizeof *solver.particles);
}

static void load_columns(const gw_solver *solver)
{
    const gw_broad_phase columns = solver->broad_phase;
    for (uint32_t i = 0; i < solver->count; i += GW_LANE_COUNT) {
        const gw_particle *particles = solver->particles + i;
        gw_quad course = GW_LOAD_QUAD(particles, position);
        gw_quad sizes = GW_LOAD_QUAD(particles, radius);
        gw_store_lanes(columns.x + i, course.vectors[0].x);
        gw_store_lanes(columns.y + i, course.vectors[0].y);
        gw_store_lanes(columns.reaches + i, sizes.scalars[1]);
        if (!columns.finds_threats)
            continue;
        gw_vector_lanes velocity =
            gw_scale_lanes(course.vectors[1], GW_LOAD_QUAD(particles, speed).scalars[0]);
        gw_lanes radius = sizes.scalars[0];
        gw_store_lanes(columns.velocity_x + i, velocity.x);
        gw_store_lanes(columns.velocity_y + i, velocity.y);
        gw_store_lanes(columns.radii + i, radius);
        gw_store_lanes(columns.extents + i,
                       radius + gw_max_lanes(sizes.scalars[2], radius * GW_MIN_TRAVEL_IN_RADII));
    }
}

static void process_pairs(const gw_crowd *crowd, gw_pair_kernel *find_pairs)
{
    gw_solver *solver = crowd->solver;
    gw_pair_batch batch;
    batch.next_particle = batch.total_contact_count = batch.contacts.count = 0;
    batch.group_count = 0;
    solver->contact_count = 0;
    while (batch.next_particle < solver->count) {
        find_pairs(&solver->broad_phase, &batch);
        gw_add_contacts(crowd, &batch.contacts);
        gw_avoid_threats(crowd, &batch.threats);
        solver->work +=
            (int64_t)(batch.contacts.count + batch.threats.count) * GW_WORK_PROCESS_PAIR;
    }
    solver->work += batch.group_count * GW_WORK_TEST_PAIR_GROUP;
}

// Storing

/// Returns the flags of the outcome.
GW_INLINE uint32_t store_particle(gw_crowd *crowd, gw_particle *particle, gw_crowd_body *body,
                                  float duration)
{
    bool is_free = particle->is_moving & !particle->is_hindered;
    float min_travel = particle->travel_limit * MIN_TRAVEL_FRACTION;
    bool has_moved =
        (gw_dot(particle->displacement, particle->displacement) > min_travel * min_travel) |
        (is_free & !(particle->flags & GW_BODY_HIT_WALL));
    if (has_moved) {
        body->position.x += particle->displacement.x;
        body->position.y += particle->displacement.y;
    }
    bool has_turned = has_moved & (particle->speed > 0);
    if (has_turned)
        body->facing = particle->facing;
    body->avoidance = (has_moved & !particle->is_detouring) ? particle->avoidance : (gw_vector){};
    body->steering = particle->steering;
    body->is_deflected |= particle->is_hindered;
    body->is_waypoint_covered = particle->is_waypoint_covered;
    body->is_unstepped = false;
    if (particle->is_steered)
        gw_detect_stall(crowd, particle, body, duration);
    return particle->flags | has_moved * GW_BODY_MOVED | has_turned * GW_BODY_TURNED |
           is_free * GW_BODY_UNHINDERED;
}

/// A body that has just stopped stays awake for a step, in which its neighbors react to that.
static bool is_at_rest(const gw_particle *particle, const gw_crowd_body *body, uint32_t flags)
{
    return !particle->is_moving && !(flags & GW_BODY_MOVED) && !particle->has_changed &&
           (body->wait != GW_WAIT_NONE || body->mode == GW_BODY_IDLE ||
            body->mode == GW_BODY_PINNED);
}

static void store_particles(gw_crowd *crowd)
{
    const gw_solver solver = *crowd->solver; // The stores below cannot alias a copy.
    const uint32_t awake_count = crowd->awake_count;
    gw_body_outcome *outcome = crowd->outcomes;
    uint32_t *toggled_slots = solver.rows; // Overwrites only entries that have been read.
    uint32_t toggled_count = 0;
    for (uint32_t i = 0; i < solver.count; i++) {
        prefetch_particle(&solver, i + PREFETCH_DISTANCE);
        gw_particle *particle = &solver.particles[solver.indexes[i]];
        gw_crowd_body *body = &crowd->bodies[solver.rows[i]];
        bool was_awake = solver.rows[i] < awake_count;
        uint32_t flags = store_particle(crowd, particle, body, solver.duration);
        if (is_at_rest(particle, body, flags) == was_awake) {
            toggled_slots[toggled_count++] = body->slot;
            flags |= GW_BODY_WOKE_OR_SLEPT;
        }
        *outcome = (gw_body_outcome){body->slot, flags, particle->heading};
        outcome += was_awake | (flags != 0);
    }
    crowd->outcome_count = (uint32_t)(outcome - crowd->outcomes);
    for (uint32_t i = 0; i < toggled_count; i++)
        if (crowd->rows[toggled_slots[i]] < crowd->awake_count)
            gw_crowd_put_to_sleep(crowd, toggled_slots[i]);
        else
            gw_crowd_wake(crowd, toggled_slots[i]);
}

int64_t gw_crowd_step(gw_crowd *crowd, const gw_crowd_terrain *terrain, gw_vectors vectors,
                      float duration)
{
    crowd->outcome_count = 0;
    if (!crowd->awake_count)
        return 0;
    gw_solver *solver = crowd->solver;
    solver->duration = duration;
    solver->work = 0;
    solver->broad_phase.finds_threats = crowd->time_to_scan <= 0;
    crowd->time_to_scan =
        (crowd->time_to_scan <= 0 ? THREAT_SCAN_INTERVAL : crowd->time_to_scan) - duration;
    gw_select_bodies(crowd);
    build_grid(crowd);
    load_particles(crowd, terrain);
    load_columns(solver);
    process_pairs(crowd, gw_get_pair_kernel(vectors));
    gw_steer_particles(crowd);
    gw_project_contacts(crowd);
    gw_finish_particles(solver);
    store_particles(crowd);
    return solver->work + (int64_t)solver->count * GW_WORK_STEP_BODY;
}
