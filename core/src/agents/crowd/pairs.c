#include "agents/crowd/pairs.h"

#include "agents/crowd/vector.h"

#define KERNEL

typedef uint32_t subject;

GW_INLINE subject load_subject(const gw_broad_phase *, uint32_t particle)
{
    return particle;
}

/// Whether the two collide, and it is for `first` to list their pair.
static bool is_eligible(const gw_broad_phase *columns, uint32_t first, uint32_t second)
{
    float first_reach = gw_max_float(columns->reaches[first], columns->base_reach);
    float second_reach = gw_max_float(columns->reaches[second], columns->base_reach);
    return (second_reach < first_reach || (second_reach == first_reach && second > first)) &&
           columns->groups[first] & columns->collides[second] &&
           columns->collides[first] & columns->groups[second];
}

static bool is_threat(const gw_broad_phase *columns, uint32_t first, uint32_t second,
                      gw_vector offset)
{
    gw_vector own = {columns->velocity_x[first], columns->velocity_y[first]};
    gw_vector other = {columns->velocity_x[second], columns->velocity_y[second]};
    gw_vector velocity = gw_subtract(own, other);
    float speed_square = gw_dot(velocity, velocity);
    float approach = gw_dot(velocity, offset);
    float miss = gw_cross(velocity, offset);
    float passing = (columns->radii[first] + columns->radii[second]) * GW_PASSING_DISTANCE_RATIO;
    float own_square = gw_dot(own, own);
    bool is_convoy =
        (gw_dot(own, other) > GW_CONVOY_COSINE * own_square) &&
        (fabsf(gw_dot(other, other) - own_square) < GW_CONVOY_SPEED_TOLERANCE * own_square);
    return (approach > 0) & (approach < speed_square * GW_THREAT_HORIZON) &
           (miss * miss < passing * passing * speed_square) & !is_convoy;
}

GW_INLINE gw_pair_counts test_group(const gw_broad_phase *columns, const subject *particle,
                                    gw_spatial_run run, gw_pair_batch *batch, gw_pair_counts counts)
{
    uint32_t first = *particle;
    for (uint32_t second = run.first; second < run.end && second < run.first + GW_PAIR_GROUP_SIZE;
         second++) {
        gw_vector offset = {columns->x[second] - columns->x[first],
                            columns->y[second] - columns->y[first]};
        float square = gw_dot(offset, offset);
        float reach = columns->reaches[first] + columns->reaches[second];
        if (square >= reach * reach ||
            !(columns->is_uniform || is_eligible(columns, first, second)))
            continue;
        batch->contacts.firsts[counts.contacts] = batch->threats.firsts[counts.threats] = first;
        batch->contacts.seconds[counts.contacts] = batch->threats.seconds[counts.threats] = second;
        if (!columns->finds_threats) {
            counts.contacts++;
            continue;
        }
        float extent = columns->extents[first] + columns->extents[second];
        counts.contacts += square < extent * extent;
        counts.threats += is_threat(columns, first, second, offset);
    }
    return counts;
}

#include "agents/crowd/pairs_body.h"

void gw_find_pairs_portable(const gw_broad_phase *broad_phase, gw_pair_batch *batch)
{
    find_pairs(broad_phase, batch);
}

gw_pair_kernel *gw_get_pair_kernel([[maybe_unused]] gw_vectors vectors)
{
#ifdef __x86_64__
    // Runs are rarely longer than eight, so wider vectors would gain nothing.
    if (vectors >= GW_VECTORS_AVX2)
        return gw_find_pairs_avx2;
#endif
    return gw_find_pairs_portable;
}
