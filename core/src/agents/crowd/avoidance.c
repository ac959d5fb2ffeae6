/// Steering ahead of contact. Each pair on a collision course shares the sideways velocity that
/// would make it pass.
#include "agents/crowd/solver.h"

/// Pairs that are this nearly head-on, as a fraction of their radii, all pass on the same side.
constexpr float SIDE_BIAS = 0.35F;
constexpr float MIN_TIME_TO_CONTACT = 0.15F;
/// An idle body's share, beside that of a body of its mass that walks straight at it.
constexpr float IDLE_YIELD_WEIGHT = 0.5F;
/// Bodies within this fraction of their radii, and with directions above this cosine, are merging.
constexpr float MERGE_GAP = 0.4F;
constexpr float MERGE_COSINE = -0.3F;
/// Two speeds are equal within this fraction.
constexpr float SPEED_TOLERANCE = 0.1F;

/// Returns how much `particle` walks into a body at `gap` in the direction of `normal`.
static float get_approach(const gw_particle *particle, gw_vector normal, float gap)
{
    bool reaches = particle->is_moving & (gap + particle->radius * 0.1F < particle->stop_distance);
    float cosine = gw_dot(particle->direction, normal);
    return (cosine + fabsf(cosine)) * 0.5F * (float)reaches;
}

static float get_yield_weight(const gw_particle *particle, const gw_particle *other, float approach)
{
    // A fixed body keeps its course through those that it can displace.
    if (particle->rank == GW_RANK_FIXED && other->rank > GW_RANK_FIXED)
        return 0;
    if (particle->is_steered)
        return particle->rank >= other->rank || !other->is_steered
                   ? approach * particle->inverse_mass
                   : 0;
    bool makes_way =
        !particle->is_moving && !particle->is_seeking && particle->rank == GW_RANK_YIELDING;
    return makes_way ? IDLE_YIELD_WEIGHT * particle->inverse_mass : 0;
}

/// Whether the pair is left to contacts and detours: a follower and its target, or an obstacle in
/// the polar histogram. Otherwise it may clear the weight of a side.
static bool is_exempt(const gw_crowd *crowd, const gw_particle *mover, const gw_particle *other,
                      float gap, float *other_weight)
{
    if (crowd->bodies[mover->row].target_slot == crowd->bodies[other->row].slot)
        return true;
    if (!gw_is_obstacle(crowd, mover, other))
        return false;
    *other_weight = 0;
    return gap < (mover->radius + other->radius) * GW_MIN_TRAVEL_IN_RADII ||
           gap + other->radius * 2 > mover->stop_distance;
}

/// Bodies that merge do not pass each other. Their contacts keep them apart.
static bool is_merging(const gw_particle *first, const gw_particle *second, float gap)
{
    return (gap < MERGE_GAP * (first->radius + second->radius)) &
           (gw_dot(first->direction, second->direction) > MERGE_COSINE) &
           (fabsf(first->speed - second->speed) < SPEED_TOLERANCE * first->speed);
}

static void avoid_threat(const gw_crowd *crowd, gw_particle *first, gw_particle *second)
{
    gw_vector offset = gw_subtract(second->position, first->position);
    float distance = gw_get_norm(offset);
    float radii = first->radius + second->radius;
    float gap = distance - radii;
    gw_vector normal = gw_scale(offset, 1 / (distance + 0x1p-20F));
    float first_approach = get_approach(first, normal, gap);
    float second_approach = get_approach(second, gw_scale(normal, -1), gap);
    float first_weight = first_approach * first->inverse_mass;
    float second_weight = second_approach * second->inverse_mass;
    if (first->is_special | second->is_special) {
        first_weight = get_yield_weight(first, second, first_approach);
        second_weight = get_yield_weight(second, first, second_approach);
        if (first_approach + second_approach == 0 ||
            (first->is_steered && is_exempt(crowd, first, second, gap, &second_weight)) ||
            (second->is_steered && is_exempt(crowd, second, first, gap, &first_weight)))
            return;
    }
    float total_weight = first_weight + second_weight + 0x1p-60F;

    gw_vector velocity = gw_subtract(gw_scale(first->direction, first->speed),
                                     gw_scale(second->direction, second->speed));
    float speed = gw_get_norm(velocity) + 0x1p-20F;
    gw_vector course = gw_scale(velocity, 1 / speed);
    float miss = gw_cross(course, offset);
    float side = copysignf(1, miss + SIDE_BIAS * radii);
    float shortfall = radii * GW_PASSING_DISTANCE_RATIO - side * miss;
    float run = gw_max_float(gap, MIN_TIME_TO_CONTACT * speed);
    float sideways_speed =
        side * shortfall * speed / (run * total_weight) * (float)!is_merging(first, second, gap);
    gw_vector sideways = gw_scale(gw_get_perpendicular(course), sideways_speed);
    first->avoidance = gw_add_scaled(first->avoidance, sideways, -first_weight);
    second->avoidance = gw_add_scaled(second->avoidance, sideways, second_weight);
}

void gw_avoid_threats(const gw_crowd *crowd, const gw_pair_list *threats)
{
    gw_particle *particles = crowd->solver->particles;
    for (uint32_t i = 0; i < threats->count; i++)
        avoid_threat(crowd, &particles[threats->firsts[i]], &particles[threats->seconds[i]]);
}
