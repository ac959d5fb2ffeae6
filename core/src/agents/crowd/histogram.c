#include "agents/crowd/histogram.h"

constexpr float SECTORS_PER_QUARTER_TURN = 16;
/// Added to the cosine of a wall's cone, to leave a sector free along the wall.
constexpr float WALL_COSINE_MARGIN = 0.1F;

/// Returns the sector that contains `vector`, measured from the x axis.
static uint32_t get_sector(gw_vector vector)
{
    float quarter_turns = 1 - vector.x / (fabsf(vector.x) + fabsf(vector.y) + 0x1p-40F);
    return (uint32_t)(copysignf(quarter_turns * SECTORS_PER_QUARTER_TURN, vector.y) +
                      GW_SECTOR_AHEAD);
}

gw_vector gw_turn_by_sectors(gw_vector direction, int32_t sectors)
{
    float x = 1 - (float)abs(sectors) / SECTORS_PER_QUARTER_TURN;
    gw_vector local = gw_normalize((gw_vector){x, copysignf(1 - fabsf(x), (float)sectors)});
    return gw_add_scaled(gw_scale(direction, local.x), gw_get_perpendicular(direction), local.y);
}

/// Returns the sectors whose angle from the unit vector `axis` has a cosine above `cosine`.
static gw_histogram get_cone_sectors(gw_vector direction, gw_vector axis, float cosine)
{
    if (cosine >= 1)
        return 0;
    cosine = gw_max_float(cosine, 0);
    gw_vector local = {gw_dot(direction, axis), gw_cross(direction, axis)};
    gw_vector centre = gw_scale(local, cosine);
    gw_vector spread = gw_scale(gw_get_perpendicular(local), sqrtf(1 - cosine * cosine));
    // The sectors between the two edges, which may wrap around behind the body.
    uint32_t first = get_sector(gw_subtract(centre, spread)) + 1;
    uint32_t count = (get_sector(gw_add(centre, spread)) + 1 - first) & 63;
    // A cone is at most a half turn. More means that rounding has swapped its edges.
    gw_histogram run = count > GW_SECTOR_AHEAD + 1 ? 0 : (UINT64_C(1) << count) - 1;
    return run << (first & 63) | run >> (-first & 63);
}

gw_histogram gw_get_disc_sectors(gw_vector direction, gw_vector offset, float radius,
                                 float lookahead)
{
    float distance = gw_max_float(gw_get_norm(offset), 0x1p-20F);
    float tangent_square = gw_max_float(distance * distance - radius * radius, 0);
    float cosine = lookahead * lookahead >= tangent_square
                       ? sqrtf(tangent_square) / distance
                       : (tangent_square + lookahead * lookahead) / (2 * distance * lookahead);
    return get_cone_sectors(direction, gw_scale(offset, 1 / distance), cosine);
}

gw_histogram gw_get_wall_sectors(gw_vector direction, const gw_walls *walls, float lookahead)
{
    float clearance = walls->clearance * GW_OBSTACLE_SCALE;
    gw_histogram histogram = 0;
    for (int32_t i = 0; i < 9; i++) {
        int32_t dx = i % 3 - 1;
        int32_t dy = i / 3 - 1;
        if (!gw_is_wall(walls, dx, dy))
            continue;
        gw_vector offset = {dx ? (float)(dx > 0) - walls->fraction.x : 0,
                            dy ? (float)(dy > 0) - walls->fraction.y : 0};
        float cosine = (gw_get_norm(offset) - clearance) / lookahead + WALL_COSINE_MARGIN;
        histogram |= dx && dy
                         ? gw_get_disc_sectors(direction, offset, clearance, lookahead)
                         : get_cone_sectors(direction, (gw_vector){(float)dx, (float)dy}, cosine);
    }
    return histogram;
}
