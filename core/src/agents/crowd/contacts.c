/// Decides which body of a contact gives way.
#include "agents/crowd/solver.h"

/// A mover's weight is this plus the cosine at which it walks into the other. So the one behind
/// takes most of a correction, and a queue builds no pressure.
constexpr float MOVER_YIELD_WEIGHT = 0.18F;
constexpr float STANDING_YIELD_WEIGHT = 3;
/// Those behind must not pin a body against the obstacle that it is going around.
constexpr float DETOUR_YIELD_FACTOR = 0.25F;
/// In a contested contact, the body with right of way has this fraction of its weight. It drives
/// the other back, so that two bodies never block a passage for good.
constexpr float RIGHT_OF_WAY_FACTOR = 0.02F;
constexpr float HEAD_ON_COSINE = 0.5F;

static float get_yield_weight(const gw_particle *particle, float approach)
{
    float weight = particle->is_moving ? MOVER_YIELD_WEIGHT + gw_max_float(approach, 0)
                                       : STANDING_YIELD_WEIGHT;
    return weight * (particle->is_detouring ? DETOUR_YIELD_FACTOR : 1) * particle->inverse_mass;
}

static bool is_stopped_by(const gw_crowd *crowd, const gw_particle *mover, const gw_particle *other)
{
    return mover->is_steered && gw_is_obstacle(crowd, mover, other);
}

/// Returns a positive number if `first` has right of way, a negative one if `second` has, or zero.
/// `approach` is the lesser of the cosines at which the two walk into each other.
static int compare_right_of_way(const gw_crowd *crowd, const gw_particle *first,
                                const gw_particle *second, float approach)
{
    if (first->priority != second->priority)
        return first->priority > second->priority ? 1 : -1;
    bool is_beside_wall = gw_has_nearby_wall(&first->walls) || gw_has_nearby_wall(&second->walls);
    if (!(is_beside_wall & first->is_steered & second->is_steered & (approach > HEAD_ON_COSINE)))
        return 0;
    return crowd->bodies[first->row].id < crowd->bodies[second->row].id ? 1 : -1;
}

float gw_get_first_share(const gw_crowd *crowd, const gw_particle *first, const gw_particle *second,
                         gw_vector normal)
{
    if (first->rank != second->rank)
        return (float)(first->rank > second->rank);
    if (!(first->is_moving & second->is_moving)) {
        if (is_stopped_by(crowd, first, second))
            return 1;
        if (is_stopped_by(crowd, second, first))
            return 0;
    }

    float first_approach = gw_dot(first->direction, normal);
    float second_approach = -gw_dot(second->direction, normal);
    float first_weight = get_yield_weight(first, first_approach);
    float second_weight = get_yield_weight(second, second_approach);
    int precedence =
        compare_right_of_way(crowd, first, second, gw_min_float(first_approach, second_approach));
    first_weight *= precedence > 0 ? RIGHT_OF_WAY_FACTOR : 1;
    second_weight *= precedence < 0 ? RIGHT_OF_WAY_FACTOR : 1;
    return first_weight / (first_weight + second_weight);
}

/// Tells each particle what it needs to know about the other. Returns false if neither can move.
static bool observe_neighbors(const gw_crowd *crowd, gw_particle *first, gw_particle *second,
                              gw_vector offset)
{
    if (first->priority | second->priority) {
        first->is_behind_mover |= second->is_steered && gw_dot(offset, first->direction) > 0;
        second->is_behind_mover |= first->is_steered && gw_dot(offset, second->direction) < 0;
    }
    if (first->is_moving && second->is_moving) {
        float weight = (float)(first->is_special && second->is_special);
        first->open_side -= weight * gw_cross(first->direction, offset);
        second->open_side += weight * gw_cross(second->direction, offset);
        return true;
    }
    if (first->is_seeking)
        gw_mark_obstacle(crowd, first, second);
    if (second->is_seeking)
        gw_mark_obstacle(crowd, second, first);
    return first->rank != GW_RANK_IMMOVABLE || second->rank != GW_RANK_IMMOVABLE;
}

void gw_add_contacts(const gw_crowd *crowd, const gw_pair_list *pairs)
{
    gw_solver *solver = crowd->solver;
    gw_particle *particles = solver->particles;
    gw_contact *contact = solver->contacts + solver->contact_count;
    for (uint32_t i = 0, count = pairs->count; i < count; i++) {
        gw_particle *first = &particles[pairs->firsts[i]];
        gw_particle *second = &particles[pairs->seconds[i]];
        gw_vector offset = gw_subtract(second->position, first->position);
        *contact = (gw_contact){first, second, offset, first->radius + second->radius,
                                2 * gw_min_float(first->radius, second->radius)};
        bool is_plain =
            !(first->is_special | second->is_special | first->priority | second->priority);
        contact += is_plain || observe_neighbors(crowd, first, second, offset);
    }
    solver->contact_count = (uint32_t)(contact - solver->contacts);
}
