/// Removes overlap from the displacements of a step.
///
/// Gauss-Seidel iterations push overlapping pairs apart, as in position-based dynamics. If they do
/// not converge, the bodies that cause the remaining overlap are rolled back toward their starts.
#include "agents/crowd/solver.h"

// Overlaps, as fractions of the smaller diameter.
constexpr float ACTIVE_OVERLAP = -0.12F;   ///< The projection skips pairs that end farther apart.
constexpr float RESTING_OVERLAP = 0.01F;   ///< A correction leaves this much.
constexpr float PRESSED_OVERLAP = 0.011F;  ///< Less needs no correction,
constexpr float TOLERATED_OVERLAP = 0.05F; ///< or this, once the movers have met their contacts.
constexpr float ROLLED_BACK_OVERLAP = 0.075F;
constexpr float MAX_OVERLAP = 0.09F;
constexpr float SEPARATING_OVERLAP = 0.099F; ///< Only bodies placed on each other start with more.

/// Within this relative travel, in sums of radii, the end of a step shows every collision.
constexpr float MAX_UNSWEPT_TRAVEL = 0.76F;

constexpr uint8_t MAX_PROJECTION_ITERATIONS = 4;
constexpr uint8_t MAX_PARTIAL_ROLLBACKS = 8;
constexpr uint8_t MAX_ROLLBACKS = 64;

typedef struct penetration {
    gw_vector normal; ///< From the first particle to the second.
    float depth;
} penetration;

static gw_vector get_relative_motion(const gw_contact *contact)
{
    return gw_subtract(contact->second->displacement, contact->first->displacement);
}

static bool is_swept(const gw_contact *contact)
{
    return !gw_is_within(contact->first->displacement, contact->second->displacement,
                         MAX_UNSWEPT_TRAVEL * contact->radii);
}

/// Returns false only if `contact` ends with no more than `max_overlap`. It has no branches.
GW_INLINE bool may_overlap(const gw_contact *contact, float max_overlap)
{
    gw_vector offset = gw_add(contact->offset, get_relative_motion(contact));
    float min_distance = contact->radii - max_overlap * contact->min_diameter;
    bool may_tunnel = is_swept(contact);
    bool ends_overlapping = gw_dot(offset, offset) < min_distance * min_distance;
    return ends_overlapping | may_tunnel;
}

/// Returns a repeatable direction for two bodies on one point.
static gw_vector get_arbitrary_normal(const gw_contact *contact)
{
    uint64_t hash = gw_hash_mix(contact->first->row, contact->second->row + (UINT64_C(1) << 32));
    return gw_normalize((gw_vector){(float)(int16_t)hash + 0.5F, (float)(int16_t)(hash >> 16)});
}

/// If the relative motion passes through the other body and out again, returns true and measures
/// the penetration along the normal at the time of impact.
static bool find_tunneling(const gw_contact *contact, penetration *result)
{
    gw_vector motion = get_relative_motion(contact);
    float approach = -gw_dot(contact->offset, motion);
    float motion_square = gw_dot(motion, motion);
    if (approach <= 0 || approach >= motion_square)
        return false;
    float radii = contact->radii;
    float closest_time = approach / motion_square;
    float closest_square = gw_dot(contact->offset, contact->offset) - approach * closest_time;
    float core = radii - TOLERATED_OVERLAP * contact->min_diameter;
    if (closest_square >= core * core)
        return false;
    float half_chord = sqrtf((radii * radii - closest_square) / motion_square);
    float impact_time = gw_max_float(closest_time - half_chord, 0);
    result->normal = gw_normalize(gw_add_scaled(contact->offset, motion, impact_time));
    result->depth = radii - gw_dot(gw_add(contact->offset, motion), result->normal);
    return true;
}

GW_INLINE penetration measure_penetration(const gw_contact *contact)
{
    penetration result;
    if (is_swept(contact) && find_tunneling(contact, &result))
        return result;
    gw_vector offset = gw_add(contact->offset, get_relative_motion(contact));
    float distance = gw_get_norm(offset);
    return (penetration){distance > 0x1p-20F ? gw_scale(offset, 1 / distance)
                                             : get_arbitrary_normal(contact),
                         contact->radii - distance};
}

/// Moves `particle` by up to `correction`, and returns how far it really moved.
GW_INLINE gw_vector displace_particle(gw_particle *particle, gw_vector correction,
                                      float pusher_travel)
{
    gw_vector old = particle->displacement;
    float max_travel =
        gw_min_float(gw_max_float(particle->max_travel, pusher_travel), particle->travel_limit);
    gw_vector displacement = gw_limit_norm(gw_add(old, correction), max_travel);
    if (particle->may_touch_walls)
        displacement =
            gw_limit_norm(gw_slide_along_walls(&particle->walls, displacement), max_travel);
    particle->max_travel = max_travel;
    particle->rollback = 1;
    particle->displacement = displacement;
    particle->is_hindered = true;
    return gw_subtract(displacement, old);
}

/// The body that gives way must in turn have right of way over those who block it.
static void inherit_priority(gw_particle *first, gw_particle *second)
{
    if (first->priority > second->priority)
        second->priority = first->priority - 1;
    else if (second->priority > first->priority)
        first->priority = second->priority - 1;
}

GW_INLINE void separate_pair(const gw_crowd *crowd, const gw_contact *contact, penetration overlap)
{
    gw_particle *first = contact->first;
    gw_particle *second = contact->second;
    float share = gw_get_first_share(crowd, first, second, overlap.normal);
    inherit_priority(first, second);
    float depth = overlap.depth - RESTING_OVERLAP * contact->min_diameter;
    float travel = gw_max_float(first->max_travel, second->max_travel);
    // Bodies that were placed on each other separate even if neither has a speed.
    travel = travel > 0 ? travel : INFINITY;
    if (share > 0) {
        gw_vector correction = gw_scale(overlap.normal, -depth * share);
        depth += gw_dot(overlap.normal, displace_particle(first, correction, travel));
    }
    if (share < 1) // It also takes what a wall or a speed limit kept the first from taking.
        displace_particle(second, gw_scale(overlap.normal, depth), travel);
}

/// Tests the first `count` active contacts. Returns true if it corrected one.
static bool run_projection(const gw_crowd *crowd, uint32_t count, uint8_t round)
{
    const gw_solver *solver = crowd->solver;
    bool has_corrected = false;
    for (uint32_t i = 0; i < count; i++) {
        const gw_contact *contact = &solver->contacts[solver->active_contacts[i]];
        // A mover meets its contacts at the resting overlap, so that it does not sink and rebound.
        bool is_pressed = !round && (contact->first->is_moving | contact->second->is_moving);
        float max_overlap = is_pressed ? PRESSED_OVERLAP : TOLERATED_OVERLAP;
        if (!may_overlap(contact, max_overlap))
            continue;
        penetration overlap = measure_penetration(contact);
        if (overlap.depth > max_overlap * contact->min_diameter) {
            separate_pair(crowd, contact, overlap);
            has_corrected = true;
        }
    }
    return has_corrected;
}

static void roll_back_particle(gw_particle *particle, float factor, uint8_t round)
{
    particle->displacement = gw_scale(particle->displacement, factor);
    particle->rollback = round + 2;
    particle->is_hindered = true;
}

/// If `contact` ends with too much overlap, shortens the displacements that close it and returns
/// true. The late rounds cancel both, which always restores the overlap of the start.
static bool roll_back_pair(const gw_contact *contact, uint8_t round)
{
    penetration overlap = measure_penetration(contact);
    float diameter = contact->min_diameter;
    float start_depth = contact->radii - gw_get_norm(contact->offset);
    // Bodies that are still separating must be free to jostle.
    if (overlap.depth <= gw_max_float(MAX_OVERLAP * diameter, start_depth) ||
        start_depth > SEPARATING_OVERLAP * diameter)
        return false;
    float first_closing = gw_max_float(gw_dot(contact->first->displacement, overlap.normal), 0);
    float second_closing = gw_max_float(-gw_dot(contact->second->displacement, overlap.normal), 0);
    float closing = first_closing + second_closing;
    bool is_total = round >= MAX_PARTIAL_ROLLBACKS || closing == 0;
    float excess = overlap.depth - ROLLED_BACK_OVERLAP * diameter;
    float factor = is_total ? 0 : gw_max_float(1 - excess / closing, 0);
    if (is_total || first_closing > 0)
        roll_back_particle(contact->first, factor, round);
    if (is_total || second_closing > 0)
        roll_back_particle(contact->second, factor, round);
    return true;
}

/// Returns true if it rolled a pair back.
static bool run_rollback(gw_solver *solver, uint8_t round)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        const gw_contact *contact = &solver->contacts[i];
        solver->active_contacts[count] = i;
        count += (contact->first->rollback > round) | (contact->second->rollback > round);
    }
    bool has_corrected = false;
    for (uint32_t i = 0; i < count; i++) {
        const gw_contact *contact = &solver->contacts[solver->active_contacts[i]];
        if (may_overlap(contact, MAX_OVERLAP))
            has_corrected |= roll_back_pair(contact, round);
    }
    return has_corrected;
}

void gw_project_contacts(const gw_crowd *crowd)
{
    gw_solver *solver = crowd->solver;
    uint32_t count = 0;
    for (uint32_t i = 0; i < solver->contact_count; i++) {
        solver->active_contacts[count] = i;
        count += may_overlap(&solver->contacts[i], ACTIVE_OVERLAP);
    }
    uint8_t iteration = 0;
    while (iteration < MAX_PROJECTION_ITERATIONS && run_projection(crowd, count, iteration))
        iteration++;
    uint8_t round = 0;
    while (iteration && round < MAX_ROLLBACKS && run_rollback(solver, round))
        round++;
    solver->work += (int64_t)count * (iteration + 1) * GW_WORK_PROJECT_CONTACT +
                    (int64_t)solver->contact_count * (round + 2) * GW_WORK_SCAN_CONTACT;
}
